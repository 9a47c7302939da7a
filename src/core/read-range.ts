import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "./errors.ts";

export function readRange(path: string, start: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  const file = openSync(path, "r");
  try {
    for (let done = 0; done < length; ) {
      const read = readSync(file, bytes, done, Math.min(length - done, 1 << 30), start + done);
      if (read === 0) throw new InputError(`${path} became shorter while it was being read.`);
      done += read;
    }
  } finally {
    closeSync(file);
  }
  return bytes.buffer;
}
