// Options for each model, several prompts or styles, conditions on rows, and flags that replace a study's keys.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { dryRun, report } from "../src/index.ts";
import { parseStudy } from "../src/study/parse-study.ts";
import { indexCorpora } from "../src/tools/index-corpora.ts";
import { contextOf, mentionReader, runScripted, scripted, wordEncoder } from "./scripted.ts";
import { coldread, folder, readCsv, readPredictions, root } from "./support.ts";

const notes = "id,text,gold\n1,The lung and the skin.,lung\n2,The bone and the lung.,bone\n";
const base = { data: { file: "notes.csv", gold: "gold" }, labels: ["lung", "skin", "bone"] };
const labelCounts = (out) => Object.fromEntries(readPredictions(out).map(({ arm, labels }) => [arm, labels.length]));

describe("options for each model", () => {
  const models = () => ({ words: wordEncoder(), lm: mentionReader(), other: mentionReader() });

  test("go from its kind to its pool to its name, and are kept with the run", async () => {
    const own = { encoders: { top: 1 }, big: { top: 2 }, other: { top: 1 } };
    const home = folder({ "notes.csv": notes });
    const { out } = await runScripted(
      home,
      { ...base, top: 3, pools: { big: ["lm", "other"] }, "model-options": own },
      models(),
    );
    const expected = { "words/similarity": 1, "lm/direct": 2, "other/direct": 1 };
    expect(labelCounts(out)).toEqual(expected);
    await report(out);
    expect(labelCounts(out)).toEqual(expected);
    expect(readFileSync(join(out, "report.html"), "utf8")).toContain("words, other gave each item 1 label.");
    const saved = parse(readFileSync(join(out, "study.yaml"), "utf8"));
    expect(labelCounts((await runScripted(home, { ...saved, out: "again" }, models())).out)).toEqual(expected);
  });

  test.each([
    [{ "model-options": { encodrs: { top: 1 } } }, /"encodrs" is no model or pool.*Did you mean "encoders"/],
    [{ multi: true, "model-options": { lm: { top: 1 } } }, /top, or multi/],
    [{ "model-options": { lm: { top: 4 } } }, /top is 4, but there are only 3/],
  ])("%j is refused", (keys, message) =>
    expect(runScripted(folder({ "notes.csv": notes }), { ...base, ...keys }, models())).rejects.toThrow(message),
  );
});

test("each of several styles and prompts is an arm, with the answers that it gives alone", async () => {
  const rows = Array.from(
    { length: 40 },
    (_, i) => `${i},The ${base.labels[i % 3]} was seen ${"lung ".repeat(i % 4)}. It grew ${i}.,lung`,
  );
  const home = folder({
    "notes.csv": `id,text,gold\n${rows.join("\n")}\n`,
    "short.txt": "{labels} {text}",
    "long.txt": "Read: {text}",
  });
  const run = async (keys, out) =>
    readPredictions(
      (await runScripted(home, { ...base, top: 2, ...keys, out }, { words: wordEncoder(), lm: mentionReader() })).out,
    );
  const together = await run({ similarity: ["plain", "sentences", "blend"], prompt: ["short.txt", "long.txt"] }, "all");
  const said = (predictions, name) =>
    predictions.filter(({ arm }) => arm === name).map(({ labels, scores }) => [labels, scores]);
  expect([...new Set(together.map(({ arm }) => arm))]).toEqual([
    ...["plain", "sentences", "blend"].map((style) => `words/similarity/${style}`),
    ...["lm/direct/short", "lm/direct/long"],
  ]);
  for (const similarity of ["plain", "sentences", "blend"])
    expect(said(together, `words/similarity/${similarity}`)).toEqual(
      said(await run({ similarity }, similarity), "words/similarity"),
    );
});

test("a model that is now run correctly answers anew, once", async () => {
  const home = folder({ "notes.csv": notes });
  const computed = async (correction) =>
    (await runScripted(home, base, { lm: { ...mentionReader(), correction } })).computed;
  expect([await computed(undefined), await computed(1), await computed(1)]).toEqual([2, 2, 0]);
});

test("a dry run shows each arm's prompt", async () => {
  const cwd = folder({ "notes.csv": notes, "a.txt": "First: {text}", "b.txt": "Second: {text}" });
  const flags = ["--labels", "lung,bone", "--model", "small", "--prompt", "a.txt", "--prompt", "b.txt", "--dry-run"];
  expect((await coldread(["classify", "notes.csv", ...flags], { cwd })).stdout).toMatch(
    /small\/direct\/a, for.*First: The lung.*small\/direct\/b, for.*Second: The lung/s,
  );
});

describe("an encoder's prefix", () => {
  const recorder = () =>
    scripted("encoder", (model) => ({
      encoder: {
        embed: async (texts, _, prefix = "") =>
          texts.map((text) => Float32Array.of(model.seen.push(prefix) && text.length, 1)),
      },
    }));
  async function prefixesUnder(study) {
    const model = recorder();
    await runScripted(folder({ "notes.csv": notes }), { ...base, ...study }, { "e5-small-v2": model });
    return [...new Set(model.seen)];
  }

  test("is its makers', or the study's", async () => {
    expect([
      await prefixesUnder({}),
      await prefixesUnder({ prefix: "topic: " }),
      await prefixesUnder({ prefix: "" }),
    ]).toEqual([["query: "], ["topic: "], [""]]);
  });

  test("is a passage's in an index", async () => {
    const [home, model] = [folder({ "notes.csv": notes }), recorder()];
    await indexCorpora(
      { corpora: "notes.csv", out: "index", model: "e5-small-v2" },
      contextOf(home, { "e5-small-v2": model }),
    );
    // The first is for the sentence that identifies the encoder.
    expect(model.seen).toEqual(["", "passage: ", "passage: "]);
  });

  test("is none in a study that the first release saved, which also left sampling to the back end", () => {
    const saved = parse(readFileSync(join(root, "test/fixtures/released/9893f77/classify/study.yaml"), "utf8"));
    expect(parseStudy(saved)).toMatchObject({ "top-k": "server", "top-p": "server", datasets: [{ prefix: "" }] });
    expect(parseStudy({ task: "classify", data: "a.csv", out: "." })).toMatchObject({ "top-k": 40, "top-p": 0.95 });
  });
});

describe("a prognosis prompt of one's own", () => {
  const study = (keys) => ({
    task: "prognose",
    data: "c.csv",
    variables: "Age",
    endpoints: ["death", "relapse"],
    models: "small",
    ...keys,
  });
  const home = folder({ "c.csv": "id,Age\na,61\nb,70\n" });

  test("is filled in for each endpoint, and each of several is an arm", async () => {
    const prompt = { terse: "{record}\n{event} in {horizon}?", kind: "Please: {record}. {event}?" };
    const [{ prompts }] = (await dryRun(study({ prompt }), { folder: home })).datasets;
    expect(prompts.map(({ arm, text }) => [arm, text.split("\n\n[")[0]])).toEqual([
      ["small/direct/terse", "Age: 61\ndeath in 5 years?"],
      ["small/direct/terse", "Age: 61\nrelapse in 5 years?"],
      ["small/direct/kind", "Please: Age: 61. death?"],
      ["small/direct/kind", "Please: Age: 61. relapse?"],
    ]);
  });

  test.each([
    [{ prompt: "{event}?" }, "has no {record}"],
    [{ prompt: "{record} Risk?" }, "has no {event}"],
    [{ prompt: "{record} {event}", background: "Smokers." }, "has no {background}"],
    [{ prompt: "{record} {event} {horizen}" }, 'Did you mean "{horizon}"'],
  ])("%j is refused", (keys, message) => expect(dryRun(study(keys), { folder: home })).rejects.toThrow(message));
});

describe("where", () => {
  const table = `id,text,Age,Stage,Seen,Band,PSA>10,Note
a,x,9,I,31/12/2019,>=65,yes,1
b,x,65,IV,01/02/2020,<65,no,<2
c,x,"70,5",II,15/03/2020,<65,yes,3
d,x,unknown,,,<65,no,4
e,x,100,iv,02/01/2021,>=65,no,5
`;
  const cwd = folder({ "t.csv": table, "study.yaml": "task: classify\ndata: t.csv\nlabels: [a, b]\nmodels: minilm\n" });
  async function kept(where) {
    const { out } = await runScripted(
      folder({ "t.csv": table }),
      { data: { file: "t.csv", text: "text", where }, labels: ["x", "y"] },
      { words: wordEncoder() },
    );
    return {
      ids: readPredictions(out)
        .map(({ id }) => id)
        .join(""),
      reasons: readCsv(out, "excluded.csv").map(({ reason }) => reason),
    };
  }

  test.each([
    [{ Age: { ">=": 65 } }, "bce"],
    [{ Age: { ">": 65, "<": 100 } }, "c"],
    [{ Age: { "<=": "70.5" } }, "abc"],
    [{ Stage: { "!=": "IV" } }, "ac"],
    [{ Stage: { "!=": "" } }, "abce"],
    [{ Seen: { ">=": "2020-02-01" } }, "bce"],
    [{ Seen: { "<=": 2020 } }, "abc"],
    [{ Seen: { ">": "2020-02" } }, "ce"],
    [{ Seen: { "<": "15 March 2020" } }, "ab"],
    [{ Band: ">=65" }, "ae"],
  ])("%j keeps %s", async (where, ids) => expect((await kept(where)).ids).toBe(ids));

  test("dates that were saved as Excel's numbers are not compared with a year", async () => {
    const study = {
      task: "classify",
      data: { file: "t.csv", where: { Seen: { ">=": 2020 } } },
      labels: ["x", "y"],
      models: "minilm",
    };
    const home = folder({ "t.csv": "id,text,Seen\na,A rash.,43830\nb,A mole.,44218\n" });
    await expect(dryRun(study, { folder: home })).rejects.toThrow("Excel's numbers for dates, such as 43830");
  });

  test("each row that is left out has its reason", async () => {
    expect((await kept({ Age: { ">=": 65 } })).reasons).toEqual([
      'Age is "9", not at least 65.',
      'Age is "unknown", which is unknown.',
    ]);
  });

  test.each([
    [{ Note: { ">": 1 } }, /t\.csv, row 3, column "Note": "<2" can't be compared/],
    [{ Age: { ">": "old" } }, /holds numbers/],
    [{ Age: { ">": "1,500" } }, /holds numbers/],
    [{ Seen: { ">": "3/4/2020" } }, /holds dates, so write one as 2020-03-31/],
    [{ Stage: { "!=": "IVV" } }, /No row of t\.csv has "IVV"/],
  ])("%j is refused", (where, message) => expect(kept(where)).rejects.toThrow(message));

  test.each([
    [["Age>=65", "Age < 100"], 2],
    [["Stage!=IV", "Stage!=I"], 1],
    [["Band=>=65"], 2],
    [["PSA>10=no"], 3],
  ])("run takes --where %j", async (conditions, items) => {
    const flags = [
      ...conditions.flatMap((condition) => ["--where", condition]),
      "--text",
      "text",
      "--dry-run",
      "--json",
    ];
    expect(JSON.parse((await coldread(["run", "study.yaml", ...flags], { cwd })).stdout).datasets[0].items).toBe(items);
  });
});

test("run has every flag that classify has for its data and gold, with paths from where it is typed", async () => {
  const flagsOf = async (command) => {
    const groups = (await coldread([command, "--help-all"])).stdout.split("\n\n");
    return groups
      .filter((group) => /^(Reading the data|Choosing rows|The expert)/.test(group))
      .flatMap((group) => group.match(/(?<=^ {2})--[\w-]+/gm));
  };
  const wanted = (await flagsOf("classify")).filter((flag) => flag !== "--blank-gold");
  expect([wanted.length > 20, await flagsOf("run")]).toEqual([true, wanted]);

  const study =
    "task: classify\ndata: { file: gone.csv, text: gone }\nlabels: [a, b]\nmodels: [minilm, medium]\nmodel-options: { medium: { top: 2 } }\n";
  const cwd = folder({
    "s/study.yaml": study,
    "mine.csv": "key|words\n1|A lung.\n2|A lung too.\n3|Skin.\n",
    "not.txt": "1\n",
  });
  const flags = [
    "--data",
    "mine.csv",
    "--separator",
    "|",
    "--id",
    "key",
    "--text",
    "words",
    "--filter",
    "lung",
    "--exclude",
    "not.txt",
  ];
  const { stdout } = await coldread(["run", "s/study.yaml", ...flags, "--model", "small", "--dry-run"], { cwd });
  expect(stdout).toMatch(/mine: 1 item, 1 arm.*A lung too/s);
});
