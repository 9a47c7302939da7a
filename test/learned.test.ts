import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../src/core/random.ts";
import { reportOn } from "../src/run/report.ts";
import { releasedModels } from "./released.ts";
import { contextOf, mentionReader, runScripted, wordEncoder } from "./scripted.ts";
import { csv, folder, metric, readPredictions, root } from "./support.ts";

const random = seededRandom("learned");
const pick = (words) => words[Math.floor(random() * words.length)];
const TELLING = { first: ["cough", "wheeze", "sputum"], second: ["rash", "itch", "scale"] };

/** The labels' names are in no text, so only an expert can say what they mean. */
const items = Array.from({ length: 200 }, (_, id) => {
  const label = pick(["first", "second"]);
  const filler = Array.from({ length: 4 }, () => pick(["mild", "acute", "left", "right", "old", "new", "worse"]));
  return { id, label, text: `${pick(TELLING[label])} ${filler.join(" ")} case${id}` };
});
const tableOf = (goldOf) => csv([["id", "text", "gold"], ...items.map((item) => [item.id, item.text, goldOf(item)])]);
const study = { data: "t.csv", labels: "first,second", methods: ["learned"] };
const learn = (goldOf) => runScripted(folder({ "t.csv": tableOf(goldOf) }), study, { words: wordEncoder() });
const sample = ({ id, label }) => (id < 60 ? label : "");

test("it learns what the labels mean, for the items with no gold too, and shows the curve", async () => {
  const result = await learn(sample);
  const right = readPredictions(result.out).filter(({ id, labels }) => id >= 60 && labels[0] === items[id].label);
  expect(right.length).toBeGreaterThan(133);
  const at = (labelled) => metric(result, "words/learned", `micro_f1_from_${labelled}_labels`).value;
  expect([at(0) < 0.7, at(15) < at(60)]).toEqual([true, true]);
  expect(at(60)).toBe(metric(result, "words/learned", "micro_f1").value);
});

test("an item's own gold has no say in its prediction", async () => {
  const scoresOf = async (goldOf) => readPredictions((await learn(goldOf)).out).map(({ scores }) => scores);
  const before = await scoresOf(sample);
  const after = await scoresOf((item) =>
    item.id === 7 ? { first: "second", second: "first" }[item.label] : sample(item),
  );
  expect(after[7]).toEqual(before[7]);
  expect(after).not.toEqual(before);
});

test("with shuffled gold, its score is at chance", async () => {
  const { low, high } = metric(await learn(({ id }) => items[(id * 77 + 5) % 200].label), "words/learned", "kappa");
  expect([low < 0, high > 0]).toEqual([true, true]);
});

test("with no gold, it says that it has nothing to learn from", async () => {
  expect((await learn(() => "")).datasets[0].alarms.join()).toContain("no expert's labels to learn from");
});

test("a finished run learns with no model, and ends as one that learnt from the start", async () => {
  const dir = folder({
    "t.csv": csv([["id", "text"], ...items.map(({ id, text }) => [id, text])]),
    "g.csv": csv([["id", "gold"], ...items.slice(0, 60).map(({ id, label }) => [id, label])]),
  });
  const models = { words: wordEncoder(), lm: mentionReader() };
  const { out } = await runScripted(dir, { ...study, methods: undefined }, models);
  const context = contextOf(dir, models);
  await expect(reportOn(out, { learn: true }, context)).rejects.toThrow("no expert's labels");
  await reportOn(out, { gold: { "gold-file": "g.csv" }, learn: true }, context);
  await reportOn(out, { learn: true }, context);
  expect([models.words.loads, models.lm.loads]).toEqual([1, 1]);
  const learnt = (own) => readPredictions(own).filter(({ arm }) => arm === "words/learned");
  expect(learnt(out)).toEqual(learnt((await learn(sample)).out));
  const before = learnt(out);
  await runScripted(dir, { ...study, methods: undefined }, models);
  expect([learnt(out), models.words.loads]).toEqual([before, 1]);
});

test("a released run, which kept no vectors, has its encoder read the texts again", async () => {
  const [home, models] = [folder(), releasedModels()];
  cpSync(join(root, "test/fixtures/released/9893f77/classify"), home, { recursive: true });
  const before = readPredictions(home);
  const { failed, computed } = await reportOn(home, { learn: true }, contextOf(home, models));
  expect([failed, computed > 0, models.words.loads, models.lm.loads]).toEqual([0, true, 1, 0]);
  const after = readPredictions(home);
  expect(after.filter(({ arm }) => arm !== "words/learned")).toEqual(before);
  expect(after).toHaveLength((before.length * 4) / 3);
});
