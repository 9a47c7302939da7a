import type { Levels } from "../features/levels.ts";
import { AXES } from "../grid.ts";
import { DIRECTION_BITS, DIRECTIONS, type Lattice } from "./lattice.ts";
import { SizeMatrix } from "./size-matrix.ts";

/** For each neighbour behind, the bits of those that it doesn't touch. If it touches a like one, they are joined already. */
const APART = Int32Array.from(DIRECTIONS, (own) =>
  DIRECTIONS.reduce(
    (bits, other, way) => (AXES.some((axis) => Math.abs(own[axis] - other[axis]) > 1) ? bits | (1 << way) : bits),
    0,
  ),
);
/** The neighbour straight behind, in the slice before, which touches all the others. */
const MIDDLE = 1 << APART.indexOf(0);

/** Zones under this size, which are nearly all, are counted in a table. */
const SMALL = 64;

/** Joins each voxel to those that it is linked to. A zone's root holds its size, negated; any other voxel, a way to the root. */
function joined({ places, steps, room: { links, spare: parents } }: Lattice): Int32Array {
  for (let i = 0; i < places.length; i++) {
    const here = places[i] ?? 0;
    let root = here;
    parents[here] = -1;
    let bits = (links[here] ?? 0) & DIRECTION_BITS;
    if (bits & MIDDLE) bits = MIDDLE;
    while (bits !== 0) {
      const way = 31 - Math.clz32(bits & -bits);
      const neighbour = here - (steps[way] ?? 0);
      bits &= APART[way] ?? 0;
      if (parents[neighbour] === root) continue;
      let other = neighbour;
      while ((parents[other] ?? 0) > 0) other = parents[other] ?? 0;
      if (other !== neighbour) parents[neighbour] = other;
      if (other === root) continue;
      const larger = (parents[other] ?? 0) <= (parents[root] ?? 0) ? other : root;
      parents[larger] = (parents[other] ?? 0) + (parents[root] ?? 0);
      parents[other + root - larger] = larger;
      root = larger;
    }
    if (root !== here) parents[here] = root;
  }
  return parents;
}

/** The zones of one level, connected through any of the 26 neighbours. The links have to be set. */
export function zonesOf(lattice: Lattice, { ranks, levels }: Levels): SizeMatrix {
  const [{ places }, parents] = [lattice, joined(lattice)];
  const width = levels.length;
  const small = new Int32Array(SMALL * width);
  const large = new Map<number, number>();
  for (let i = 0; i < places.length; i++) {
    const size = -(parents[places[i] ?? 0] ?? 0);
    if (size <= 0) continue;
    const cell = size * width + (ranks[i] ?? 0);
    if (size < SMALL) small[cell] = (small[cell] ?? 0) + 1;
    else large.set(cell, (large.get(cell) ?? 0) + 1);
  }
  const matrix = new SizeMatrix(levels);
  const add = (count: number, cell: number): void => matrix.add(cell % width, Math.floor(cell / width), count);
  small.forEach(add);
  large.forEach(add);
  return matrix;
}
