// Two passes over a region, each for all 13 directions, count what four classes of texture need.
import type { Levels } from "../features/levels.ts";
import { DIRECTION_BITS, DIRECTIONS, type Lattice } from "./lattice.ts";
import { SizeMatrix } from "./size-matrix.ts";

const WAYS = DIRECTIONS.length;
/** Above its bits for the directions, a link counts the like neighbours on all sides. */
const ONE_ALIKE = 1 << WAYS;
const MOST_DEPENDENCE = 27;

const byDirection = (counts: Int32Array): Int32Array[] =>
  DIRECTIONS.map((_, way) => counts.subarray((way * counts.length) / WAYS, ((way + 1) * counts.length) / WAYS));

function tally(counts: Int32Array, cell: number): void {
  counts[cell] = ((counts[cell] ?? 0) + 1) | 0;
}

/** For each direction, the pairs of neighbours by rank. This also sets the links. It has no branch, as levels can't be foreseen. */
export function pairsOf({ places, steps, ways, room: { ranks, links } }: Lattice, grey: Levels): Int32Array[] {
  const width = grey.levels.length | 0;
  const area = (width * width) | 0;
  const pairs = new Int32Array(WAYS * area);
  const given = grey.ranks;
  for (let i = 0; i < places.length; i++) {
    const here = places[i] ?? 0;
    const rank = given[i] ?? 0;
    const row = Math.imul(rank, width);
    const before = ranks[here - 1] ?? 0;
    tally(pairs, row + before);
    let alike = +(before === rank);
    // The other twelve lie in four rows of three. Taking a row at a time more than doubles the speed.
    for (let way = 1; way < ways; way += 3) {
      const last = (here - (steps[way] ?? 0)) | 0;
      const a = ranks[last] ?? 0;
      const b = ranks[last - 1] ?? 0;
      const c = ranks[last - 2] ?? 0;
      const first = (row + Math.imul(way, area)) | 0;
      tally(pairs, first + a);
      tally(pairs, first + area + b);
      tally(pairs, first + area + area + c);
      alike |= (+(a === rank) | (+(b === rank) << 1) | (+(c === rank) << 2)) << way;
    }
    ranks[here] = rank;
    links[here] = alike;
  }
  return byDirection(pairs);
}

/** For each direction, the runs that get so many steps long, by rank. This also adds the counts to the links. */
export function followLinks({ size, places, steps, room: { links, runs } }: Lattice, grey: Levels): Int32Array[] {
  const width = grey.levels.length | 0;
  const area = (width * Math.max(...size)) | 0;
  const reached = new Int32Array(WAYS * area);
  const recent = ((runs.length >> 4) - 1) | 0;
  const { ranks } = grey;
  for (let i = 0; i < places.length; i++) {
    const here = places[i] ?? 0;
    const rank = ranks[i] ?? 0;
    let link = links[here] ?? 0;
    for (let bits = link & DIRECTION_BITS; bits !== 0; bits &= bits - 1) {
      const way = 31 - Math.clz32(bits & -bits);
      const behind = (here - (steps[way] ?? 0)) | 0;
      const other = links[behind] ?? 0;
      const ifInRun = -((other >> way) & 1);
      const run = ((runs[((behind & recent) << 4) | way] ?? 0) & ifInRun) + 1;
      runs[((here & recent) << 4) | way] = run;
      links[behind] = (other + ONE_ALIKE) | 0;
      link = (link + ONE_ALIKE) | 0;
      tally(reached, (Math.imul(way, area) + Math.imul(run, width) + rank) | 0);
    }
    links[here] = link;
  }
  return byDirection(reached);
}

/** One direction's runs. Every voxel that goes on no run starts one. */
export function runsOf(reached: Int32Array, { levels, counts }: Levels): SizeMatrix {
  const matrix = new SizeMatrix(levels);
  const width = levels.length;
  for (let rank = 1; rank < width; rank++) {
    let started = counts[rank] ?? 0;
    for (let length = 2, cell = width + rank; reached[cell]; length++, cell += width) {
      started -= reached[cell] ?? 0;
      matrix.add(rank, length, (reached[cell] ?? 0) - (reached[cell + width] ?? 0));
    }
    matrix.add(rank, 1, started - (reached[width + rank] ?? 0));
  }
  return matrix;
}

/** The links have to have been followed. */
export function dependenceOf({ places, room: { links } }: Lattice, { ranks, levels }: Levels): SizeMatrix {
  const counts = new Int32Array(levels.length * MOST_DEPENDENCE);
  for (let i = 0; i < places.length; i++)
    tally(counts, (ranks[i] ?? 0) * MOST_DEPENDENCE + ((links[places[i] ?? 0] ?? 0) >> WAYS));
  const matrix = new SizeMatrix(levels);
  for (let cell = 0; cell < counts.length; cell++)
    matrix.add(Math.floor(cell / MOST_DEPENDENCE), 1 + (cell % MOST_DEPENDENCE), counts[cell] ?? 0);
  return matrix;
}
