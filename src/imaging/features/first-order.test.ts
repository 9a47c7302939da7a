import { expect, test } from "vitest";
import { firstOrderOf } from "./first-order.ts";
import { extentOf, levelsOf } from "./levels.ts";

test("values on the edges of bins 0.1 wide fall as under NumPy's arange and digitize", () => {
  const values = Float64Array.from(Array.from({ length: 47 }, (_, i) => Array(i + 1).fill((i - 7) / 10)).flat());
  const settings = { convention: "pyradiomics", "bin-width": 0.1 };
  expect(
    firstOrderOf(values, extentOf(values), levelsOf(values, extentOf(values), settings).counts, 1, settings).Uniformity,
  ).toBeCloseTo(0.02807328605200946, 14);
});
