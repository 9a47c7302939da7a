import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import type { Condition, DataOptions } from "../options.ts";
import { ColumnProfile } from "../table/profile.ts";
import { findColumn, type Table } from "../table/table.ts";
import { isUnknown, parseDate, parseNumber, withoutPercent } from "../table/values.ts";
import { Warnings } from "../warnings.ts";
import type { Document } from "./documents.ts";

/** A step of the funnel. */
export interface Stage {
  readonly name: string;
  /** Whether those that it leaves out may be no part of the study, as without consent. Their texts are copied nowhere. */
  readonly withholds?: boolean;
  /** Why the document is left out, if it is. */
  rejects(document: Document): string | undefined;
}

/** So many different values are kept of a column, to tell the user what it holds. */
const MOST_VALUES = 1000;

const ORDERS = {
  "<": { words: "under", ofDates: "before", holds: (sign: number) => sign < 0 },
  "<=": { words: "at most", ofDates: "no later than", holds: (sign: number) => sign <= 0 },
  ">": { words: "over", ofDates: "after", holds: (sign: number) => sign > 0 },
  ">=": { words: "at least", ofDates: "no earlier than", holds: (sign: number) => sign >= 0 },
};

interface Column {
  readonly name: string;
  readonly file: string;
  readonly values: readonly string[];
  /** Of all its cells, and of those that are not a word for unknown. */
  readonly profile: ColumnProfile;
  readonly known: ColumnProfile;
}

/** A condition on a cell, in words that follow "is". */
interface Test {
  readonly words: string;
  fault(cell: string): string | undefined;
}

/** A stage for each condition of `where`. */
export async function whereStages(table: Table, data: DataOptions): Promise<Stage[]> {
  const stages: Stage[] = [];
  for (const [name, stated] of Object.entries(data.where ?? {})) {
    const place = findColumn(table, name);
    const [profile, known] = [new ColumnProfile(name, data["date-order"]), new ColumnProfile(name, data["date-order"])];
    const seen = new Set<string>();
    for await (const { cells, number } of table.rows(new Warnings())) {
      const cell = cells[place] ?? "";
      profile.add(cell, table.unit, number);
      if (!isUnknown(cell)) known.add(cell, table.unit, number);
      if (seen.size < MOST_VALUES) seen.add(cell);
    }
    const column = { name, file: table.name, values: [...seen], profile, known };
    for (const { words, fault } of testsOf(Array.isArray(stated) ? { "=": stated } : stated, column)) {
      const rejects = ({ cells }: Document): string | undefined => {
        const cell = cells[place] ?? "";
        const why = fault(cell);
        return why && `${name} is ${quoted(cell)}, ${why}.`;
      };
      stages.push({ name: `${name} is ${words}`, withholds: true, rejects });
    }
  }
  return stages;
}

function testsOf({ "=": wanted, "!=": unwanted, ...bounds }: Condition, column: Column): Test[] {
  const ordered = ([">", ">=", "<", "<="] as const).flatMap((order) => {
    const bound = bounds[order];
    return bound === undefined ? [] : [orderTest(ORDERS[order], bound, column)];
  });
  return [
    ...(wanted ? [equalTest(wanted, column)] : []),
    ...(unwanted ? [unequalTest(unwanted, column)] : []),
    ...ordered,
  ];
}

/** A value that no row has is most likely misspelt. */
function matcher(wanted: readonly string[], { name, file, values, profile }: Column): (cell: string) => boolean {
  const tests = wanted.map((value) => profile.equals(value, file));
  const matches = (cell: string): boolean => tests.some((test) => test(cell));
  if (values.length < MOST_VALUES && !values.some(matches))
    throw new InputError(
      `No row of ${file} has ${wanted.map(quoted).join(" or ")} under ${quoted(name)}. Its values: ${listed(values.map(quoted), 20)}.`,
    );
  return matches;
}

function equalTest(wanted: readonly string[], column: Column): Test {
  const matches = matcher(wanted, column);
  return {
    words: wanted.join(" or "),
    fault: (cell) => (matches(cell) ? undefined : `not ${wanted.map(quoted).join(" or ")}`),
  };
}

/** An unknown value may well be the unwanted one, so its row is left out too. A blank asks for just that. */
function unequalTest(stated: readonly string[], column: Column): Test {
  const unwanted = stated.filter((value) => value !== "");
  const matchers = unwanted.map((value) => matcher([value], column));
  return {
    words: ["known", ...unwanted].join(", and not "),
    fault(cell) {
      if (matchers.some((matches) => matches(cell))) return "which is ruled out";
      return isUnknown(cell) ? "which is unknown" : undefined;
    },
  };
}

/** Excel counts days, and these are from 1954 to 2064. */
const isDaySerial = (value: number | string): boolean => typeof value === "number" && value > 20_000 && value < 60_000;

function orderTest(order: (typeof ORDERS)["<"], bound: string, { name, file, known, values }: Column): Test {
  const { type, read } = known.ordered(file);
  const limit = type === "number" ? numberIn(withoutPercent(bound)) : dateIn(bound);
  if (limit === undefined) {
    const form =
      type === "number"
        ? "numbers, so write one such as 65 or 2.5"
        : "dates, so write one as 2020-03-31, 2020-03 or 2020";
    throw new InputError(`The column ${quoted(name)} can't be compared with ${quoted(bound)}: it holds ${form}.`);
  }
  if (/^(19|20)\d\d$/.test(bound) && known.summary.range?.every(isDaySerial))
    throw new InputError(
      `The column ${quoted(name)} of ${file} seems to hold Excel's numbers for dates, such as ${known.summary.range[0]}, which can't be compared with a year. Format it as dates, and save it again.`,
    );
  if (/^0?[.,]\d*[1-9]\d*$/.test(bound) && values.some((value) => value.endsWith("%")))
    throw new InputError(`The column ${quoted(name)} holds percentages. Write ${bound} as one too, with its %.`);
  const words = `${type === "number" ? order.words : order.ofDates} ${bound}`;
  return {
    words,
    fault(cell) {
      const whole = read(cell);
      if (whole === undefined) return "which is unknown";
      // A year or a month stands for all of its days.
      const value = typeof whole === "string" ? whole.slice(0, String(limit).length) : whole;
      return order.holds(Number(value > limit) - Number(value < limit)) ? undefined : `not ${words}`;
    },
  };
}

/** Undefined too for a bound that can be read two ways, such as 1,500 or 3/4/2020. */
const oneReading = <T>(readings: readonly (T | undefined)[]): T | undefined => {
  const [value, ...others] = new Set(readings.filter((reading) => reading !== undefined));
  return others.length === 0 ? value : undefined;
};
const numberIn = (bound: string): number | undefined =>
  bound.includes(",") ? oneReading([parseNumber(bound, "."), parseNumber(bound, ",")]) : parseNumber(bound, ".");
const dateIn = (bound: string): string | undefined =>
  /^\d{4}(-(0[1-9]|1[0-2]))?$/.test(bound) ? bound : oneReading([parseDate(bound, "dmy"), parseDate(bound, "mdy")]);
