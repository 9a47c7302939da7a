import fc from "fast-check";
import { expect, test } from "vitest";
import { expectClose, fixture } from "../../../test/support.ts";
import { expanded } from "../region.ts";
import { diametersOf } from "./diameters.ts";
import { meshOf } from "./mesh.ts";

test("every cube has PyRadiomics' volume and area", () => {
  const { spacing, rows } = fixture("imaging/cube-cases.json");
  expect(rows).toHaveLength(255);
  for (const [pattern, volume, area] of rows) {
    const inside = new Uint8Array(64);
    for (let bit = 0; bit < 8; bit++)
      inside[21 + (bit & 1) + 4 * ((bit >> 1) & 1) + 16 * (bit >> 2)] = (pattern >> bit) & 1;
    const mesh = meshOf(inside, [4, 4, 4], spacing);
    expectClose(mesh.volume, volume);
    expectClose(mesh.area, area);
  }
});

const SIDE = 8;
const places = Array.from({ length: SIDE ** 3 }, (_, i) => [
  i % SIDE,
  Math.floor(i / SIDE) % SIDE,
  Math.floor(i / SIDE ** 2),
]);
const inner = fc.integer({ min: 1, max: SIDE - 2 });
const voxels = fc.array(fc.tuple(inner, inner, inner), { minLength: 1, maxLength: 40, size: "max" });
const spacings = fc.tuple(...Array(3).fill(fc.constantFrom(0.5, 1, 1.3, 2.5)));
const maskOf = (set) =>
  Uint8Array.from(places, (place) => Number(set.some((voxel) => String(voxel) === String(place))));
const distance = (a, b, spacing) => Math.hypot(...a.map((value, axis) => (value - b[axis]) * spacing[axis]));

test("the diameters are those of a search of all pairs of vertices", () => {
  fc.assert(
    fc.property(voxels, spacings, (set, spacing) => {
      const has = new Set(set.map(String));
      const vertices = set.flatMap((voxel) =>
        [0, 1, 2].flatMap((axis) =>
          [-1, 1].flatMap((step) =>
            has.has(String(voxel.with(axis, voxel[axis] + step))) ? [] : [voxel.with(axis, voxel[axis] + step / 2)],
          ),
        ),
      );
      const longest = (axis) =>
        vertices.reduce(
          (most, a) =>
            Math.max(most, ...vertices.filter((b) => a[axis] === b[axis]).map((b) => distance(a, b, spacing))),
          0,
        );
      const { all, inPlane } = diametersOf(maskOf(set), [SIDE, SIDE, SIDE], spacing);
      expect([...inPlane, all]).toEqual([0, 1, 2, "any"].map((axis) => expect.closeTo(longest(axis), 10)));
    }),
    { numRuns: 40 },
  );
});

test("a margin of any width takes in just the voxels that are so near", () => {
  fc.assert(
    fc.property(voxels, spacings, fc.constantFrom(0.4, 1, 2.5, 2.6, 3.3, 30), (set, spacing, margin) => {
      const region = {
        grid: { size: [SIDE, SIDE, SIDE], spacing },
        box: { low: [0, 0, 0], high: [7, 7, 7] },
        inside: maskOf(set),
      };
      const near = Uint8Array.from(places, (place) =>
        Number(set.some((voxel) => distance(voxel, place, spacing) <= margin + 1e-6)),
      );
      expect(expanded(region, margin).inside).toEqual(near);
    }),
    { numRuns: 40 },
  );
});
