import { isUtf8 } from "node:buffer";
import { codeOf, InputError } from "../../core/errors.ts";
import type { About } from "../table/table.ts";
import { encodingOf } from "./encoding.ts";
import { limits, rowTooLong } from "./limits.ts";
import { openSource, type Source } from "./source.ts";

/** A file's characters. */
export interface TextSource {
  readonly name: string;
  readonly facts: Readonly<Record<string, string>>;
  readonly notices: readonly string[];
  /** The first part of `text`, and whether that is all of it. */
  readonly head: string;
  readonly whole: boolean;
  /** As it is in the file, but for a byte-order mark. */
  exact(): AsyncIterable<string>;
  /** With every kind of line end turned into `\n`. */
  text(): AsyncIterable<string>;
}

const HEAD_CHARACTERS = 1 << 18;

export async function openText(source: Source, stated?: string): Promise<TextSource> {
  const encoding = stated ?? (await encodingOf(source));
  const notices = stated === undefined ? await noticesOf(source, encoding) : [];
  async function* exact(): AsyncIterable<string> {
    const decoder = decoderOf(encoding);
    try {
      for await (const chunk of source.bytes()) yield decoder.decode(chunk, { stream: true });
      yield decoder.decode();
    } catch (cause) {
      if (codeOf(cause) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw cause;
      throw new InputError(
        `${(await firstFlaw(source, encoding)) ?? source.name} is not in ${encoding}: the file is cut short, in another ` +
          "encoding, or joined from files in different ones. Mend that line, or name the encoding with `encoding`.",
        { cause },
      );
    }
  }
  async function* text(): AsyncIterable<string> {
    let held = "";
    for await (const piece of exact()) {
      const chunk = held + piece;
      held = chunk.endsWith("\r") ? "\r" : "";
      yield chunk.slice(0, chunk.length - held.length).replace(/\r\n?/g, "\n");
    }
    if (held) yield "\n";
  }
  let head = "";
  for await (const chunk of text()) {
    head += chunk;
    if (head.length >= HEAD_CHARACTERS) break;
  }
  const facts = { encoding, ...(source.gzip ? { compression: "gzip" } : {}) };
  return { name: source.name, facts, notices, head, whole: head.length < HEAD_CHARACTERS, exact, text };
}

/** A small file, whole, in whatever encoding it has. */
export async function readText(path: string, form: "text" | "exact" = "text", encoding?: string): Promise<string> {
  const source = await openText(await openSource(path), encoding);
  let content = "";
  for await (const chunk of source[form]()) {
    content += chunk;
    if (content.length > limits.rowCharacters) throw rowTooLong(source.name);
  }
  return content;
}

/** Each line with its number. Only `\n` ends one: U+0085 and U+2029 occur inside real abstracts. */
export async function* linesOf(source: TextSource): AsyncIterable<[line: string, number: number]> {
  let rest = "";
  let number = 0;
  for await (const chunk of source.text()) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    if (lines[0].length > limits.rowCharacters) throw rowTooLong(`${source.name}, line ${number + 1},`);
    rest = lines.pop() ?? "";
    for (const line of lines) yield [line, ++number];
  }
  if (rest !== "") yield [rest, ++number];
}

function decoderOf(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(`"${encoding}" is not a known encoding. Try utf-8, utf-16le, windows-1252 or shift_jis.`);
  }
}

/** Reads a file as `encoding`, and says where it first isn't that, or else gives undefined. */
async function firstFlaw(source: Source, encoding: string): Promise<string | undefined> {
  const lenient = new TextDecoder(encoding);
  let line = 1;
  for await (const chunk of source.bytes()) {
    const [sound = "", ...rest] = lenient.decode(chunk, { stream: true }).split("\ufffd", 2);
    line += sound.split("\n").length - 1;
    if (rest.length > 0) return `${source.name}, line ${line},`;
  }
  return lenient.decode() === "" ? undefined : `${source.name}, line ${line},`;
}

/** A code page is a guess, which is told. Since any bytes are text in it, a file that is partly UTF-8 is refused. */
async function noticesOf(source: Source, encoding: string): Promise<string[]> {
  const place = encoding.startsWith("utf") ? undefined : await firstFlaw(source, "utf-8");
  if (place === undefined) return [];
  const lines = source.head.toString("latin1").split(/[\r\n]/);
  const accented = lines.filter((line) => /[\x80-\xff]/.test(line));
  const utf8 = accented.filter((line) => isUtf8(Buffer.from(line, "latin1"))).length;
  // A short line in a code page of two bytes can be UTF-8 by chance.
  if (utf8 > (/^(windows|koi)/.test(encoding) ? 0 : 0.75 * accented.length))
    throw new InputError(
      `${place} is not UTF-8 though other text in the file is: it is cut short, or joined from files in different ` +
        "encodings. Mend that line, or name the encoding with `encoding`.",
    );
  return [`${place} is not UTF-8, so the file is read as ${encoding}. If letters look wrong, use \`encoding\`.`];
}

/** What a table says of itself when its rows are known by the line that they start on. */
export function aboutText({ name, facts, notices }: TextSource, format: string): About {
  return { name, facts, notices, format, unit: "line" };
}
