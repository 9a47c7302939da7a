// Which features some settings ask for, under PyRadiomics' names: IMAGE_CLASS_FEATURE.
import { InputError } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { CLASSES, type ClassName, type ValuesOf } from "./classes.ts";

export type FeatureName =
  `original_shape_${keyof ValuesOf<"shape">}` | `original_firstorder_${keyof ValuesOf<"firstorder">}`;

/** Null where a feature is undefined, as the robust deviation of two voxels is. It has those that were asked for. */
export type Features = Readonly<Record<FeatureName, number | null> & Record<string, number | null>>;

export interface Chosen {
  /** Classes, or single features such as `glcm_Contrast`. By default, shape and first order. */
  readonly features?: readonly string[] | undefined;
  /** `wavelet`, or `log:SIGMA`. */
  readonly filter?: readonly string[] | undefined;
  /** False leaves out the unfiltered image's features, but for shape. */
  readonly original?: false | undefined;
}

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
          ? CLASS_NAMES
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
      if (filter === "wavelet") return filter;
      if (sigmaOf(filter) >= 0.1 && sigmaOf(filter) <= 50) return `log:${sigmaOf(filter)}`;
      throw new InputError(
        `\`filter\` can't be ${quoted(filter)}. Give none, wavelet, or log:SIGMA with 0.1 to 50 mm, such as log:3.`,
        ["filter"],
      );
    });
  return filters.length > 0 ? [...new Set(filters)] : undefined;
}

/** As Python writes a float: 3 is 3-0. */
export const logName = (sigma: number): string =>
  `log-sigma-${(Number.isInteger(sigma) ? sigma.toFixed(1) : String(sigma)).replace(".", "-")}-mm-3D`;

const BANDS = ["LLH", "LHL", "LHH", "HLL", "HLH", "HHL", "HHH", "LLL"];

const singlesOf = ({ features = PAPER }: Chosen): string[] =>
  SINGLES.filter((single) => features.includes(single) || features.includes(single.split("_")[0] ?? ""));

export const classesOf = (chosen: Chosen): Set<string> =>
  new Set(singlesOf(chosen).map((single) => single.split("_")[0] ?? ""));

export function featureNamesOf(chosen: Chosen): string[] {
  const filtered = (chosen.filter ?? []).flatMap((filter) =>
    filter === "wavelet" ? BANDS.map((band) => `wavelet-${band}`) : logName(sigmaOf(filter)),
  );
  const singles = singlesOf(chosen);
  const isOf = (image: string, single: string): boolean =>
    single.startsWith("shape_") ? image === "original" : image !== "original" || chosen.original !== false;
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
