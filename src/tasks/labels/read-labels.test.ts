import { expect, test } from "vitest";
import { file } from "../../../test/support.ts";
import { tierOf } from "./label-set.ts";
import { parseLabels, writtenLabels } from "./parse-labels.ts";
import { readLabels } from "./read-labels.ts";

test("the immunotherapy hallmarks have 9, 27 and 171 labels, one of them under two parents", async () => {
  const set = await readLabels("immunotherapy-hallmarks", ".");
  expect([1, 2, 3].map((tier) => tierOf(set, tier).names.length)).toEqual([9, 27, 171]);
  expect(tierOf(set, 3).roots("Effector T cells")).toEqual(["Tumour microenvironment", "Systemic immunity"]);
  expect(tierOf(set, 1).find("tumor  microenvironment")).toBe("Tumour microenvironment");
  expect(parseLabels(JSON.parse(JSON.stringify(writtenLabels(set))))).toEqual(set);
});

test.each([
  [
    "labels.yaml",
    "- {name: Lung, description: 'Of the lung, or pleura', aliases: [Thoracic], children: [NSCLC, Mets]}\n- {name: Skin, children: [Mets]}",
  ],
  [
    "labels.yml",
    "Lung:\n  description: Of the lung, or pleura\n  aliases: Thoracic\n  tier2: [NSCLC, Mets]\nSkin: [Mets]",
  ],
  [
    "labels.json",
    '{"labels": [{"name": "Lung", "description": "Of the lung, or pleura", "aliases": ["Thoracic"]}, "Skin", {"name": "NSCLC", "parent": "lung"}, {"name": "Mets", "parents": ["Lung", "Skin"]}]}',
  ],
  [
    "labels.csv",
    'Label,Description,Aliases,Tier,Parent\nLung,"Of the lung, or pleura",Thoracic,1,\nSkin,,,I,\nNSCLC,,,2,Lung\nMets,,,II,Lung; Skin\n',
  ],
])("%s gives descriptions, aliases and a child with two parents", async (name, content) => {
  const set = await readLabels(file(content, name), ".");
  expect(tierOf(set, 1).labels).toMatchObject([
    { name: "Lung", description: "Of the lung, or pleura", aliases: ["Thoracic"] },
    { name: "Skin" },
  ]);
  expect(["NSCLC", "Mets"].map(tierOf(set, 2).roots)).toEqual([["Lung"], ["Lung", "Skin"]]);
});

test("a label with nothing under it can still be predicted at a lower tier", () => {
  const { names, roots } = tierOf(parseLabels({ Lung: ["NSCLC", "SCLC"], Other: null }), 2);
  expect([names, roots("Other")]).toEqual([["NSCLC", "SCLC", "Other"], ["Other"]]);
});

test("names that look like numbers or truth values stay as written", async () => {
  expect(tierOf(await readLabels(file("[007, 1.10, no, true]", "l.yaml"), "."), 1).names).toEqual([
    "007",
    "1.10",
    "no",
    "true",
  ]);
});

test("HER2+ and HER2- are two labels, whatever the case and spaces", async () => {
  const { find } = tierOf(await readLabels("HER2+, HER2-", "."), 1);
  expect([" her2+ ", "Her2−", "HER2"].map(find)).toEqual(["HER2+", "HER2-", undefined]);
});

test.each([
  ["lung,Lung", /listed twice/],
  ["hallmarks-of-cancr", /Did you mean "hallmarks-of-cancer"/],
  ["missing.yaml", /no such file/],
  [[{ name: "a", descripton: "x" }], /Did you mean "description"/],
  [["lung", { name: "b", parent: "lng" }], /parent "lng" of "b".*Did you mean "lung"/],
  [
    [
      { name: "a", parent: "b" },
      { name: "b", parent: "a" },
    ],
    /own ancestor/,
  ],
  [["a", { name: "b", aliases: ["A"] }], /stands for both/],
])("%j is refused with its cause", (labels, cause) => expect(readLabels(labels, ".")).rejects.toThrow(cause));
