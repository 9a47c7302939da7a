// Refuses a cohort whose numbers don't mean what they meant where a risk model was fitted.
import { InputError } from "../../../core/errors.ts";
import { quantile } from "../../../core/quantile.ts";
import { quoted } from "../../../core/words.ts";
import type { Settings } from "../../../imaging/settings.ts";
import type { RiskModel } from "../risk-model.ts";
import type { Datum } from "../types.ts";
import { placeholdersAmong } from "./numbers.ts";

/** These choose among the features, and change none. */
const CHOOSING = ["features", "filter", "original"];

/** Another bin width or spacing gives other numbers under the same names. */
export function checkScanSettings({ settings, features }: RiskModel, here: Settings): void {
  if (settings?.scans === undefined || features.length === 0) return;
  const [fitted, own] = [new Map(Object.entries(settings.scans ?? {})), new Map(Object.entries(here))];
  const show = (value: unknown): string => JSON.stringify(value ?? undefined) ?? "none";
  const differences = [...new Set([...fitted.keys(), ...own.keys()])]
    .filter((key) => !CHOOSING.includes(key) && show(fitted.get(key)) !== show(own.get(key)))
    .map((key) => `${key} was ${show(fitted.get(key))}, and here is ${show(own.get(key))}`);
  if (differences.length > 0)
    throw new InputError(
      `The risk model's scans were measured in another way: ${differences.join("; ")}. Give the settings of the fit's study file under scans in this study's.`,
      ["scans"],
    );
}

/** In standard deviations of the fitted cohort. Hospitals don't differ by so much, but units and bin widths do. */
const FURTHEST = 5;

/** A clinical variable such as a dose may barely vary in one hospital, so it also has to be off by a factor of two. */
export function checkScale(
  own: { name: string; column?: string; centre: number; deviation: number; set?: string },
  values: readonly (Datum | undefined)[],
): void {
  const numbers = Float64Array.from(values.filter((value) => typeof value === "number")).sort();
  if (numbers.length === 0) return;
  const { name, column, centre, deviation, set } = own;
  const code = placeholdersAmong([...numbers]).find((value) => Math.abs(value - centre) > FURTHEST * deviation);
  if (code !== undefined && column !== undefined)
    throw new InputError(
      `${quoted(name)} has ${code}, far from its other numbers and from those of the fit. If that means unknown, add \`missing: ${column}=${code}\`. If not, leave such patients out with \`where\`.`,
    );
  const median = quantile(numbers, 0.5);
  const isOfLikeSize = set === undefined && median / centre > 0.5 && median / centre < 2;
  if (isOfLikeSize || Math.abs(median - centre) <= FURTHEST * deviation) return;
  const [here, there] = [median, centre].map((value) => Number(value.toPrecision(3)));
  const remedy = set
    ? "Measure it as in the fit, whose settings are in model.json."
    : "Give it in the unit that the fit had.";
  throw new InputError(
    `${quoted(name)} is about ${here} here, and was about ${there} where the risk model was fitted. ${remedy}`,
  );
}
