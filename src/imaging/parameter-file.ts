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

const setting = orBlank({
  binWidth: z.number().optional(),
  binCount: z.int().nullish(),
  resampledPixelSpacing: z
    .tuple([z.number(), z.number(), z.number()])
    .refine((own) => !own.includes(0), "a spacing of 0 is not supported")
    .nullish(),
  interpolator: z.union([z.string(), z.int()]).nullish(),
  padDistance: z.int().optional(),
  resegmentRange: z.tuple([z.number(), z.number()], "it needs both ends").nullish(),
  voxelArrayShift: z.number().optional(),
  label: z.int().optional(),
  sigma: sigmas.optional(),
  ...wavelet,
  normalize: only(false),
  removeOutliers: only(null),
  force2D: only(false),
  preCrop: only(false),
  resegmentShape: only(false),
  resegmentMode: only("absolute"),
  symmetricalGLCM: only(true),
  weightingNorm: only(null),
  gldm_a: only(0),
  label_channel: only(0),
  minimumROIDimensions: only(2),
  minimumROISize: only(null),
  geometryTolerance: only(null),
  distances: z.tuple([z.literal(1, "only [1] is supported")], "only [1] is supported").optional(),
  // These change no feature: a mask is always moved onto its image, and the last two belong to settings that are off.
  correctMask: z.boolean().optional(),
  additionalInfo: z.boolean().optional(),
  normalizeScale: z.number().optional(),
  force2Ddimension: z.int().optional(),
});

const fileSchema = z.strictObject({
  setting,
  imageType: orBlank({ Original: orBlank({}), LoG: orBlank({ sigma: sigmas.optional() }), Wavelet: orBlank(wavelet) }),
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
  const { Original, LoG, Wavelet } = imageType ?? {};
  const scales = LoG === undefined ? [] : (LoG?.sigma ?? setting?.sigma ?? []);
  if (LoG !== undefined && scales.length === 0) throw new InputError("imageType.LoG: it has no sigma.");
  const filter = [...scales.map((sigma) => `log:${sigma}`), ...(Wavelet === undefined ? [] : ["wavelet"])];
  return filter.length > 0 ? { filter, original: Original !== undefined } : { filter: undefined, original: true };
}

function keysOf(parameters: ParameterFile): Record<string, unknown> {
  const own = parameters.setting ?? {};
  return {
    features: featuresOf(parameters),
    ...imagesOf(parameters),
    spacing: own.resampledPixelSpacing,
    range: own.resegmentRange,
    "bin-width": own.binCount ? undefined : own.binWidth,
    "bin-count": own.binCount,
    "pad-distance": own.padDistance,
    shift: own.voxelArrayShift,
    label: own.label,
  };
}

/** A file that resamples, or names an interpolator, asks for that one wherever the spacing comes from. */
function checkInterpolator({ setting }: ParameterFile): void {
  const asked = setting?.interpolator ?? (setting?.resampledPixelSpacing ? "sitkBSpline by default" : "sitkLinear");
  if (!["sitkLinear", 2].includes(asked))
    throw new InputError(`setting.interpolator: only sitkLinear is supported, and it is ${asked}.`);
}

/** The keys beside a file that replace one of its own, other than that key itself. */
const RIVALS: Readonly<Record<string, string>> = {
  "bin-width": "bin-count",
  "bin-count": "bin-width",
  label: "roi",
  spacing: "preset",
  range: "preset",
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
      ([key, value]) => value !== undefined && value !== null && !((RIVALS[key] ?? key) in own),
    );
    const keys = { ...Object.fromEntries(read), ...own };
    const resamples = keys.spacing === undefined ? "preset" in keys : keys.spacing !== null;
    if (resamples) checkInterpolator(data);
    return keys as Omit<Keys, "params">;
  } catch (error) {
    throw new InputError(`${basename(params)} can't be followed. ${messageOf(error).split("\n")[0]}`, {
      key: ["params"],
      cause: error,
    });
  }
}
