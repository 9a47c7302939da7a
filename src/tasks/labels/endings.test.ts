import fc from "fast-check";
import { expect, test } from "vitest";
import { endingsOf } from "./endings.ts";

const label = (name, description = "", aliases = []) => ({ name, description, aliases, children: [] });

test("a label ends a sentence by its name, its parts, its aliases and its phrases, but not by one that is shared", () => {
  const labels = [
    label("Lung/Thoracic", "Mesothelioma, or another tumour", ["NSCLC"]),
    label("Skin", "melanoma; tumour"),
  ];
  const of = (name) => endingsOf(labels).flatMap(([ending, owner]) => (owner === name ? [ending] : []));
  expect(of("Skin")).toEqual(["Skin", "melanoma", "skin"]);
  expect(of("Lung/Thoracic")).toEqual(
    "Lung Lung/Thoracic Mesothelioma NSCLC Thoracic lung lung/thoracic mesothelioma thoracic".split(" "),
  );
});

test("every label keeps its name, whatever the order and the descriptions", () => {
  const word = fc.constantFrom("lung", "Skin", "bone", "Liver", "eye");
  const labels = fc.uniqueArray(fc.tuple(word, fc.array(word)), { selector: ([name]) => name, minLength: 1 });
  fc.assert(
    fc.property(labels, (drawn) => {
      const set = drawn.map(([name, words]) => label(name, words.join(", ")));
      expect(endingsOf(set.toReversed())).toEqual(endingsOf(set));
      for (const { name } of set) expect(endingsOf(set)).toContainEqual([name, name]);
    }),
    { seed: 1 },
  );
});
