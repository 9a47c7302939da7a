import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mockServer } from "../scripts/mock-server.js";
import { seededRandom } from "../src/core/random.ts";
import { merge, run, runShard } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, folder, metric, readCsv, root } from "./support.ts";

/** 200 patients and 800 features, of which the first has this log hazard ratio and the rest are noise. */
async function wide(seed, effect, keys = {}) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const features = Array.from({ length: 200 }, () => Array.from({ length: 800 }, () => normal().toFixed(3)));
  const outcomes = features.map(([first], id) => {
    const [event, end] = [(-2500 * Math.log(random())) / Math.exp(effect * first), 800 + 4000 * random()];
    return [id, Number(event < end), Math.ceil(Math.min(event, end))];
  });
  const home = folder({
    "cohort.csv": csv([["id", "dead", "days"], ...outcomes]),
    "features.csv": csv([["id", ...features[0].map((_, j) => `f${j}`)], ...features.map((row, id) => [id, ...row])]),
  });
  const model = mentionReader();
  const study = { task: "prognose", data: "cohort.csv", endpoints: { death: "dead:days" }, rationales: false };
  const result = await runScripted(home, { ...study, "feature-sets": { ct: "features.csv" }, ...keys }, { m: model });
  const shown = model.seen.map(({ item }) => item.match(/\bf\d+(?=:)/g)).find(Boolean);
  return { ...result, shown, concordance: metric(result, "baseline:cox/ct", "c_index", { endpoint: "death" }) };
}

test("on 800 features of noise, the Cox baseline's interval holds 0.5, and a prompt has 32 of them", async () => {
  const { concordance, shown, notices } = await wide("noise", 0);
  expect([concordance.low <= 0.5, concordance.high >= 0.5]).toEqual([true, true]);
  expect(shown).toHaveLength(32);
  expect(notices).toContain("too many for a prompt");
});

test("it finds one feature among them, and the report has decision curves", async () => {
  const result = await wide("signal", 1, { "shown-features": "f7,f3" });
  // For a standard normal feature with a log hazard ratio of 1, C is 0.73.
  expect([result.concordance.low < 0.73, result.concordance.high > 0.73, result.concordance.low > 0.6]).toEqual([
    true,
    true,
    true,
  ]);
  expect(result.shown).toEqual(["f3", "f7"]);
  expect(readFileSync(result.report, "utf8")).toMatch(/features \(2 of the 800 in ct\).* all of a set/s);
  const benefitOf = (arm) => metric(result, arm, "net_benefit", { endpoint: "death", label: "0.5" }).value;
  expect(benefitOf("baseline:cox/ct")).toBeGreaterThan(Math.max(0, benefitOf("")));
  expect(readdirSync(join(result.out, "figures"))).toContain("decision-curves-death.png");
  await expect(wide("signal", 1, { "shown-features": "f900" })).rejects.toThrow(/"f900", which the set ct lacks/);
});

test("a shard measures only its own patients' scans, and the merged run is the whole one", async () => {
  const mock = await mockServer(({ messages }) =>
    JSON.stringify({ label: messages[0].content.length % 2 ? "high" : "low" }),
  );
  onTestFinished(mock.close);
  const home = folder();
  cpSync(join(root, "examples/prognosis"), home, { recursive: true, filter: (path) => !path.endsWith("-results") });
  const scans = { file: "scans.csv", features: "all", filter: "log:3", sets: ["pre-intratumoral"], register: false };
  const study = {
    task: "prognose",
    data: "cohort.csv",
    variables: ["Age"],
    endpoints: { death: "Died:Days to death" },
    scans,
    limit: 8,
  };
  const keys = { ...study, rationales: false, models: [mock.model] };
  const whole = await run({ ...keys, out: "whole" }, { folder: home });
  const measured = [];
  for (const shard of ["1/5", "2/5", "3/5", "4/5", "5/5"]) {
    const { out } = await runShard({ ...keys, out: "parts" }, shard, { folder: home });
    measured.push(...new Set(readCsv(out, "radiomics/features.csv").map(({ id }) => id)));
  }
  expect(measured.sort()).toEqual(["P01", "P02", "P03", "P04", "P05", "P06"]);
  const merged = await merge(["parts"], "merged", { folder: home });
  for (const name of ["predictions.jsonl", "radiomics/features.csv"])
    expect(readFileSync(join(merged.out, name), "utf8")).toBe(readFileSync(join(whole.out, name), "utf8"));
  const prompt = mock.bodies.map(({ messages }) => messages[0].content).find((text) => text.includes("Radiomic"));
  expect([prompt.match(/_\w+: /g).length, Object.keys(readCsv(whole.out, "radiomics/features.csv")[0]).length]).toEqual(
    [32, 13 + 200],
  );
});
