import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { file } from "../../../test/support.ts";
import { openSource } from "./source.ts";
import { openText, readText } from "./text-source.ts";

const latin1 = (text) => Buffer.from(text, "latin1");
const opened = async (bytes, encoding) => openText(await openSource(file(bytes)), encoding);
const rows = "P01,64,II,no change\n".repeat(5000);

const UNICODE = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16": (text) => Buffer.from(text, "utf16le"),
  "UTF-16 with a mark": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(text, "utf16le").swap16(),
  "big-endian UTF-16 with a mark": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const SPARSE = ["id,text\n1,5 µg\n", "id,text\n1,café\n", "BMI,dose in µg\n21,5\n", `${rows}P02,70,I,5 µg\n`];

test.each(Object.entries(UNICODE))("%s is read with one accent or none, and with no notice", async (_, encode) => {
  for (const text of [...SPARSE, "BMI,age\n21,64\n", "Page one of the report\fPage two\n"]) {
    const { head, notices } = await opened(encode(text));
    expect([head, notices]).toEqual([text, []]);
  }
});

test.each(SPARSE.map((text) => [text.slice(-14), text]))("Windows-1252 that ends in %j is read", async (_, text) => {
  const line = text.split(/[µé]/)[0].split("\n").length;
  for (const bytes of [latin1(text), gzipSync(latin1(text))]) {
    const { head, notices } = await opened(bytes);
    expect([head, notices]).toEqual([text, [expect.stringMatching(`line ${line}, .* read as windows-1252`)]]);
  }
});

test.each(["Ménière", "Größe", "décès", "\x93yes\x94", "37 °C"])("%s among numbers is Windows-1252", async (word) => {
  expect((await opened(latin1(`${rows}P02,70,I,${word}\n`))).facts.encoding).toBe("windows-1252");
});

test("a stray NUL doesn't make a text UTF-16", async () => {
  const text = `${rows.slice(0, 200)}P02,70,I,a\0é\n`;
  expect(await readText(file(Buffer.from(text)))).toBe(text);
});

test("Windows-1252 has quotes, dashes and a euro where Latin-1 has none", async () => {
  expect(await readText(file(latin1("The patient\x92s 1\x962 visits cost \x805.")))).toBe(
    "The patient’s 1–2 visits cost €5.",
  );
});

// The bytes are from Python's codecs.
test.each([
  [
    "windows-1251",
    "Пациент поступил с жалобами на кашель",
    "cfe0f6e8e5edf220efeef1f2f3efe8eb20f120e6e0ebeee1e0ece820ede020eae0f8e5ebfc",
  ],
  [
    "windows-1253",
    "Ο ασθενής προσήλθε με βήχα και δύσπνοια",
    "cf20e1f3e8e5eddef220f0f1eff3deebe8e520ece520e2def7e120eae1e920e4fdf3f0edefe9e1",
  ],
  [
    "shift_jis",
    "患者は咳と息切れを訴えて来院した。",
    "8ab38ed282cd8a5082c691a790d882ea82f0916982a682c49788894082b582bd8142",
  ],
  [
    "gb18030",
    "患者因咳嗽和呼吸困难入院，胸部发现肿瘤。",
    "bbbcd5dfd2f2bfc8cbd4bacdbaf4cefcc0a7c4d1c8ebd4baa3acd0d8b2bfb7a2cfd6d6d7c1f6a1a3",
  ],
  [
    "euc-kr",
    "환자는 기침과 호흡 곤란으로 내원하였다",
    "c8afc0dab4c220b1e2c4a7b0fa20c8a3c8ed20b0efb6f5c0b8b7ce20b3bbbff8c7cfbfb4b4d9",
  ],
])("%s is told from a sentence, however far into the file", async (encoding, text, hex) => {
  for (const before of ["id,text\n1,", rows]) {
    const { head, facts } = await opened(Buffer.concat([latin1(before), Buffer.from(hex, "hex")]));
    expect([facts.encoding, head.slice(before.length)]).toEqual([encoding, text]);
  }
});

test("a stated encoding is not guessed at, and has to fit", async () => {
  const polish = latin1("dusznos\xe6 wysi\xb3kowa");
  expect(await opened(polish, "windows-1250")).toMatchObject({ head: "dusznosć wysiłkowa", notices: [] });
  await expect(opened(polish, "utf-8")).rejects.toThrow(/line 1, is not in utf-8/);
  await expect(opened(polish, "klingon")).rejects.toThrow("not a known encoding");
});

test.each([
  ["UTF-8 and then Windows-1252", [Buffer.from("text\nnaïve\n"), latin1("café au lait\n")], /line 3,.*`encoding`/],
  ["Windows-1252 and then UTF-8", [latin1("text\ncafé au lait\n"), Buffer.from("naïve\n")], /line 2,.*`encoding`/],
  ["the two far apart", [Buffer.from(`naïve\n${rows}`), latin1("café au lait\n")], /line 5002,.*`encoding`/],
  ["a mark and then Windows-1252", [Buffer.from("\ufefftext\n"), latin1("café au lait\n")], /line 2,.*`encoding`/],
  ["a cut character", [Buffer.from("naïve\n5 µ").subarray(0, -1)], /line 2,.*cut short/],
  ["UTF-32", [Buffer.from(Uint32Array.from("\ufeffid,text\n", (c) => c.charCodeAt(0)).buffer)], /is not text/],
  ["a picture", [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex")], /is not text/],
])("%s is refused", (_, parts, message) => expect(readText(file(Buffer.concat(parts)))).rejects.toThrow(message));

test("any text in UTF-8, or in UTF-16 with its mark, comes back as it was", () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: "grapheme", maxLength: 30 }).map((text) => `Note: ${text}`),
      fc.constantFrom(...Object.keys(UNICODE).filter((name) => /UTF-8|mark/.test(name))),
      async (text, name) => {
        expect(await readText(file(UNICODE[name](text)), "exact")).toBe(text);
      },
    ),
    { seed: 14 },
  ));
