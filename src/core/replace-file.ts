import { closeSync, fsyncSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { move, remove } from "./held-files.ts";
import { fileMode } from "./privacy.ts";
import { isRunning } from "./processes.ts";

/** Writes beside a file and takes its place on `commit`, so that nobody ever sees half of it. */
export class FileReplacement {
  readonly #path: string;
  readonly #draft: string;
  #descriptor: number | undefined;
  #pending = "";

  constructor(path: string) {
    this.#path = path;
    this.#draft = `${path}.${process.pid}.draft`;
    this.#descriptor = openSync(this.#draft, "w", fileMode());
  }

  write(content: string | Uint8Array): void {
    if (typeof content === "string") {
      this.#pending += content;
      if (this.#pending.length > 1 << 16) this.#flush();
    } else {
      this.#flush();
      if (this.#descriptor !== undefined) writeFileSync(this.#descriptor, content);
    }
  }

  /** A file that `isCostly` to make again is first put on the disk, so that a power cut can't leave half of it. */
  commit(isCostly = false): void {
    this.#flush();
    if (isCostly && this.#descriptor !== undefined) fsyncSync(this.#descriptor);
    this.#close();
    try {
      move(this.#draft, this.#path);
    } finally {
      this.discard();
    }
  }

  /** Does nothing after `commit`. */
  discard(): void {
    this.#close();
    remove(this.#draft);
  }

  #flush(): void {
    if (this.#descriptor !== undefined && this.#pending !== "") writeFileSync(this.#descriptor, this.#pending);
    this.#pending = "";
  }

  #close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}

/** Removes the drafts that a killed process left in a folder. */
export function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const [, pid] = /\.(\d+)\.draft$/.exec(name) ?? [];
    if (pid !== undefined && !isRunning(Number(pid))) remove(join(folder, name));
  }
}

export function replaceFile(path: string, parts: Iterable<string | Uint8Array>, { isCostly = false } = {}): void {
  const file = new FileReplacement(path);
  try {
    for (const part of parts) file.write(part);
    file.commit(isCostly);
  } finally {
    file.discard();
  }
}
