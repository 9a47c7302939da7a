import fc from "fast-check";
import { expect, test } from "vitest";
import { unfounded } from "./check-numbers.ts";

const record =
  "Age: 62.6 years\nT: T2\nN: N3\nDose: 66 Gy\nVolume: 36601.0665\nSkewness: -4.867\nSphericity: 0.6354\nEnergy: 15322424";
const flagged = (text, source = record) => unfounded(text, source).map(({ start, end }) => text.slice(start, end));

test.each([
  ["A 62-year-old, nearly 63, given 66Gy.", []],
  ["Volume 36,601.07, about 37,000 or 3.66e4; energy 15.3 million.", []],
  ["Sphericity 0.64, or .635, or 64%; skewness −4.9.", []],
  ["1. Stage T2N3.\n2) Age 62.6.", []],
  ["Aged 70, with a 40% risk.", ["70", "40%"]],
  ["Skewness 4.9 and sphericity 0.65.", ["4.9", "0.65"]],
  ["Stage cT3N2.", ["cT3", "N2"]],
  ["Volume 40,000.", ["40,000"]],
])("in %j the numbers from nowhere are %j", (text, expected) => expect(flagged(text)).toEqual(expected));

test("a category is held against a column of bare numbers too", () =>
  expect(flagged("T4 N0 M1", "clin_t: 4\nN stage: 2\nM: 0\nECOG: 1")).toEqual(["N0", "M1"]));

test("a number passes at any rounding, and not when its last digit is off by two", () =>
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), fc.integer({ min: 1, max: 4 }), (whole, digits) => {
      const value = whole / 1e5;
      expect(flagged(`It is ${value.toFixed(digits)}`, `x: ${value}`)).toEqual([]);
      expect(flagged(`It is ${(value + 2 * 10 ** -digits).toFixed(digits)}`, `x: ${value}`)).toHaveLength(1);
    }),
  ));
