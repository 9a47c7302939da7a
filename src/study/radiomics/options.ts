import { z } from "zod";
import { word } from "../../core/schema.ts";
import { dataSchema } from "../../data/options.ts";
import { settingsShape } from "../../imaging/settings.ts";

const choiceShape = {
  roi: word.optional().describe("The name of the tumour's ROI or segment."),
  label: z.int().optional().describe("Its number, or its value in a label image."),
  series: z.int().optional().describe("The number of the DICOM series, where a folder has several."),
};

export const scanSchema = z.strictObject({
  image: z.string().min(1),
  mask: z.string().min(1),
  /** The scan that the mask was drawn on, if it is not `image`. */
  planning: z.string().optional(),
  "planning-series": z.int().optional(),
  out: z.string().optional(),
  ...choiceShape,
  ...settingsShape,
});

/** How a table of scans is measured. */
export const measuringShape = {
  ...choiceShape,
  ...settingsShape,
  register: z.boolean().default(true).describe("False registers only the scans that have no contour of their own."),
};

export const cohortSchema = z.strictObject({
  cohort: z.string().min(1),
  out: z.string().optional(),
  threads: z.int().min(1).optional(),
  ...dataSchema.pick({ format: true, encoding: true, separator: true, sheet: true, "header-row": true, id: true })
    .shape,
  ...measuringShape,
});

export type ScanInput = z.input<typeof scanSchema>;
export type CohortInput = z.input<typeof cohortSchema>;
export type CohortOptions = z.output<typeof cohortSchema>;
