import readWorkbook from "read-excel-file/node";
import { InputError, messageOf } from "../../core/errors.ts";
import { fold, listed, quoted, suggestion } from "../../core/words.ts";
import { type Source, wholeBytes } from "../files/source.ts";
import { type OpenOptions, RECORD_SHEET, TEXTS_SHEET } from "../options.ts";
import { placeOf } from "../table/column-reader.ts";
import { columnKey, type Row, type Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { headedTable } from "./headed-table.ts";
import { knownNames } from "./header.ts";
import { cellOf } from "./records.ts";
import { type Address, type Mendings, mendingsOf } from "./xlsx-cells.ts";
import { outlineOf } from "./xlsx-outline.ts";

interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  readonly rows: readonly Row[];
  /** Reads the sheet again. */
  mendings(): Mendings;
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
  const mendings = sheet.mendings();
  const isHidden = ({ number }: Row): boolean => !options["hidden-rows"] && mendings.hiddenRows.has(number);
  const rows = mended(sheet.rows, mendings).map((row) => ({ ...row, isHidden: isHidden(row) }));
  const table = await headedTable(
    { name: source.name, format: "xlsx", facts: { sheet: sheet.name }, notices, rows: () => rows },
    options,
  );
  const durations = [...mendings.durationColumns].flatMap((column) => table.columns[column] ?? []);
  const inDays = `${source.name}: the durations under ${listed(durations.map(quoted))} are read as numbers of days.`;
  return {
    ...withUnsaved(table, mendings.unsaved, options),
    sheets: names,
    hidesRows: rows.some(isHidden),
    notices: [...table.notices, ...(durations.length > 0 ? [inDays] : [])],
  };
}

function mended(rows: readonly Row[], { texts, merged, unsaved }: Mendings): Row[] {
  const grid = new Map(rows.map(({ number, cells }) => [number - 1, [...cells]]));
  function put({ row, column }: Address, text: string): void {
    const cells = grid.get(row);
    if (cells && column < cells.length) cells[column] = text;
  }
  for (const cell of texts) put(cell, cell.text);
  for (const cell of unsaved) put(cell, "");
  // A cell that is merged over several rows holds for each of them, but only the first has its value.
  const end = rows.at(-1)?.number ?? 0;
  for (const { row: first, column, last } of merged) {
    for (let row = first + 1; row <= Math.min(last, end); row++) put({ row, column }, grid.get(first)?.[column] ?? "");
  }
  return rows
    .map((row) => {
      const cells = grid.get(row.number - 1) ?? [];
      return { ...row, cells, verbatim: cells.map((cell, i) => (cell === row.cells[i] && row.verbatim?.[i]) || cell) };
    })
    .filter(({ cells }) => cells.some(Boolean));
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
    const settings = { trim: false, parseNumber: shown, sheets: outline.sheets.map(({ name }) => name) };
    const sheets = await readWorkbook(bytes, settings);
    return outline.sheets.map(({ name, hidden, part }) => {
      const data = sheets.find(({ sheet }) => sheet === name)?.data ?? [];
      const grid = data.map((row) => row.map(cellText));
      const verbatim = (i: number, cells: readonly string[]): string[] =>
        cells.map((cell, j) => (typeof data[i]?.[j] === "string" ? String(data[i]?.[j]) : cell));
      return {
        name,
        hidden,
        mendings: () => mendingsOf(bytes, source.name, part, outline),
        rows: grid
          .map((cells, i) => ({ number: i + 1, cells, verbatim: verbatim(i, cells) }))
          .filter(({ cells }) => cells.some(Boolean)),
      };
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source.name} is not an xlsx workbook, or is damaged (${messageOf(error)}). Save it again as .xlsx or CSV.`,
      { cause: error },
    );
  }
}

function cellText(value: unknown): string {
  return cellOf(value).replace(/\r\n?/g, "\n");
}

/** A number as Excel shows it: at 15 digits, where the file has 17. A whole number keeps all of its digits. */
function shown(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}
