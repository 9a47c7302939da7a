import { type CallOptions, callContext } from "../core/listener.ts";
import { clipped, fold } from "../core/words.ts";
import { selectDocuments } from "../data/corpus/select.ts";
import { anchorData } from "../data/options.ts";
import { columnsNamed } from "../data/table/choose-columns.ts";
import { ColumnProfile, type ColumnSummary } from "../data/table/profile.ts";
import { usualColumns } from "../data/table/usual-columns.ts";
import { isMissing } from "../data/table/values.ts";
import { Warnings } from "../data/warnings.ts";
import { parseKeys } from "../study/parse-study.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { readLabels } from "../tasks/labels/read-labels.ts";
import { firstRater, openWithGold } from "./inspected-gold.ts";
import { type ReadingInput, readingShape } from "./reading.ts";

export interface Inspection {
  readonly format: string;
  /** Such as the encoding, the separator and the header's row. */
  readonly details: Readonly<Record<string, string | number>>;
  readonly columns: readonly string[];
  readonly columnTypes: readonly ColumnSummary[];
  readonly chosen: { readonly id: string | null; readonly text: readonly string[]; readonly gold: readonly string[] };
  /** Rows that pass the filters, with a text or without. */
  readonly items: number;
  readonly excluded: number;
  /** Those of the excluded that are a paper's further records. */
  readonly duplicates: number;
  readonly withoutText: number;
  /** Where the file has such columns. */
  readonly withTitle?: number | undefined;
  readonly withAbstract?: number | undefined;
  readonly first: { readonly id: string; readonly text: string } | null;
  readonly preview: readonly {
    readonly id: string;
    readonly text: string;
    readonly gold?: readonly string[] | undefined;
  }[];
  /** How many items have each gold label. */
  readonly labels: Readonly<Record<string, number>>;
  readonly blankGold: number;
  readonly entities: number;
  readonly entityTypes: Readonly<Record<string, number>>;
  readonly groups: Readonly<Record<string, number>>;
  readonly warnings: readonly string[];
}

/** Reads a file as a study would, and says what was understood. */
export async function inspect(input: ReadingInput, call: CallOptions = {}): Promise<Inspection> {
  const { seed, ...dataset } = parseKeys(readingShape, input);
  const { folder } = callContext(call);
  const data = anchorData(dataset.data, folder);
  const warnings = new Warnings();
  const { corpus, entitiesOf } = await openWithGold(data, warnings);
  const { table } = corpus;
  const find =
    dataset.labels === undefined ? undefined : tierOf(await readLabels(dataset.labels, folder, warnings), 1).find;
  const gold = entitiesOf ? undefined : await firstRater(corpus, data, { find, several: true }, warnings);
  const selected = await selectDocuments(corpus, { ...dataset, data }, { seed, folder, needsText: false });

  const profiles = table.columns.map((name) => new ColumnProfile(name, data["date-order"]));
  const [labels, entityTypes, groups] = [new Counter(fold), new Counter(), new Counter()];
  const preview: Inspection["preview"][number][] = [];
  let first: Inspection["first"] = null;
  const counts = { items: 0, excluded: 0, duplicates: 0, withoutText: 0, blankGold: 0, entities: 0 };
  const filled = [usualColumns.title, usualColumns.abstract].map((names) => ({
    column: columnsNamed(table, names)[0],
    count: 0,
  }));
  for await (const { document, left } of selected.documents(warnings)) {
    const { id, text, cells, number } = document;
    for (const [i, profile] of profiles.entries()) profile.add(cells[i] ?? "", table.unit, number);
    counts[left ? "excluded" : "items"] += 1;
    counts.duplicates += Number(document.duplicate !== undefined);
    if (left) continue;
    const { rating, place } = gold?.rate(document) ?? {};
    for (const label of new Map(
      rating?.map((text) => find?.(text) ?? text).map((label) => [fold(label), label]),
    ).values()) {
      labels.add(label);
      if (find && find(label) === undefined)
        warnings.add(`${gold?.file} has gold outside the label set.`, `"${clipped(label, 60)}" (${place})`);
    }
    const entities = entitiesOf ? entitiesOf(document) : document.entities;
    for (const { type } of entities ?? []) entityTypes.add(type);
    if (document.group !== undefined) groups.add(document.group);
    for (const part of filled) part.count += Number(!isMissing(cells[part.column ?? -1] ?? ""));
    counts.withoutText += Number(text.trim() === "");
    counts.blankGold += Number(entitiesOf ? entities === undefined : gold !== undefined && rating === undefined);
    counts.entities += entities?.length ?? 0;
    first ??= { id, text };
    if (preview.length < 3) preview.push({ id, text: clipped(text, 200), gold: rating });
  }
  const [withTitle, withAbstract] = filled.map(({ column, count }) => (column === undefined ? undefined : count));
  return {
    format: table.format,
    details: table.facts,
    columns: table.columns,
    columnTypes: profiles.map(({ summary }) => summary),
    chosen: { id: corpus.id ?? null, text: corpus.text, gold: gold?.columns ?? corpus.gold ?? [] },
    ...counts,
    withTitle,
    withAbstract,
    first,
    preview,
    labels: labels.counts,
    entityTypes: entityTypes.counts,
    groups: groups.counts,
    warnings: [
      ...corpus.notices,
      ...warnings.messages,
      ...profiles.flatMap((profile) => profile.ambiguity(table.name) ?? []),
    ],
  };
}

/** Counts names, each under the first spelling that it came in. */
class Counter {
  readonly #entries = new Map<string, [name: string, count: number]>();
  readonly #keyOf: (name: string) => string;

  constructor(keyOf = (name: string): string => name) {
    this.#keyOf = keyOf;
  }

  add(name: string): void {
    const [spelling, count] = this.#entries.get(this.#keyOf(name)) ?? [name, 0];
    this.#entries.set(this.#keyOf(name), [spelling, count + 1]);
  }

  /** The commonest first. */
  get counts(): Record<string, number> {
    return Object.fromEntries([...this.#entries.values()].sort((a, b) => b[1] - a[1]));
  }
}
