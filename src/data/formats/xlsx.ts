import { InputError, messageOf } from "../../core/errors.ts";
import { fold, listed, quoted, suggestion } from "../../core/words.ts";
import { readParts } from "../../core/zip-parts.ts";
import { limits } from "../files/limits.ts";
import { type Source, wholeBytes } from "../files/source.ts";
import { type OpenOptions, RECORD_SHEET, TEXTS_SHEET } from "../options.ts";
import { placeOf } from "../table/column-reader.ts";
import { columnKey, type Row, type Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { headedTable } from "./headed-table.ts";
import { knownNames } from "./header.ts";
import { type Address, SheetCells } from "./xlsx-cells.ts";
import { outlineOf } from "./xlsx-outline.ts";

interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  readonly rows: readonly Row[];
  readonly cells: SheetCells;
}

/** The other sheets of a workbook that was made for an expert. */
const isAside = ({ name, rows }: Sheet): boolean =>
  name === RECORD_SHEET || name === TEXTS_SHEET || (name === "Labels" && rows[0]?.cells.join() === "choice,meaning");

export async function openXlsx(source: Source, options: OpenOptions): Promise<Table> {
  const sheets = await readSheets(source);
  const names = sheets.map(({ name }) => name);
  const stated = options.sheet;
  const sheet =
    stated === undefined
      ? likeliest(sheets, options)
      : (sheets.find(({ name }) => fold(name) === fold(stated)) ?? sheets[Number(stated) - 1]);
  if (sheet === undefined) {
    const cause = stated === undefined ? "No sheet" : `No sheet ${quoted(stated)}`;
    throw new InputError(
      `${cause} in ${source.name}.${suggestion(stated ?? "", names)} Its sheets: ${names.join(", ")}.`,
    );
  }
  const others = sheets
    .filter((other) => other !== sheet && other.rows.length > 0 && !isAside(other))
    .map(({ name }) => quoted(name));
  const notice = `${source.name}: reading the sheet ${quoted(sheet.name)}, not ${others.join(" or ")}. \`sheet\` changes that.`;
  const notices = stated === undefined && others.length > 0 ? [notice] : [];
  const { hiddenRows, durationColumns, unsaved } = sheet.cells;
  const isHidden = ({ number }: Row): boolean => !options["hidden-rows"] && hiddenRows.has(number);
  const rows = sheet.rows.map((row) => ({ ...row, isHidden: isHidden(row) }));
  const table = await headedTable(
    { name: source.name, format: "xlsx", facts: { sheet: sheet.name }, notices, rows: () => rows },
    options,
  );
  const durations = [...durationColumns].flatMap((column) => table.columns[column] ?? []);
  const inDays = `${source.name}: the durations under ${listed(durations.map(quoted))} are read as numbers of days.`;
  return {
    ...withUnsaved(table, unsaved, options),
    sheets: names,
    hidesRows: rows.some(isHidden),
    notices: [...table.notices, ...(durations.length > 0 ? [inDays] : [])],
  };
}

/** A formula with no saved value is an error in a column that the study names, and unknown in any other. */
function withUnsaved(table: Table, unsaved: readonly Address[], { hints = [] }: OpenOptions): Table {
  if (unsaved.length === 0) return table;
  const named = new Set(hints.flatMap((hint) => [hint, ...hint.split(",")]).map(columnKey));
  const byRow = new Map<number, Set<number>>();
  for (const { row, column } of unsaved) byRow.set(row + 1, (byRow.get(row + 1) ?? new Set<number>()).add(column));
  const step = "Open the workbook in Excel or LibreOffice, let it calculate, and save it.";
  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for await (const row of table.rows(warnings)) {
      const cells = row.cells.map((cell, column) => {
        if (!byRow.get(row.number)?.has(column)) return cell;
        const name = table.columns[column] ?? "";
        if (named.has(columnKey(name)))
          throw new InputError(`${placeOf({ table }, row, column)}: the formula has no saved value. ${step}`);
        warnings.add(
          `${table.name} has formulas with no saved value under ${quoted(name)}, which are read as unknown. ${step}`,
          `row ${row.number}`,
        );
        return "#N/A";
      });
      yield { ...row, cells };
    }
  }
  return { ...table, rows };
}

/** The visible sheet with the most expected column names and then the most text. A codebook has names, but little text. */
function likeliest(sheets: readonly Sheet[], { hints }: OpenOptions): Sheet | undefined {
  const weighed = sheets.map((sheet) => {
    const names = sheet.rows
      .slice(0, 20)
      .map(({ cells }) => (cells.filter(Boolean).length > 1 ? knownNames(cells, hints) : 0));
    const size = sheet.rows.reduce((sum, { cells }) => sum + cells.join("").length, 0);
    return { sheet, weight: sheet.hidden || isAside(sheet) ? 0 : 3 ** Math.max(0, ...names) * size };
  });
  const most = Math.max(...weighed.map(({ weight }) => weight));
  // Among sheets that are much alike, the first.
  return weighed.find(({ weight }) => weight * 2 >= most)?.sheet;
}

async function readSheets(source: Source): Promise<Sheet[]> {
  const bytes = await wholeBytes(source);
  try {
    const outline = outlineOf(bytes, source.name);
    const sheets = outline.sheets.map((sheet) => ({ ...sheet, cells: new SheetCells(outline) }));
    readParts(bytes, source.name, new Map(sheets.map(({ part, cells }) => [part, cells])), limits.unpackedBytes);
    return sheets.map((sheet) => ({ ...sheet, rows: sheet.cells.rows() }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source.name} is not an xlsx workbook, or is damaged (${messageOf(error)}). Save it again as .xlsx or CSV.`,
      { cause: error },
    );
  }
}
