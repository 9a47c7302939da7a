// The five classes of texture. One walk along each direction feeds four of them.
import type { ValuesOf } from "../features/classes.ts";
import type { Levels } from "../features/levels.ts";
import { glcmOf } from "./glcm.ts";
import type { Lattice } from "./lattice.ts";
import { ngtdmOf } from "./ngtdm.ts";
import { asGldm, asGlrlm, asGlszm, SizeMatrix } from "./size-matrix.ts";
import { zonesOf } from "./zones.ts";

/** Each has a cell for each place of the lattice. */
interface Walked {
  /** 0 is outside the region. */
  readonly ranks: Uint16Array;
  /** How long the run is that has come this far, in the direction in hand. */
  readonly runs: Uint16Array;
  /** A bit for each direction in which the neighbour behind has the same level; and above those, the count of such neighbours on all sides. */
  readonly links: Int32Array;
}

const ONE_ALIKE = 1 << 13;
const MOST_DEPENDENCE = 27;

/** Counts, by rank, the pairs of neighbours and the runs that reach each length. It has no branch, as levels can't be foreseen. */
function walk(
  { ranks, runs, links }: Walked,
  places: Int32Array,
  step: number,
  bit: number,
  width: number,
  pairs: Int32Array,
  reached: Int32Array,
): void {
  const link = ONE_ALIKE | (1 << bit);
  for (let i = 0; i < places.length; i++) {
    const here = places[i] ?? 0;
    const behind = (here - step) | 0;
    const rank = ranks[here] ?? 0;
    const other = ranks[behind] ?? 0;
    const ifAlike = ((rank ^ other) - 1) >> 31;
    const run = 1 + ((runs[behind] ?? 0) & ifAlike);
    runs[here] = run;
    links[here] = ((links[here] ?? 0) + (link & ifAlike)) | 0;
    links[behind] = ((links[behind] ?? 0) + (ONE_ALIKE & ifAlike)) | 0;
    const pair = (Math.imul(rank, width) + other) | 0;
    pairs[pair] = ((pairs[pair] ?? 0) + 1) | 0;
    const cell = (Math.imul(run, width) + rank) | 0;
    reached[cell] = ((reached[cell] ?? 0) + 1) | 0;
  }
}

function runsOf(reached: Int32Array, { levels }: Levels): SizeMatrix {
  const matrix = new SizeMatrix(levels);
  const width = levels.length;
  for (let rank = 1; rank < width; rank++)
    for (let length = 1, cell = width + rank; reached[cell]; length++, cell += width)
      matrix.add(rank, length, (reached[cell] ?? 0) - (reached[cell + width] ?? 0));
  return matrix;
}

function dependenceOf({ links }: Walked, places: Int32Array, { ranks, levels }: Levels): SizeMatrix {
  const counts = new Int32Array(levels.length * MOST_DEPENDENCE);
  for (let i = 0; i < places.length; i++) {
    const cell = (ranks[i] ?? 0) * MOST_DEPENDENCE + ((links[places[i] ?? 0] ?? 0) >> 13);
    counts[cell] = (counts[cell] ?? 0) + 1;
  }
  const matrix = new SizeMatrix(levels);
  for (let cell = 0; cell < counts.length; cell++)
    matrix.add(Math.floor(cell / MOST_DEPENDENCE), 1 + (cell % MOST_DEPENDENCE), counts[cell] ?? 0);
  return matrix;
}

/** With no direction, it has no features. */
function averaged<Name extends string>(each: readonly Record<Name, number>[]): Partial<Record<Name, number>> {
  const names = Object.keys(each[0] ?? {}) as Name[];
  const mean = (name: Name): number => each.reduce((sum, own) => sum + own[name], 0) / each.length;
  return Object.fromEntries(names.map((name) => [name, mean(name)])) as Partial<Record<Name, number>>;
}

export const TEXTURES = ["glcm", "gldm", "glrlm", "glszm", "ngtdm"] as const;
type Textures = { [Class in (typeof TEXTURES)[number]]?: Partial<ValuesOf<Class>> | undefined };

export function textureOf(
  lattice: Lattice,
  grey: Levels,
  wanted: ReadonlySet<string>,
  { countsLone }: { countsLone: boolean },
): Textures {
  const { size, places, steps, hasLine, room: walked } = lattice;
  const width = grey.levels.length;
  walked.links.fill(0);
  for (let i = 0; i < places.length; i++) walked.ranks[places[i] ?? 0] = grey.ranks[i] ?? 0;
  const [pairs, reached] = [new Int32Array(width * width), new Int32Array(width * Math.max(...size))];
  const glcm: ValuesOf<"glcm">[] = [];
  const glrlm: ValuesOf<"glrlm">[] = [];
  for (const [direction, step] of steps.entries()) {
    if (!hasLine[direction]) continue;
    walk(walked, places, step, direction, width, pairs.fill(0), reached.fill(0));
    const own = wanted.has("glcm") ? glcmOf(pairs, grey.levels) : undefined;
    if (own) glcm.push(own);
    if (wanted.has("glrlm")) glrlm.push(asGlrlm(runsOf(reached, grey).summary()));
  }
  return {
    glcm: averaged(glcm),
    glrlm: averaged(glrlm),
    gldm: wanted.has("gldm") ? asGldm(dependenceOf(walked, places, grey).summary()) : undefined,
    glszm: wanted.has("glszm") ? asGlszm(zonesOf(lattice, grey).summary()) : undefined,
    ngtdm: wanted.has("ngtdm") ? ngtdmOf(lattice, grey, countsLone) : undefined,
  };
}
