import type * as z from "zod";
import { commonShape, type taskShapes } from "../study/schema.ts";
import { labelsShape } from "../tasks/labels/options.ts";
import { datasetShape } from "../tasks/options.ts";

/** The keys that say which texts are read, and how they are to be labelled. */
export const readingShape = { ...datasetShape, ...labelsShape, seed: commonShape.seed, out: commonShape.out };

type OtherKey = Exclude<keyof (typeof taskShapes)["classify"], keyof typeof readingShape>;
export type ReadingInput = z.input<z.ZodObject<typeof readingShape>> & { readonly [Key in OtherKey]?: unknown };
