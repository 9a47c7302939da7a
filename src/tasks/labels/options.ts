import * as z from "zod";

/** The keys that say what the labels are, and how many an item gets. */
export const labelsShape = {
  labels: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A comma list, a file, a built-in set, or the labels themselves. By default, those in the gold."),
  top: z.int().min(1).optional().describe("Gives each item this many labels, ranked. One, unless multi is set."),
  multi: z.boolean().default(false).describe("Gives each item as many labels as apply."),
  "allow-none": z.boolean().default(false).describe("With multi, lets an item have no label."),
};
