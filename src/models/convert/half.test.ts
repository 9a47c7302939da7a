import { expect, test } from "vitest";
import { fromHalf, toHalf } from "./half.ts";

test.each([
  [0x0000, 0],
  [0x0001, 2 ** -24],
  [0x0400, 2 ** -14],
  [0x3555, 0.333251953125],
  [0x3c00, 1],
  [0x7bff, 65504],
  [0xc000, -2],
])("the bits %i are %f, as IEEE 754 has it", (bits, value) => expect(fromHalf(bits)).toBe(value));

test("every half survives a round trip, and a tie goes to the even neighbour", () => {
  const all = Array.from({ length: 0x7bff }, (_, bits) => bits);
  expect(all.map((bits) => toHalf(fromHalf(bits)))).toEqual(all);
  expect(all.map((bits) => toHalf((fromHalf(bits) + fromHalf(bits + 1)) / 2))).toEqual(
    all.map((bits) => bits + (bits % 2)),
  );
});
