import * as z from "zod";
import { path, word } from "../../core/schema.ts";

export const sheetOptions = {
  form: path.optional().describe("A form, whose fields the expert fills in."),
  conflicts: z
    .boolean()
    .optional()
    .describe("From a run's folder: the items on which its experts disagree, to be settled."),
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
