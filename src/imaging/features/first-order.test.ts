import { expect, test } from "vitest";
import { firstOrderOf } from "./first-order.ts";

test("values on the edges of bins 0.1 wide fall as under NumPy's arange and digitize", () => {
  const values = Float64Array.from(Array.from({ length: 47 }, (_, i) => Array(i + 1).fill((i - 7) / 10)).flat());
  expect(firstOrderOf(values, 1, { convention: "pyradiomics", "bin-width": 0.1 }).Uniformity).toBeCloseTo(
    0.02807328605200946,
    14,
  );
});
