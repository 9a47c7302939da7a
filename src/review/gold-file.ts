// A table of people's values, with its rows joined to a corpus.
import { basename, dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import type { Identified, Texts } from "../data/corpus/documents.ts";
import { openTable } from "../data/formats/open-table.ts";
import { type DataOptions, LEFT_OUT, pathsOf, READ_ON, RECORD_SHEET, stemOf } from "../data/options.ts";
import { chooseId, choosePatientId, columnsNamed, sampleRows } from "../data/table/choose-columns.ts";
import { joinKey } from "../data/table/ids.ts";
import { generalMarks } from "../data/table/stated-marks.ts";
import { columnKey, type Row, type Table } from "../data/table/table.ts";
import { isMissing } from "../data/table/values.ts";
import type { Warnings } from "../data/warnings.ts";
import type { Field } from "../fields/field.ts";
import { isLabels } from "../fields/types.ts";
import { BY_COLUMNS, columnsInFile, DISAGREEMENT, type GoldColumns } from "./gold-columns.ts";
import { type FileItem, joinRows } from "./join-rows.ts";
import type { Judgement } from "./judgement.ts";
import type { Log } from "./log.ts";
import { nameFollower } from "./rewording.ts";
import { CHECK_COLUMNS, recordIn, type SheetRecord } from "./sheet-record.ts";

export interface GoldFile {
  readonly path: string;
  readonly table: Table;
  readonly columns: readonly GoldColumns[];
  /** Whose it is, where neither a row nor a named column says. */
  readonly person: string;
  /** Whether that rests on its name alone, as nothing has come from its path before. */
  readonly isPresumed: boolean;
  readonly record: SheetRecord | undefined;
  /** Whether it is a sheet of conflicts. */
  readonly settles: boolean;
  /** The place of the column in which the person says why, or -1. */
  readonly note: number;
  /** The columns that hold neither the id, the text nor the gold, such as an expert's remarks. */
  readonly otherColumns: readonly string[];
  /** What the log has from a file of its name, or from the sheet that it goes on from, the earliest first. */
  readonly earlier: readonly Judgement[];
  itemOf(document: Identified): FileItem | undefined;
}

/** A sheet of the model's values, each confirmed or corrected. */
export interface CheckSheet {
  readonly path: string;
  readonly table: Table;
  readonly record: SheetRecord & Required<Pick<SheetRecord, "checks">>;
  /** Where the study names whose it is, and otherwise. */
  readonly named: string | undefined;
  readonly person: string;
  readonly columns: readonly [];
}

interface Opening {
  readonly corpus: Texts;
  readonly fields: readonly Field[];
  readonly log: Log;
  readonly warnings: Warnings;
}

export async function openGoldFiles(data: DataOptions, opening: Opening): Promise<(GoldFile | CheckSheet)[]> {
  const paths = [...new Set(pathsOf(data["gold-file"]))];
  const [named, people] = [Object.entries(data.experts ?? {}), data["gold-by"] ?? []];
  const isEachNamed = paths.length > 1 && named.length > 0;
  if ((isEachNamed && (named.length !== paths.length || data.gold)) || ![0, 1, paths.length].includes(people.length))
    throw new InputError(
      `Name one expert for each of the ${paths.length} gold files, in their order, or only the column with \`gold\`.`,
      ["data", isEachNamed ? "experts" : "gold-by"],
    );
  const files: (GoldFile | CheckSheet)[] = [];
  for (const [i, path] of paths.entries()) {
    const own = isEachNamed ? { ...data, experts: Object.fromEntries(named.slice(i, i + 1)) } : data;
    files.push(
      await openGoldFile(path, { ...own, "gold-by": people.length > 1 ? people.slice(i, i + 1) : people }, opening),
    );
  }
  return files;
}

/** Its name, with as much of its path as tells it from the others that are given with it. */
function nameOfFile(path: string, paths: readonly string[]): string {
  const forms = (file: string): string[] => [
    stemOf({ file }),
    basename(file),
    `${basename(dirname(file))}/${basename(file)}`,
  ];
  const others = paths.filter((other) => other !== path).flatMap(forms);
  return forms(path).find((form) => !others.includes(form)) ?? path;
}

async function openGoldFile(path: string, data: DataOptions, opening: Opening): Promise<GoldFile | CheckSheet> {
  const { corpus, fields, log, warnings } = opening;
  const stated = [data.gold, ...Object.values(data.experts ?? {}), data["gold-id"], corpus.id];
  const hints = [...stated, ...fields.flatMap(({ name, gold }) => [name, gold])].flatMap((hint) => hint ?? []);
  const table = await openTable({ file: path, missing: generalMarks(data.missing), hints });
  for (const notice of table.notices) warnings.add(notice);
  const [record, ownName, [named]] = [
    await recordIn(path, table),
    nameOfFile(path, pathsOf(data["gold-file"])),
    data["gold-by"] ?? [],
  ];
  if (record?.checks)
    return { path, table, record: { ...record, checks: record.checks }, named, person: ownName, columns: [] };
  if (Object.values(CHECK_COLUMNS).every((name) => table.columns.includes(name)))
    throw new InputError(
      `${table.name} has values that were checked, but lacks the sheet "${RECORD_SHEET}", which says what each row showed. Give the workbook itself, saved as .xlsx.`,
    );
  const id = await idColumnOf(table, data, opening);
  const columns = columnsInFile(table, fields, data, nameFollower(record?.wording?.map ?? {}, data.map ?? {}), [id]);
  const compared = columns.flatMap(({ places }) => places);
  const usual = (names: readonly string[]): number =>
    columnsNamed(table, names).find((own) => own !== id && !compared.includes(own)) ?? -1;
  const [text, by, disagreement] = [usual(["text"]), usual(BY_COLUMNS), usual([DISAGREEMENT])];
  if (fields.some(isLabels) && !record && (data.gold ?? data.experts) === undefined)
    warnings.add(
      `${table.name}: the gold is ${compared.map((place) => quoted(table.columns[place] ?? "")).join(", ")}.`,
    );

  const note = usual(fields.flatMap(({ noteColumn }) => noteColumn ?? []));
  const stems = [path, record?.extends?.file ?? path].map((file) => stemOf({ file }));
  const earlier = log.judgements.filter(({ origin }) => origin && stems.includes(stemOf(origin)));
  const headings = String(compared.map((place) => table.columns[place]));
  const alike = earlier.filter(({ origin, value }) => value !== undefined && String(origin?.columns) === headings);
  // A file may have been moved, but one that is given beside its namesake is another person's.
  const known =
    alike.findLast(({ origin }) => origin?.file === path) ?? (ownName === stems[0] ? alike.at(-1) : undefined);
  // A sheet of conflicts that was saved in another format has lost its record.
  const isConflict = ({ cells }: Row): boolean =>
    fields.some(({ name }) => cells[disagreement]?.startsWith(`${name}: `));
  const settles = record ? record.seen !== undefined : disagreement >= 0 && (await sampleRows(table)).every(isConflict);

  const items = await itemsIn(
    table,
    { id, text, by: named === undefined ? by : -1, compared: [...compared, note] },
    warnings,
  );
  // A batch to screen that was saved in another format is known by its records.
  const batch =
    record ??
    log.samples.find(
      ({ reviewer, offered }) =>
        reviewer && offered.length === items.size && offered.every((own) => items.has(joinKey(own))),
    );
  const onRecord = batch?.reviewer ?? record?.extends?.by;
  const person = named ?? (by < 0 && batch?.reviewer === undefined ? known?.by : undefined) ?? onRecord ?? ownName;
  const isPresumed = (named ?? onRecord) === undefined && !earlier.some(({ origin }) => origin?.file === path);
  const recorded = new Map(record?.digests?.map((digest, i) => [joinKey(record.offered[i] ?? ""), digest]));
  const judged = new Map(earlier.map((judgement) => [judgement.origin?.row ?? "", judgement]));
  const itemOf = await joinRows({ table, items, recorded, judged }, corpus, log, warnings);
  if (corpus.id === undefined && text < 0 && recorded.size === 0 && earlier.length === 0)
    warnings.add(`${corpus.table.name} has no id column, so the ids of ${table.name} are taken as its item numbers.`);
  const ours = [id, text, by, note, disagreement, usual([columnKey(READ_ON)]), ...compared];
  const otherColumns = table.columns.filter((_, place) => !ours.includes(place));
  return { path, table, columns, person, isPresumed, record, settles, note, otherColumns, earlier, itemOf };
}

async function idColumnOf(table: Table, data: DataOptions, { corpus, warnings }: Opening): Promise<number> {
  const sameName = table.columns.find((column) => columnKey(column) === columnKey(corpus.id ?? "id"));
  const sample = await sampleRows(table);
  const id = chooseId(table, sample, data["gold-id"] ?? sameName) ?? choosePatientId(table, sample);
  if (id === undefined) throw new InputError(`${table.name} has no id column to join by. Name it with \`gold-id\`.`);
  const name = table.columns[id] ?? "";
  const namesake = corpus.table.columns.find((column) => columnKey(column) === columnKey(name));
  if (namesake !== undefined && namesake !== corpus.id && columnKey(name) !== "id" && data["gold-id"] === undefined)
    throw new InputError(
      `${table.name} is keyed by ${quoted(name)}, which ${corpus.table.name} has too, but not as its id. Add \`id: ${quoted(namesake)}\`, or confirm the column with \`gold-id\`.`,
    );
  if (corpus.id !== undefined && columnKey(name) !== columnKey(corpus.id))
    warnings.add(`${quoted(name)} of ${table.name} is joined to ${quoted(corpus.id)} of ${corpus.table.name}.`);
  return id;
}

/** The rows under each id, one for each person. A column that the file lacks has the place -1. */
async function itemsIn(
  table: Table,
  { id, text, by, compared }: Readonly<Record<"id" | "text" | "by", number>> & { compared: readonly number[] },
  warnings: Warnings,
): Promise<Map<string, FileItem>> {
  const items = new Map<string, FileItem & { rows: Map<string, Row | undefined> }>();
  for await (const { number, cells } of table.rows(warnings)) {
    // A table of answers may come back with gold in it, and its duplicates must not dispute their originals' labels.
    if (cells.some((cell) => cell.startsWith(LEFT_OUT)) && compared.every((column) => !cells[column])) continue;
    const [key, person] = [joinKey(cells[id] ?? ""), isMissing(cells[by] ?? "") ? "" : (cells[by] ?? "")];
    if (key === "") {
      warnings.add(`${table.name} has rows with no id, which are not used.`, `${table.unit} ${number}`);
      continue;
    }
    const item = items.get(key) ?? { key, number, text: cells[text] ?? "", rows: new Map() };
    items.set(key, item);
    const place = `${quoted(key)} (${table.unit}s ${item.number} and ${number})`;
    if (!item.rows.has(person))
      item.rows.set(person, { number, cells: cells.map((cell, column) => (compared.includes(column) ? cell : "")) });
    else if (compared.every((column) => item.rows.get(person)?.cells[column] === cells[column]))
      warnings.add(`${table.name} repeats ids, with the same gold.`, place);
    else {
      item.rows.set(person, undefined);
      warnings.add(`${table.name} repeats ids with different gold, so those items are not scored.`, place);
    }
  }
  return items;
}
