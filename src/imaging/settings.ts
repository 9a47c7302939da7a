import * as z from "zod";
import { InputError } from "../core/errors.ts";
import { oneOrMore, word } from "../core/schema.ts";
import { type Chosen, checkedFeatures, checkedFilters, classesOf } from "./features/names.ts";
import type { Triple } from "./grid.ts";

const number = z.coerce.number();
const length = number
  .min(0)
  .max(50)
  .refine((mm) => mm === 0 || mm >= 0.05, "Give at least 0.05 mm.");

export const settingsShape = {
  preset: z.enum(["larynx-ct"]).optional().describe("The settings of a paper. Any other key replaces the preset's."),
  spacing: z
    .union([z.tuple([length, length, length]), z.null()])
    .optional()
    .describe("Resamples to this spacing, in mm. An axis with 0 keeps its own."),
  interpolator: z.enum(["linear", "bspline", "nearest"]).optional().describe("How to resample. By default linear."),
  normalize: number
    .positive()
    .optional()
    .describe("First gives the whole image a mean of 0 and this standard deviation."),
  "remove-outliers": number.positive().optional().describe("With that, limits values to so many standard deviations."),
  range: z
    .union([z.tuple([number, z.union([z.null(), number])]), z.null()])
    .optional()
    .describe("The lowest and highest value that count, in HU. The highest may be null."),
  "range-mode": z
    .enum(["relative", "sigma"])
    .optional()
    .describe("The range is in shares of the region's maximum, or in standard deviations from its mean."),
  "range-shape": z.boolean().optional().describe("Takes the shape, too, from the voxels in range."),
  clamp: z.boolean().optional().describe("Limits values to the range, where otherwise voxels outside it are left out."),
  margin: number.min(0).max(100).optional().describe("The width of the peritumoral ring in mm, or 0 for none."),
  expanded: z.boolean().optional().describe("Makes the peritumoral region the ring with the tumour in it."),
  "bin-width": number.positive().optional().describe("For texture, Entropy and Uniformity."),
  "bin-count": z
    .int()
    .min(1)
    .optional()
    .describe("So many equal bins from the least value to the greatest, in place of a width."),
  features: oneOrMore(word)
    .optional()
    .describe("paper, all, PyRadiomics' classes, or single features such as glcm_Contrast."),
  filter: oneOrMore(word)
    .optional()
    .describe(
      "wavelet, log:SIGMA in mm, square, squareroot, logarithm, exponential or gradient. Each adds the features of filtered images.",
    ),
  original: z.boolean().optional().describe("False leaves out the unfiltered image's features, but for shape."),
  "pad-distance": z
    .int()
    .min(0)
    .max(200)
    .optional()
    .describe("How many resampled voxels around the tumour a filter sees. By default 5."),
  "pre-crop": z.boolean().optional().describe("A filter sees only so many voxels with no resampling, too."),
  "force-2d": z
    .int()
    .min(0)
    .max(2)
    .optional()
    .describe("Keeps texture and wavelets within slices: 0 for the scan's own, and 1 or 2 for those across them."),
  shift: number.optional().describe("Is added to each value for Energy, TotalEnergy and RootMeanSquared."),
  params: z.string().optional().describe("A parameter file of PyRadiomics. Any other key replaces its own."),
  convention: z.enum(["pyradiomics", "ibsi"]).optional().describe("Whom to follow where the two differ."),
};

export const choiceShape = {
  roi: word.optional().describe("The name of the tumour's ROI or segment."),
  label: z.int().optional().describe("Its number, or its value in a label image."),
  series: z.int().optional().describe("The number of the DICOM series, where a folder has several."),
};

/** How a table of scans is measured. */
export const scanTableShape = {
  ...choiceShape,
  ...settingsShape,
  register: z.boolean().default(true).describe("False registers only the scans that have no contour of their own."),
};

/** The optional ones are absent by default, since stored scans are found by a digest of the settings. */
export interface Settings extends Chosen {
  readonly "bin-count"?: number | undefined;
  readonly "pad-distance"?: number | undefined;
  readonly shift?: number | undefined;
  readonly interpolator?: "bspline" | "nearest" | undefined;
  readonly normalize?: number | undefined;
  readonly "remove-outliers"?: number | undefined;
  readonly "pre-crop"?: true | undefined;
  readonly "range-mode"?: "relative" | "sigma" | undefined;
  readonly "range-shape"?: true | undefined;
  readonly spacing: Triple | null;
  readonly range: readonly [low: number, high: number | null] | null;
  readonly clamp: boolean;
  readonly margin: number;
  readonly expanded: boolean;
  readonly "bin-width": number;
  readonly convention: "pyradiomics" | "ibsi";
}

export const boundsOfRange = ({ range }: Pick<Settings, "range">): readonly [low: number, high: number] => [
  range?.[0] ?? Number.NEGATIVE_INFINITY,
  range?.[1] ?? Number.POSITIVE_INFINITY,
];

const PRESETS = { "larynx-ct": { spacing: [1.3, 1.3, 3.9], range: [-200, 400] } } as const;

/** Fills in the preset and the defaults. */
export function settingsOf(stated: z.output<z.ZodObject<typeof settingsShape>>): Settings {
  const preset = stated.preset && PRESETS[stated.preset];
  const {
    spacing = preset?.spacing ?? null,
    range = preset?.range ?? null,
    clamp = false,
    margin = 5,
    expanded = false,
  } = stated;
  if (range && range[1] !== null && range[0] >= range[1])
    throw new InputError(`range: ${range[0]} is not below ${range[1]}. Write the lowest value first.`, ["range"]);
  if (clamp && !range) throw new InputError("clamp needs a range, such as `range: -200,400`.", ["clamp"]);
  if (stated["bin-width"] && stated["bin-count"])
    throw new InputError("Give `bin-width` or `bin-count`, and not both.", ["bin-count"]);
  const mode = range ? stated["range-mode"] : undefined;
  if (clamp && mode) throw new InputError("`clamp` needs a range of the image's own values.", ["clamp"]);
  const interpolator = spacing && stated.interpolator !== "linear" ? stated.interpolator : undefined;
  if (interpolator && stated.convention === "ibsi")
    throw new InputError(`Under IBSI's \`convention\` the interpolator is linear, and not ${interpolator}.`, [
      "convention",
    ]);
  const features = checkedFeatures(stated.features ?? []);
  if (classesOf({ features }).has("shape2D") && stated["force-2d"] === undefined)
    throw new InputError("shape2D needs the slices to be named: force2D in a parameter file, or the key force-2d.", [
      "features",
    ]);
  const filter = checkedFilters(stated.filter ?? []);
  if (stated.original === false && filter === undefined)
    throw new InputError("With the unfiltered image left out, there has to be a `filter`.", ["filter"]);
  const optional = Object.entries({
    "bin-count": stated["bin-count"],
    features,
    filter,
    original: stated.original === false ? false : undefined,
    "pad-distance": stated["pad-distance"],
    shift: stated.shift || undefined,
    interpolator,
    normalize: stated.normalize,
    "remove-outliers": stated.normalize && stated["remove-outliers"],
    "pre-crop": (spacing === null && stated["pre-crop"]) || undefined,
    "force-2d": stated["force-2d"],
    "range-mode": mode,
    "range-shape": (range && stated["range-shape"]) || undefined,
  });
  return {
    spacing,
    range,
    clamp,
    margin,
    expanded,
    "bin-width": stated["bin-width"] ?? 25,
    convention: stated.convention ?? "pyradiomics",
    ...Object.fromEntries(optional.filter(([, value]) => value !== undefined)),
  };
}
