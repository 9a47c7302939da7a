import fc from "fast-check";
import { expect, test } from "vitest";
import { lineOf, matcherOf } from "../../test/quoting.ts";
import { isLooping, quoteForm } from "./quotes.ts";

async function form(passage, types = ["A", "B"], longest = 12) {
  const { grammar, parse } = quoteForm({ passage, types, longest });
  const allows = await matcherOf(grammar);
  const read = (reply) =>
    allows(reply) ? parse(reply).spans.map(({ start, end, type }) => [start, end, type]) : "refused";
  return { allows, parse, read };
}

test.each([
  ["患者确诊为肝细胞癌，予索拉非尼治疗。", "- 肝细胞癌 | A", [[5, 9, "A"]]],
  [
    "Fever began Monday. Fever resolved.",
    "- Fever | A | 1\n- Fever | A | 2",
    [
      [0, 5, "A"],
      [20, 25, "A"],
    ],
  ],
  ["Weight 120 kg, systolic pressure 120.", "- 120 | B | 2", [[33, 36, "B"]]],
  ["Weight 120 kg, systolic pressure 120.", "- 120 | A | 1", [[7, 10, "A"]]],
  ["1200 or 120.5 or 120", "- 120 | A", [[17, 20, "A"]]],
  [
    "breast\r\n  cancer cells",
    "- breast cancer | A\n- breast | B\n",
    [
      [0, 16, "A"],
      [0, 6, "B"],
    ],
  ],
  [
    'a "b\\c" none',
    '- "b\\c" | A\n- none | B',
    [
      [2, 7, "A"],
      [8, 12, "B"],
    ],
  ],
  ["Fever", "none", []],
  ["...", "none", []],
])("in %j, the reply %j has exact offsets", async (passage, reply, expected) => {
  expect((await form(passage)).read(reply)).toEqual(expected);
});

test.each([
  "- aspirin | A",
  "- fever | A | 1",
  "- Fev | A",
  "- began | C",
  "- began",
  "- began | A | 2",
  "- Fever | A",
  "- Fever | A | 3",
  "- Fever | A | 0",
  "- . | A | 1",
  "- Fever began Monday | A",
  "",
])("neither the grammar nor the parser takes %j", async (reply) => {
  const { allows, parse } = await form("Fever began Monday. Fever resolved.", ["A", "B"], 2);
  expect(allows(reply)).toBe(false);
  expect(() => parse(reply)).toThrow("is not a slice");
});

test("with one type a line leaves it out, and a type may look like anything", async () => {
  expect((await form("a b a", ["T"])).read("- a | 2\n- b")).toEqual([
    [4, 5, "T"],
    [2, 3, "T"],
  ]);
  expect((await form("a b a", ["1", "x | 2"])).read("- a | 1 | 2\n- b | x | 2\n- a | x | 2 | 1")).toEqual([
    [4, 5, "1"],
    [2, 3, "x | 2"],
    [0, 1, "x | 2"],
  ]);
});

test("no reply goes on for ever, and one that goes in circles is known early", async () => {
  const { allows, parse } = await form("Fever began");
  const repeated = (times) => "- Fever | A\n".repeat(times);
  expect([allows(repeated(4)), allows(repeated(7))]).toEqual([true, false]);
  expect([isLooping(repeated(3)), isLooping(repeated(4)), isLooping("- a\n- b\n- a\n- b\n- a\n")]).toEqual([
    false,
    true,
    true,
  ]);
  expect(parse(repeated(4))).toEqual({ spans: [{ start: 0, end: 5, type: "A" }], looped: true });
  expect(parse(repeated(2)).looped).toBe(false);
});

test("any runs of a text's words can be quoted together, and are read back where they are", async () => {
  const word = fc.constantFrom("a", "ab", "né", "TNF", "12", "α", "癌", "細");
  const gap = fc.constantFrom(" ", "\n", "-", ", ", " (", '" ', " 🙂 ", "\\");
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(word, gap), { minLength: 1, maxLength: 25 }),
      fc.array(fc.tuple(fc.nat(), fc.nat(3)), { minLength: 1, maxLength: 4 }),
      async (parts, picks) => {
        const passage = parts.flat().join("");
        const offset = (i) => parts.slice(0, i).flat().join("").length;
        const wanted = picks.map(([from, more]) => {
          const [first, last] = [from % parts.length, Math.min((from % parts.length) + more, parts.length - 1)];
          return [offset(first), offset(last) + parts[last][0].length, "B"];
        });
        const distinct = [...new Map(wanted.map((span) => [String(span), span])).values()];
        expect((await form(passage)).read(distinct.map((span) => lineOf(passage, ...span)).join("\n"))).toEqual(
          distinct,
        );
      },
    ),
  );
});

test("any text at all makes a grammar that llama.cpp takes", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string()),
      async (passage) => {
        expect((await form(`${passage}\ud800\0`)).read("none")).toEqual([]);
      },
    ),
  );
});

test("a line of terms has one or more slices between semicolons, and no numbers however often they occur", async () => {
  const { grammar, parse } = quoteForm({ passage: "Fever; rash, then rash", types: ["A"], longest: 12, terms: true });
  const allows = await matcherOf(grammar);
  expect([" rash; Fever\n", "none", "rash; cough", "rash | 2", "Fever;rash"].map(allows)).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
  expect(parse(" rash; Fever\n").spans).toEqual([
    { start: 7, end: 11, type: "A" },
    { start: 0, end: 5, type: "A" },
  ]);
  expect(() => parse("rash; cough")).toThrow('"cough" is not a slice');
});

test.each([
  ["a rash", " rash; a rash;", undefined],
  ["a rash", " rash; rash", undefined],
  ["a rash", " rash; rash;", "rash; rash"],
  ["a rash", " rash\n", " rash\n"],
  ["nonepileptic fits", " none", undefined],
])("on %j, of the line of terms %j this is enough: %j", (passage, reply, enough) => {
  expect(quoteForm({ passage, types: ["A"], longest: 12, terms: true }).enough(reply)).toBe(enough);
});
