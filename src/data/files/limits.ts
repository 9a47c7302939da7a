import { InputError } from "../../core/errors.ts";

const MB = 1_000_000;

/** Far above any real file. They turn a damaged or hostile one into a quick error. */
export const limits = {
  rowCharacters: 32 * MB,
  /** Of one item's text: some 300 pages. */
  textCharacters: MB,
  nesting: 100,
  columns: 20_000,
  /** A gzip file may unpack to this many bytes, or to `gzipRatio` times its size if that is more. */
  gzipBytes: 256 * MB,
  gzipRatio: 200,
  /** A workbook, or a Parquet row group, is held in memory. */
  unpackedBytes: 500 * MB,
} as const;

export function rowTooLong(place: string): InputError {
  return new InputError(`${place} is longer than the limit of ${limits.rowCharacters / MB} million characters.`);
}

export function nestedTooDeep(place: string): InputError {
  return new InputError(`${place} is nested deeper than the limit of ${limits.nesting} levels.`);
}
