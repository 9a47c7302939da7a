// PyRadiomics' parameter file, as our own keys. What we can't do is refused by name.
import { basename, resolve } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { InputError, messageOf } from "../core/errors.ts";
import { checkedFeatures } from "./features/names.ts";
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

function keysOf({ setting: stated, imageType, featureClass }: z.output<typeof fileSchema>): Record<string, unknown> {
  const own = stated ?? {};
  if (own.resampledPixelSpacing && !["sitkLinear", 2].includes(own.interpolator ?? ""))
    throw new InputError(
      `setting.interpolator: only sitkLinear is supported, and it is ${own.interpolator ?? "sitkBSpline by default"}.`,
    );
  const images = imageType ?? { Original: null };
  const scales = images.LoG === undefined ? [] : (images.LoG?.sigma ?? own.sigma ?? []);
  if (images.LoG !== undefined && scales.length === 0) throw new InputError("imageType.LoG: it has no sigma.");
  const features = Object.entries(featureClass ?? {}).flatMap(([family, names]) =>
    names?.length ? names.map((name) => `${family}_${name}`) : family,
  );
  checkedFeatures(features);
  return {
    features: features.length > 0 ? features : ["all"],
    filter: [...scales.map((sigma) => `log:${sigma}`), ...(images.Wavelet === undefined ? [] : ["wavelet"])],
    original: images.Original !== undefined,
    spacing: own.resampledPixelSpacing,
    range: own.resegmentRange,
    "bin-width": own.binCount ? undefined : own.binWidth,
    "bin-count": own.binCount,
    "pad-distance": own.padDistance,
    shift: own.voxelArrayShift,
    label: own.label,
  };
}

/** The same keys, with those of their `params` file in its place. A key that is stated beside the file wins. */
export function withParameterFile<Keys extends { params?: string | undefined }>(
  { params, ...stated }: Keys,
  folder: string,
): Omit<Keys, "params"> {
  if (params === undefined) return stated;
  const text = readBytes(resolve(folder, params)).toString();
  try {
    const { data, error } = fileSchema.safeParse(parse(text, { version: "1.1", logLevel: "error" }));
    if (error) throw new InputError(`${faultsOf(error).join("; ")}.`);
    const isGiven = ([, value]: [string, unknown]): boolean => value !== undefined;
    const own = Object.fromEntries(Object.entries(stated).filter(isGiven));
    const isReplaced = (key: string): boolean =>
      (key.startsWith("bin-") && ("bin-width" in own || "bin-count" in own)) || (key === "label" && "roi" in own);
    const read = Object.entries(keysOf(data)).filter(
      ([key, value]) => value !== undefined && value !== null && !isReplaced(key),
    );
    return { ...Object.fromEntries(read), ...own } as Omit<Keys, "params">;
  } catch (error) {
    throw new InputError(`${basename(params)} can't be followed. ${messageOf(error).split("\n")[0]}`, {
      key: ["params"],
      cause: error,
    });
  }
}
