// How good the small models' answers are, as one table. The answers stay in quality-results/, so that a second run,
// with another rule say, takes seconds.
// Usage: COLDREAD_TEST_DATA=DIR [THREADS=N] node bench/quality.js [suite] [learning] [shares] [complete] [entities] [forms]
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { run } from "../dist/index.js";
import { learnedScores, shareChecks, shuffledKappas, withPartialGold } from "./learning.js";
import { skewOf } from "./skewed-subsets.js";

const { COLDREAD_TEST_DATA, THREADS } = process.env;
if (!COLDREAD_TEST_DATA) throw new Error("Set COLDREAD_TEST_DATA to the folder that holds quality/study.yaml.");
const folder = resolve(COLDREAD_TEST_DATA, "quality");

/** Runs a study, and gives its folder and a way to look up its scores. */
async function scored(name, study) {
  const out = resolve("quality-results", name);
  const { metrics } = await run({ ...study, out, resamples: 100, threads: THREADS && Number(THREADS) }, { folder });
  const whole = metrics.filter(({ label, group, versus }) => !label && !group && !versus);
  const score = (dataset, arm, metric) =>
    whole.find((row) => row.dataset === dataset && row.arm === arm && row.metric === metric).value;
  return { out, score, metrics };
}

const table = [];
function add(what, value, { least, most, beside = {} } = {}) {
  const met = !(value < least || value > most);
  if (!met) process.exitCode = 1;
  const target = least === undefined ? most !== undefined && `at most ${most}` : `at least ${least}`;
  const others = Object.entries(beside).map(([name, other]) => `${name} ${other.toFixed(3)}`);
  table.push([what, value.toFixed(3), others.join(", "), target ? `${target}: ${met ? "met" : "MISSED"}` : ""]);
}
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function suite() {
  const study = parse(readFileSync(join(folder, "study.yaml"), "utf8"));
  const names = study.datasets.map(({ name }) => name);
  async function under(similarity) {
    const { out, score } = await scored("suite", {
      ...study,
      datasets: study.datasets.map((dataset) => ({ ...dataset, similarity })),
    });
    return { f1: (arm) => names.map((name) => score(name, arm, "macro_f1")), skew: skewOf(out) };
  }
  const [sentences, blend] = [await under("sentences"), await under("blend")];
  const columns = {
    blend: blend.f1("minilm/similarity"),
    sentences: sentences.f1("minilm/similarity"),
    words: blend.f1("baseline:words"),
    tfidf: blend.f1("baseline:tfidf"),
  };
  function addScores(what, pick, least) {
    const { blend: own, ...beside } = Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, pick(values)]),
    );
    add(`${what}, macro-F1 of blend`, own, { least, beside });
  }
  for (const [i, name] of names.entries())
    addScores(name, (values) => values[i], name === "hallmarks" ? 0.74 : undefined);
  addScores("Mean", mean, 0.61);

  for (const [i, name] of names.entries()) {
    const [own, other] = [blend.skew[i], sentences.skew[i]];
    const gains = own.dominated.map((f1, j) => f1 - other.dominated[j]);
    add(`${name}, ${gains.length} skewed subsets, least gain in micro-F1 over sentences`, Math.min(...gains), {
      least: -0.05,
      beside: { mean: mean(gains) },
    });
  }
  for (const [i, name] of names.entries()) {
    const [own, other] = [blend.skew[i].absent, sentences.skew[i].absent];
    add(`${name}, largest share that an absent label got`, Math.max(...own), {
      most: 0.05,
      beside: { mean: mean(own), "mean of sentences": mean(other) },
    });
  }
}

async function suiteAnswers() {
  const { out } = await scored("suite", parse(readFileSync(join(folder, "study.yaml"), "utf8")));
  return withPartialGold(out);
}

async function learning() {
  const datasets = await suiteAnswers();
  const byName = (values) => Object.fromEntries(values.map((value, i) => [datasets[i].name, value]));
  for (const [size, least] of [
    [50, 0.7],
    [100, 0.72],
  ]) {
    const scores = learnedScores(datasets, size);
    add(`Mean macro-F1 of learned, from ${size} labels`, mean(scores), { least, beside: byName(scores) });
  }
  const kappas = shuffledKappas(datasets);
  add("Mean kappa of learned, with shuffled gold", mean(kappas), { most: 0.05, beside: byName(kappas) });
}

async function shares() {
  const litcovid = (await suiteAnswers()).find(({ name }) => name === "litcovid");
  const { held, rejected } = shareChecks(litcovid, 500);
  for (const arm of ["minilm/similarity", "minilm/learned"]) {
    const of = (tally) => [...tally].flatMap(([key, share]) => (key.startsWith(arm) ? share : []));
    add(`LitCovid, least coverage of a topic's share, ${arm}`, Math.min(...of(held)), {
      least: 0.93,
      beside: { mean: mean(of(held)) },
    });
    add(`LitCovid, most false trends for a topic, ${arm}`, Math.max(...of(rejected)), {
      most: 0.07,
      beside: { mean: mean(of(rejected)) },
    });
  }
}

async function complete() {
  const { labels } = parse(readFileSync(join(folder, "labels/tumour-family.yaml"), "utf8"));
  const data = { file: "../text/oncology-trials/metastatic_local_train.csv", id: "doi", text: "title", gold: "family" };
  const trials = { task: "classify", data, limit: 100, lead: "The cancer studied is", models: ["small"] };
  for (const [order, listed] of Object.entries({ forward: labels, reversed: labels.toReversed() })) {
    for (const [blend, least] of [
      [undefined, 0.8],
      ["minilm", 0.88],
    ]) {
      const { score } = await scored("complete", { ...trials, name: "trials", labels: listed, blend });
      const accuracyOf = (arm) => score("trials", arm, "accuracy");
      add(
        `100 trial titles, accuracy of small/complete${blend ? " blended" : ""}, ${order}`,
        accuracyOf("small/complete"),
        {
          least,
          beside: blend ? { minilm: accuracyOf("minilm/similarity") } : { words: accuracyOf("baseline:words") },
        },
      );
    }
  }
}

async function entities() {
  const map = { SpecificDisease: "Disease", DiseaseClass: "Disease", Modifier: "Disease", CompositeMention: "Disease" };
  const ncbi = { file: "../text/ncbi-disease/NCBIdevelopset_corpus.txt", map };
  const bc5cdr = "../text/bc5cdr/CDR_DevelopmentSet.PubTator.txt";
  const corpora = [
    { name: "ncbi", data: ncbi, limit: 50, types: ["Disease"], least: 0.58 },
    { name: "bc5cdr", data: bc5cdr, limit: 30, types: ["Chemical"], least: 0.65 },
  ];
  for (const { least, ...corpus } of corpora) {
    const { score } = await scored(corpus.name, {
      task: "extract",
      models: ["small"],
      methods: ["sentences"],
      ...corpus,
    });
    const of = (metric) => score(corpus.name, "small/sentences", metric);
    add(`${corpus.limit} abstracts of ${corpus.name}, ${corpus.types}, exact F1 of small/sentences`, of("typed_f1"), {
      least,
      beside: { precision: of("typed_precision"), recall: of("typed_recall") },
    });
  }
}

async function forms() {
  const form = resolve("examples/pathology/form.yaml");
  const reports = { task: "fill", name: "tcga", data: "../forms/tcga-pathology.csv", form };
  for (const [arm, sample] of [["minilm/similarity"], ["small/direct", 100]]) {
    const { metrics } = await scored("forms", { ...reports, sample, models: [arm.split("/")[0]] });
    const of = (system, metric, label) =>
      metrics.find((row) => row.arm === system && row.metric === metric && row.label === label && !row.versus).value;
    function addShare(what, shareOf, least) {
      const beside = { lexical: shareOf("baseline:lexical") };
      add(`${sample ?? 300} pathology reports, ${arm}, ${what}`, shareOf(arm), { least, beside });
    }
    addShare("site right", (system) => of(system, "accuracy", "site"), 0.8);
    for (const field of ["t_stage", "n_stage"]) {
      addShare(`${field} given`, (system) => 1 - of(system, "not_stated_rate", field), 0.6);
      addShare(`${field} right, of those`, (system) => of(system, "accuracy_when_stated", field), 0.9);
    }
  }
}

const PARTS = { suite, learning, shares, complete, entities, forms };
const asked = process.argv.slice(2);
for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[part]();
for (const row of [["What", "Value", "Beside", "Target"], ["---", "---", "---", "---"], ...table])
  console.log(`| ${row.join(" | ")} |`);
