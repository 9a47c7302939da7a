import * as z from "zod";

/** The keys that say what the labels are, and how many an item gets. */
export const labelsShape = {
  labels: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .optional()
    .meta({
      title: "Labels",
      description:
        "A comma list, a file, hallmarks-of-cancer, immunotherapy-hallmarks, or the labels themselves. By default, those in the gold.",
    }),
  top: z.int().min(1).optional().describe("Gives each item this many labels, ranked. One, unless multi is set."),
  multi: z
    .boolean()
    .default(false)
    .meta({ title: "A text can have several labels", description: "Gives each item as many labels as apply." }),
  "allow-none": z
    .boolean()
    .default(false)
    .meta({ title: "A text can have no label", description: "With multi, lets an item have no label." }),
};
