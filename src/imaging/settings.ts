import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { word } from "../core/schema.ts";
import type { Triple } from "./grid.ts";

const number = z.coerce.number();
const length = number.min(0.05).max(50);

export const settingsShape = {
  preset: z.enum(["larynx-ct"]).optional().describe("The settings of a paper. Any other key replaces the preset's."),
  spacing: z
    .union([z.tuple([length, length, length]), z.null()])
    .optional()
    .describe("Resamples to this spacing, in mm."),
  range: z
    .union([z.tuple([number, number]), z.null()])
    .optional()
    .describe("The lowest and highest value that count, in HU."),
  clamp: z.boolean().optional().describe("Limits values to the range, where otherwise voxels outside it are left out."),
  margin: number.min(0).max(100).optional().describe("The width of the peritumoral ring in mm, or 0 for none."),
  expanded: z.boolean().optional().describe("Makes the peritumoral region the ring with the tumour in it."),
  "bin-width": number.positive().optional().describe("For Entropy and Uniformity."),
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

export interface Settings {
  readonly spacing: Triple | null;
  readonly range: readonly [low: number, high: number] | null;
  readonly clamp: boolean;
  readonly margin: number;
  readonly expanded: boolean;
  readonly "bin-width": number;
  readonly convention: "pyradiomics" | "ibsi";
}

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
  if (range && range[0] >= range[1])
    throw new InputError(`range: ${range[0]} is not below ${range[1]}. Write the lowest value first.`, ["range"]);
  if (clamp && !range) throw new InputError("clamp needs a range, such as `range: -200,400`.", ["clamp"]);
  return {
    spacing,
    range,
    clamp,
    margin,
    expanded,
    "bin-width": stated["bin-width"] ?? 25,
    convention: stated.convention ?? "pyradiomics",
  };
}
