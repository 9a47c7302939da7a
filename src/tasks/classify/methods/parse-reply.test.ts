import fc from "fast-check";
import { expect, test } from "vitest";
import { tierOf } from "../../labels/label-set.ts";
import { parseLabels } from "../../labels/parse-labels.ts";
import { replyParser } from "./parse-reply.ts";

const names = [
  "cancer",
  "Head, neck",
  "IL-1",
  "IL-10",
  "HER2+",
  "HER2-",
  "Mutational burden (TMB)",
  "Diet and exercise",
];
const parse = replyParser(tierOf(parseLabels([...names, { name: "Tumour", aliases: ["Tumor"] }]), 1));

test.each([
  ["cancer", ["cancer"], []],
  [" **Cancer**.\n", ["cancer"], []],
  ["Diet & exercise", ["Diet and exercise"], []],
  ["tumor", ["Tumour"], []],
  ["IL-10; her2-", ["IL-10", "HER2-"], []],
  ["Head, neck, IL-1", ["Head, neck", "IL-1"], []],
  ["IL-1 and cancer", ["IL-1", "cancer"], []],
  ['```python\n["Diet and exercise",\n "HER2+"]\n```', ["Diet and exercise", "HER2+"], []],
  [
    "Here are the labels:\n1. IL-1\n2. mutational burden\n\nI hope that helps.",
    ["IL-1", "Mutational burden (TMB)"],
    [],
  ],
  ["- cancer: the text is about a growth, and more\n- IL-1 (a cytokine)", ["cancer", "IL-1"], []],
  ["Label: IL-10", ["IL-10"], []],
  ['The label that fits best is "IL-10".', ["IL-10"], []],
  ["<think>IL-1, or apples?</think>cancer", ["cancer"], []],
  ["- cancer: a growth that was described at some length in the text\n- IL-1\n- Diet and ex", ["cancer", "IL-1"], []],
  ["cancer (primary; certain); IL-1 (secondary)", ["cancer", "IL-1"], []],
  ["cancer: no\nIL-1: yes\nIL-10: no", ["IL-1"], []],
  ["**Label:** cancer", ["cancer"], []],
  ['{"label": "cancer", "why": "a growth"}', ["cancer"], []],
  ["cancer; IL-1. These are both discussed, at length.", ["cancer", "IL-1"], []],
  ["cancer; IL-1 because both appear", ["cancer", "IL-1"], []],
  ["cancer (primary); melanoma", ["cancer"], ["melanoma"]],
  ["cancer\nmelanoma", ["cancer"], ["melanoma"]],
  ["cancer; Diet", ["cancer"], ["Diet"]],
  ["The text is not about: cancer", [], ["The text is not about: cancer"]],
  ["lung cancer", [], ["lung cancer"]],
  ["IL-12", [], ["IL-12"]],
  ["HER2", [], ["HER2"]],
  ["The text is not about cancer", [], ["The text is not about cancer"]],
  ["- cancer\n- immunotherapy", ["cancer"], ["immunotherapy"]],
  ["", [], []],
])("%j", (reply, labels, unknown) => expect(parse(reply)).toEqual({ labels, unknown }));

test("any list of labels is read back, however it is laid out", () => {
  const layouts = [
    (list) => list.join("; "),
    (list) => list.join(", "),
    JSON.stringify,
    (list) => list.map((name) => `* ${name.toUpperCase()}`).join("\n"),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(names, { minLength: 1 }), fc.constantFrom(...layouts), (labels, layout) => {
      expect(parse(layout(labels))).toEqual({ labels, unknown: [] });
    }),
  );
});
