// Whether a model reads: three forms with questions only, beside no model and the commonest value. The answers stay in
// quality-results/, so a stopped run goes on. Each item's values go to bench/results/, without its text.
// Usage: COLDREAD_TEST_DATA=DIR [MODEL=NAME] [THREADS=N] [ITEMS=N] node bench/plain-forms.js [FORM…]
// With --figures nothing is run, and the figures come from bench/results/ alone.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { openRun, run } from "../dist/index.js";
import { interval, keepResults, kept, MODEL, proportion, THREADS } from "./kept-results.js";
import { check, testData, writeRows } from "./measure.js";

const readTable = (path) => parse(readFileSync(testData(`forms/${path}`)), { columns: true });

/** The method was designed on the last 24 abstracts of each set, and on reports that are not among these. */
const FORMS = {
  "trial-outcomes": () =>
    readTable("plain/trial-outcomes.csv")
      .slice(0, 60)
      .map(({ title, abstract, ...row }) => ({ ...row, text: `${title}\n\n${abstract}` })),
  "trial-sizes": () =>
    readTable("plain/trial-sizes.csv")
      .slice(0, 60)
      .map(({ abstract, ...row }) => ({ ...row, text: abstract })),
  pathology() {
    const reports = new Map(readTable("tcga-pathology.csv").map(({ patient, report }) => [patient, report]));
    const gold = readTable("plain/pathology-gold.csv");
    const withMargin = (value) => gold.filter((row) => row.margin_involved === value);
    return [...withMargin("yes"), ...withMargin("no").slice(0, 26)].map(({ patient, ...row }) => ({
      id: patient,
      ...row,
      text: reports.get(patient),
    }));
  },
};

async function measure(name) {
  const items = FORMS[name]().slice(0, Number(process.env.ITEMS ?? 60));
  const file = writeRows(`${name}.csv`, stringify(items, { header: true }), 0);
  const out = resolve("quality-results", name);
  const form = testData(join("forms/plain", `${name}.yaml`));
  await run(
    { task: "fill", data: { file, id: "id", text: "text" }, form, models: [MODEL, "none"], threads: THREADS, out },
    { listener: { notice() {}, progress: ({ done, total }) => console.error(`${name}: ${done}/${total}`) } },
  );
  const stored = openRun(out);
  const lines = [...stored.rows()];
  stored.close();
  const shown = (line, field) => String(line.fields[field]?.value ?? "not stated");
  const rows = items.flatMap(({ id, gpt4o }) => {
    const [model, none] = lines.filter((line) => line.id === id);
    return Object.entries(none.gold).map(([field, gold]) => ({
      id,
      field,
      gold: gold ?? "not stated",
      value: model.status === "ok" ? shown(model, field) : model.status,
      score: model.fields[field]?.score ?? 0,
      none: shown(none, field),
      gpt4o,
    }));
  });
  keepResults(name, rows);
}

const isRight = (column) => (row) => row[column] === row.gold;

function withCommonest(rows) {
  const countOf = (row) => rows.filter(({ field, gold }) => field === row.field && gold === row.gold).length;
  const byCount = rows.toSorted((a, b) => countOf(b) - countOf(a));
  return rows.map((row) => ({ ...row, commonest: byCount.find(({ field }) => field === row.field).gold }));
}

function kappa(rows) {
  const share = (holds) => rows.filter(holds).length / rows.length;
  const byChance = [...new Set(rows.map(({ gold }) => gold))].reduce(
    (sum, value) => sum + share((row) => row.gold === value) * share((row) => row.value === value),
    0,
  );
  return (share(isRight("value")) - byChance) / (1 - byChance);
}

function print(name, rows) {
  const accuracy = (column, own = rows) => proportion(own, isRight(column));
  const { value, text } = accuracy("value");
  const given = accuracy(
    "value",
    rows.filter((row) => row.value !== "not stated"),
  );
  console.log(`\n${name}, ${rows.length} values: ${text} right, and ${given.text} of those given`);
  console.log(`no model ${accuracy("none").text}, the commonest value ${accuracy("commonest").text}`);
  for (const field of new Set(rows.map((row) => row.field))) {
    const own = rows.filter((row) => row.field === field);
    console.log(`  ${field}: ${own.filter(isRight("value")).length} of ${own.length}`);
  }
  if (name === "trial-outcomes")
    check(`within 0.03 of GPT-4o's ${accuracy("gpt4o").text}`, value >= accuracy("gpt4o").value - 0.03);
  if (name === "trial-sizes") check("0.80 right", value >= 0.8);
  if (name !== "pathology") return;
  check("0.70 right", value >= 0.7);
  check("0.85 right of those given", given.value >= 0.85);
  const margin = interval(
    rows.filter(({ field }) => field === "margin_involved"),
    kappa,
  );
  check(`the margin's kappa, ${margin.text}, is over 0.4`, margin.value > 0.4);
}

const asked = process.argv.slice(2).filter((name) => name !== "--figures");
const names = asked.length > 0 ? asked : Object.keys(FORMS);
if (!process.argv.includes("--figures")) for (const name of names) await measure(name);
const results = names
  .filter((name) => existsSync(kept(name)))
  .map((name) => [name, withCommonest(parse(readFileSync(kept(name)), { columns: true }))]);
for (const [name, rows] of results) print(name, rows);
const all = results.flatMap(([, rows]) => rows).sort((a, b) => b.score - a.score);
const surer = proportion(all.slice(0, all.length / 2), isRight("value"));
check(`the surer half of all ${all.length} values, ${surer.text}, is 0.90 right`, surer.value >= 0.9);
