import * as z from "zod";
import { dataSchema } from "../data/options.ts";
import { choiceShape, scanTableShape, settingsShape } from "../imaging/settings.ts";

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

export const cohortSchema = z.strictObject({
  cohort: z.string().min(1),
  out: z.string().optional(),
  /** `I/N`. A patient's scans stay together. */
  shard: z.string().optional(),
  threads: z.int().min(1).optional(),
  ...dataSchema.pick({ format: true, encoding: true, separator: true, sheet: true, "header-row": true, id: true })
    .shape,
  ...scanTableShape,
});

export type ScanInput = z.input<typeof scanSchema>;
export type CohortInput = z.input<typeof cohortSchema>;
export type CohortOptions = z.output<typeof cohortSchema>;
