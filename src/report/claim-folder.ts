import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "../core/errors.ts";
import { folderMode } from "../core/privacy.ts";

interface Claim {
  /** A file that shows the folder to be ours, and what will be written beside it. */
  readonly marker: string;
  readonly outputs: readonly string[];
  readonly inputs?: readonly string[];
}

/** Makes a folder for outputs, having made sure that they will replace nothing of the user's. */
export function claimFolder(out: string, { marker, outputs, inputs = [] }: Claim): void {
  const refusal = "and the results would replace it. Choose another `out`.";
  const input = inputs.find((file) => dirname(file) === out && outputs.includes(basename(file)));
  if (input !== undefined) throw new InputError(`${input} is an input, ${refusal}`);
  const theirs = existsSync(join(out, marker)) ? undefined : outputs.find((name) => existsSync(join(out, name)));
  if (theirs !== undefined)
    throw new InputError(`${out} already has a ${theirs} that coldread didn't make, ${refusal}`);
  try {
    mkdirSync(dirname(out), { recursive: true });
    mkdirSync(out, { recursive: true, mode: folderMode() });
  } catch (error) {
    throw new InputError(`Can't make the output folder ${out}: ${messageOf(error)}.`, { cause: error });
  }
}
