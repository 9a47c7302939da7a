// Where a region's voxels are, and which have neighbours. That is the same for every filtered image.
import { type Axis, countOf, type Region, sizeOf, type Triple, triple } from "../grid.ts";
import { eachRun } from "../region.ts";

/** The region's box with an empty voxel on every side, so that no step needs a check. */
export interface Lattice {
  readonly size: Triple;
  /** Each voxel's place in it, in the order of memory. */
  readonly places: Int32Array;
  /** For each of the 13 directions, the distance back to a neighbour. */
  readonly steps: Int32Array;
  /** Only the first so many directions can have neighbours. */
  readonly ways: number;
  /** Whether some line in that direction holds two voxels, adjacent or not. */
  readonly hasLine: readonly boolean[];
  /** For each voxel, how many of its 26 neighbours are in the region. */
  readonly neighbours: Int32Array;
  /** Each image works in the same arrays, since new ones are slow to get. */
  readonly room: {
    /** These three have a cell for each place. Rank 0 is outside the region. */
    readonly ranks: Uint16Array;
    /** A bit for each direction in which the neighbour behind has the same level. */
    readonly links: Int32Array;
    readonly spare: Int32Array;
    /** How many steps each direction's run has come: 16 cells for each of the latest places, a power of two of them. */
    readonly runs: Uint16Array;
  };
}

/** Those of the 26 that lead forward in memory. */
export const DIRECTIONS = Array.from(
  { length: 13 },
  (_, i): Triple => triple((axis) => (Math.floor((i + 14) / 3 ** axis) % 3) - 1),
);
const WAYS_IN_SLICE = 4;
export const DIRECTION_BITS = (1 << DIRECTIONS.length) - 1;

/** For texture within slices, an empty slice is put after each one. */
export function latticeOf(region: Region, voxels: number, across: Axis | undefined): Lattice {
  const spread = triple((axis) => (axis === across ? 2 : 1));
  const size = triple((axis) => (sizeOf(region.box)[axis] - 1) * spread[axis] + 3);
  const [[width, height], [left, top, front]] = [size, region.box.low];
  const places = new Int32Array(voxels);
  let count = 0;
  eachRun(region, (first, last, y, z) => {
    const row = (((z - front) * spread[2] + 1) * height + (y - top) * spread[1] + 1) * width + 1;
    for (let x = first; x <= last; x++) places[count++] = row + (x - left) * spread[0];
  });
  const cells = countOf(size);
  const room = {
    ranks: new Uint16Array(cells),
    links: new Int32Array(cells),
    spare: new Int32Array(cells),
    runs: new Uint16Array(16 * 2 ** Math.ceil(Math.log2(width * height + width + 2))),
  };
  return {
    room,
    size,
    places,
    steps: Int32Array.from(DIRECTIONS, ([x, y, z]) => (z * height + y) * width + x),
    ways: across === 2 ? WAYS_IN_SLICE : DIRECTIONS.length,
    hasLine: DIRECTIONS.map(
      (direction) => (across === undefined || direction[across] === 0) && sharesLine(places, size, direction),
    ),
    neighbours: sumsAround({ size, places, room }, new Int32Array(voxels).fill(1)),
  };
}

function sharesLine(places: Int32Array, [width, height]: Triple, direction: Triple): boolean {
  const lines = new Set<string>();
  return places.some((place) => {
    const point: Triple = [place % width, Math.floor(place / width) % height, Math.floor(place / width / height)];
    const along = point[direction.lastIndexOf(1)] ?? 0;
    const known = lines.size;
    return lines.add(triple((axis) => point[axis] - along * direction[axis]).join()).size === known;
  });
}

/** For each voxel, the sum of its 26 neighbours' values. */
export function sumsAround(
  { size, places, room }: Pick<Lattice, "size" | "places" | "room">,
  values: Int32Array,
): Int32Array {
  const rows = room.spare.fill(0);
  for (let i = 0; i < places.length; i++) {
    const place = places[i] ?? 0;
    const value = values[i] ?? 0;
    rows[place - 1] = (rows[place - 1] ?? 0) + value;
    rows[place] = (rows[place] ?? 0) + value;
    rows[place + 1] = value;
  }
  const width = size[0] | 0;
  const plane = (width * size[1]) | 0;
  const inPlane = (place: number): number =>
    (rows[place - width] ?? 0) + (rows[place] ?? 0) + (rows[place + width] ?? 0);
  const sums = new Int32Array(places.length);
  for (let i = 0; i < places.length; i++) {
    const place = places[i] ?? 0;
    sums[i] = inPlane(place - plane) + inPlane(place) + inPlane(place + plane) - (values[i] ?? 0);
  }
  return sums;
}
