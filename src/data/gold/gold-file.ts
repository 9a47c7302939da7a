import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import type { Identified, Texts } from "../corpus/documents.ts";
import { openTable } from "../formats/open-table.ts";
import { type DataOptions, LEFT_OUT, READ_ON, RECORD_SHEET } from "../options.ts";
import { chooseId, columnsNamed, sampleRows } from "../table/choose-columns.ts";
import { generalMarks } from "../table/stated-marks.ts";
import { columnKey, findColumns, type Row, type Table } from "../table/table.ts";
import { usualColumns } from "../table/usual-columns.ts";
import type { Warnings } from "../warnings.ts";
import { hasRecordBeside } from "./draws.ts";
import { joinIds, joinKey, type KeyedRow, openingOf } from "./join-ids.ts";

/** A table of gold, joined to a corpus by id. */
export interface GoldFile {
  readonly file: string;
  readonly table: Table;
  /** The columns that a labelling sheet has, or else one with a usual name. */
  usualGold(): string[];
  /** The columns that hold neither the id, the text nor the gold, such as an expert's remarks. */
  readonly otherColumns: readonly string[];
  rowOf(document: Identified): Row | undefined;
}

export async function openGoldFile(
  file: string,
  options: DataOptions,
  corpus: Texts,
  warnings: Warnings,
): Promise<GoldFile> {
  const stated = [...(options.gold ?? []), ...Object.values(options.experts ?? {}).flat()];
  const table = await openTable({
    file,
    missing: generalMarks(options.missing),
    hints: [...stated, options["gold-id"] ?? "", corpus.id ?? ""].filter(Boolean),
  });
  for (const notice of table.notices) warnings.add(notice);
  const sameName = table.columns.find((column) => columnKey(column) === columnKey(corpus.id ?? "id"));
  const id = chooseId(table, await sampleRows(table), options["gold-id"] ?? sameName);
  if (id === undefined) throw new InputError(`${table.name} has no id column to join by. Name it with \`gold-id\`.`);

  const idName = table.columns[id] ?? "";
  const namesake = corpus.table.columns.find((column) => columnKey(column) === columnKey(idName));
  if (
    namesake !== undefined &&
    namesake !== corpus.id &&
    columnKey(idName) !== "id" &&
    options["gold-id"] === undefined
  ) {
    throw new InputError(
      `${table.name} is keyed by ${quoted(idName)}, which ${corpus.table.name} has too, but not as its id. Add \`id: ${quoted(namesake)}\`, or confirm the column with \`gold-id\`.`,
    );
  }
  if (corpus.id !== undefined && columnKey(idName) !== columnKey(corpus.id)) {
    warnings.add(`${quoted(idName)} of ${table.name} is joined to ${quoted(corpus.id)} of ${corpus.table.name}.`);
  }

  function usualGold(): string[] {
    const sheet = table.columns.filter((column) => /^(label|gold)\d+$/.test(columnKey(column)));
    const names =
      sheet.length > 0
        ? sheet
        : columnsNamed(table, usualColumns.gold)
            .map((column) => table.columns[column] ?? "")
            .slice(0, 1);
    if (names.length === 0) {
      throw new InputError(
        `Name the gold column of ${table.name} with \`gold\`. Its columns: ${listed(table.columns.map(quoted), 30)}.`,
      );
    }
    if (!table.sheets?.includes(RECORD_SHEET))
      warnings.add(`${table.name}: the gold is ${names.map(quoted).join(", ")}.`);
    return names;
  }

  const compared = findColumns(table, stated.length > 0 ? stated : usualGold());
  const [text] = columnsNamed(table, ["text"]);
  const rows = new Map<string, KeyedRow>();
  const disputed = new Set<string>();
  for await (const { number, cells } of table.rows(warnings)) {
    // A table of answers may come back as gold, and its duplicates must not dispute their originals' labels.
    if (cells.some((cell) => cell.startsWith(LEFT_OUT)) && compared.every((column) => !cells[column])) continue;
    const key = joinKey(cells[id] ?? "");
    const earlier = rows.get(key);
    const place = `${quoted(key)} (${table.unit}s ${earlier?.number} and ${number})`;
    if (key === "") warnings.add(`${table.name} has rows with no id, which are not used.`, `${table.unit} ${number}`);
    else if (earlier === undefined) {
      const kept = cells.map((cell, column) => (compared.includes(column) ? cell : ""));
      rows.set(key, { number, cells: kept, opening: openingOf(cells[text ?? -1] ?? "") });
    } else if (compared.every((column) => earlier.cells[column] === cells[column])) {
      warnings.add(`${table.name} repeats ids, with the same gold.`, place);
    } else {
      disputed.add(key);
      warnings.add(`${table.name} repeats ids with different gold, so those items are not scored.`, place);
    }
  }

  const keyOf = await joinIds(table, rows, corpus, warnings, { hasTrueTexts: hasRecordBeside(file) });
  if (corpus.id === undefined && text === undefined) {
    warnings.add(`${corpus.table.name} has no id column, so the ids of ${table.name} are taken as its item numbers.`);
  }
  return {
    file,
    table,
    usualGold,
    otherColumns: table.columns.filter(
      (name, column) => ![id, text, ...compared].includes(column) && name !== "undone" && name !== READ_ON,
    ),
    rowOf: ({ id }) => (disputed.has(keyOf(id)) ? undefined : rows.get(keyOf(id))),
  };
}
