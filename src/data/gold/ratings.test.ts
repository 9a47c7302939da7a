import fc from "fast-check";
import { expect, test } from "vitest";
import { read } from "../../../test/read.ts";
import { csv } from "../../../test/support.ts";

const knowing = (labels) => ({
  find: (text) => labels.find((label) => label.toLowerCase() === text.trim().toLowerCase()),
});

async function goldOf(columns, rows, rules = {}, options = {}) {
  const { items } = await read(
    csv([["text", ...columns], ...rows.map((row) => ["A text.", ...[row].flat()])]),
    { gold: columns, ...options },
    rules,
  );
  return items.map(({ gold }) => gold);
}

test("any list of known labels is read back from any of its spellings", async () => {
  const labels = ["lung", "Head, neck", "neck cyst", "Crohn's", "a;b", "IL-1/IL-2", "NA"];
  const python = (list) => `[${list.map((label) => `'${label.replaceAll("'", "\\'")}'`).join(",")}]`;
  const spellings = [...[";", "; ", "|", ", ", ",", "\n"].map((by) => (list) => list.join(by)), JSON.stringify, python];
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(labels, { minLength: 1 }),
      fc.constantFrom(...spellings),
      async (list, spell) => {
        expect(await goldOf(["g"], [spell(list)], knowing(labels))).toEqual([list]);
      },
    ),
  );
});

test.each([
  ["halves that never stand alone", ["Head, neck", "lung"], [["Head, neck"], ["lung"]]],
  ["a column that uses semicolons", ["Head, neck; lung", "Head"], [["Head, neck", "lung"], ["Head"]]],
  ["halves that stand alone", ["a, b", "a", "b"], [["a", "b"], ["a"], ["b"]]],
  ["both kinds at once", ["a, Head, neck", "Head, neck", "a"], [["a", "Head, neck"], ["Head, neck"], ["a"]]],
  [
    "pairs that share halves",
    ["a, b", "b, c", "c, a"],
    [
      ["a", "b"],
      ["b", "c"],
      ["c", "a"],
    ],
  ],
  [
    "labels that share a first word",
    ["Carcinoma, ductal", "Carcinoma, lobular"],
    [["Carcinoma, ductal"], ["Carcinoma, lobular"]],
  ],
])("with no label list, a comma is read by %s", async (_, cells, expected) => {
  expect(await goldOf(["g"], cells)).toEqual(expected);
});

test("a comma that nothing settles is reported with its row and flag", async () => {
  expect((await read('text,gold\nA text.,"Head, neck"\n')).warnings).toMatch(/`labels`.*"Head, neck" \(row 2\)/);
});

test("blank is not rated, and an empty list is no label", async () => {
  expect(await goldOf(["g"], ["", "NA", "[]", "(none)", "a"])).toEqual([undefined, undefined, [], [], ["a"]]);
});

test("several columns are one ranked list", async () => {
  expect(
    await goldOf(
      ["first", "second"],
      [
        ["b", "a"],
        ["", "a"],
        ["", ""],
      ],
    ),
  ).toEqual([["b", "a"], ["a"], undefined]);
});

test("a column for each label holds 0 and 1, or marks", async () => {
  expect(
    await goldOf(
      ["a", "b"],
      [
        ["1", "0"],
        ["x", "TRUE"],
        ["0", "0.0"],
        ["", ""],
        ["1", "NA"],
      ],
    ),
  ).toEqual([["a"], ["a", "b"], [], undefined, undefined]);
  await expect(goldOf(["a", "b"], [["1", "2"]], knowing(["a", "b"]))).rejects.toThrow(/row 2: "2"/);
});

test("ticks may be REDCap's, R's or a dash, and a dash beside a plus is a label", async () => {
  expect(
    await goldOf(
      ["a", "b"],
      [
        ["Checked", "Unchecked"],
        ["F", "T"],
        ["x", "-"],
      ],
    ),
  ).toEqual([["a"], ["b"], ["a"]]);
  expect(await goldOf(["g"], ["+", "-"])).toEqual([["+"], ["-"]]);
  await expect(
    goldOf(
      ["a", "b"],
      [
        ["1", "0"],
        ["0", "1"],
        ["1", "2"],
      ],
    ),
  ).rejects.toThrow(/row 4: "2"/);
});

test("map renames gold, also where a spreadsheet wrote 1 as 1.0", async () => {
  expect(
    await goldOf(["g"], ["1.0", "0"], knowing(["control", "perturbation"]), {
      map: { 1: "perturbation", 0: "control" },
    }),
  ).toEqual([["perturbation"], ["control"]]);
});
