import { type DateOrder, MONTHS, parseDate } from "../../data/table/values.ts";
import type { Mention } from "../field.ts";
import { joinedDoubts } from "../values.ts";

const MONTH = `(?:${[...MONTHS, "sept", ...MONTHS.map((month) => month.slice(0, 3))].join("|")})\\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;

/** After two digits, these show them to be an hour, or the day of a date whose month is first. */
const NO_YEAR = String.raw`[:h]\d| ?(?:[ap]\.?m|h|hrs?|hours|o'clock|st|nd|rd|th)\b|,?\s+(?:19|20)\d\d\b`;

const DATE = new RegExp(
  String.raw`(?<![\p{L}\d]|\d[./:-])(?:${[
    String.raw`\d{4}([-/.])\d\d?\1\d\d?`,
    String.raw`\d\d?([-/.])\d\d?\2\d{4}`,
    String.raw`\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d\d-\d\d-\d\d`,
    String.raw`${DAY}\.?(?:\s+of)?[\s/-]*${MONTH},?[\s/-]*\d{4}`,
    String.raw`${DAY}[/ -]${MONTH}[/ -]\d\d(?!${NO_YEAR})`,
    String.raw`${MONTH}\s+${DAY},?\s+\d{4}`,
  ].join("|")})(?!\d|[./-]\d)`,
  "giu",
);

/** How far a report looks ahead of its own dates, as for a follow-up. */
const YEARS_AHEAD = 5;

/** As a table would have it. */
const plainly = (date: string): string =>
  /\p{L}/u.test(date) ? date.replace(/\s+of\b|[.,]/gi, " ").replace(/\s+/g, " ") : date;

/** Every whole date. With no `order`, one such as 3/4/2020 is settled by the document's other dates, or has no value. */
export function datesIn(text: string, order: DateOrder | undefined): Mention[] {
  const matches = [...text.matchAll(DATE)];
  // In a report of 2012, the year 28 is one of birth.
  const lastYear = matches.reduce((last, [whole]) => Math.max(last, Number(/\d{4}/.exec(whole)?.[0] ?? 0)), 0);
  const latest = lastYear >= 2000 ? lastYear + YEARS_AHEAD : undefined;
  const found = matches.map(({ index: start, 0: whole }) => ({
    start,
    end: start + whole.length,
    option: whole.replace(/\s+/g, " "),
    dmy: parseDate(plainly(whole), "dmy", latest),
    mdy: parseDate(plainly(whole), "mdy", latest),
  }));
  const shown = (["dmy", "mdy"] as const).filter((own) =>
    found.every((date) => date[own] !== undefined || (date.dmy ?? date.mdy) === undefined),
  );
  const settled = order ?? (shown.length === 1 ? shown[0] : undefined);
  return found.flatMap(({ dmy, mdy, ...place }) => {
    const [only, other] = new Set([dmy, mdy].filter((date) => date !== undefined));
    if (only === undefined) return [];
    const value = other === undefined ? only : ((settled && { dmy, mdy }[settled]) ?? null);
    if (value === null) {
      const doubt = `${place.option} could have its day or its month first. Give \`date-order: dmy\` or mdy.`;
      return { ...place, value, weight: 0, doubt };
    }
    const isEarly = value < "1950" && !/\d{4}/.test(place.option);
    const mayStartWithYear = /^\d\d-(?:0\d|1[0-2])-(?:[0-2]\d|3[01])$/.test(place.option);
    const doubt = joinedDoubts([
      isEarly && `${place.option} is taken to be in the 1900s.`,
      mayStartWithYear && `${place.option} is taken to end with its year.`,
    ]);
    return { ...place, value, weight: 0, doubt };
  });
}
