import { expect, test } from "vitest";
import { seededRandom } from "../../../core/random.ts";
import { parseStudy } from "../../../study/parse-study.ts";
import { evaluate } from "../evaluate.ts";

const labels = ["a", "b"];

/** The verdict on arms that are each right with this chance, against a baseline that is right half the time. */
function verdict(chances, items, random, primary = undefined) {
  const [options] = parseStudy({ task: "classify", data: { file: "x", gold: "g" }, top: 1 }).datasets;
  const systems = [
    ...chances.map((_, index) => ({ name: `arm${index}`, role: "column", tier: 1, index })),
    { name: "baseline:random", role: "baseline", rule: "random", tier: 1 },
  ];
  const rows = Array.from({ length: items }, (_, i) => ({
    item: {
      id: `${i}`,
      input: { text: "" },
      gold: { standings: new Map([["label", { gold: [labels[i % 2]], blind: [] }]]) },
    },
    arms: [...chances, 0.5].map((chance) => ({ status: "ok", labels: [labels[(i + Number(random() >= chance)) % 2]] })),
  }));
  const context = {
    seed: 1,
    place: 0,
    resamples: 200,
    arms: [],
    pools: { none: ["unused"] },
    judged: { isScored: true, experts: [] },
  };
  return evaluate(rows, { options, context, systems, primary, lead: 0, labels, described: [] }).verdict.join(" ");
}

test("ten useless arms are declared a win at most 5% of the time", () => {
  const random = seededRandom("useless");
  const verdicts = Array.from({ length: 200 }, () => verdict(Array(10).fill(0.5), 100, random));
  const saying = (words) => verdicts.filter((text) => text.includes(words)).length;
  const wins = saying("It beats every baseline");
  expect(wins + saying("It is not shown to beat every baseline")).toBe(200);
  if (process.env.COLDREAD_SHOW_SIMULATIONS) console.log(`${wins} wins in ${verdicts.length} studies`);
  expect(wins).toBeLessThanOrEqual(10);
  expect(verdicts.every((text) => text.includes("exploratory"))).toBe(true);
});

test("one good arm among nine useless ones is found", () => {
  const text = verdict([0.5, 0.5, 0.9, ...Array(7).fill(0.5)], 200, seededRandom(1));
  expect(text).toMatch(/arm2 did best of the 10 models.*It beats every baseline.*It beats each other model/);
});

test("an arm that is worse than a baseline is said to be", () => {
  expect(verdict([0.1], 200, seededRandom(1))).toContain("It is worse than baseline:random");
});

test("with too few items it can't tell, however good the arm looks", () => {
  expect(verdict([1], 29, seededRandom(1))).toContain("can't tell");
});

test("a planned comparison comes first, in the direction that it was planned", () => {
  expect(verdict([0.95, 0.6], 200, seededRandom(1), [1, 0])).toMatch(
    /^In the planned comparison, arm1 is worse than arm0/,
  );
});
