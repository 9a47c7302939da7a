import * as z from "zod";
import { checked, explain, type Hint } from "../core/checked.ts";
import { InputError } from "../core/errors.ts";
import { PLURALS } from "../core/keys.ts";
import { quoted, suggestion } from "../core/words.ts";
import { isRecord } from "../data/formats/records.ts";
import { dataSchema, selectionShape } from "../data/options.ts";
import { migrated } from "../store/migrations/saved-study.ts";
import { commonShape, manyDatasets, oneDataset, type Study, taskShapes } from "./schema.ts";

/** Validates a study. An error's `key` says where the fault is. */
export function parseStudy(input: unknown): Study {
  if (!isRecord(input)) throw new InputError('A study is a map of keys, such as "task: classify".', []);
  const written = respell(migrated(input));
  if (Array.isArray(written.datasets)) {
    return checkedStudy(manyDatasets, {
      ...written,
      datasets: written.datasets.map((dataset) => (isRecord(dataset) ? respell(dataset) : dataset)),
    });
  }
  const entries = Object.entries(checkedStudy(oneDataset, written));
  const part = (common: boolean): object =>
    Object.fromEntries(entries.filter(([key]) => key in commonShape === common));
  return checkedStudy(manyDatasets, { ...part(true), datasets: [part(false)] });
}

/** Validates those of a study's keys that a tool takes. Its other keys are passed over, so that a study can be given whole. */
export function parseKeys<Shape extends z.ZodRawShape>(shape: Shape, input: Record<string, unknown>) {
  const isPassedOver = (key: string): boolean =>
    !(key in shape) && [commonShape, ...Object.values(taskShapes)].some((other) => Object.hasOwn(other, key));
  const own = Object.entries(respell(input)).filter(([key]) => !isPassedOver(key));
  return checkedStudy(z.strictObject(shape), Object.fromEntries(own));
}

/** Lets any flag's name stand as a key, inside `data` or beside it. */
function respell(written: Record<string, unknown>): Record<string, unknown> {
  const inner = typeof written.data === "string" || Array.isArray(written.data) ? { file: written.data } : written.data;
  const outer = new Map<string, unknown>();
  const data = new Map<string, unknown>();
  const place = (key: string, value: unknown, home: Map<string, unknown>): void => {
    const name = Object.hasOwn(PLURALS, key) ? (PLURALS[key] ?? key) : key;
    const target =
      isRecord(inner) && Object.hasOwn(dataSchema.shape, name)
        ? data
        : Object.hasOwn(selectionShape, name)
          ? outer
          : home;
    if (value === undefined) return;
    if (target.has(name)) throw new InputError(`"${name}" is given twice. Keep one.`, [key]);
    target.set(name, value);
  };
  for (const [key, value] of Object.entries(written)) place(key, value, outer);
  if (!isRecord(inner)) return Object.fromEntries(outer);
  for (const [key, value] of Object.entries(inner)) place(key, value, data);
  return { ...Object.fromEntries(outer), data: Object.fromEntries(data) };
}

const checkedStudy = <Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> =>
  checked(schema, value, studyHint);

/** A key that is wrong here may be right elsewhere in a study. */
const studyHint: Hint = (issue) => {
  if (issue.code === "invalid_union" && issue.discriminator === "task" && isRecord(issue.input))
    return explain({ code: "invalid_value", input: issue.input.task, values: Object.keys(taskShapes) });
  if (issue.code !== "unrecognized_keys") return undefined;
  const [key = ""] = issue.keys;
  if (key === "allow-remote") return "a study can't let data leave the machine. Whoever runs it gives `allowRemote`.";
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  const all = [commonShape, ...Object.values(taskShapes), dataSchema.shape].flatMap(Object.keys);
  const owners = Object.entries(taskShapes).flatMap(([task, shape]) => (Object.hasOwn(shape, key) ? [task] : []));
  if (known.includes("task") && owners.length > 0)
    return `"${key}" is a key of ${owners.join(" and ")}, not of this task.`;
  if (all.includes(key))
    return `"${key}" belongs ${key in commonShape ? "at the top of the study" : "with a data set's own keys"}, not here.`;
  const elsewhere = suggestion(key, known) ? "" : suggestion(key, all);
  return elsewhere ? `unknown key ${quoted(key)}.${elsewhere}` : undefined;
};
