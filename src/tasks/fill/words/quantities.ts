// Finds numbers with their units, and converts them.
import { escapeRegExp, fold } from "../../../core/words.ts";
import { parseNumber } from "../../../data/table/values.ts";
import type { Mention } from "../types.ts";
import { datesIn } from "./dates.ts";

/** The units of each kind of quantity: their spellings, and their size. */
const KINDS: readonly Readonly<Record<string, number>>[] = [
  {
    "μm um micron microns": 1e-3,
    "mm millimetre millimeter": 1,
    "cm centimetre centimeter": 10,
    "m metre meter": 1000,
    "inch inches": 25.4,
  },
  { "μg ug mcg": 1e-6, "mg milligram": 1e-3, "g gm gr gram": 1, "kg kilogram": 1000, "lb pound": 453.59237 },
  { "mm3 μl": 1e-3, "ml cc cm3 millilitre milliliter": 1, dl: 100, "l litre liter": 1000 },
  { day: 1, "week wk": 7, "month mo": 365.25 / 12, "year yr y yo y/o": 365.25 },
  { cgy: 0.01, "gy gray": 1 },
  { "pg/ml ng/l": 1e-3, "ng/ml μg/l ug/l": 1, "mg/l μg/ml ug/ml": 1e3, "mg/dl": 1e4, "g/l": 1e6, "g/dl": 1e7 },
  { "% percent": 1 },
];

const spellingsOf = (kind: Readonly<Record<string, number>>): Map<string, number> =>
  new Map(
    Object.entries(kind).flatMap(([names, size]) =>
      names
        .split(" ")
        .flatMap((name) =>
          [name, ...(/^[a-z]{2,}$/.test(name) ? [`${name}s`] : [])].map((own) => [own, size] as const),
        ),
    ),
  );

/** Each spelling of a unit that can be turned into this one, with the factor. An unknown unit has only itself. */
function factorsInto(unit: string): Map<string, number> {
  const sizes = KINDS.map(spellingsOf).find((kind) => kind.has(fold(unit))) ?? new Map([[fold(unit), 1]]);
  return new Map([...sizes].map(([name, size]) => [name, size / (sizes.get(fold(unit)) ?? 1)]));
}

const anyOf = (spellings: Iterable<string>): string =>
  [...spellings]
    .sort((a, b) => b.length - a.length)
    .map((name) => escapeRegExp(name).replace("3", "[3³]"))
    .join("|");

const FIGURE = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?|(?<![\p{L}\d])\.\d+)`;
const NOT_INSIDE = String.raw`(?<![\p{L}\d]|\d[.,])`;
const LIMIT = String.raw`(?<limit>(?:[<>]=?|[≤≥]|less than|more than|greater than|at least)\s?)?`;
const SIGN = String.raw`(?<sign>(?<=[\s(=:]|^)[-−](?=\d))?`;
const COUNTS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );

/** In running text, a comma before three digits parts thousands. Any other is a decimal mark. */
const numberOf = (figure: string): number =>
  parseNumber(figure, ".") ?? parseNumber(figure, ",") ?? COUNTS.indexOf(fold(figure));

/** Takes off the noise of floating point, so that 1.1 cm is 11 mm. */
const tidy = (value: number): number => Number(value.toPrecision(12));

const doubtOf = (limit: string | undefined, isRange: boolean): string | undefined =>
  limit
    ? "The text gives a limit, and this is the limit itself."
    : isRange
      ? "The text gives a range, and this is its upper end."
      : undefined;

/** Every quantity that can be given in the unit, or with no unit every bare number. */
export function quantityFinder(unit: string | undefined): (text: string) => Mention[] {
  if (unit === undefined) return bareNumbersIn;
  const factors = factorsInto(unit);
  const UNIT = String.raw`(?:${anyOf(factors.keys())})(?![\p{L}\d²³]|/\p{L})`;
  const part = String.raw`${FIGURE}(?:[\s-]?${UNIT})?`;
  const written = new RegExp(
    String.raw`${LIMIT}${SIGN}${NOT_INSIDE}(?<parts>(?:${part}\s*(?:[x×*]|by)\s*){0,2}|(?<range>${part}\s?(?:[-–]|to)\s?))(?<last>${FIGURE}[\s-]?${UNIT})`,
    "giu",
  );
  // As in "Size (cm): 2.5", or "aged 61".
  const announced = new RegExp(
    String.raw`(?:\((?<unit>${UNIT})\)${factors.has("year") ? String.raw`|\baged?\b` : ""})[\s:=]{0,4}(?<figure>${FIGURE})(?![\d/]|[.,]\d|\s?[x×]|[\s-]?${UNIT})`,
    "giu",
  );
  const piece = new RegExp(String.raw`(?<figure>${FIGURE})(?:[\s-]?(?<unit>${anyOf(factors.keys())}))?`, "giu");
  const convert = (figure: string, from: string): number =>
    tidy(numberOf(figure) * (factors.get(fold(from)) ?? Number.NaN));

  function readWritten({ index: start, 0: whole, groups = {} }: RegExpExecArray): Mention[] {
    const pieces = Array.from(`${groups.parts}${groups.last}`.matchAll(piece), (match) => match.groups ?? {});
    const each = pieces.map(({ figure = "", unit: own = pieces.at(-1)?.unit ?? "" }) => ({
      value: convert(figure, own),
      option: `${figure} ${own}`,
    }));
    const place = {
      start,
      end: start + whole.length,
      weight: 0,
      doubt: doubtOf(groups.limit, groups.range !== undefined),
    };
    const largest = Math.max(...each.map(({ value }) => value));
    const together = { ...place, value: groups.sign ? -largest : largest, option: whole.replace(/\s+/g, " ") };
    // The measures of a block stand for the largest, and a model may also pick one of the others.
    return [
      together,
      ...(groups.range ? [] : each.filter(({ value }) => value < largest).map((own) => ({ ...place, ...own }))),
    ];
  }
  function readAnnounced({ index: start, 0: whole, groups = {} }: RegExpExecArray): Mention {
    const { figure = "", unit: own = "years" } = groups;
    return { start, end: start + whole.length, value: convert(figure, own), option: `${figure} ${own}`, weight: 0 };
  }
  return (text) =>
    [...[...text.matchAll(written)].flatMap(readWritten), ...[...text.matchAll(announced)].map(readAnnounced)].sort(
      (a, b) => a.start - b.start,
    );
}

const BARE = new RegExp(
  String.raw`${LIMIT}${SIGN}${NOT_INSIDE}(?<figure>${FIGURE}|${COUNTS.join("|")})(?![\p{L}\d]|[.,]\d|[\s-]?(?:${anyOf(KINDS.flatMap((kind) => [...spellingsOf(kind).keys()]))})(?![\p{L}\d]))`,
  "giu",
);

function bareNumbersIn(text: string): Mention[] {
  const dates = datesIn(text, undefined);
  return Array.from(
    text.matchAll(BARE),
    ({ index: start, 0: whole, groups: { figure = "", sign, limit } = {} }): Mention => {
      const value = sign ? -numberOf(figure) : numberOf(figure);
      return { start, end: start + whole.length, value, option: whole, weight: 0, doubt: doubtOf(limit, false) };
    },
  ).filter(({ start }) => !dates.some((date) => date.start <= start && start < date.end));
}
