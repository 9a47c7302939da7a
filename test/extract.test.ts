import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { report } from "../src/index.ts";
import { quoter, wordsWanted } from "./quoting.ts";
import { runScripted, wordEncoder } from "./scripted.ts";
import { coldread, csv, folder, metric, readPredictions } from "./support.ts";

const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const extract = (files, study, models) =>
  runScripted(typeof files === "string" ? files : folder(files), { task: "extract", data: "d", ...study }, models);
const triples = ({ entities }) => entities.map(({ start, end, type }) => [start, end, type]);

test.each([
  ["JSON Lines", "d", (text) => ({ d: jsonl([{ id: "a", text }]) })],
  [
    "CSV",
    "d",
    (text) => ({
      d: csv([
        ["id", "text"],
        ["a", text],
      ]),
    }),
  ],
  ["a text file", "notes", (text) => ({ "notes/a.txt": text })],
])("offsets count the code points of the text as it is in %s", async (_, data, files) => {
  const model = quoter(wordsWanted({ "TNF-α": "Gene", "e\u0301te\u0301": "Time" }));
  const { out } = await extract(
    files(" \r\n🙂 TNF-α rose in e\u0301te\u0301 "),
    { data, types: "Gene,Time" },
    { model },
  );
  expect(readPredictions(out)[0].entities[0]).toEqual({ start: 5, end: 10, text: "TNF-α", type: "Gene" });
});

test("the spaces before an unquoted cell count too", async () => {
  const { out } = await extract(
    { d: "id,text\na,  🙂 TNF rose\n" },
    { types: "Gene" },
    { model: quoter(wordsWanted({ TNF: "Gene" })) },
  );
  expect(triples(readPredictions(out)[0])).toEqual([[4, 7, "Gene"]]);
});

test("a word in a type's description or the guidelines is in the prompt, but can't be an entity", async () => {
  const model = quoter((_, { fixed }) =>
    fixed.includes("such as aspirin") && fixed.includes("Skip doses.") ? [[0, 8, "Drug"]] : [],
  );
  const study = { types: { Drug: "such as aspirin" }, guidelines: "rules.md" };
  const { out } = await extract({ d: "text\nWarfarin was stopped.\n", "rules.md": "Skip doses.\n" }, study, { model });
  expect(readPredictions(out)[0].entities).toEqual([{ start: 0, end: 8, text: "Warfarin", type: "Drug" }]);
});

test("on a dense page of 22 types, each entity is found once, wherever the chunks part", async () => {
  const types = Array.from({ length: 22 }, (_, i) => `T${i}`);
  const names = Array.from({ length: 330 }, (_, i) => `acute w${i} syndrome`);
  // This model also takes the stumps at a chunk's edges for entities.
  const model = quoter((passage) =>
    [...passage.matchAll(/(?:acute )?w(\d+)(?: syndrome)?|^syndrome|acute$/g)].map((match) => [
      match.index,
      match.index + match[0].length,
      types[(match[1] ?? 0) % 22],
    ]),
  );
  const { out } = await extract({ d: `text\n${names.join(" ")}\n` }, { types, chunk: 310, longest: 4 }, { model });
  expect(model.seen.length).toBeGreaterThan(15);
  expect(readPredictions(out)[0].entities.map(({ text, type }) => [text, type])).toEqual(
    names.map((name, i) => [name, types[i % 22]]),
  );
});

const corpus = `1|t|Lung cancer and asthma
1|a|Aspirin helped.
1\t0\t11\tLung cancer\tDisease
1\t16\t22\tasthma\tDisease
1\t23\t30\tAspirin\tChemical

2|t|No asthma
2|a|All is well.
2\t3\t9\tasthma\tDisease
`;

test("a run is scored, beside a dictionary that has not seen the scored texts", async () => {
  const train = `${corpus}\n3|t|ALL or Asthma\n3|a|Yes.\n3\t0\t3\tALL\tDisease\n3\t7\t13\tAsthma\tDisease\n`;
  const model = quoter(wordsWanted({ cancer: "Disease", asthma: "Disease", Aspirin: "Disease" }));
  const result = await extract({ d: corpus, train }, { dictionary: "train" }, { model });
  const value = (arm, name, where) => metric(result, arm, name, where).value;
  expect(["typed_f1", "span_f1", "overlap_f1"].map((name) => value("model/direct", name))).toEqual([
    2 / 4,
    3 / 4,
    3 / 4,
  ]);
  expect(value("model/direct", "f1", { label: "Disease" })).toBe(4 / 7);
  expect([value("baseline:dictionary", "typed_precision"), value("baseline:dictionary", "typed_recall")]).toEqual([
    1, 0.5,
  ]);
  expect(value("baseline:random", "typed_f1")).toBeLessThan(0.6);
  expect(result.notices).toContain("leaves out 2 texts of train");
  const page = readFileSync(result.report, "utf8");
  for (const tag of ["✓ Disease", "missed: Chemical", "✗ Disease"]) expect(page).toContain(`data-tag="${tag}"`);
});

test.each([
  ["terms.csv", "Term,Type\nlung  cancer,disease\nlung,Disease\naspirin,Chemical\n", "Disease,Chemical", 0.5],
  ["terms.txt", "lung cancer\tDisease\nlung\tDisease\naspirin\tChemical\n", "Disease,Chemical", 0.5],
  ["terms.txt", "asthma\ncancer, of lung\n", "Disease", 2 / 3],
])("the dictionary can be a list of terms: %s %j", async (dictionary, terms, types, recall) => {
  const result = await extract({ d: corpus, [dictionary]: terms }, { dictionary, types }, { model: quoter(() => []) });
  expect(["precision", "recall"].map((score) => metric(result, "baseline:dictionary", `typed_${score}`).value)).toEqual(
    [1, recall],
  );
});

test("a misspelt type is an error, and a type left out on purpose is not", async () => {
  const model = quoter(wordsWanted({ asthma: "Disease" }));
  await expect(extract({ d: corpus }, { types: "Diseases,Chemical" }, { model })).rejects.toThrow(
    "`map: {Disease: Diseases}`",
  );
  const result = await extract({ d: corpus }, { types: "Disease" }, { model });
  expect(metric(result, "model/direct", "typed_recall").value).toBe(2 / 3);
  expect(result.notices).toContain("not scored: Chemical (1)");
  await expect(extract({ d: corpus }, {}, { words: wordEncoder() })).rejects.toThrow("needs a language model");
});

test("a text fails as a whole if one chunk does, and only that chunk is asked again", async () => {
  let broken = true;
  const model = quoter((passage) => {
    if (broken && passage.includes("END")) throw new Error("Out of luck.");
    return [];
  });
  const home = folder({ d: `text\n${Array.from({ length: 60 }, (_, i) => `Sentence ${i} is here.`).join(" ")} END\n` });
  const first = await extract(home, { types: "A", chunk: 400 }, { model });
  expect(readPredictions(first.out)).toMatchObject([{ status: "failed", reason: "Out of luck.", entities: [] }]);
  broken = false;
  expect(await extract(home, { types: "A", chunk: 400 }, { model })).toMatchObject({ computed: 1, failed: 0 });
});

test("brat files can be corrected and scored against, and no later run undoes a correction", async () => {
  const home = folder({
    d: jsonl([
      { id: "../a/1", text: "🙂 lung\ncancer or flu" },
      { id: "B", text: "flu" },
      { id: "b", text: "no flu" },
    ]),
  });
  const run = (words, more) =>
    extract(
      home,
      { types: "Bad thing,Other", ...more },
      { model: { ...quoter(wordsWanted(words)), digest: JSON.stringify(words) } },
    );
  const { out } = await run({ "lung\ncancer": "Bad thing", flu: "Other" });
  const brat = join(out, "brat/d/model_direct");
  const ann = join(brat, "%2E.%2Fa%2F1.ann");
  expect(readFileSync(ann, "utf8")).toBe("T1\tBad_thing 2 6;7 13\tlung cancer\nT2\tOther 17 20\tflu\n");
  expect(readdirSync(brat)).toHaveLength(7);

  const corrected = "T1\tBad_thing 2 6;7 13\tlung cancer\n";
  writeFileSync(ann, corrected);
  const scored = await report(out, { gold: { "gold-file": brat } });
  expect(["typed_precision", "typed_recall"].map((name) => metric(scored, "model/direct", name).value)).toEqual([
    3 / 4,
    1,
  ]);

  const before = readdirSync(brat).map((name) => [name, readFileSync(join(brat, name), "utf8")]);
  const again = await run({ or: "Other" }, { exclude: ["B"] });
  expect(readdirSync(brat).map((name) => [name, readFileSync(join(brat, name), "utf8")])).toEqual(before);
  expect(again.notices).toContain("has been edited");
});

test("brat files that nobody has edited follow the run, and a failed text has them too", async () => {
  const home = folder({ d: "id,text\na,flu\nb,gout\n" });
  await extract(home, { types: "D" }, { model: quoter(wordsWanted({ flu: "D" })) });
  const { out } = await extract(
    home,
    { types: "D", exclude: ["b"] },
    {
      model: {
        ...quoter(() => {
          throw new Error("Out of luck.");
        }),
        digest: "other",
      },
    },
  );
  const brat = join(out, "brat/d/model_direct");
  expect([readdirSync(brat), readFileSync(join(brat, "a.ann"), "utf8")]).toEqual([
    ["a.ann", "a.txt", "annotation.conf"],
    "",
  ]);
});

const notes = jsonl([
  {
    id: 1,
    text: "Old men have gout in the big toe. It hurts.",
    gold: [
      [0, 3, "Age>65"],
      [13, 17, "Age<65"],
    ],
  },
  { id: 2, text: "Flu is here.", gold: [[0, 3, "Age<65"]] },
]);

test.each([
  [
    "is joined by the text's id, not the entity's",
    "id,note_id,start,end,type\n1,1,0,3,Age>65\n2,1,13,17,Age<65\n3,2,0,3,Age<65\n",
    1,
  ],
  ["keeps types apart that differ by a mark", "id,start,end,type\n1,0,3,Age<65\n1,13,17,Age>65\n2,0,3,Age>65\n", 0],
  [
    "has a clinical status",
    jsonl([
      { id: 1, status: "responded", entities: [] },
      { id: 2, status: "failed", entities: [[0, 3, "Age<65"]] },
    ]),
    0.5,
  ],
  [
    "holds other data sets",
    jsonl([
      { dataset: "x", id: 2, entities: [] },
      { dataset: "d", id: 2, entities: [[0, 3, "Age<65"]] },
    ]),
    0.5,
  ],
])("a file of predictions %s", async (_, p, f1) => {
  expect(metric(await extract({ d: notes, p }, { pred: "p" }), "p", "typed_f1").value).toBe(f1);
});

test("offsets that may be into another text are refused, and those that look wrong are listed", async () => {
  const other = jsonl([{ id: 2, text: "Flu was here.", entities: [] }]);
  await expect(extract({ d: notes, other }, { pred: "other" })).rejects.toThrow("another text");
  const d = csv([
    ["title", "abstract", "gold"],
    ["A title", "Flu is here.", '[[0, 4, "D"]]'],
  ]);
  const model = quoter(() => []);
  await expect(extract({ d }, {}, { model })).rejects.toThrow("`text`");
  expect((await extract({ d }, { text: "abstract" }, { model })).notices).toContain('1 at 0-4 ("Flu ")');
});

test.each([
  ["a part of a scored text", "Old men have gout in the big toe.", [[13, 17, "Age<65"]]],
  [
    "more than a scored text",
    "Well. Old men have gout in the big toe. It hurts. And so on, and so on.",
    [[19, 23, "Age<65"]],
  ],
])("an annotated table makes a dictionary, without %s", async (_, text, spans) => {
  const train = jsonl([
    { text, spans },
    { text: "No flu.", spans: [[3, 6, "Age<65"]] },
    { text: "Toe", spans: [[0, 3, "Part"]] },
  ]);
  const result = await extract({ d: notes, train }, { dictionary: "train" }, { model: quoter(() => []) });
  expect(metric(result, "baseline:dictionary", "typed_recall").value).toBe(1 / 3);
  expect(result.notices).toMatch(/type "Part".*leaves out 1 text/s);
});

test("score takes entities from columns and from files of each kind", async () => {
  const home = folder({
    "gold.txt": corpus,
    "flat.csv": "id,start,end,type\n1,0,11,disease\n1,16,22,Drug\n",
    "lists.jsonl": jsonl([
      { id: 1, arm: "x", entities: [{ start: 0, end: 11, label: "Disease" }] },
      { id: 2, arm: "y", entities: [[3, 9, "Disease"]] },
    ]),
    "standoff/2.txt": "No asthma\nAll is well.\n",
    "standoff/2.ann": "T1\tDisease 3 9\tasthma\n",
    "other/2.txt": "Not asthma",
    "other/2.ann": "",
    "table.csv": csv([
      ["text", "truth", "said"],
      ["flu or gout", "[(0, 3, 'D'), (7, 11, 'D')]", "[{'start': 0, 'end': 3, 'type': 'D'}]"],
      ["fine", "[]", "[]"],
      ["unread", "", '[[0, 6, "D"]]'],
    ]),
  });
  const score = (...flags) => coldread(["score", ...flags, "--json"], { cwd: home });
  const files = await score("gold.txt", "--pred", "flat.csv,lists.jsonl", "--pred", "standoff");
  const result = JSON.parse(files.stdout);
  expect(["flat", "x", "y", "standoff"].map((arm) => metric(result, arm, "typed_f1").value)).toEqual([
    1 / 3,
    0.4,
    0.4,
    0.4,
  ]);
  expect([metric(result, "flat", "invalid_rate").value, metric(result, "x", "invalid_rate").value]).toEqual([0, 0.5]);
  expect(files.stderr).toContain('"Drug", which is not among the types');
  const again = await coldread(["run", join(result.out, "study.yaml"), "--json"]);
  expect(JSON.parse(again.stdout).metrics).toEqual(result.metrics);

  const table = JSON.parse((await score("table.csv", "--gold", "truth", "--pred", "said")).stdout);
  expect(metric(table, "said", "typed_f1")).toMatchObject({ value: 2 / 3, n: 2 });
  expect(await score("gold.txt", "--pred", "other")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another text under the id "2"'),
  });
});

test("an arm that finds nothing, or loops on many texts, raises an alarm that says what to try", async () => {
  const d = `text\n${["one", "two", "three", "four", "five"].map((day) => `Fever on day ${day}.\n`).join("")}`;
  const looping = (passage) => ({ spans: [{ start: 0, end: 5, type: "Symptom" }], looped: /day t/.test(passage) });
  const models = {
    blind: quoter(() => []),
    dizzy: quoter(() => [], { quote: async (_, { passage }) => looping(passage) }),
    sound: quoter(wordsWanted({ Fever: "Symptom" })),
  };
  const page = readFileSync((await extract({ d }, { types: "Symptom" }, models)).report, "utf8");
  expect(page).toContain("blind may be useless. It found nothing in any of 5 texts.");
  expect(page).toMatch(/dizzy may be useless. It went round in circles on 2 of 5 texts[^\n]*?sentences/);
  expect(page).not.toContain("sound may be useless");
});
