import { Unzip, UnzipInflate } from "fflate";
import { SaxesParser } from "saxes";
import { InputError } from "./errors.ts";

export type Attributes = Readonly<Record<string, string>>;

/** Is shown an XML part as it is unpacked. Names have no prefix. */
export interface PartReader {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const STEP = 1 << 14;

export function unpacksTooLarge(name: string, limit: number): InputError {
  return new InputError(`${name} unpacks to more than the limit of ${Math.round(limit / 1e6)} MB.`);
}

/** Streams an Office file's XML parts to their readers. It counts what really comes out, since an archive can understate that. */
export function readParts(
  bytes: Uint8Array,
  name: string,
  readers: ReadonlyMap<string, PartReader>,
  limit: number,
): void {
  let size = 0;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    if ((file.originalSize ?? 0) > limit) throw unpacksTooLarge(name, limit);
    const reader = readers.get(file.name);
    const parser = reader && parserFor(reader);
    const decoder = new TextDecoder();
    file.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      if (size > limit) throw unpacksTooLarge(name, limit);
      parser?.write(decoder.decode(chunk, { stream: true }));
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += STEP) {
    unzip.push(bytes.subarray(start, start + STEP), start + STEP >= bytes.length);
  }
}

function parserFor(reader: PartReader): SaxesParser {
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => reader.open(local(name), attributes));
  parser.on("text", (text) => reader.text?.(text));
  parser.on("cdata", (text) => reader.text?.(text));
  parser.on("closetag", ({ name }) => reader.close?.(local(name)));
  // Office opens files with control characters that XML forbids.
  parser.on("error", () => {});
  return parser;
}
