// Each paper's study as `init` copies it, on its stand-in data. Mocks and tiny encoders stand in for the models.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { mockServer } from "../scripts/mock-server.js";
import { fractionOf } from "../src/core/hash.ts";
import { coldread, folder, readCsv, readPredictions, root } from "./support.ts";

/** Picks among what it is offered, by its name and the prompt. */
const mock = await mockServer(({ model, messages, response_format: format }) => {
  const prompt = messages[0].content;
  const pick = (values, salt = 0) => values[Math.floor(values.length * fractionOf(model, prompt, salt))];
  const { label, labels, entities } = format?.json_schema.schema.properties ?? {};
  if (label) return JSON.stringify({ label: pick(label.enum) });
  if (labels) return JSON.stringify({ labels: [pick(labels.items.enum)] });
  if (entities) {
    const text = prompt.match(/TP53|EGFR|lung|liver/)?.[0];
    return JSON.stringify({
      entities: text ? [{ text, type: pick(entities.items.properties.type.enum), occurrence: 1 }] : [],
    });
  }
  const listed = prompt.match(/(?<=^- )[^:\n]+/gm);
  return listed ? [1, 2, 3].map((salt) => pick([...listed, "immunotherapy"], salt)).join("; ") : "It depends.";
});
afterAll(mock.close);

const [first, second] = ["first", "second"].map((name) => `${mock.base}#${name}`);
const tiny = (name) => join(root, "test/fixtures/encoders", name);

async function succeed(args, cwd) {
  const { code, stdout, stderr } = await coldread(args, { cwd, env: { COLDREAD_CACHE: join(cwd, "cache") } });
  expect(code, stderr).toBe(0);
  return stdout;
}

async function runPaper(name, flags, before = []) {
  const home = folder();
  await succeed(["init", name], home);
  const cwd = join(home, name);
  for (const command of before) await succeed(command, cwd);
  const [{ arms }] = JSON.parse(await succeed(["run", "study.yaml", "--dry-run", "--json"], cwd)).datasets;
  await succeed(["run", "study.yaml", "--threads", "1", ...flags], cwd);
  const out = join(cwd, "study-results");
  const rows = readCsv(out, "metrics.csv");
  const expectNumber = (wanted) => {
    const matching = rows.filter((row) =>
      Object.entries({ group: "", label: "", ...wanted }).every(([key, value]) => row[key] === value),
    );
    expect(
      matching.map(({ value }) => value),
      JSON.stringify(wanted),
    ).toEqual([expect.stringMatching(/^-?\d/)]);
  };
  return { out, arms, expectNumber, page: readFileSync(join(out, "report.html"), "utf8") };
}

const TIERS = ["tier-1", "tier-2", "tier-3"];

test("immunofomo gives the four tables of Sinha et al.", async () => {
  const pools = [
    "--pool",
    `encoders=${tiny("bert-zip")},${tiny("bigbird-bpe")}`,
    "--pool",
    `language-models=${first},${second}`,
  ];
  const { out, arms, expectNumber, page } = await runPaper("immunofomo", pools);
  expect(arms).toHaveLength(10 * 3);
  expect(readCsv(out, "excluded.csv").map(({ id }) => id)).toEqual(["A10", "A11", "A12", "A13"]);
  expect(page).toContain("Filter 2: immunotherapy or immune checkpoint or pembrolizumab or keynote");
  for (const tier of TIERS) {
    for (const pool of ["encoders", "language-models"])
      for (const metric of ["kappa", "accuracy", "alpha", "consensus"])
        expectNumber({ arm: `pool:${pool}/${tier}`, metric });
    expectNumber({ arm: `first/free/${tier}`, metric: "invalid_rate" });
  }
  for (const model of ["bert-zip/similarity", "second/free"])
    for (const tier of [...TIERS, "mean-of-tiers"])
      for (const group of ["", "Annual", "Breast", "Immuno-oncology"])
        expectNumber({ arm: `${model}/${tier}`, metric: "weighted_f1", group });
  const most = (model) =>
    Math.max(...readPredictions(out).flatMap(({ arm, labels }) => (arm.startsWith(model) ? labels.length : [])));
  expect([most("bert-zip"), most("first")]).toEqual([1, 3]);
});

test("zero-shot-extraction gives Table 2 of Nagar et al., and their breakdowns", async () => {
  const index = (corpus, out) => ["index", corpus, "--out", out, "--model", tiny("bert-zip"), "--threads", "1"];
  const indexes = [index("abstracts.csv", "pubmed"), index("encyclopedia.csv", "wikipedia")];
  const { arms, expectNumber } = await runPaper("zero-shot-extraction", ["--model", first, "--chains", "2"], indexes);
  expect(arms).toHaveLength(3 * 7);
  const rags = ["cot-rag", "sc-cot-rag"].flatMap((method) => [`${method}/pubmed`, `${method}/wikipedia`]);
  for (const method of ["direct", "cot", "sc-cot", ...rags])
    for (const metric of ["micro_f1", "span_f1", "typed_f1"])
      expectNumber({ dataset: "(mean)", arm: `first/${method}`, metric });
  for (const group of ["labels=single", "labels=multi", "access=private", "language=fr"])
    expectNumber({ dataset: "(mean)", arm: "first/direct", metric: "micro_f1", group });
});

test("larynx gives the tables, tests and curves of Yap et al.", async () => {
  const { out, arms, expectNumber, page } = await runPaper("larynx", ["--model", first, "--model", second]);
  expect(arms).toHaveLength(2 * 5);
  expect(page).toContain("Betel quid");
  const sets = ["pre", "mid"].flatMap((time) => [`/${time}-intratumoral`, `/${time}-peritumoral`]);
  for (const endpoint of ["death", "recurrence", "metastasis"]) {
    for (const set of ["", ...sets]) {
      for (const metric of ["sensitivity", "specificity", "balanced_accuracy", "logrank_p"])
        expectNumber({ arm: `second/direct${set}`, endpoint, metric });
      expectNumber({ arm: `first/direct${set}`, versus: `second/direct${set}`, endpoint, metric: "mcnemar_p" });
    }
  }
  expect(existsSync(join(out, "radiomics/features.csv"))).toBe(true);
});
