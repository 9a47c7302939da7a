import { createReadStream, createWriteStream, mkdtempSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { codeOf, InputError, messageOf, unreadable } from "../../core/errors.ts";
import { remove } from "../../core/held-files.ts";
import { unpacksTooLarge } from "../../core/zip-parts.ts";
import { limits } from "./limits.ts";

/** A file's bytes, unpacked if it is gzipped. */
export interface Source {
  readonly name: string;
  readonly path: string;
  readonly gzip: boolean;
  readonly head: Buffer;
  /** Streams from the start, as often as it is called. */
  bytes(): AsyncIterable<Buffer>;
}

const HEAD_BYTES = 1 << 19;

export async function openSource(file: string): Promise<Source> {
  const name = file === "-" ? "standard input" : basename(file);
  try {
    const path = file === "-" || !statSync(file).isFile() ? await spool(file) : file;
    const raw = await headOf(createReadStream(path));
    const gzip = raw[0] === 0x1f && raw[1] === 0x8b;
    const bytes = (): AsyncIterable<Buffer> => (gzip ? gunzipped(path, name) : createReadStream(path));
    return { name, path, gzip, bytes, head: gzip ? await headOf(bytes()) : raw };
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(file, error);
  }
}

/** The whole of a source that has to be in memory to be read. */
export async function wholeBytes(source: Source): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source.bytes()) {
    size += chunk.length;
    if (size > limits.unpackedBytes) throw unpacksTooLarge(source.name, limits.unpackedBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function headOf(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of bytes) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= HEAD_BYTES) break;
  }
  return head;
}

async function* gunzipped(path: string, name: string): AsyncIterable<Buffer> {
  const limit = Math.max(limits.gzipBytes, statSync(path).size * limits.gzipRatio);
  const gunzip = createGunzip({ chunkSize: 1 << 16 });
  // A fault in either stream also ends the loop below, which reports it.
  pipeline(createReadStream(path), gunzip).catch(() => {});
  let size = 0;
  try {
    for await (const chunk of gunzip) {
      size += chunk.length;
      if (size > limit) throw unpacksTooLarge(name, limit);
      yield chunk;
    }
  } catch (error) {
    if (!codeOf(error).startsWith("Z_")) throw error;
    throw new InputError(`${name} is a gzip file that is cut short or damaged (${messageOf(error)}).`, {
      cause: error,
    });
  }
}

const spooled = new Map<string, Promise<string>>();

/** A pipe can be read only once, so it is copied to a private file that goes when the process ends. */
function spool(file: string): Promise<string> {
  const copy = async (): Promise<string> => {
    const folder = mkdtempSync(join(tmpdir(), "coldread-"));
    process.once("exit", () => remove(folder));
    await pipeline(file === "-" ? process.stdin : createReadStream(file), createWriteStream(join(folder, "input")));
    return join(folder, "input");
  };
  const path = spooled.get(file) ?? copy();
  spooled.set(file, path);
  return path;
}
