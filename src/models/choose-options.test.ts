import fc from "fast-check";
import { expect, test } from "vitest";
import { fractionOf } from "../core/hash.ts";
import { chooseOptions } from "./choose-options.ts";

/** A model whose tokens are characters. */
function decoder(weight) {
  const asked = [];
  return {
    asked,
    tokenize: (option) => [...option],
    more: [";"],
    stop: ["\n"],
    begin: async () => {},
    async odds(answer, allowed) {
      asked.push(answer.join(""));
      return allowed.map((token) => weight(answer.join(""), token));
    },
  };
}
const wanting = (answer) => decoder((so, token) => (answer.startsWith(so + token) ? 1000 : 1));
const chosen = (choices) => choices.filter((choice) => choice.chosen).map(({ option }) => option);
const one = { min: 1, max: 1 };
const alike = ["IL-1", "IL-10", "IL-12", "T1", "T1a", "HER2+", "HER2-"];

test.each(alike)("%s can be chosen among labels that start like it", async (label) => {
  expect(chosen(await chooseOptions(wanting(`${label}\n`), alike, one))).toEqual([label]);
});

test("a label's length neither helps nor hurts it, and the model is asked only where labels part", async () => {
  const model = decoder(() => 0.01);
  const choices = await chooseOptions(model, ["a", "by far the longer label"], one);
  expect(choices.map(({ probability }) => probability)).toEqual([0.5, 0.5]);
  expect(model.asked).toEqual([""]);
});

test("probabilities equal those from spelling out each label alone, sum to 1 and come in order", async () => {
  const options = fc.uniqueArray(fc.stringMatching(/^[abc]{1,4}$/), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(options, fc.nat(), async (labels, seed) => {
      const weight = (so, token) => 0.01 + fractionOf(seed, so, token);
      const step = (so, next) => (next === undefined ? weight(so, ";") + weight(so, "\n") : weight(so, next));
      const slow = (label) =>
        [...label, undefined].reduce((product, next, i) => {
          const so = label.slice(0, i);
          const allowed = new Set(labels.filter((other) => other.startsWith(so)).map((other) => other[i]));
          return (product * step(so, next)) / [...allowed].reduce((sum, token) => sum + step(so, token), 0);
        }, 1);
      const choices = await chooseOptions(decoder(weight), labels, one);
      const probabilities = choices.map(({ probability }) => probability);
      for (const { option, probability } of choices) expect(probability).toBeCloseTo(slow(option), 12);
      expect(probabilities.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
      expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
    }),
  );
});

test("a list ends where the model ends it", async () => {
  expect(chosen(await chooseOptions(wanting("T1;IL-10;T1a\n"), alike, { min: 1, max: 7 }))).toEqual([
    "T1",
    "IL-10",
    "T1a",
  ]);
});

test("a model that loops repeats no label, and is stopped", async () => {
  const labels = chosen(
    await chooseOptions(
      decoder((_, token) => ("T1;".includes(token) ? 1000 : 1)),
      alike,
      { min: 1, max: 4 },
    ),
  );
  expect(new Set(labels).size).toBe(4);
});

test("no label is an answer only where it is allowed", async () => {
  expect(chosen(await chooseOptions(wanting("none of these\n"), alike, { min: 0, max: 7 }))).toEqual([]);
  expect(chosen(await chooseOptions(wanting("none of these\n"), alike, { min: 1, max: 7 }))).toHaveLength(1);
});

test("a search for each group's best gives the full search's scores, and its tie-breakers, with fewer questions", async () => {
  const groupsOf = fc.subarray(["x", "y", "z"], { minLength: 1, maxLength: 2 });
  const options = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[abc]{1,5}$/), groupsOf), {
    minLength: 1,
    maxLength: 30,
    selector: ([name]) => name,
  });
  let saved = 0;
  await fc.assert(
    fc.asyncProperty(options, fc.nat(), async (pairs, seed) => {
      const groups = new Map(pairs);
      const [full, lazy] = [0, 1].map(() => decoder((so, token) => 0.01 + fractionOf(seed, so, token)));
      const best = (choices) =>
        ["x", "y", "z"].map((group) => {
          const own = choices.filter(({ option }) => groups.get(option).includes(group));
          return own.slice(0, groups.get(own[0]?.option)?.length);
        });
      const labels = [...groups.keys()];
      expect(best(await chooseOptions(lazy, labels, { ...one, groups: [...groups.values()] }))).toEqual(
        best(await chooseOptions(full, labels, one)),
      );
      saved += full.asked.length - lazy.asked.length;
    }),
  );
  expect(saved).toBeGreaterThan(0);
});

const roughly = async (model, owned, forks) => {
  const options = Object.keys(owned);
  const choices = await chooseOptions(model, options, { ...one, rough: { owners: Object.values(owned), forks } });
  return Object.fromEntries(choices.map(({ option, probability }) => [option, probability]));
};

test("a rough choice doesn't ask which of one owner's options is meant", async () => {
  const model = decoder((_, token) => (token === "a" ? 3 : 1));
  expect(await roughly(model, { ax: "A", ay: "A", b: "B" }, 5)).toEqual({ ax: 0.375, ay: 0.375, b: 0.25 });
  expect(model.asked).toEqual([""]);
});

test("a rough choice spends its forks on the likeliest branch, and the owners of another share it equally", async () => {
  const model = decoder((_, token) => ("bx".includes(token) ? 3 : 1));
  expect(await roughly(model, { ax: "A", ay: "A", az: "B", bx: "C", by: "D" }, 1)).toEqual({
    ax: 1 / 16,
    ay: 1 / 16,
    az: 2 / 16,
    bx: 9 / 16,
    by: 3 / 16,
  });
  expect(model.asked).toEqual(["", "b"]);
});

test("a rough choice leaves an unlikely branch alone, however many forks it has left", async () => {
  const model = wanting("b\n");
  const probabilities = await roughly(model, { ax: "A", ay: "B", b: "C" }, 5);
  expect([model.asked, probabilities.ax]).toEqual([[""], expect.closeTo(0.5 / 1001, 9)]);
});
