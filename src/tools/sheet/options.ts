import * as z from "zod";
import { path, word } from "../../core/schema.ts";

export const sheetOptions = {
  form: path.optional().describe("A form, whose fields the expert fills in."),
  conflicts: z
    .boolean()
    .optional()
    .describe("From a run's folder: the items on which its experts disagree, to be settled."),
  check: z
    .boolean()
    .optional()
    .describe("From a form's run: its values to confirm or correct, the least sure first. By default 1,000 of them."),
  audit: z
    .int()
    .min(1)
    .optional()
    .describe("From a form's run: the next so many values of a random audit, which measures the error that is left."),
  target: z
    .number()
    .min(0.1, "it is a percentage: for 5%, write 5.")
    .max(50)
    .optional()
    .describe("The percentage of wrong values that the audit is to show the data to be under. By default 5."),
  next: z.int().min(1).optional().describe("From a review's folder: the next so many records to screen."),
  reviewer: word.optional().describe("Whose batch that is, where a review has several reviewers."),
  name: word.optional().describe("The data set, of a study or a run that has several."),
  extend: path.optional().describe("A filled-in sheet, whose rows and labels the new one starts with."),
  oversample: word.optional().describe("A rare label. Half of the new items are among those that the run gave it."),
  precision: z
    .number()
    .min(0.5, "it is in percentage points: for ±5%, write 5.")
    .max(50)
    .optional()
    .describe("Takes as many items as a share needs to be within so many points, such as 5."),
  out: path.optional().describe("The workbook to write. By default DATA-sheet.xlsx."),
};
