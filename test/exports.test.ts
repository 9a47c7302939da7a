import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inspect } from "../src/index.ts";
import { read } from "./read.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, file, folder, metric, outside, outsideTest, readCsv, readPredictions } from "./support.ts";

const tagged = (record, dash) =>
  Object.entries(record)
    .map(([tag, value]) => (value ? `${dash(tag)}${value}\n` : ""))
    .join("");
const ris = (...records) =>
  records.map((record) => `TY  - JOUR\n${tagged(record, (tag) => `${tag}  - `)}ER  - \n\n`).join("");
const medline = (...records) => records.map((record) => `${tagged(record, (tag) => `${tag.padEnd(4)}- `)}\n`).join("");
const wos = (...records) =>
  `FN Clarivate\nVR 1.0\n${records.map((record) => `PT J\n${tagged(record, (tag) => `${tag} `)}ER\n\n`).join("")}EF\n`;
const inFolder = (files, keys = {}) => inspect({ data: { file: folder(files), ...keys } });
const labels = ["lung", "skin"];

const search = {
  "a.nbib": medline(
    { PMID: 11, TI: "Lobectomy for cancer of the lung.", AB: "We resected the lung.", AID: "10.1000/ABC [doi]" },
    { PMID: 12, TI: "Margins in cancer of the skin." },
    { PMID: 13, TI: "[Stéréotaxie for HER2+ nodules in the lung].", AB: "We irradiated." },
  ),
  "b.ris": ris(
    { ID: 1, TI: "Lobectomy for lung cancer", AB: "We resected the lung.", DO: "https://doi.org/10.1000/abc" },
    { ID: 2, TI: "Skin margins", AB: "We excised skin.", DB: "Scopus", C2: 12 },
    { ID: 3, TI: "Stereotaxie for HER2- nodules in the lung", AB: "Others were irradiated." },
  ),
  "c.csv": csv([
    ["Key", "Article Title", "Abstract Note"],
    ["k1", "STEREOTAXIE FOR <i>HER2+</i> NODULES IN THE LUNG", "We irradiated."],
    ["k2", "Grafts of skin", "We grafted."],
  ]),
};

test("exports of different databases are one corpus, whose duplicates are a stage of the funnel", async () => {
  const dir = folder(search);
  const study = { data: { file: Object.keys(search), group: "file" }, labels };
  const { out, datasets } = await runScripted(dir, study, { lm: mentionReader() });
  const answered = readPredictions(out).filter(({ arm, status }) => arm === "lm/direct" && status === "ok");
  // Of 12 and 2, only the later has an abstract.
  expect(answered.map(({ id }) => id)).toEqual(["11", "13", "2", "3", "k2"]);
  expect(datasets[0]).toMatchObject({ items: 5, excluded: 3 });
  expect(
    readCsv(out, "excluded.csv").map(({ id, reason }) => [id, /has the (\w+) of "(\w+)"/.exec(reason).slice(1)]),
  ).toEqual([
    ["12", ["PMID", "2"]],
    ["1", ["DOI", "11"]],
    ["k1", ["title", "13"]],
  ]);
  const page = readFileSync(join(out, "report.html"), "utf8").replace(/(<[^>]*>)+/g, " ");
  expect(page).toContain("All rows 3 3 2 8 Without duplicates 2 2 1 5");
});

test("a folder of exports is read as those exports, and says what else it holds", async () => {
  const batch = (n) =>
    wos(...[0, 1, 2].map((i) => ({ TI: `Study ${n}${i} of the larynx`, AB: "We did.", UT: `WOS:${n}${i}` })));
  const files = { "savedrecs1.txt": batch(1), "savedrecs2.txt": batch(2), "strategy.txt": "larynx.mp." };
  const found = await inFolder({ ...files, "out/run.db": "", "out/table.csv": search["c.csv"] });
  expect(found).toMatchObject({ format: "web-of-science", items: 6, duplicates: 0, first: { id: "WOS:10" } });
  expect(found.warnings.join()).toMatch(/1 file not read.*strategy.txt/);
  expect((await inFolder(files, { format: "text" })).items).toBe(3);
  expect(await inFolder({ "1.txt": "A note.", "2.txt": "More.", "list.csv": search["c.csv"] })).toMatchObject({
    format: "text",
    items: 2,
  });
  await expect(inFolder({ "1.txt": "A note.", "2.txt": "More.", "3.txt": batch(1) })).rejects.toThrow(/holds both/);
});

test("one export keeps its duplicates unless told, and several drop theirs unless told", async () => {
  const twice = file(ris({ TI: "One", DO: "10.1/a" }, { TI: "One", DO: "10.1/a" }));
  const alone = await inspect({ data: twice });
  expect([alone.items, alone.warnings.join()]).toEqual([2, expect.stringContaining("`duplicates: drop`")]);
  expect(await inspect({ data: { file: twice, duplicates: "drop" } })).toMatchObject({ items: 1, duplicates: 1 });
  expect((await inFolder(search, { duplicates: "keep" })).items).toBe(8);
});

const title = "Radiotherapy for early cancer of the larynx";
test.each([
  ["a title, with other DOIs", { TI: title, DO: "10.1/a" }, { TI: title, DO: "10.1/b" }],
  ["a title, with other PMIDs", { TI: title, PM: 1 }, { TI: title, PM: 2 }],
  ["a title, years apart", { TI: title, PY: 2001 }, { TI: title, PY: 2011 }],
  ["a title, by other authors", { TI: title, AU: "Smith, JA" }, { TI: title, AU: "Rossi JA" }],
  ["a title that says nothing", { TI: "Letter to the Editor" }, { TI: "Letter to the editor" }],
  ["a meeting's DOI", { TI: title, DO: "10.1/s1", AU: "Smith J" }, { TI: "Voice", DO: "10.1/s1", AU: "Rossi M" }],
])("two papers may share %s", async (_, a, b) => {
  const found = await inFolder({ "a.ris": ris(a), "b.ris": ris(b) });
  expect([found.items, found.warnings.join()]).toEqual([2, expect.stringContaining("seem to be different papers")]);
});

test("a DOI that one export gives to several titles joins only equal titles", async () => {
  const abstracts = (...titles) => ris(...titles.map((TI) => ({ TI, DO: "10.1/supplement" })));
  expect((await inFolder({ "a.ris": abstracts("One", "Two"), "b.ris": abstracts("Two", "Three") })).items).toBe(3);
});

test("however papers are spread over exports, each is read once", async () => {
  const copy = fc.record({ paper: fc.nat(5), hasDoi: fc.boolean(), hasPmid: fc.boolean(), isUpper: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(copy, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 3 }),
      async (exports) => {
        const record = ({ paper, hasDoi, hasPmid, isUpper }) => ({
          TI: `${isUpper ? title.toUpperCase() : title}, part ${paper}`,
          DO: hasDoi && `10.1/${isUpper ? "P" : "p"}${paper}`,
          PM: hasPmid && paper + 1,
        });
        const found = await inFolder(
          Object.fromEntries(exports.map((copies, i) => [`${i}.ris`, ris(...copies.map(record))])),
        );
        const papers = new Set(exports.flat().map(({ paper }) => paper)).size;
        expect([found.items, found.duplicates]).toEqual([papers, exports.flat().length - papers]);
      },
    ),
    { numRuns: 30, seed: 1 },
  );
});

test("gold that was given to a duplicate is not lost with it", async () => {
  const labelled = csv([
    ["Title", "Abstract", "gold"],
    ["Lobectomy for cancer of the lung", "We resected.", "lung"],
  ]);
  expect(await inFolder({ "a.nbib": search["a.nbib"], "z.csv": labelled })).toMatchObject({
    items: 3,
    labels: { lung: 1 },
  });
  const dir = folder({ ...search, "gold.csv": "id,label\nk1,lung\nk2,skin\n" });
  const study = { data: { file: Object.keys(search), "gold-file": "gold.csv" }, labels };
  expect(metric(await runScripted(dir, study, { lm: mentionReader() }), "lm/direct", "accuracy")).toMatchObject({
    value: 1,
    n: 2,
  });
});

test("other tables are joined only if alike, and their titles make no duplicates", async () => {
  const note = (id) => `id,title,text\n${id},Discharge summary of the oncology ward,Note ${id}.\n`;
  const files = [file(note(1), "a.csv"), file(note(2), "b.csv")];
  expect((await inspect({ data: files })).preview.map(({ id }) => id)).toEqual(["1", "2"]);
  await expect(inspect({ data: [...files, file("id,text\n3,More.\n", "c.csv")] })).rejects.toThrow(
    /c.csv lacks "title"/,
  );
});

test("Ovid's search history, counters, links and stray tags are no part of any record", async () => {
  const history = Array.from({ length: 40 }, (_, i) => `${i}     "term ${i}".mp. (37)\n`).join("");
  const link = "Link to the Ovid Full Text or citation: https://library.example/1\n";
  const [one, two] = [ris({ ID: 1, T1: "Voice", N2: "Forty." }), ris({ ID: 2, T1: "Diet", N2: "Sixty." })];
  const found = await read(
    `${history}\n1.\n${one}${link}NL  - x\nC1  - Database\n\n<2. > ${two.replace("ER ", `${link}ER `)}`,
  );
  expect(found.items).toEqual([
    { id: "1", text: "Voice\n\nForty." },
    { id: "2", text: "Diet\n\nSixty." },
  ]);
  await expect(read(`${one}T1  - Lost\nER  - \n`)).rejects.toThrow(/T1 is outside any record/);
  expect(
    (
      await read(
        csv([
          ["id", "text"],
          [1, `Cited:\n${one}`],
        ]),
      )
    ).format,
  ).toBe("csv");
});

test("a RIS tag is read with no-break spaces or a longer dash", async () => {
  const { items } = await read("TY  \u2013 JOUR\nTI\u00a0\u00a0-\u00a0Voice\nAB  \u2013 Forty.\nER  \u2013\n");
  expect(items[0].text).toBe("Voice\n\nForty.");
});

test("EBSCO's notice is no part of an abstract, while further prose is", async () => {
  const notice = "Copyright of Example Journal is the property of Example Press and may not be shared.";
  const textOf = async (...parts) => (await read(ris({ AB: parts.join("\nAB  - ") }))).items[0].text;
  expect(await textOf("Forty.", notice, "Cuarenta.")).toBe("Forty. Cuarenta.");
  expect(await textOf(`Forty. ${notice}`)).toBe("Forty.");
  expect(await textOf("We ask. Copyright of scans is the property of nobody.")).toMatch(/nobody/);
});

test("RefWorks' titles are read", async () => {
  const { items } = await read("Reference Id\tTitle Primary\tAbstract\n1\tVoice\tForty were followed.\n2\tDiet\t\n");
  expect(items.map(({ text }) => text)).toEqual(["Voice\n\nForty were followed.", "Diet"]);
});

outsideTest("one search, saved seven ways, is its ten papers", async () => {
  // Python's csv module finds ten distinct titles in these.
  const names = ["embase.csv", "embase.xlsx", "excel.csv", "endnote.ris", "rayyan.ris", "rayyan.csv", "zotero.csv"];
  const found = await inspect({
    data: names.map((name) => outside(`literature-exports/citation-file-formatting/_baseline_${name}`)),
  });
  expect(found.items).toBe(10);
});
