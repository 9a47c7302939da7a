// Which features some settings ask for, under PyRadiomics' names: IMAGE_CLASS_FEATURE.
import { InputError } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import type { Axis } from "../grid.ts";
import { CLASSES, type ClassName, DERIVED, type ValuesOf } from "./classes.ts";

export type FeatureName =
  | `original_shape_${Exclude<keyof ValuesOf<"shape">, (typeof DERIVED)[number]>}`
  | `original_firstorder_${keyof ValuesOf<"firstorder">}`;

/** Null where a feature is undefined, as the robust deviation of two voxels is. It has those that were asked for. */
export type Features = Readonly<Record<FeatureName, number | null> & Record<string, number | null>>;

export interface Chosen {
  /** Classes, or single features such as `glcm_Contrast`. By default, shape and first order. */
  readonly features?: readonly string[] | undefined;
  /** One of `FILTERS`, or `log:SIGMA`. */
  readonly filter?: readonly string[] | undefined;
  /** False leaves out the unfiltered image's features, but for shape. */
  readonly original?: false | undefined;
  /** The dimension that texture and wavelets don't cross, as NumPy counts: 0 is the last axis. */
  readonly "force-2d"?: number | undefined;
}

export const acrossSlices = ({ "force-2d": dimension }: Chosen): Axis | undefined =>
  dimension === undefined ? undefined : ((2 - dimension) as Axis);

const FILTERS = ["wavelet", "square", "squareroot", "logarithm", "exponential", "gradient"];

const PAPER = ["shape", "firstorder"];
const CLASS_NAMES = Object.keys(CLASSES) as ClassName[];
const SINGLES = CLASS_NAMES.flatMap((name) => Object.keys(CLASSES[name]).map((feature) => `${name}_${feature}`));

const KNOWN = [...CLASS_NAMES, ...SINGLES];

/** Whether it is a class, or a single feature such as `glcm_Contrast`. */
export const isFeature = (name: string): boolean => KNOWN.includes(name);

/** In their usual order and spelling. Undefined for the default, so that it has one digest however it is written. */
export function checkedFeatures(stated: readonly string[]): string[] | undefined {
  const named = stated
    .flatMap((list) => list.split(","))
    .flatMap((name) => {
      const found =
        fold(name) === "all"
          ? CLASS_NAMES.filter((own) => own !== "shape2D")
          : fold(name) === "paper"
            ? PAPER
            : KNOWN.find((own) => fold(own) === fold(name));
      if (found) return found;
      throw new InputError(
        `\`features\` can't be ${quoted(name)}.${suggestion(name, KNOWN)} Give paper, all, or some of ${CLASS_NAMES.join(", ")}; or single features, such as glcm_Contrast.`,
        ["features"],
      );
    });
  const chosen = KNOWN.filter((name) => named.includes(name));
  return chosen.length === 0 || chosen.join() === PAPER.join() ? undefined : chosen;
}

export const sigmaOf = (filter: string): number => Number(/^log:(\d*\.?\d+)$/.exec(filter)?.[1]);

export function checkedFilters(stated: readonly string[]): string[] | undefined {
  const filters = stated
    .flatMap((list) => list.split(","))
    .map(fold)
    .filter((filter) => filter !== "none")
    .map((filter) => {
      if (FILTERS.includes(filter)) return filter;
      if (sigmaOf(filter) >= 0.1 && sigmaOf(filter) <= 50) return `log:${sigmaOf(filter)}`;
      throw new InputError(
        `\`filter\` can't be ${quoted(filter)}. Give none, ${FILTERS.join(", ")}, or log:SIGMA with 0.1 to 50 mm, such as log:3.`,
        ["filter"],
      );
    });
  return filters.length > 0 ? [...new Set(filters)] : undefined;
}

/** As Python writes a float: 3 is 3-0. */
export const logName = (sigma: number): string =>
  `log-sigma-${(Number.isInteger(sigma) ? sigma.toFixed(1) : String(sigma)).replace(".", "-")}-mm-3D`;

const BANDS = ["LLH", "LHL", "LHH", "HLL", "HLH", "HHL", "HHH", "LLL"];
const BANDS_IN_PLANE = ["LH", "HL", "HH", "LL"];

const singlesOf = ({ features = PAPER }: Chosen): string[] =>
  SINGLES.filter((single) => {
    const [family = "", name] = single.split("_");
    return features.includes(single) || (features.includes(family) && !DERIVED.some((own) => own === name));
  });

export const classesOf = (chosen: Chosen): Set<string> =>
  new Set(singlesOf(chosen).map((single) => single.split("_")[0] ?? ""));

export function featureNamesOf(chosen: Chosen): string[] {
  const bands = acrossSlices(chosen) === undefined ? BANDS : BANDS_IN_PLANE;
  const filtered = (chosen.filter ?? []).flatMap((filter) => {
    if (filter === "wavelet") return bands.map((band) => `wavelet-${band}`);
    return FILTERS.includes(filter) ? filter : logName(sigmaOf(filter));
  });
  const singles = singlesOf(chosen);
  const isOf = (image: string, single: string): boolean =>
    single.startsWith("shape") ? image === "original" : image !== "original" || chosen.original !== false;
  return ["original", ...filtered].flatMap((image) =>
    singles.flatMap((single) => (isOf(image, single) ? `${image}_${single}` : [])),
  );
}

/** The 32 of Yap et al., which are the default. */
export const paperFeatures: readonly string[] = featureNamesOf({});

export function identifierOf(name: string): string | null {
  const [, family = "", feature = ""] = name.split("_");
  const classes: Readonly<Record<string, Readonly<Record<string, string | null>>>> = CLASSES;
  return classes[family]?.[feature] ?? null;
}
