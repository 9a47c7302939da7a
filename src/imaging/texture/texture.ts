// The five classes of texture.
import type { ValuesOf } from "../features/classes.ts";
import type { Levels } from "../features/levels.ts";
import { glcmOf } from "./glcm.ts";
import type { Lattice } from "./lattice.ts";
import { dependenceOf, followLinks, pairsOf, runsOf } from "./neighbours.ts";
import { ngtdmOf } from "./ngtdm.ts";
import { asGldm, asGlrlm, asGlszm } from "./size-matrix.ts";
import { zonesOf } from "./zones.ts";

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
  const { hasLine } = lattice;
  const pairs = pairsOf(lattice, grey);
  const reached = wanted.has("glrlm") || wanted.has("gldm") ? followLinks(lattice, grey) : [];
  const runs = wanted.has("glrlm") ? reached.filter((_, direction) => hasLine[direction]) : [];
  return {
    glcm: wanted.has("glcm") ? averaged(pairs.flatMap((own) => glcmOf(own, grey.levels) ?? [])) : undefined,
    glrlm: averaged(runs.map((own) => asGlrlm(runsOf(own, grey).summary()))),
    gldm: wanted.has("gldm") ? asGldm(dependenceOf(lattice, grey).summary()) : undefined,
    glszm: wanted.has("glszm") ? asGlszm(zonesOf(lattice, grey).summary()) : undefined,
    ngtdm: wanted.has("ngtdm") ? ngtdmOf(lattice, grey, countsLone) : undefined,
  };
}
