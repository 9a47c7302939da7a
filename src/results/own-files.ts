// People work on in the tables that they get. So one that has been edited is never replaced.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { digestOfFile } from "../core/hash.ts";
import { remove } from "../core/held-files.ts";
import type { Listener } from "../core/listener.ts";
import { replaceFile } from "../core/replace-file.ts";

/** A hidden list of the tables as they were last written, a digest and a name on each line. */
const WRITTEN = ".tables";
const ENDINGS = ["xlsx", "csv", "ris", "json", "docx"];

export function lastTables(out: string): { digest: string; name: string }[] {
  const list = existsSync(join(out, WRITTEN)) ? readFileSync(join(out, WRITTEN), "utf8") : "";
  return Array.from(list.matchAll(/^(\w{64}) ([^/\\\n]*\.\w+)$/gm), ([, digest = "", name = ""]) => ({
    digest,
    name,
  }));
}

/** The final data have a model's values, and nothing in them says so. */
export async function refuseOwnData(out: string, goldFiles: readonly string[]): Promise<void> {
  for (const path of goldFiles.filter((own) => existsSync(own) && statSync(own).isFile())) {
    const [digest, known] = [await digestOfFile(path), [out, dirname(path)].flatMap(lastTables)];
    const own = known.find(
      (table) => /^(dataset|redcap)/.test(table.name) && (table.digest === digest || table.name === basename(path)),
    );
    if (own)
      throw new InputError(
        `${basename(path)} has the name or the contents of the ${own.name} that coldread wrote. That has a model's values, so it can't be gold. To correct them, use “Check” in the app, or coldread sheet --check.`,
      );
  }
}

export interface OwnFiles {
  /** The path, without an ending, at which a table of this name replaces nothing of the user's. */
  stemFor(name: string): string;
  /** Notes what has been written, and removes our earlier tables that it doesn't replace. */
  commit(paths: readonly string[]): Promise<void>;
}

export async function openOwnFiles(out: string, inputs: readonly string[], listener: Listener): Promise<OwnFiles> {
  const ours: string[] = [];
  for (const { digest, name } of lastTables(out)) {
    const path = join(out, name);
    if (existsSync(path) && !inputs.includes(path) && (await digestOfFile(path)) === digest) ours.push(path);
  }
  const isFree = (stem: string): boolean =>
    ENDINGS.map((ending) => `${stem}.${ending}`).every((path) => ours.includes(path) || !existsSync(path));
  return {
    stemFor(name) {
      let stem = join(out, name);
      for (let number = 2; !isFree(stem); number++) stem = join(out, `${name}-${number}`);
      if (basename(stem) !== name)
        listener.notice(`A ${name} in ${out} has your own work in it, so the new one is ${basename(stem)}.`);
      return stem;
    },
    async commit(paths) {
      for (const path of ours) if (!paths.includes(path)) remove(path);
      const lines = await Promise.all(paths.map(async (path) => `${await digestOfFile(path)} ${basename(path)}\n`));
      replaceFile(join(out, WRITTEN), lines);
    },
  };
}
