// The table of results: its pages, one item's evidence, and corrections.
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import { type ItemEvidence, type ItemSummary, isSameSet, type PersonsAnswers } from "../core/review.ts";
import { clipped, escapeRegExp, oneLine, quoted } from "../core/words.ts";
import { Corrections } from "../results/corrections.ts";
import { checkedAnswers } from "./expert-file.ts";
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

function rowOf(shown: ShownItem, corrections: Corrections): TableRow {
  const { item, text, answers, expert, differs, doubts, score } = shown;
  return {
    id: item.id,
    text,
    answers,
    expert,
    differs,
    doubts,
    score,
    corrected: corrections.of(item),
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

export async function tablePage(run: ShownRun, query: Query): Promise<TablePage> {
  const { only, answer, sort, descending } = query;
  const items = await shownItems(run);
  const corrections = new Corrections(run.out, run.review);
  const words = query.search.split(/\s+/).flatMap((word) => (word ? new RegExp(escapeRegExp(word), "i") : []));
  const isKept: Record<Query["only"], (shown: ShownItem) => unknown> = {
    all: () => true,
    differing: ({ differs }) => differs,
    labelled: ({ expert }) => expert.some(Boolean),
    doubtful: ({ doubts }) => doubts?.some(Boolean),
    corrected: ({ item }) => corrections.of(item),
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
    ...rowOf(shown, corrections),
    text: clipped(oneLine(shown.text.slice(0, 2 * OPENING)), OPENING),
  });
  const isListed = (column: number): boolean => run.review.questions[column]?.choices.length !== 0;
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

async function itemNamed(run: ShownRun, id: string): Promise<ShownItem> {
  const shown = (await shownItems(run)).find(({ item }) => item.id === id);
  if (shown) return shown;
  throw new InputError(`This run has no item ${quoted(id)}.`);
}

export async function itemInFull(run: ShownRun, id: string): Promise<TableRow & ItemEvidence> {
  const shown = await itemNamed(run, id);
  return { ...rowOf(shown, new Corrections(run.out, run.review)), ...run.review.evidence(shown.item, shown.records) };
}

/** An answer that the table has anyway, from the expert or else from the model, is no correction. */
export async function correct(run: ShownRun, id: string, given: PersonsAnswers): Promise<void> {
  const { item, answers, expert } = await itemNamed(run, id);
  const changed = Object.entries(checkedAnswers(run.review.questions, given)).filter(([name, values]) => {
    const column = run.review.questions.findIndex((question) => question.name === name);
    return !isSameSet(values, answers[column] ?? []) || !isSameSet(values, expert[column] ?? values);
  });
  new Corrections(run.out, run.review).save(item, Object.fromEntries(changed));
}
