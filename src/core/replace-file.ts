import { closeSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, OutsideError } from "./errors.ts";
import { fileMode } from "./privacy.ts";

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

  commit(): void {
    this.#flush();
    this.#close();
    try {
      renameSync(this.#draft, this.#path);
    } catch (error) {
      // Windows lets nobody replace a file that a program has open.
      if (!["EBUSY", "EPERM"].includes(codeOf(error))) throw error;
      this.discard();
      throw new OutsideError(
        `Can't write ${this.#path}: another program, such as Excel, seems to have it open. Close it there, and run the same command again. No answer is lost.`,
        { cause: error },
      );
    }
  }

  /** Does nothing after `commit`. */
  discard(): void {
    this.#close();
    rmSync(this.#draft, { force: true });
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

/** Removes the drafts that a killed process left in a folder. The caller must be the folder's only writer. */
export function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder)) if (/\.\d+\.draft$/.test(name)) rmSync(join(folder, name));
}

export function replaceFile(path: string, parts: Iterable<string | Uint8Array>): void {
  const file = new FileReplacement(path);
  try {
    for (const part of parts) file.write(part);
    file.commit();
  } finally {
    file.discard();
  }
}
