// On Windows, a file that any program has open can't be replaced, moved or deleted. A virus scanner soon lets go.
import { renameSync, rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { codeOf, OutsideError } from "./errors.ts";

/** In milliseconds. */
const WAITS = [10, 30, 100, 300, 600, 1000, 1000];

function patiently(path: string, change: () => void, [wait, ...later] = WAITS): void {
  try {
    change();
  } catch (error) {
    if (!["EBUSY", "EPERM"].includes(codeOf(error))) throw error;
    if (wait === undefined)
      throw new OutsideError(
        `Can't change ${path}: another program, such as Excel, seems to have it open. Close it there, and try again. Nothing is lost.`,
        { cause: error },
      );
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    patiently(path, change, later);
  }
}

/** Replaces any file at `to`. `named` is the one that the user would have open. */
export const move = (from: string, to: string, named = to): void => patiently(named, () => renameSync(from, to));

/** A file or a folder, if it is there. */
export const remove = (path: string): void => patiently(path, () => rmSync(path, { recursive: true, force: true }));

/** SQLite's driver keeps a closed store's file open until its statements have been collected. */
export async function releaseClosedStores(): Promise<void> {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  await setImmediate();
}
