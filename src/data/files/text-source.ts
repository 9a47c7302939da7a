import { isUtf8 } from "node:buffer";
import { InputError } from "../../core/errors.ts";
import type { About } from "../table/table.ts";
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
  const { encoding, notices = [] } = stated === undefined ? await detectEncoding(source) : { encoding: stated };
  async function* exact(): AsyncIterable<string> {
    const decoder = decoderOf(encoding);
    const decode = (bytes?: Buffer): string => {
      try {
        return decoder.decode(bytes, { stream: bytes !== undefined });
      } catch (cause) {
        throw new InputError(
          `${source.name} is cut short, or is not in ${encoding}. Name its encoding with \`encoding\`.`,
          { cause },
        );
      }
    };
    for await (const chunk of source.bytes()) yield decode(chunk);
    yield decode();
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

async function detectEncoding(source: Source): Promise<{ encoding: string; notices?: string[] }> {
  const wide = wideEncoding(source);
  if (wide !== undefined) return { encoding: wide };
  const flaw = await firstFlaw(source);
  if (flaw === undefined) return { encoding: "utf-8" };
  const place = `${source.name}, line ${flaw.line},`;
  if (flaw.mixed) {
    throw new InputError(
      `${place} is not UTF-8 though other text in the file is: it is cut short, or joined from files in different ` +
        "encodings. Mend that line, or name the encoding with `encoding`.",
    );
  }
  const declared = /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(source.head.toString("latin1", 0, 200))?.[1];
  if (declared !== undefined) return { encoding: declared };
  // Western text has its accents one at a time; other scripts come in runs.
  const runs = flaw.bytes.toString("latin1").match(/[\x80-\xff]+/g) ?? [];
  const western = runs.filter((run) => run.length > 2).length * 5 <= runs.length;
  const guess = western ? null : (await import("chardet")).detect(flaw.bytes);
  const encoding = guess === null || /^(ISO-8859-1|UTF.*|ASCII)$/.test(guess) ? "windows-1252" : guess.toLowerCase();
  const notice = `${place} is not UTF-8, so the file is read as ${encoding}. If letters look wrong, use \`encoding\`.`;
  return { encoding, notices: [notice] };
}

function wideEncoding({ name, head }: Source): string | undefined {
  const start = head.subarray(0, 2000);
  const zeros = (parity: number): number => start.filter((byte, i) => byte === 0 && i % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  const many = start.length / 5;
  const controls = start.filter((byte) => byte > 0 && byte < 9).length;
  if (even < many && head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (odd < many && head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  if ((even > many && odd > many) || controls > 2 + start.length / 100) {
    throw new InputError(`${name} is not text in UTF-8, UTF-16 or a Windows code page, nor a format that can be read.`);
  }
  return odd > many ? "utf-16le" : even > many ? "utf-16be" : undefined;
}

/** Reads the whole file, since its first accent may be in its last row. */
async function firstFlaw(source: Source): Promise<{ line: number; bytes: Buffer; mixed: boolean } | undefined> {
  let line = 1;
  let sawUtf8 = false;
  let rest: Buffer = Buffer.alloc(0);
  const check = (bytes: Buffer): ReturnType<typeof locate> | undefined => {
    if (!isUtf8(bytes)) return locate(bytes);
    sawUtf8 ||= /[\x80-\xff]/.test(bytes.toString("latin1"));
    for (let i = bytes.indexOf(10); i >= 0; i = bytes.indexOf(10, i + 1)) line += 1;
    return undefined;
  };
  const locate = (bytes: Buffer): { line: number; bytes: Buffer; mixed: boolean } => {
    const latin = bytes.toString("latin1");
    const valid = (text: string): boolean => isUtf8(Buffer.from(text, "latin1"));
    const runs = latin.match(/[\x80-\xff]+/g) ?? [];
    const mixed = sawUtf8 || runs.filter(valid).length * 2 >= runs.length;
    return { line: line + latin.split("\n").findIndex((text) => !valid(text)), bytes, mixed };
  };
  for await (const chunk of source.bytes()) {
    const bytes = Buffer.concat([rest, chunk]);
    // Hold back the last character, which may go on in the next chunk.
    let end = bytes.length - 1;
    while (end > 0 && end > bytes.length - 4 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end -= 1;
    rest = bytes.subarray(end);
    const flaw = check(bytes.subarray(0, end));
    if (flaw) return flaw;
  }
  return check(rest);
}

/** What a table says of itself when its rows are known by the line that they start on. */
export function aboutText({ name, facts, notices }: TextSource, format: string): About {
  return { name, facts, notices, format, unit: "line" };
}
