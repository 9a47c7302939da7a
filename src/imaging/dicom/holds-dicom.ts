// Every `inspect` asks this, so it loads no parser.
import { statSync } from "node:fs";
import { unreadable } from "../../core/errors.ts";
import { filesIn, openingOf } from "../files-of.ts";

export const hasPreamble = (bytes: Buffer): boolean => bytes.toString("latin1", 128, 132) === "DICM";

/** Some planning systems write no preamble, and start at the first attribute of this group. */
export const startsAt = (bytes: Buffer, group: number): boolean =>
  !hasPreamble(bytes) && bytes.length > 132 && bytes.readUInt16LE() === group && bytes.readUInt16LE(2) < 0x100;

export const isDicom = (bytes: Buffer): boolean => hasPreamble(bytes) || startsAt(bytes, 2) || startsAt(bytes, 8);

/** Whether this is a DICOM file, or a folder with more of them than of texts. A pipe is not looked into. */
export function holdsDicom(path: string): boolean {
  const startsAsDicom = (file: string): boolean => isDicom(openingOf(file, 256));
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isDirectory()) return found?.isFile() === true && startsAsDicom(path);
    const files = filesIn(path);
    const others = files.filter((file) => !/\.txt$/i.test(file));
    return others.filter(startsAsDicom).length > files.length - others.length;
  } catch (error) {
    throw unreadable(path, error);
  }
}
