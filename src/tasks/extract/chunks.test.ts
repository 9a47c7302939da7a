import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf } from "./chunks.ts";

test.each([
  ["English", "The tumour had grown by then, as Smith\nhad feared it would. "],
  ["Chinese", "患者确诊为肝细胞癌，予索拉非尼治疗。"],
  ["Hindi", "रोगी को तेज़ बुखार था और खांसी भी थी। "],
])("%s is cut between its sentences", (_, sentence) => {
  const chunks = chunksOf(sentence.repeat(40), 200, 4);
  expect(chunks.length).toBeGreaterThan(3);
  for (const { start, end, core } of chunks)
    for (const offset of [start, end, ...core]) expect(offset % sentence.length).toBe(0);
});

test("the cores cover any text, and each run of words is whole in the chunk that it starts in", () => {
  const piece = fc.constantFrom("word ", "Word ", "x. ", "\n", "癌", "🙂", "a".repeat(90), ", ", " ".repeat(70));
  fc.assert(
    fc.property(
      fc.array(piece, { minLength: 20, maxLength: 300, size: "max" }),
      fc.integer({ min: 100, max: 400 }),
      (pieces, size) => {
        const text = pieces.join("");
        const chunks = chunksOf(text, size, 5);
        expect(chunks.map(({ core }) => text.slice(...core)).join("")).toBe(text);
        for (const { start, end, core } of chunks) {
          expect(core[1] - core[0]).toBeLessThanOrEqual(size);
          expect(start <= core[0] && core[1] <= end && text.slice(start, end).isWellFormed()).toBe(true);
        }
        for (const { index, 1: run } of text.matchAll(/(?=\b((?:[wW]ord\s+){0,4}[wW]ord))/g)) {
          const owner = chunks.find(({ core }) => core[0] <= index && index < core[1]);
          expect(index + run.length).toBeLessThanOrEqual(owner.end);
        }
      },
    ),
    { numRuns: 60 },
  );
});
