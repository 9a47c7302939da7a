import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { read } from "../../../test/read.ts";
import { csv, folder, root } from "../../../test/support.ts";
import { SeenIds } from "../corpus/seen-ids.ts";

const items = [
  { id: "007", text: "Naïve cells\n\nIt cost €5, a “fair” price.", gold: ["a"] },
  { id: "008", text: "Second\n\nShort; plain", gold: ["b"] },
  { id: "009", text: "Third" },
];
const rows = [
  ["id", "title", "abstract", "gold"],
  ["007", "Naïve cells", "It cost €5, a “fair” price.", "a"],
  ["008", "Second", "Short; plain", "b"],
  ["009", "Third", "", ""],
];
const clean = csv(rows);
const records = rows.slice(1).map((row) => Object.fromEntries(row.map((cell, i) => [rows[0][i], cell || null])));
const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
const windows1252 = Buffer.from(clean.replace("€", "\x80").replace("“", "\x93").replace("”", "\x94"), "latin1");
const workbook = (...sheets) => writeExcelFile(sheets.map((data, i) => ({ sheet: `S${i + 1}`, data }))).toBuffer();

test.each(
  Object.entries({
    "a clean CSV": clean,
    "Excel's CSV: a byte-order mark, semicolons and uneven rows": `\ufeffid;title;abstract;gold\r\n007;Naïve cells;It cost €5, a “fair” price.;a;;\r\n008;Second;"Short; plain";b\r\n009;Third\r\n;;;\r\n`,
    tabs: rows.map((row) => row.join("\t")).join("\n"),
    bars: csv(rows, "|"),
    "a space after each comma": csv(rows, ", "),
    "old Mac line ends": clean.replaceAll("\n", "\r"),
    "a line that names the separator": `sep=;\n${csv(rows, ";")}`,
    "title rows": `Export of 2020\nTitle,My search\n\n${clean}`,
    "group names above the header": `Record,,Reading,\n${clean}`,
    "other case and spaces in the header": clean.replace(/.*/, " ID ,TITLE,Abstract Note ,Gold"),
    "blank rows": clean.replaceAll("\n", "\n  \n"),
    "the header again, where two files were joined": csv([rows[0], rows[1], rows[0], rows[2], rows[3]]),
    "R's row numbers": csv(rows.map((row, i) => (i === 0 ? row : [i, ...row]))),
    "spellings of missing": csv([...rows.slice(0, 3), ["009", "Third", "[No abstract available]", "N/A"]]),
    "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
    "UTF-16, big-endian with no mark": Buffer.from(clean, "utf16le").swap16(),
    "Windows-1252": windows1252,
    gzip: gzipSync(clean),
    "JSON Lines": lines,
    "a JSON list": JSON.stringify(records, null, 2),
    "a wrapped JSON list": JSON.stringify({ count: 3, data: records }),
    "pandas' JSON": JSON.stringify(
      Object.fromEntries(rows[0].map((name) => [name, { ...records.map((record) => record[name]) }])),
    ),
    "Python's NaN": lines.replaceAll("null", "NaN"),
    xlsx: workbook(rows),
    "xlsx with notes first and a title": workbook([["Read me"], ["Made in 2020"]], [["Export"], [], ...rows]),
  }),
)("%s is read like the clean file", async (_, content) => {
  expect((await read(await content)).items).toEqual(items);
});

test("Parquet is read like the clean file, across row groups", async () => {
  expect((await read("", { file: join(root, "test/fixtures/table.parquet") })).items).toEqual(items);
});

test("an accent far into the file decides the encoding", async () => {
  const { items, warnings } = await read(Buffer.from(`text\n${"plain\n".repeat(200_000)}café\n`, "latin1"));
  expect([items.at(-1).text, warnings]).toEqual(["café", expect.stringMatching(/line 200002.*windows-1252/)]);
});

test("a folder of text files has an item for each", async () => {
  const { items, warnings } = await read("", {
    file: folder({ "10.txt": "Ten", "2.txt": "Two\r\n", "sub/a.TXT": "A", "x.png": "", ".hidden.txt": "" }),
  });
  expect(items).toEqual([
    { id: "2", text: "Two" },
    { id: "10", text: "Ten" },
    { id: "sub/a", text: "A" },
  ]);
  expect(warnings).toContain("x.png");
});

test("a table with no header keeps its first row", async () => {
  const content = "The gene is linked to it.\t1\nIt is not, we found.\t0\n";
  expect((await read(content, { columns: ["text", "gold"] })).items[0]).toEqual({
    id: "1",
    text: "The gene is linked to it.",
    gold: ["1"],
  });
  expect(await read(content)).toMatchObject({ items: { length: 2 }, warnings: expect.stringContaining("`columns`") });
});

test("one column of text keeps its commas", async () => {
  expect((await read("text\nRed, raised\nFlat, pale\n")).items.map(({ text }) => text)).toEqual([
    "Red, raised",
    "Flat, pale",
  ]);
});

test("quotes inside a line are text", async () => {
  expect((await read('id\ttext\n1\t"Hot" tumours\n2\tA 5" scar\n')).items.map(({ text }) => text)).toEqual([
    '"Hot" tumours',
    'A 5" scar',
  ]);
});

test("a long numeric id in JSON keeps every digit", async () => {
  expect((await read('{"id": 12345678901234567891, "text": "NaN, 12345678901234567891,}"}')).items).toEqual([
    { id: "12345678901234567891", text: "NaN, 12345678901234567891,}" },
  ]);
});

test("repeated ids are kept apart and reported", async () => {
  const { items, warnings } = await read("id,text\na,One\nb,Two\na,Three\n");
  expect(items.map(({ id }) => id)).toEqual(["a", "b", "a (row 4)"]);
  expect(warnings).toMatch(/`id`.*"a" \(rows 2 and 4\)/);
});

test("the check for repeated ids finds each repeat and nothing else", () => {
  const seen = new SeenIds();
  const rows = Array.from({ length: 200_000 }, (_, i) => i + 1);
  expect(rows.filter((row) => seen.add(`PMID${row}`, row) !== undefined)).toEqual([]);
  expect(rows.filter((row) => seen.add(`PMID${row}`, 1) !== row)).toEqual([]);
});

test("two likely text columns are named", async () => {
  expect((await read("abstract,text\nOne thing,Another\n")).warnings).toMatch(/"text" could also be the text.*`text`/);
});

const bomb = () => {
  const zip = Buffer.from(zipSync({ "xl/workbook.xml": new Uint8Array(100) }));
  zip.writeUInt32LE(2 ** 31, 22);
  return zip;
};

test.each([
  ["an unclosed quote", 'id,text\n1,ok\n2,"open\n3,swallowed\n', /row 3.*`quotes: false`/],
  ["a quote that a later row seems to close", 'id,text\n1,"open\n2,"b, c"\n3,d\n', /row 2.*`quotes: false`/],
  ["an unquoted comma", "id,text,site\n1,Red, raised,arm\n2,Flat,leg\n", /row 2, has 4 cells under 3/],
  ["two unknown text columns", "first,second\nOne thing,Another one\n", /"first".*`text`|"second".*`text`/],
  ["a header alone", "id,text\n", /no rows of data/],
  ["an empty file", "", /is empty/],
  ["mixed encodings", Buffer.concat([Buffer.from("text\né\n"), Buffer.from("é\n", "latin1")]), /line 3.*`encoding`/],
  ["a cut JSON line", `${lines}{"id": 4, "text": "cut`, /line 4.*cut short/],
  ["a cut JSON list", JSON.stringify(records).slice(0, -1), /cut short/],
  ["a cut gzip file", gzipSync(clean).subarray(0, 40), /cut short/],
  ["an old Excel file", Buffer.from("d0cf11e0a1b11ae1", "hex"), /\.xls\)/],
  ["deep nesting", `{"text": ${"[".repeat(200)}`, /limit of 100 levels/],
  ["an endless row", gzipSync(`{"text": "${"a".repeat(33e6)}`), /limit of 32 million/],
  ["a gzip bomb", Buffer.concat(Array(30).fill(gzipSync(Buffer.alloc(1e7, "a")))), /limit of 256 MB/],
  ["a workbook that claims to be huge", bomb(), /limit of 500 MB/],
])("%s is refused with its place and cause", (_, content, message) => expect(read(content)).rejects.toThrow(message));

test.each([
  [
    "a label that is longer than the text",
    "id,complaint,label\n1,cough,Upper airway infection\n2,rash,Contact dermatitis",
    ["cough", "rash"],
  ],
  [
    "decimal commas",
    "Nr;Befund;Gewicht, kg\n1;Fieber seit gestern;70,5\n2;Husten seit Tagen;80,1",
    ["Fieber seit gestern", "Husten seit Tagen"],
  ],
  [
    "one column of prose",
    "Complaint\nPain, worse at night\nFever, cough\nNausea, vomiting",
    ["Pain, worse at night", "Fever, cough", "Nausea, vomiting"],
  ],
  [
    "codes and no header",
    "P01,Chest pain on exertion,cardiac\nP02,Fever and a long cough,lung",
    ["Chest pain on exertion", "Fever and a long cough"],
  ],
  ["a title as wide as the header", "Project,Triage audit\ntext,outcome\nA cough,a\nA rash,b", ["A cough", "A rash"]],
  [
    "a title above unknown names",
    "Site:,Leeds,\nCase,Finding,Outcome\n1,A long dry cough,a\n2,A red raised rash,b",
    ["A long dry cough", "A red raised rash"],
  ],
  [
    "R's spaces and filtered row names",
    '"id" "text" "gold"\n"2" 102 "Chest pain" "a"\n"5" 105 "Fever" "b"\n',
    ["Chest pain", "Fever"],
  ],
  [
    "pandas' JSON with its own index",
    '{"text":{"P1":"Pain","P2":"Fever"},"gold":{"P1":"a","P2":"b"}}',
    ["Pain", "Fever"],
  ],
  ["one JSON record with a list inside", '{"pmid":"1","abstract":"A","authors":[{"name":"Li"},{"name":"Wu"}]}', ["A"]],
  ["a JSON map from id to text", '{"111":"Pain","112":"Fever"}', ["Pain", "Fever"]],
  ["a list of sentences", '{"id":1,"abstract":["One.","Two."]}\n{"id":2,"abstract":[]}', ["One. Two.", ""]],
  ["a banner of slashes", `${"/".repeat(80)}\n{"id":1,"text":"a"}`, ["a"]],
])("the texts are found despite %s", async (_, content, texts) => {
  expect((await read(content)).items.map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["an unknown first row", "Chest pain on exertion\nFever and cough\n", /row 1 is taken as the header.*`columns`/],
  [
    "two stray quotes",
    'id,text,gold\n1,"fever,flu\n2,cough,cold\n3,a lesion of 2",skin\n4,rash,skin',
    /swallowed.*row 2/,
  ],
  ["a broken row", "id,text,gold\n1,fever and\ncough,flu\n2,rash,skin\n3,mole,skin\n", /fewer cells.*row 2, row 3/],
  [
    "a longer column than the notes",
    "id,Findings,Notes\n1,A large mass in the lung,check\n",
    /"Findings" could also be the text/,
  ],
])("%s gets a warning", async (_, content, warning) => expect((await read(content)).warnings).toMatch(warning));

test.each([
  [
    "an unquoted comma before a blank cell",
    "id,text,gold,notes\n1,fever, cough,flu,\n2,rash,skin,",
    /row 2, has 5 cells/,
  ],
  ["Ovid's format", "<1>\nUI  - 111\nTI  - A title\n", /Ovid.*RIS/],
  ["EndNote's format", "%0 Journal Article\n%T A title\n", /EndNote.*RIS/],
  ["BibTeX", "@article{a,\n title={A title}\n}", /BibTeX.*RIS/],
  ["PubMed's text", "1. Lancet. 2020.\n\nA title.\n\nPMID: 111\n", /Abstract \(text\)/],
  ["BioC's JSON", '{"documents":[{"id":"1","passages":[{"text":"A","annotations":[]}]}]}', /list of records/],
])("%s is not passed off as a table of texts", (_, content, message) => expect(read(content)).rejects.toThrow(message));

test("Web of Science's table is keyed by UT, since its ID holds keywords", async () => {
  expect((await read("PT\tTI\tID\tAB\tUT\nJ\tA title\tCANCER; RISK\tWe ask.\tWOS:1\n")).items[0].id).toBe("WOS:1");
});

test("a workbook's chart, hidden sheet and codebook are passed over, and a merged cell holds for each of its rows", async () => {
  expect(
    (await read("", { file: join(root, "test/fixtures/busy.xlsx"), gold: ["Outcome"] })).items.map(({ text, gold }) => [
      text,
      gold,
    ]),
  ).toEqual(
    Array.from({ length: 12 }, (_, i) => [`Finding ${i} is a mass in the upper lobe`, [i < 2 ? "merged" : "own"]]),
  );
});

test("a misspelt column gets a suggestion", async () => {
  await expect(read(clean, { text: ["abstarct"] })).rejects.toThrow(/No column "abstarct".*Did you mean "abstract"/);
});

test("gold is never also the text", async () => {
  await expect(read(clean, { text: ["title", "gold"] })).rejects.toThrow(/would see the answer/);
});

test("any texts survive CSV and JSON, in any separator, line end and encoding", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...',;|\t"\n \\{}[]\u0085\u2029'),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => `x${pieces.join("")}y`);
  const writers = [
    ...[",", ";", "\t", "|"].map((separator) => (texts) => csv([["id", "text"], ...texts.entries()], separator)),
    (texts) => texts.map((text, id) => JSON.stringify({ id, text })).join("\n"),
    (texts) =>
      JSON.stringify(
        texts.map((text, id) => ({ id, text })),
        null,
        1,
      ),
  ];
  const encodings = fc.constantFrom(["", "utf8"], ["\ufeff", "utf8"], ["\ufeff", "utf16le"]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1, maxLength: 6 }),
      fc.constantFrom(...writers),
      fc.constantFrom("\n", "\r\n", "\r"),
      encodings,
      async (texts, write, end, [mark, encoding]) => {
        const { items } = await read(Buffer.from(mark + write(texts).replaceAll("\n", end), encoding));
        expect(items).toEqual(texts.map((text, id) => ({ id: `${id}`, text })));
      },
    ),
    { numRuns: 300 },
  );
});
