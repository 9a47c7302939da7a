// The table of results: its pages, and one item's evidence.
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import type { ItemEvidence, ItemSummary, PersonsAnswers } from "../core/review.ts";
import { clipped, escapeRegExp, oneLine, quoted } from "../core/words.ts";
import { wordsFor } from "../fields/types.ts";
import { notesOn } from "../review/conflicts.ts";
import { digestOfText } from "../review/judgement.ts";
import type { Gold } from "../review/people.ts";
import { type ShownItem, type ShownRun, shownItems } from "./shown-run.ts";

const [PAGE, OPENING, MOST_VALUES] = [25, 180, 200];

export const querySchema = z.object({
  search: z.string().max(200).default(""),
  only: z.enum(["all", "differing", "labelled", "doubtful", "corrected", "unanswered"]).default("all"),
  /** A column's place, and an answer in it. */
  answer: z.tuple([z.int().min(0), z.string()]).optional(),
  sort: z.union([z.enum(["file", "id", "score"]), z.int().min(0)]).default("file"),
  descending: z.boolean().default(false),
  page: z.int().min(0).default(0),
});
export type Query = z.output<typeof querySchema>;

export interface TableRow extends ItemSummary {
  readonly id: string;
  readonly text: string;
  readonly corrected: PersonsAnswers | undefined;
  /** The fields on which people disagree. */
  readonly disputed: readonly string[];
  /** Why there is no answer. */
  readonly fault: string | undefined;
}

export interface TablePage {
  readonly rows: readonly TableRow[];
  readonly first: number;
  readonly matching: number;
  readonly pages: number;
  readonly hasDoubts: boolean;
  /** For each column of choices, the answers that occur. */
  readonly values: readonly (readonly string[])[];
}

const faultOf = ({ records }: ShownItem): string | undefined => records.find(({ reason }) => reason)?.reason;

const standingsOf = ({ item }: ShownItem, { asking }: ShownRun) =>
  asking.fields.flatMap((field) =>
    [(item.gold as Gold).standings.get(field.name) ?? []].flat().map((own) => ({ field, ...own })),
  );

function rowOf(shown: ShownItem, run: ShownRun): TableRow {
  const { item, records, ...summary } = shown;
  const standings = standingsOf(shown, run);
  const corrected = standings.flatMap(({ field, corrections, final }) =>
    corrections.length > 0 ? [[field.name, final === undefined ? [] : wordsFor(field, final)]] : [],
  );
  return {
    ...summary,
    id: item.id,
    corrected: corrected.length > 0 ? Object.fromEntries(corrected) : undefined,
    disputed: standings.flatMap(({ field, conflict }) => (conflict.length > 0 ? field.name : [])),
    fault: faultOf(shown),
  };
}

/** What is slow to work out, for each list of items. */
const derived = new WeakMap<readonly ShownItem[], Map<string, unknown>>();

function once<T>(items: readonly ShownItem[], name: string, make: () => T): T {
  const known = derived.get(items) ?? new Map<string, unknown>();
  derived.set(items, known);
  if (!known.has(name)) known.set(name, make());
  return known.get(name) as T;
}

/** Each different key is ranked once, since comparing words is slow. An item with no key comes last either way. */
function sorted(items: readonly ShownItem[], { sort, descending }: Query): readonly ShownItem[] {
  if (sort === "file") return descending ? items.toReversed() : items;
  const keys = items.map(({ item, score, answers }) =>
    sort === "id" ? item.id : sort === "score" ? score : answers[sort]?.join() || undefined,
  );
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (a: string | number, b: string | number): number =>
    Number(a) - Number(b) || compare(String(a), String(b));
  const ranked = [...new Set(keys)].filter((key) => key !== undefined).sort(order);
  const ranks = new Map(ranked.map((key, rank) => [key, descending ? -rank : rank]));
  const placed = items.map((item, i) => ({ item, rank: ranks.get(keys[i] ?? Number.NaN) ?? ranked.length }));
  return placed.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

function valuesIn(items: readonly ShownItem[], column: number): string[] {
  const values = new Set<string>();
  for (const { answers } of items)
    for (const value of answers[column] ?? []) if (values.add(value).size > MOST_VALUES) return [];
  return [...values].sort();
}

export function tablePage(run: ShownRun, query: Query): TablePage {
  const { only, answer, sort, descending } = query;
  const items = shownItems(run);
  const words = query.search.split(/\s+/).flatMap((word) => (word ? new RegExp(escapeRegExp(word), "i") : []));
  const isKept: Record<Query["only"], (shown: ShownItem) => unknown> = {
    all: () => true,
    differing: ({ differs }) => differs,
    labelled: ({ expert }) => expert.some(Boolean),
    doubtful: ({ doubts }) => doubts?.some(Boolean),
    corrected: (shown) => standingsOf(shown, run).some(({ corrections }) => corrections.length > 0),
    unanswered: faultOf,
  };
  const matching = once(items, `${sort} ${descending}`, () => sorted(items, query)).filter(
    (shown) =>
      isKept[only](shown) &&
      (!answer || shown.answers[answer[0]]?.includes(answer[1])) &&
      words.every((word) => word.test(shown.text) || word.test(shown.item.id)),
  );
  const pages = Math.max(1, Math.ceil(matching.length / PAGE));
  const first = PAGE * Math.min(query.page, pages - 1);
  const brief = (shown: ShownItem): TableRow => ({
    ...rowOf(shown, run),
    text: clipped(oneLine(shown.text.slice(0, 2 * OPENING)), OPENING),
  });
  const isListed = (column: number): boolean => run.asking.fields[column]?.choices.length !== 0;
  const values = once(items, "values", () =>
    run.review.columns.map((_, column) => (isListed(column) ? valuesIn(items, column) : [])),
  );
  const hasDoubts = once(items, "doubts", () => items.some(isKept.doubtful));
  return {
    rows: matching.slice(first, first + PAGE).map(brief),
    first,
    matching: matching.length,
    pages,
    hasDoubts,
    values,
  };
}

/** `seen` is the time of its last correction, and `said` what people have made of it. */
export function itemInFull(
  run: ShownRun,
  id: string,
): TableRow & ItemEvidence & { digest: string; seen: string | undefined; said: string[] } {
  const shown = shownItems(run).find(({ item }) => item.id === id);
  if (shown === undefined) throw new InputError(`This run has no item ${quoted(id)}.`);
  const { fields } = run.asking;
  const times = standingsOf(shown, run).flatMap(({ corrections }) => corrections.map(({ at }) => at));
  const people = {
    digest: digestOfText(shown.text),
    seen: times.sort().at(-1),
    said: fields.length > 0 ? notesOn(shown.item.gold as Gold, fields) : [],
  };
  return { ...rowOf(shown, run), ...run.review.evidence(shown.item, shown.records), ...people };
}
