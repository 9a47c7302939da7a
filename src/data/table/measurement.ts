import { fold } from "../../core/words.ts";

/** A cell such as `<1.5 ng/mL`, in its parts. */
export interface Measurement {
  /** Yet to be read, with its column's decimal mark. */
  readonly figure: string;
  /** Whether the value is only known to be beyond the figure, or near it. */
  readonly isLimit: boolean;
  /** In one spelling, and empty if there is none. */
  readonly unit: string;
}

const MEASUREMENT = /^([<>]=?|[≤≥~≈])? ?([+-]?[\d.,]*\d)(\+?)( ?)([\p{L}%°][\p{L}\d%°/^.*\- ]*)?$/u;
/** Any other letters next to a figure make a code, as in 3a. */
const CLOSE_UNIT = /^(%|°.|[mc]m[23]?|cc|[kmμn]?g|c?gy|ml|years|months|weeks|days|.+\/.+)$/;

const TIME_UNITS = [
  [/^(days?|d)$/, "days"],
  [/^(weeks?|wks?)$/, "weeks"],
  [/^(months?|mos?|mths?)$/, "months"],
  [/^(years?|yrs?)$/, "years"],
] as const;
export type TimeUnit = (typeof TIME_UNITS)[number][1];

/** The unit of time among a name's words. The 5 years of "5 year survival" are none. */
export function timeUnitIn(name: string): TimeUnit | undefined {
  const words = fold(name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " "))
    .replace(/\b\d+[ -]?\w+/g, "")
    .split(/\W+/);
  return TIME_UNITS.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}

export function splitMeasurement(cell: string): Measurement | undefined {
  const [, sign, figure, plus, space, written = ""] = (cell.length <= 40 && MEASUREMENT.exec(fold(cell))) || [];
  if (figure === undefined) return undefined;
  const word = written.replace(/^(y|y\.?o\.?|y\/o|(years?|yrs?) old)$/, "years").replace(/\.$/, "");
  const unit = TIME_UNITS.find(([pattern]) => pattern.test(word))?.[1] ?? word;
  // "2 years 3 months" has a second figure, and "2d" may well be a code.
  if (/ \d/.test(unit) || (unit !== "" && !space && (word === "d" || !CLOSE_UNIT.test(unit)))) return undefined;
  return { figure, isLimit: Boolean(sign || plus), unit };
}
