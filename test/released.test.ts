import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { openRun, radiomicsOfCohort, report } from "../src/index.ts";
import { indexCorpora } from "../src/tools/index-corpora.ts";
import { docx } from "./forms.ts";
import { releasedModels } from "./released.ts";
import { contextOf, runScripted } from "./scripted.ts";
import { folder, readCsv, root } from "./support.ts";

/** What commit 9893f77 stored, in a folder that was named /studies. */
const released = join(root, "test/fixtures/released/9893f77");

/** Each arm's first question. If one of these moved, every user's answers would be computed again. */
const DIGESTS = {
  classify: {
    "words/similarity": "adcc6b785cea9c8dab1663bca2423b50b1e4cb7a9c1edadd87008bc3da28cc22",
    "lm/direct": "97d296e4421c5e8fd73825506a7ac24178bf236f125af2f1cdff9f6920d3f1c9",
    "lm/free": "67bf313b2ff10e898da2980dcadaca12a31a99f81dd24ff5c7871705d1df63a9",
  },
  "classify-tiers": {
    "words/similarity/tier-1": "8ce3c0fe453944995872a621a6894173843672d715c74e329f128d25417ae889",
    "words/similarity/tier-2": "8ce3c0fe453944995872a621a6894173843672d715c74e329f128d25417ae889",
    "lm/direct/tier-1": "11c887efe00b3b442ac2a03a7db89383d39255652a93a643872339905fb396de",
    "lm/direct/tier-2": "082a4f68088183914c340c63c93d1fbbdfee5ef8232ab8881492b965441cf217",
  },
  "classify-reasoning": {
    "lm/direct": "11c887efe00b3b442ac2a03a7db89383d39255652a93a643872339905fb396de",
    "lm/cot": "90f92cafe548e6d21f0809971b6d5aa103fb5b656d6b44050a19ba8841955e28",
    "lm/sc-cot": "c57ea5ec9fa1d8cd017917641b9a07fea4ce4a893087d5d572d3a9fa0b8bd8fc",
    "lm/cot-rag/facts": "a9381f995ebaad3a4881deb3eb28611c6cd8d10f2ecbc3af6a29e18f8fc56dac",
    "lm/sc-cot-rag/facts": "dca5e8a4f9775c18ebeda1888dfbde0664c2ccf148e6ab2ba6a446f6c7aad7f4",
  },
  extract: {
    "lm/direct": "689b4fe293b753832ede0cc4e8fe3b2adee5a4d22663a6bec3a60bfd3856185d",
    "lm/cot": "94346e71d13f1f4cf565debbd93deab0b930ec4b1c423746dcc4689633e22a2f",
    "lm/sc-cot": "b770339cea09c64bc13db576b004d3b65736260a1adcfcd83e7b5da968c1bf28",
    "lm/cot-rag/facts": "24ec769aa4c8ba8b7d6e137b32041cbdf3fe988ab242524d89cf6820da9a2fce",
    "lm/sc-cot-rag/facts": "cb2c80a6dca0ac60ecc5a99e0a776aa6c0d3a8d00b821894e8423991277bd834",
  },
  prognose: {
    "lm/direct": "c5fe58abb5cf8b5910d73b3d967e970ba5238f53b37ffa98e40d37debd418664",
  },
  "prognose-reasoning": {
    "lm/direct": "c5fe58abb5cf8b5910d73b3d967e970ba5238f53b37ffa98e40d37debd418664",
    "lm/cot": "4720878272ac997bce868f12814c38aad2516845ad058dcd26e1f2827157cd80",
    "lm/sc-cot": "73a689b0b7bfee3d9b46fa454482b7fe580e8581157bfdc83ba4734de9ef1535",
    "lm/cot-rag/facts": "a12baf39b7f87c415ce78a7b0d216fe4e5a8858d1fa477480f552f4a22a0399d",
    "lm/sc-cot-rag/facts": "c2ad7c1d1e4bd0ff8e2eceaa4b7f1a09ec182c1e6035834a9b4ad488e8b56c18",
  },
};

function copyOfReleased() {
  const home = folder();
  cpSync(released, home, { recursive: true });
  return home;
}

const textOf = (...path) => readFileSync(join(...path), "utf8");

/** These intervals come from Cox's model and Kaplan–Meier's curve. The release's others were too narrow. */
const SAME_LIMITS = /^(hazard_ratio|median_|survival_at_horizon|incidence_at_horizon)/;

/** The release adjusted these for a baseline's score, which could not stand for its variables. */
const CORRECTED = /_adjusted/;

/** The lines of metrics.csv to 12 digits, without their notes and the numbers that have been corrected. */
function settledMetrics(out) {
  const rounded = (cell) => cell && Number(cell).toPrecision(12);
  return readCsv(out, "metrics.csv").map(({ value, low, high, note, ...rest }) => {
    const numbers = CORRECTED.test(rest.metric) ? [] : SAME_LIMITS.test(rest.metric) ? [value, low, high] : [value];
    return JSON.stringify([rest, numbers.map(rounded)]);
  });
}

function expectReleasedOutputs(out, name) {
  expect(textOf(out, "predictions.jsonl")).toBe(textOf(released, name, "predictions.jsonl"));
  const expected = settledMetrics(join(released, name));
  // Later releases add rows.
  const keyOf = (line) => JSON.stringify(JSON.parse(line)[0]);
  const known = new Set(expected.map(keyOf));
  expect(settledMetrics(out).filter((line) => known.has(keyOf(line)))).toEqual(expected);
}

function questionsIn(out) {
  const store = new Database(join(out, "run.db"));
  const [record] = store.prepare("SELECT record FROM run").raw().get();
  const items = store.prepare("SELECT questions FROM items ORDER BY position").raw().all();
  return { arms: JSON.parse(record).datasets[0].arms, items: items.map(([questions]) => JSON.parse(questions)) };
}

describe.each(Object.keys(DIGESTS))("the released run %s", (name) => {
  const savedStudy = (home) => parse(textOf(released, name, "study.yaml").replaceAll("/studies/", `${home}/`));

  test("opens whole from its store alone", async () => {
    const out = folder({ "run.db": readFileSync(join(released, name, "run.db")) });
    await report(out);
    expectReleasedOutputs(out, name);
  });

  test("is resumed with no model loaded", async () => {
    const [home, models] = [copyOfReleased(), releasedModels()];
    const { computed } = await runScripted(home, { ...savedStudy(home), out: name }, models);
    expect([computed, models.lm.loads, models.words.loads]).toEqual([0, 0, 0]);
  });

  test("has a saved study that asks the same questions, and gives the same results", async () => {
    const home = copyOfReleased();
    const { out } = await runScripted(home, { ...savedStudy(home), out: "afresh" }, releasedModels());
    const { arms, items } = questionsIn(out);
    expect(Object.fromEntries(arms.map((arm, i) => [arm.name, items[0][i][0]]))).toEqual(DIGESTS[name]);
    expect(items).toEqual(questionsIn(join(home, name)).items);
    expectReleasedOutputs(out, name);
  });
});

test("an index of the same texts has the released digest, and the released index has nothing to add", async () => {
  const home = copyOfReleased();
  const build = (out) =>
    indexCorpora({ corpora: "passages.txt", out, model: "words" }, contextOf(home, releasedModels()));
  const digest = "905dc44d3199993e0744e61993aa47143f7b44761920ba100659d55826b6774f";
  expect(await build("afresh")).toMatchObject({ digest, added: 4 });
  expect(await build("index")).toMatchObject({ digest, added: 0 });
});

test("the released store of scans gives its features again, with no scan measured", async () => {
  const home = copyOfReleased();
  rmSync(join(home, "radiomics/features.csv"));
  const { computed, table } = await radiomicsOfCohort({
    cohort: join(home, "scans.csv"),
    out: join(home, "radiomics"),
  });
  expect(computed).toBe(0);
  expect(textOf(table)).toBe(textOf(released, "radiomics/features.csv"));
});

test("a scan that the release resampled for a wide ring is measured again, once", async () => {
  const home = copyOfReleased();
  const out = join(home, "wide-ring");
  cpSync(join(root, "test/fixtures/stores/wide-ring"), out, { recursive: true });
  const cohort = { cohort: join(home, "scans.csv"), out, spacing: [2, 2, 2], margin: 9 };
  expect(await radiomicsOfCohort(cohort)).toMatchObject({ computed: 1, failed: 0 });
  expect(await radiomicsOfCohort(cohort)).toMatchObject({ computed: 0, failed: 0 });
});

describe.each(["fill", "fill-by", "blend"])("the run %s of 147c41d, whose method has been replaced,", (name) => {
  const before = join(root, "test/fixtures/released/147c41d");
  function copy() {
    const home = folder();
    cpSync(before, home, { recursive: true });
    return { home, out: join(home, name) };
  }
  const linesOf = (out) => textOf(out, "predictions.jsonl").trimEnd().split("\n").map(JSON.parse);
  const scoresOfArms = (out) => settledMetrics(out).filter((line) => !line.includes("baseline"));

  test("keeps its values and scores, from then on without its predictions.jsonl", async () => {
    const { out } = copy();
    await report(out);
    rmSync(join(out, "predictions.jsonl"));
    const { report: page } = await report(out);
    expect(linesOf(out)).toEqual(linesOf(join(before, name)));
    const scores = scoresOfArms(join(before, name)).filter((line) => /accuracy|"m[ia]cro_f1"/.test(line));
    expect(scoresOfArms(out)).toEqual(expect.arrayContaining(scores));
    expect(textOf(page)).toContain("of an earlier coldread");
  });

  test("shows them to a reader that writes nothing, until the study is run again", async () => {
    const { home, out } = copy();
    const run = openRun(out);
    const rows = () => JSON.parse(JSON.stringify([...run.rows()]));
    expect(rows()).toEqual(linesOf(out));
    expect(readFileSync(join(out, "run.db")).equals(readFileSync(join(before, name, "run.db")))).toBe(true);
    const study = parse(textOf(out, "study.yaml").replaceAll("/studies/", `${home}/`));
    const { report: page } = await runScripted(home, { ...study, out: name }, releasedModels());
    expect(textOf(page)).not.toContain("of an earlier coldread");
    expect(rows()).toEqual(linesOf(out));
    run.close();
  });
});

test("a form of 147c41d whose predictions.jsonl is gone has no made-up values", async () => {
  const out = folder({ "run.db": readFileSync(join(root, "test/fixtures/released/147c41d/fill/run.db")) });
  expect((await report(out)).failed).toBe(10);
  expect(textOf(out, "predictions.jsonl")).toContain("Run the study again");
});

describe("people's work in folders of 147c41d", () => {
  const before = join(root, "test/fixtures/released/147c41d/people");
  function copy(name) {
    const home = folder();
    cpSync(before, home, { recursive: true });
    for (const file of readdirSync(home, { recursive: true })) if (file.endsWith("table.csv")) rmSync(join(home, file));
    const study = (file) => parse(textOf(home, name, file).replaceAll("/studies/", `${home}/`));
    return { home, study, out: join(home, name, /page|documents/.test(name) ? "study-results" : "") };
  }
  const columnOf = (out, name) =>
    Object.fromEntries(readCsv(out, "table.csv").flatMap((row) => (row[name] ? [[row.id, row[name]]] : [])));

  test("the page's experts, their skips, their sample and the corrections open whole, once", async () => {
    const { home, out, study } = copy("page");
    const reader = openRun(out);
    const seen = reader.evaluate().metrics;
    reader.close();
    expect(existsSync(join(out, "judgements.db"))).toBe(false);
    const { metrics } = await report(out);
    expect(metrics).toEqual(seen);
    // Bo disagreed with Ann on this one, and her file had won.
    const { p10, ...agreed } = columnOf(join(before, "page/study-results"), "expert_label");
    expect(columnOf(out, "expert_label")).toEqual(agreed);
    expect(readCsv(out, "conflicts.csv")).toMatchObject([{ id: "p10", Ann: p10, Bo: "skin" }]);
    expect(metrics.find(({ metric }) => metric === "prevalence").note).toContain("on record");

    await runScripted(join(home, "page"), { ...study("study.yaml"), out }, { words: releasedModels().words });
    const trail = readCsv(out, "audit.csv").map(({ id, value, by, saw_model }) => [id, value, by, saw_model].join());
    expect(trail).toHaveLength(12 + 2 + 1);
    expect(trail).toEqual(expect.arrayContaining(["p23,skipped,Ann,false", "p5,skin,unnamed,true"]));
  });

  test("Word and PDF files that are now read better keep their judgements, and one that was replaced doesn't", async () => {
    const { home, out, study } = copy("documents");
    const again = () =>
      runScripted(join(home, "documents"), { ...study("study.yaml"), out }, { words: releasedModels().words });
    writeFileSync(join(home, "documents/reports/b.docx"), docx("Example Hospital. Tumour size: 44 mm."));
    await again();
    await again();
    const texts = (folder) => Object.values(columnOf(folder, "text"));
    expect(texts(out).filter((text) => texts(join(before, "documents/study-results")).includes(text))).toEqual([]);
    expect([columnOf(out, "size_expert"), columnOf(out, "size_final")]).toMatchObject([
      { a: "11", c: "1" },
      { a: "12", c: "1" },
    ]);
    expect(columnOf(out, "size_expert").b).toBeUndefined();
  });

  test.each(["sheet", "entities"])("the %s that was joined to a run outlasts its file and a rerun", async (name) => {
    const { home, out, study } = copy(name);
    await report(out);
    const figures = (own) => settledMetrics(own).filter((line) => !/seconds/.test(line));
    expect(figures(out)).toEqual(expect.arrayContaining(figures(join(before, name))));
    const { data, ...rest } = study("study.yaml");
    await runScripted(home, { ...rest, data: data.file, out }, releasedModels());
    expect(figures(out)).toEqual(expect.arrayContaining(figures(join(before, name))));
  });

  test("answers to a list with a label that ends in a sign are not computed again", async () => {
    const { home, out, study } = copy("signs");
    for (const _ of [1, 2])
      expect((await runScripted(home, { ...study("study.yaml"), out }, releasedModels())).computed).toBe(0);
  });
});
