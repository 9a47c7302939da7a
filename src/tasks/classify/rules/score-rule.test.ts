import { expect, test } from "vitest";
import { tierOf } from "../../labels/label-set.ts";
import { parseLabels } from "../../labels/parse-labels.ts";
import { scoreRule } from "./score-rule.ts";
import { TfIdf } from "./tfidf.ts";

const set = parseLabels({ A: ["a1", "a2", "shared"], B: ["b1", "shared"], C: ["c1"] });
const scores = (values) => Object.entries(values);
const decide = (options, tier, raw, corpus = []) =>
  scoreRule({ threshold: 1, ...options }, tierOf(set, tier), scores).fit(() => corpus)(raw);

test("top K is K distinct parents, each with its best child's score", () => {
  expect(decide({ top: 2 }, 2, { a1: 0.9, a2: 0.8, shared: 0.1, b1: 0.2, c1: 0.3 })).toEqual({
    status: "ok",
    labels: ["A", "C"],
    via: ["a1", "c1"],
    scores: new Map(scores({ A: 0.9, C: 0.3, B: 0.2 })),
  });
});

test("a shared child credits both parents, and their next children order them", () => {
  expect(decide({ top: 2 }, 2, { a1: 0.1, a2: 0.1, shared: 0.9, b1: 0.2, c1: 0.5 }).labels).toEqual(["B", "A"]);
});

test("standardising takes away a label's head start, but only with enough items", () => {
  const decideAfter = (length) => {
    const corpus = Array.from({ length }, (_, i) => ({ A: i % 2 ? 0.7 : 0.9, B: i % 2 ? 0.3 : 0.1, C: 0 }));
    return decide({ top: 1, calibrate: true }, 1, { A: 0.7, B: 0.4, C: 0 }, corpus);
  };
  expect([...decideAfter(30).scores]).toEqual(scores({ B: 2, C: 0, A: -1 }));
  expect(decideAfter(29).labels).toEqual(["A"]);
});

test("multi gives at least one label, unless none is allowed", () => {
  const flat = { A: 0, B: 0, C: 0 };
  expect(decide({ multi: true }, 1, flat).labels).toEqual(["A"]);
  expect(decide({ multi: true, "allow-none": true }, 1, flat).labels).toEqual([]);
});

test("without calibration, two of three labels can both apply", () => {
  expect(decide({ multi: true }, 1, { A: 0.9, B: 0.88, C: 0.1 }).labels).toEqual(["A", "B"]);
});

test("TF-IDF cosines are scikit-learn's", () => {
  // v = TfidfVectorizer(sublinear_tf=True).fit(texts); v.transform(texts[:1]) @ v.transform(["lung Airway tumour", "skin mole"]).T
  const texts = ["The lung, the LUNG and a tumour", "A mole on the skin", "Tumour of the skin"];
  const words = new TfIdf();
  for (const text of texts) words.add(text);
  const score = words.scorer(
    parseLabels([
      { name: "lung", description: "Airway tumour" },
      { name: "skin", aliases: ["mole"] },
    ]).labels,
  );
  expect(score(texts[0])).toEqual([
    ["lung", expect.closeTo(0.7748335169821728, 12)],
    ["skin", 0],
  ]);
});
