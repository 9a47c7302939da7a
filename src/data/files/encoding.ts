import { isAscii } from "node:buffer";
import { InputError } from "../../core/errors.ts";
import type { Source } from "./source.ts";

/** The detector's names for what it chooses among, with those of `TextDecoder`. */
const WESTERN: Readonly<Record<string, string>> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1252: "windows-1252",
};
const ANY_SCRIPT: Readonly<Record<string, string>> = {
  ...WESTERN,
  cp1251: "windows-1251",
  "koi8-r": "koi8-r",
  cp1253: "windows-1253",
  cp1255: "windows-1255",
  cp1256: "windows-1256",
  cp932: "shift_jis",
  euc_jis_2004: "euc-jp",
  gb18030: "gb18030",
  big5hkscs: "big5",
  cp949: "euc-kr",
};

const SAMPLE_BYTES = 1 << 16;
const CONTEXT_BYTES = 1 << 10;

/** The detector's verdict, as `TextDecoder` names it. */
export async function encodingOf(source: Source): Promise<string> {
  const { chardet } = await import("jschardet");
  const sample = await sampleOf(source);
  // Among numbers, the detector takes a lone accent for Russian or Chinese, whose bytes really come in runs.
  const names = /[\x80-\xff]{4}/.test(sample.toString("latin1")) ? ANY_SCRIPT : WESTERN;
  const { encoding } = chardet.detect(sample, { includeEncodings: Object.keys(names), compatNames: false });
  const name = names[encoding ?? ""];
  if (name === undefined)
    throw new InputError(
      `${source.name} is not text in UTF-8, UTF-16 or a Windows code page, nor a format that can be read. If it is text, name its encoding with \`encoding\`.`,
    );
  // The detector has one name for both marks.
  return name === "utf-16" ? `utf-16${source.head[0] === 0xfe ? "be" : "le"}` : name;
}

/** The detector reads only so much, so it is shown the part where ASCII ends, which may be the last row. */
async function sampleOf(source: Source): Promise<Buffer> {
  let sample = Buffer.alloc(0);
  let found = false;
  for await (const chunk of source.bytes()) {
    sample = Buffer.concat([sample, chunk]);
    if (!found) {
      found = !isAscii(chunk);
      const plain = found ? sample.findIndex((byte) => byte > 0x7f) : sample.length;
      // An even number, to stay in step with UTF-16.
      sample = sample.subarray(Math.max(0, plain - CONTEXT_BYTES) & ~1);
    }
    if (found && sample.length > SAMPLE_BYTES) break;
  }
  // The detector would take a text that opens with "BMI" for a bitmap.
  return Buffer.concat([Buffer.from((sample[0] ?? 0) > 0x7f ? "" : "\n\n"), sample]);
}
