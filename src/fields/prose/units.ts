// The units that can be converted, and how they are spelt.
import { escapeRegExp, fold } from "../../core/words.ts";

/** The units of each kind of quantity: their spellings, and their size. */
const KINDS: readonly Readonly<Record<string, number>>[] = [
  {
    "μm um micron": 1e-3,
    "mm millimetre millimeter": 1,
    "cm centimetre centimeter": 10,
    "m metre meter": 1000,
    "inch inches": 25.4,
    "ft foot feet": 304.8,
  },
  {
    "μg ug mcg": 1e-6,
    "mg milligram": 1e-3,
    "g gm gr gram": 1,
    "kg kilogram": 1000,
    "oz ounce": 28.349523125,
    "lb pound": 453.59237,
  },
  { "mm3 μl": 1e-3, "ml cc cm3 millilitre milliliter": 1, dl: 100, "l litre liter": 1000 },
  { day: 1, "week wk": 7, "month mo": 365.25 / 12, "year yr y yo y/o": 365.25 },
  { cgy: 0.01, "gy gray": 1 },
  { "pg/ml ng/l": 1e-3, "ng/ml μg/l ug/l": 1, "mg/l μg/ml ug/ml": 1e3, "mg/dl": 1e4, "g/l": 1e6, "g/dl": 1e7 },
  { "% percent": 1 },
];

const SIZES = KINDS.map(
  (kind) =>
    new Map(
      Object.entries(kind).flatMap(([names, size]) =>
        names
          .split(" ")
          .flatMap((name) => [name, ...(/^[a-z]{2,}$/.test(name) ? [`${name}s`] : [])])
          .map((name) => [name, size] as const),
      ),
    ),
);

/** Each spelling of a unit that can be turned into this one, with the factor. An unknown unit has only itself. */
export function factorsInto(unit: string): Map<string, number> {
  const name = fold(unit);
  const alone = [name, name.replace("μ", "u"), name.replace(/^mmhg$/, "mm hg")].map((own) => [own, 1] as const);
  const sizes = SIZES.find((kind) => kind.has(name)) ?? new Map(alone);
  return new Map([...sizes].map(([own, size]) => [own, size / (sizes.get(name) ?? 1)]));
}

/** A size, a weight, a dose and the like can't. A percentage can, and so may a unit that isn't known. */
export const canBeNegative = (unit: string): boolean => SIZES.find((kind) => kind.has(fold(unit)))?.has("%") ?? true;

/** A pattern for any of these spellings, as a whole word. */
export function unitPattern(spellings: Iterable<string>): string {
  const longestFirst = [...spellings].sort((a, b) => b.length - a.length);
  const each = longestFirst.map((name) => escapeRegExp(name).replace("3", "[3³]"));
  return String.raw`(?:${each.join("|")})(?:(?![\p{L}\d²³]|/\p{L})|(?=x\s?\d))`;
}

/** A known unit, or what looks like one, such as mmol/L. */
export const ANY_UNIT = String.raw`(?:${unitPattern(SIZES.flatMap((kind) => [...kind.keys()]))}|\p{L}{1,4}/\p{L}{1,3}(?!\p{L}))`;
