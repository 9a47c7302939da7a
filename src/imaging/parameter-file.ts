// PyRadiomics' parameter file, as our own keys. What we can't do is refused by name.
import { basename, resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { InputError, messageOf } from "../core/errors.ts";
import { listed, quoted } from "../core/words.ts";
import { isFeature } from "./features/names.ts";
import { readBytes } from "./formats/raw.ts";

/** A setting that we have only at this value, which is its default. */
const only = (value: boolean | null | string | number) => z.literal(value, `only ${value} is supported`).optional();
const sigmas = z.array(z.number());
const wavelet = { wavelet: only("coif1"), level: only(1), start_level: only(0) };
const orBlank = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).nullish();

/** By SimpleITK's names and numbers. */
const INTERPOLATORS: Readonly<Record<string, string>> = {
  sitkNearestNeighbor: "nearest",
  sitkLinear: "linear",
  sitkBSpline: "bspline",
  1: "nearest",
  2: "linear",
  3: "bspline",
  23: "bspline",
};

const setting = orBlank({
  binWidth: z.number().optional(),
  binCount: z.int().nullish(),
  resampledPixelSpacing: z.tuple([z.number(), z.number(), z.number()]).nullish(),
  interpolator: z
    .union([z.string(), z.int()])
    .refine((own) => own in INTERPOLATORS, "only sitkBSpline, sitkLinear and sitkNearestNeighbor are supported")
    .nullish(),
  padDistance: z.int().optional(),
  preCrop: z.boolean().optional(),
  resegmentRange: z.array(z.number()).min(1).max(2).nullish(),
  resegmentMode: z.enum(["absolute", "relative", "sigma"]).optional(),
  resegmentShape: z.boolean().optional(),
  normalize: z.boolean().optional(),
  normalizeScale: z.number().positive().optional(),
  removeOutliers: z.number().positive().nullish(),
  force2D: z.boolean().optional(),
  force2Ddimension: z.int().min(0).max(2).optional(),
  voxelArrayShift: z.number().optional(),
  label: z.int().optional(),
  sigma: sigmas.optional(),
  ...wavelet,
  gradientUseSpacing: only(true),
  symmetricalGLCM: only(true),
  weightingNorm: only(null),
  gldm_a: only(0),
  label_channel: only(0),
  minimumROIDimensions: only(2),
  minimumROISize: only(null),
  distances: z.tuple([z.literal(1, "only [1] is supported")], "only [1] is supported").optional(),
  // These change no feature, since a mask is always moved onto its image.
  correctMask: z.boolean().optional(),
  geometryTolerance: z.unknown().optional(),
  additionalInfo: z.boolean().optional(),
});

const fileSchema = z.strictObject({
  setting,
  imageType: orBlank({
    Original: orBlank({}),
    LoG: orBlank({ sigma: sigmas.optional() }),
    Wavelet: orBlank(wavelet),
    Square: orBlank({}),
    SquareRoot: orBlank({}),
    Logarithm: orBlank({}),
    Exponential: orBlank({}),
    Gradient: orBlank({ gradientUseSpacing: only(true) }),
  }),
  voxelSetting: z.never("coldread measures whole regions, and draws no voxel maps").optional(),
  featureClass: z.record(z.string(), z.array(z.string()).nullable()).nullish(),
});

function faultsOf({ issues }: z.ZodError): string[] {
  return issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => `${[...issue.path, key].join(".")}: coldread doesn't have it`)
      : `${issue.path.join(".") || "the file"}: ${issue.message}`,
  );
}

type ParameterFile = z.output<typeof fileSchema>;

function featuresOf({ featureClass }: ParameterFile): string[] {
  const features = Object.entries(featureClass ?? {}).flatMap(([family, names]) =>
    names?.length ? names.map((name) => `${family}_${name}`) : family,
  );
  const lacking = features.filter((name) => !isFeature(name));
  if (lacking.length > 0) throw new InputError(`featureClass: coldread doesn't have ${listed(lacking.map(quoted))}.`);
  return features.length > 0 ? features : ["all"];
}

function imagesOf({ setting, imageType }: ParameterFile): { filter: string[] | undefined; original: boolean } {
  const { Original, LoG, ...others } = imageType ?? {};
  const scales = LoG === undefined ? [] : (LoG?.sigma ?? setting?.sigma ?? []);
  if (LoG !== undefined && scales.length === 0) throw new InputError("imageType.LoG: it has no sigma.");
  const filter = [...scales.map((sigma) => `log:${sigma}`), ...Object.keys(others).map((name) => name.toLowerCase())];
  return filter.length > 0 ? { filter, original: Original !== undefined } : { filter: undefined, original: true };
}

function keysOf(parameters: ParameterFile): Record<string, unknown> {
  const own = parameters.setting ?? {};
  const { interpolator = own.resampledPixelSpacing && "sitkBSpline" } = own;
  const [low, high = null] = own.resegmentRange?.toSorted((a, b) => a - b) ?? [];
  return {
    features: featuresOf(parameters),
    ...imagesOf(parameters),
    // With a blank interpolator, PyRadiomics doesn't resample.
    spacing: interpolator && own.resampledPixelSpacing,
    interpolator: interpolator && INTERPOLATORS[interpolator],
    range: low === undefined ? undefined : [low, high],
    "range-mode": own.resegmentMode === "absolute" ? undefined : own.resegmentMode,
    "range-shape": own.resegmentShape,
    normalize: own.normalize ? (own.normalizeScale ?? 1) : undefined,
    "remove-outliers": own.removeOutliers,
    "force-2d": own.force2D ? (own.force2Ddimension ?? 0) : undefined,
    "pre-crop": own.preCrop,
    "bin-width": own.binCount ? undefined : own.binWidth,
    "bin-count": own.binCount,
    "pad-distance": own.padDistance,
    shift: own.voxelArrayShift,
    label: own.label,
  };
}

/** The keys beside a file that replace one of its own, other than that key itself. */
const RIVALS: Readonly<Record<string, readonly string[]>> = {
  "bin-width": ["bin-count"],
  "bin-count": ["bin-width"],
  label: ["roi"],
  spacing: ["preset"],
  range: ["preset"],
  "range-mode": ["preset", "range"],
};

/** The same keys, with those of their `params` file in its place. A key that is stated beside the file wins. */
export function withParameterFile<Keys extends { params?: string | undefined }>(
  { params, ...stated }: Keys,
  folder: string,
): Omit<Keys, "params"> {
  if (params === undefined) return stated;
  const text = readBytes(resolve(folder, params)).toString();
  try {
    const { data, error } = fileSchema.safeParse(parse(text, { logLevel: "error" }));
    if (error) throw new InputError(`${faultsOf(error).join("; ")}.`);
    const own = Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
    const read = Object.entries(keysOf(data)).filter(
      ([key, value]) => value !== undefined && value !== null && !RIVALS[key]?.some((rival) => rival in own),
    );
    return { ...Object.fromEntries(read), ...own } as Omit<Keys, "params">;
  } catch (error) {
    throw new InputError(`${basename(params)} can't be followed. ${messageOf(error).split("\n")[0]}`, {
      key: ["params"],
      cause: error,
    });
  }
}
