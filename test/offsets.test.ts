import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inspect } from "../src/index.ts";
import { read } from "./read.ts";
import { runScripted } from "./scripted.ts";
import { csv, file, folder, metric, outside, outsideTest } from "./support.ts";

const covered = ({ text, entities }) => entities.map(({ spans: [span] }) => [...text].slice(...span).join(""));

test("brat offsets find their words whether or not they count a mark, carriage returns or UTF-16 units", async () => {
  const words = fc.array(fc.constantFrom("fever", "🙂", "𠮷野", "é", "\n"), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(
      words,
      fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }),
      async (before, [mark, returns, utf16]) => {
        const lead = ["Then", ...before, ""].join(" ");
        const counted = (mark ? "\ufeff" : "") + (returns ? lead.replaceAll("\n", "\r\n") : lead);
        const start = utf16 ? counted.length : [...counted].length;
        const { items, warnings } = await read("", {
          file: folder({
            "a.txt": `\ufeff${lead}cough.`.replaceAll("\n", "\r\n"),
            "a.ann": `T1\tWord ${Number(mark)} ${Number(mark) + 4}\tThen\nT2\tSymptom ${start} ${start + 5}\tcough\n`,
          }),
        });
        expect([covered(items[0]), warnings]).toEqual([["Then", "cough"], expect.not.stringContaining("don't match")]);
      },
    ),
    { numRuns: 50, seed: 1 },
  );
});

test("with no mark, offsets that are one too high are reported", async () => {
  const { warnings } = await read("", {
    file: folder({ "a.txt": "Fever began.", "a.ann": "T1\tSymptom 1 6\tFever\n" }),
  });
  expect(warnings).toMatch(/don't match/);
});

test.each([
  ["its words", JSON.stringify([{ start: 22, end: 27, text: "fever", labels: ["Symptom"] }])],
  ["the edges of words", '[[22, 27, "Symptom"]]'],
])("gold in UTF-16 units is told by %s", async (_, gold) => {
  const row = [1, "🙂 Felt well 🙂 until fever and cough began.", gold, '[[20, 25, "Symptom"]]'];
  const dir = folder({ "notes.csv": csv([["id", "text", "label", "tagger"], row]) });
  const result = await runScripted(dir, {
    task: "extract",
    data: { file: "notes.csv", gold: "label" },
    pred: "tagger",
  });
  expect(metric(result, "tagger", "typed_f1").value).toBe(1);
  expect(result.notices).toMatch(/column "label", has offsets.*UTF-16/);
  expect(result.notices).not.toMatch(/column "tagger"/);
});

test("inspect counts a column of entities as entities, which are never taken for labels", async () => {
  const lines = [
    {
      id: 1,
      text: "Fever and cough began.",
      label: [
        [0, 5, "Symptom"],
        [10, 15, "Symptom"],
      ],
    },
    { id: 2, text: "No complaints.", label: [] },
  ];
  const path = file(lines.map((line) => JSON.stringify(line)).join("\n"));
  for (const keys of [{}, { gold: "label" }, { "gold-file": path, gold: "label" }]) {
    const { labels, entityTypes } = await inspect({ data: { file: path, ...keys } });
    expect([labels, entityTypes]).toEqual([{}, { Symptom: 2 }]);
  }
  await expect(read("", { file: path, gold: ["label"] })).rejects.toThrow(/holds entities, not labels/);
});

test("JNLPBA's ###MEDLINE lines part documents", async () => {
  const { format, items } = await read(
    "###MEDLINE:1\n\nIL-2\tB-protein\nrose\tO\n###MEDLINE:2\n\nT\tB-cell\ncells\tI-cell\n",
  );
  expect([format, items.map(covered)]).toEqual(["conll", [["IL-2"], ["T cells"]]]);
});

test("GENETAG's tags mark names, even ones that touch", async () => {
  const { items } = await read("@@1 The/DT Ras/Raf/NEWGENE kinase/NEWGENE p53/NEWGENE1 //SYM ./.\n@@2 No/DT ./.\n");
  expect(items.map(({ id, text }) => [id, text])).toEqual([
    ["@@1", "The Ras/Raf kinase p53 / ."],
    ["@@2", "No ."],
  ]);
  expect(items.map(covered)).toEqual([["Ras/Raf kinase", "p53"], []]);
});

test.each([
  ["tokens", "@@1", "2 3"],
  ["characters other than spaces", "P00000001T0001", "8 19"],
])("GENETAG's lists count %s", async (_, id, span) => {
  const dir = folder({ text: `${id} We tested human albumin .\n`, gold: `${id}|${span}|human albumin\n` });
  const found = await inspect({ data: { file: join(dir, "text"), "gold-file": join(dir, "gold") } });
  expect([found.entities, found.warnings.join()]).toEqual([1, expect.not.stringContaining("don't match")]);
});

outsideTest("GENETAG gives the counts of its tags, and of its list", async () => {
  const corpus = outside("genetag/TAGGED_GENE_CORPUS");
  expect(await inspect({ data: corpus })).toMatchObject({ format: "genetag", items: 500, entities: 622 });
  const listed = await inspect({ data: { file: corpus, "gold-file": outside("genetag/Gold.format") } });
  expect([listed.entities, listed.warnings.join()]).toEqual([624, expect.not.stringContaining("don't match")]);
});
