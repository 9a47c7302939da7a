// What a slow benchmark gave for each item, so that its figures can be checked with no model.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "csv-stringify/sync";
import { grouped } from "../dist/core/grouped.js";
import { seededRandom } from "../dist/core/random.js";
import { DEFAULT_MODEL, shortName } from "../dist/models/spec.js";
import { wilson } from "../dist/stats/intervals.js";

export const MODEL = process.env.MODEL ?? DEFAULT_MODEL;
export const THREADS = process.env.THREADS && Number(process.env.THREADS);

export const kept = (name, model = MODEL) =>
  fileURLToPath(new URL(`results/${name}.${shortName(model).replace(/[^\w.-]/g, "-")}.csv`, import.meta.url));

export function keepResults(name, rows, model = MODEL) {
  mkdirSync(dirname(kept(name, model)), { recursive: true });
  writeFileSync(kept(name, model), stringify(rows, { header: true }));
}

const withText = (value, low, high) => ({
  value,
  text: `${value.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`,
});

/** A 95% interval from 2,000 resamples of whole items, since an item's values are not independent. */
export function interval(rows, statistic) {
  const items = [...grouped(rows, ({ id }) => id).values()];
  const random = seededRandom("benchmark");
  const resample = () => items.flatMap(() => items[Math.floor(random() * items.length)]);
  const values = Float64Array.from({ length: 2000 }, () => statistic(resample())).sort();
  return withText(statistic(rows), values[49], values[1949]);
}

/** Wilson's interval where each item has one row. */
export function proportion(rows, holds) {
  const share = (own) => own.filter(holds).length / own.length;
  if (new Set(rows.map(({ id }) => id)).size < rows.length) return interval(rows, share);
  const { value = 0, low = 0, high = 1 } = wilson(rows.filter(holds).length, rows.length);
  return withText(value, low, high);
}
