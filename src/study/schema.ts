import * as z from "zod";
import { oneOrMore } from "../core/schema.ts";
import { dataSchema } from "../data/options.ts";
import { reasoningShape } from "../reasoning/methods.ts";
import { classify } from "../tasks/classify/classify.ts";
import { classifyMethods } from "../tasks/classify/methods/index.ts";
import { classifyShape } from "../tasks/classify/options.ts";
import { extract } from "../tasks/extract/extract.ts";
import { extractMethods } from "../tasks/extract/methods/index.ts";
import { extractShape } from "../tasks/extract/options.ts";
import { fit } from "../tasks/fit/fit.ts";
import { fitShape } from "../tasks/fit/options.ts";
import { fill } from "../tasks/form/fill.ts";
import { fillMethods } from "../tasks/form/methods/index.ts";
import { fillShape } from "../tasks/form/options.ts";
import { prognoseMethods } from "../tasks/prognose/methods/index.ts";
import { eventsShape, prognoseShape, timeShape } from "../tasks/prognose/options.ts";
import { prognose } from "../tasks/prognose/prognose.ts";
import { screenShape } from "../tasks/screen/options.ts";
import { screen } from "../tasks/screen/screen.ts";
import type { TaskKind } from "../tasks/task.ts";
import { runningShape, scoringShape, servingShape } from "./options.ts";

// This is the one place that knows the tasks by name.
export const taskShapes = {
  classify: classifyShape,
  extract: extractShape,
  fill: fillShape,
  prognose: prognoseShape,
  screen: screenShape,
  fit: fitShape,
};
export const tasks: Readonly<Record<Dataset["task"], TaskKind<Dataset>>> = {
  classify,
  extract,
  fill,
  prognose,
  screen,
  fit,
};

const everyMethod = { ...classifyMethods, ...extractMethods, ...fillMethods, ...prognoseMethods };
const methodNames = Object.keys(everyMethod) as (keyof typeof everyMethod)[];

const datasetSchema = z.discriminatedUnion("task", [
  z.strictObject(classifyShape),
  z.strictObject(extractShape),
  z.strictObject(fillShape),
  z.strictObject(prognoseShape),
  z.strictObject(screenShape),
  z.strictObject(fitShape),
]);
export type Dataset = z.output<typeof datasetSchema>;
export type DatasetInput = z.input<typeof datasetSchema>;

export const commonShape = {
  ...runningShape,
  methods: oneOrMore(z.enum(methodNames))
    .optional()
    .describe(runningShape.methods.description ?? ""),
  ...reasoningShape,
  ...scoringShape,
  ...servingShape,
};

export const oneDataset = z.discriminatedUnion("task", [
  z.strictObject({ ...classifyShape, ...commonShape }),
  z.strictObject({ ...extractShape, ...commonShape }),
  z.strictObject({ ...fillShape, ...commonShape }),
  z.strictObject({ ...prognoseShape, ...commonShape }),
  z.strictObject({ ...screenShape, ...commonShape }),
  z.strictObject({ ...fitShape, ...commonShape }),
]);
export const manyDatasets = z.strictObject({ datasets: z.array(datasetSchema).min(1), ...commonShape });

/** A validated experiment. Flags and study files both become this. */
export type Study = z.output<typeof manyDatasets>;

/** A study as it is written: one data set's keys at the top, or a list under `datasets`. */
export type StudyInput = z.input<typeof oneDataset> | z.input<typeof manyDatasets>;

export function studyJsonSchema(): object {
  const schema = z.toJSONSchema(z.union([oneDataset, manyDatasets]), {
    io: "input",
    target: "draft-7",
    reused: "ref",
    override: ({ jsonSchema }) => delete jsonSchema.takes,
  });
  return { title: "coldread study", ...schema };
}

/** What the page calls a key such as `data.id`, where it has a control for it. */
export function titleOf(key: string): string | undefined {
  const [first = "", inner] = key.split(".");
  const shapes: z.ZodRawShape[] = [commonShape, dataSchema.shape, timeShape, ...Object.values(taskShapes)];
  const declared =
    first === "events"
      ? (eventsShape as z.ZodRawShape)[inner ?? ""]
      : shapes.map((shape) => shape[inner ?? first]).find(Boolean);
  return declared && z.globalRegistry.get(declared)?.title;
}
