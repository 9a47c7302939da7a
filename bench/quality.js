// How good the small models' answers are, as one table. The answers stay in quality-results/, so that a second run,
// with another rule say, takes seconds.
// Usage: COLDREAD_TEST_DATA=DIR [THREADS=N] node bench/quality.js [PART…]
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { run } from "../dist/index.js";
import { MODEL } from "./kept-results.js";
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

const suiteStudy = () => parse(readFileSync(join(folder, "study.yaml"), "utf8"));

const withBareNames = (dataset) => ({
  ...dataset,
  name: `${dataset.name}-bare`,
  labels: parse(readFileSync(join(folder, dataset.labels), "utf8")).labels.map(({ name }) => name),
});

/** Gives the scores of blend, sentences and TF-IDF, having checked that blend is nowhere far under sentences. */
async function compareBlend(name, datasets) {
  const similarity = ["blend", "sentences"];
  const { out, score } = await scored(name, {
    models: ["minilm"],
    datasets: datasets.map((own) => ({ ...own, similarity })),
  });
  const ARMS = { blend: "minilm/similarity/blend", sentences: "minilm/similarity/sentences", tfidf: "baseline:tfidf" };
  const scoresOf = (dataset, metric) =>
    Object.fromEntries(Object.entries(ARMS).map(([arm, full]) => [arm, score(dataset, full, metric)]));
  for (const { name: dataset } of datasets)
    for (const metric of ["macro_f1", "micro_f1"]) {
      const { blend, ...beside } = scoresOf(dataset, metric);
      add(`${dataset}, ${metric} of blend`, blend, { least: Number((beside.sentences - 0.02).toFixed(3)), beside });
    }
  return { out, scoresOf };
}

async function suite() {
  const { datasets } = suiteStudy();
  const builtIn = { ...datasets[0], name: "hallmarks-built-in", labels: "hallmarks-of-cancer" };
  const { out, scoresOf } = await compareBlend("suite", [...datasets, ...datasets.map(withBareNames), builtIn]);
  const means = ["blend", "sentences", "tfidf"].map((arm) =>
    mean(datasets.map(({ name }) => scoresOf(name, "macro_f1")[arm])),
  );
  add("Mean macro_f1 of blend", means[0], { least: 0.6, beside: { sentences: means[1], tfidf: means[2] } });
  const { blend, tfidf } = scoresOf(builtIn.name, "micro_f1");
  add("The built-in hallmarks, micro_f1 of blend over TF-IDF's", blend - tfidf, { least: 0 });
  for (const [i, { absent }] of skewOf(out).slice(0, datasets.length).entries())
    add(`${datasets[i].name}, largest share that an absent label got`, Math.max(...absent), {
      beside: { mean: mean(absent) },
    });
}

/** Texts, or labels and texts, that played no part in choosing blend. */
async function unseen() {
  const byName = Object.fromEntries(suiteStudy().datasets.map((dataset) => [dataset.name, dataset]));
  const after = (name, first, more) => {
    const ids = Array.from({ length: first }, (_, i) => String(i + 1));
    return { ...byName[name], name: `${name}-later`, exclude: ids, limit: more };
  };
  const train = { ...byName.hallmarks.data, file: "../text/hallmarks-of-cancer/train.tsv" };
  const described = [
    { ...byName.hallmarks, name: "hallmarks-train", data: train, limit: 150 },
    after("scicite", 400, 500),
    after("psytar", 400, 212),
  ];
  const samples = {
    file: "../text/geokhoj/geo_samples_train_sample.csv",
    columns: ["id", "label", "text"],
    gold: "label",
    map: { 0: "control", 1: "perturbation" },
  };
  await compareBlend("unseen", [
    ...described.flatMap((dataset) => [dataset, withBareNames(dataset)]),
    { ...described[0], name: "hallmarks-train-built-in", labels: "hallmarks-of-cancer" },
    { name: "geokhoj-bare", task: "classify", data: samples, labels: ["control", "perturbation"] },
  ]);
}

async function suiteAnswers() {
  const { out } = await scored("suite", suiteStudy());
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
  const example = { task: "fill", form: resolve("examples/pathology/form.yaml") };
  const made = {
    file: resolve("examples/pathology/reports.csv"),
    "gold-file": resolve("examples/pathology/checked.csv"),
  };
  for (const [model, sample] of [
    ["minilm", 300],
    ["small", 100],
    [MODEL, 100],
  ]) {
    const datasets = [
      {
        ...example,
        name: "tcga",
        data: "../forms/tcga-pathology.csv",
        sample,
        form: onlyFields(example.form, ["site", "size", "t_stage", "n_stage"]),
      },
      { ...example, name: "example", data: made },
    ];
    const { metrics, out, score } = await scored("forms", { datasets, models: [model] });
    const { arm } = metrics[0];
    const of = (system, metric, label) =>
      metrics.find((row) => row.arm === system && row.metric === metric && row.label === label && !row.versus).value;
    function addShare(what, shareOf, least) {
      const beside = { lexical: shareOf("baseline:lexical") };
      add(`${sample} pathology reports, ${arm}, ${what}`, shareOf(arm), { least, beside });
    }
    addShare("site right", (system) => of(system, "accuracy", "site"), 0.8);
    for (const field of ["t_stage", "n_stage"]) {
      addShare(`${field} given`, (system) => 1 - of(system, "not_stated_rate", field), 0.6);
      addShare(`${field} right, of those`, (system) => of(system, "accuracy_when_stated", field), 0.9);
    }
    const lines = readFileSync(join(out, "predictions.jsonl"), "utf8").trimEnd().split("\n").map(JSON.parse);
    const right = lines.flatMap(({ fields, gold }) =>
      ["t_stage", "n_stage"].flatMap((name) => (gold?.[name] && fields[name].value === gold[name] ? fields[name] : [])),
    );
    add(`${arm}, right stages with a note`, mean(right.map(({ doubt }) => Number(Boolean(doubt)))), { most: 0.2 });
    add(`The example's own reports, ${arm}, accuracy`, score("example", arm, "accuracy"));
  }
}

function onlyFields(path, names) {
  const { fields } = parse(readFileSync(path, "utf8"));
  return { fields: Object.fromEntries(names.map((name) => [name, fields[name]])) };
}

const PARTS = { suite, unseen, learning, shares, complete, entities, forms };
const asked = process.argv.slice(2);
for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[part]();
for (const row of [["What", "Value", "Beside", "Target"], ["---", "---", "---", "---"], ...table])
  console.log(`| ${row.join(" | ")} |`);
