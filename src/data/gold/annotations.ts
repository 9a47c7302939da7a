import { InputError } from "../../core/errors.ts";
import { fileNameOf } from "../../core/file-name.ts";
import { digestOf } from "../../core/hash.ts";
import { listed, quoted } from "../../core/words.ts";
import type { Identified } from "../corpus/documents.ts";
import { GENETAG_SPANS } from "../formats/genetag.ts";
import { checkedMentions, type Mention } from "../formats/offsets.ts";
import { openTable } from "../formats/open-table.ts";
import { chooseId, columnsNamed, sampleRows } from "../table/choose-columns.ts";
import { findColumn, type GoldEntity, type Row, type Table } from "../table/table.ts";
import { usualColumns } from "../table/usual-columns.ts";
import { isMissing } from "../table/values.ts";
import { Warnings } from "../warnings.ts";
import type { Annotations } from "./annotated-texts.ts";
import { entityKeys, looksLikeEntities, mentionOf, parseEntities } from "./entity-cells.ts";
import { openGenetagSpans } from "./genetag-spans.ts";

/** Those of annotated text, such as brat or PubTator. */
export function ownAnnotations({ name }: Table): Annotations {
  return { file: name, of: ({ entities }) => entities, unused: () => [] };
}

/** Those in a column of the corpus's own table. */
export function columnAnnotations(table: Table, name: string): Annotations {
  const column = findColumn(table, name);
  function of(document: Identified, warnings: Warnings): readonly Mention[] | undefined {
    const mentions = cellMentions(table, document, column);
    return mentions && checkedMentions(`${table.name}, column ${quoted(name)},`, document, mentions, warnings);
  }
  return { file: table.name, of, unused: () => [] };
}

export function cellMentions(
  table: Table,
  { cells = [], number }: Partial<Row>,
  column: number,
): Mention[] | undefined {
  const cell = cells[column] ?? "";
  const mentions = isMissing(cell) ? undefined : parseEntities(cell);
  if (mentions || isMissing(cell)) return mentions;
  throw new InputError(
    `${table.name}, ${table.unit} ${number}, column ${quoted(table.columns[column] ?? "")}: ${quoted(cell)} is not a ` +
      'list of entities such as [{"start": 0, "end": 6, "type": "Disease"}].',
  );
}

interface Entry {
  readonly id: string;
  /** Of the text, where the file has it. */
  readonly digest?: string | undefined;
  readonly mentions: Mention[] | undefined;
}

/** Formats differ in which white space joins a title to its abstract, but not in how much. */
const textDigest = (text: string): string => digestOf(text.replace(/\s/g, " ").trimEnd());

/** Where a table has a row for each entity, its `id` is often the entity's, so these come first. */
const DOCUMENT_IDS = ["documentid", "docid", "noteid", "textid", "pmid", "document", "doc", "file", "filename"];
const STATUSES = ["ok", "invalid", "failed"];

/** Where a table keeps its entities. Undefined if it has none. */
export function entityLayout(
  table: Table,
  sample: readonly Row[],
  column?: string,
): { form: "text" } | { form: "list"; list: number } | { form: "flat"; parts: number[] } | undefined {
  if (table.format === GENETAG_SPANS || sample.some(({ entities }) => entities)) return { form: "text" };
  const [list] = column === undefined ? columnsNamed(table, [...entityKeys.list, "gold"]) : [findColumn(table, column)];
  if (list !== undefined && sample.some(({ cells }) => cells[list] === "[]" || looksLikeEntities(cells[list] ?? "")))
    return { form: "list", list };
  const parts = [entityKeys.start, entityKeys.end, entityKeys.type].flatMap((keys) =>
    columnsNamed(table, keys).slice(0, 1),
  );
  return parts.length === 3 ? { form: "flat", parts } : undefined;
}

/**
 * Those in another file: annotated text, a table with a list of entities for each id, or a table with a row for each
 * entity. A table with an `arm` column, as `predictions.jsonl` is, gives one set for each arm; any other file gives one
 * under the name "". Of a table with several values under `dataset`, only the named data set's rows are read.
 */
export async function openAnnotationFile(
  file: string,
  stated: {
    readonly id?: string | undefined;
    readonly column?: string | undefined;
    readonly dataset?: string | undefined;
  },
  warnings: Warnings,
): Promise<Map<string, Annotations>> {
  const table = await openTable({ file, verbatim: true, hints: ["id", "start", "end", "entities"] });
  if (table.format === GENETAG_SPANS) return new Map([["", await openGenetagSpans(table, warnings)]]);
  for (const notice of table.notices) warnings.add(notice);
  const sample = await sampleRows(table);
  const named = (...keys: string[]): number | undefined => columnsNamed(table, keys)[0];
  const layout = entityLayout(table, sample, stated.column);
  const isFlat = layout?.form === "flat";
  const id =
    isFlat && stated.id === undefined ? named(...DOCUMENT_IDS, ...usualColumns.id) : chooseId(table, sample, stated.id);
  if (id === undefined || layout === undefined) {
    throw new InputError(
      `${table.name} has no entities to join. It has to be annotated text, or a table with an id and either a list of ` +
        `"entities" or "start", "end" and "type". Its columns: ${listed(table.columns.map(quoted), 30)}.`,
    );
  }
  if (layout.form !== "text" && stated.id === undefined)
    warnings.add(`${table.name} is joined by ${quoted(table.columns[id] ?? "")}.`);
  const [arm, dataset, text] = [named("arm"), named("dataset"), isFlat ? named("mention", "text") : named("text")];
  const status = [named("status")].find((column) =>
    sample.every(({ cells }) => STATUSES.includes(cells[column ?? -1] ?? "")),
  );
  const datasets = new Set<string>();
  if (dataset !== undefined)
    for await (const { cells } of table.rows(new Warnings())) datasets.add(cells[dataset] ?? "");
  const wanted = datasets.size > 1 && datasets.has(stated.dataset ?? "") ? stated.dataset : undefined;

  const arms = new Map<string, Map<string, Entry>>();
  for await (const row of table.rows(warnings)) {
    const cell = (column: number | undefined): string => row.cells[column ?? -1] ?? "";
    if (wanted !== undefined && cell(dataset) !== wanted) continue;
    const place = `${table.name}, ${table.unit} ${row.number}`;
    const entries = arms.get(cell(arm)) ?? new Map<string, Entry>();
    arms.set(cell(arm), entries);
    const digest = text === undefined || isFlat ? undefined : textDigest(row.verbatim?.[text] ?? cell(text));
    if (layout.form === "text") {
      const key = entries.has(cell(id)) ? `${cell(id)} (${table.unit} ${row.number})` : cell(id);
      entries.set(key, { id: key, digest, mentions: [...(row.entities ?? [])] });
    } else if (layout.form === "list") {
      if (entries.has(cell(id))) {
        const advice =
          datasets.size > 1 ? `Keep the rows of one data set: ${listed([...datasets])}` : "Keep one row for each";
        throw new InputError(`${place}: the id ${quoted(cell(id))} is given again. ${advice}.`);
      }
      const answered = status === undefined || cell(status) === "ok";
      entries.set(cell(id), {
        id: cell(id),
        digest,
        mentions: answered ? cellMentions(table, row, layout.list) : undefined,
      });
    } else {
      const entry = entries.get(cell(id)) ?? { id: cell(id), mentions: [] };
      entries.set(cell(id), entry);
      const found = mentionOf([...layout.parts, text].map(cell));
      if (found) entry.mentions?.push(found);
      else if (!layout.parts.map(cell).every(isMissing))
        throw new InputError(`${place}: an entity needs whole numbers for its start and end, and a type.`);
    }
  }
  if (arms.size > 1)
    warnings.add(
      `${table.name} is split by its column "arm" into ${listed([...arms.keys()])}. If that is a trial's arm, rename it.`,
    );
  return new Map([...arms].map(([name, entries]) => [name, joined(table.name, entries, layout.form)]));
}

/** Joins by id, or else by the text. A file with a row for each entity has none for a document without entities. */
function joined(file: string, entries: ReadonlyMap<string, Entry>, form: "text" | "list" | "flat"): Annotations {
  const byText = new Map(
    [...entries.values()].flatMap((entry) => (entry.digest ? [[entry.digest, entry] as const] : [])),
  );
  const unused = new Set(entries.values());
  function of(document: Identified, warnings: Warnings): readonly GoldEntity[] | undefined {
    const digest = byText.size > 0 ? textDigest(document.text) : undefined;
    const named = entries.get(document.id) ?? entries.get(fileNameOf(document.id));
    const entry = named && named.digest === digest ? named : byText.get(digest ?? "");
    if (named && entry === undefined) {
      throw new InputError(
        `${file} has another text under the id ${quoted(document.id)} than the data has, so its offsets would point at ` +
          "the wrong words. Annotate the very same text, or leave the item out with `exclude`.",
      );
    }
    if (entry === undefined) return form === "flat" ? [] : undefined;
    unused.delete(entry);
    if (form === "text" || entry.mentions === undefined) return entry.mentions;
    return checkedMentions(file, document, entry.mentions, warnings);
  }
  return { file, of, unused: () => [...unused].map(({ id }) => id), size: entries.size };
}
