import readWorkbook from "read-excel-file/node";
import { InputError, messageOf } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { type Source, wholeBytes } from "../files/source.ts";
import type { OpenOptions } from "../options.ts";
import type { Row, Table } from "../table/table.ts";
import { headedTable } from "./headed-table.ts";
import { knownNames } from "./header.ts";
import { cellOf } from "./records.ts";
import { outlineOf } from "./xlsx-outline.ts";

interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  readonly rows: readonly Row[];
}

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
  const others = sheets.filter((other) => other !== sheet && other.rows.length > 0).map(({ name }) => quoted(name));
  const notice = `${source.name}: reading the sheet ${quoted(sheet.name)}, not ${others.join(" or ")}. \`sheet\` changes that.`;
  const notices = stated === undefined && others.length > 0 ? [notice] : [];
  return headedTable(
    { name: source.name, format: "xlsx", facts: { sheet: sheet.name }, notices, rows: () => sheet.rows },
    options,
  );
}

/** The visible sheet with the most expected column names and then the most text. A codebook has names, but little text. */
function likeliest(sheets: readonly Sheet[], { hints }: OpenOptions): Sheet | undefined {
  const weighed = sheets.map((sheet) => {
    const names = sheet.rows
      .slice(0, 20)
      .map(({ cells }) => (cells.filter(Boolean).length > 1 ? knownNames(cells, hints) : 0));
    const size = sheet.rows.reduce((sum, { cells }) => sum + cells.join("").length, 0);
    return { sheet, weight: sheet.hidden ? 0 : 3 ** Math.max(0, ...names) * size };
  });
  const most = Math.max(...weighed.map(({ weight }) => weight));
  // Among sheets that are much alike, the first.
  return weighed.find(({ weight }) => weight * 2 >= most)?.sheet;
}

async function readSheets(source: Source): Promise<Sheet[]> {
  const bytes = await wholeBytes(source);
  try {
    const outline = outlineOf(bytes, source.name);
    const settings = { trim: false, parseNumber: shown, sheets: outline.map(({ name }) => name) };
    const sheets = await readWorkbook(bytes, settings);
    return outline.map(({ name, hidden, merged }) => {
      const data = sheets.find(({ sheet }) => sheet === name)?.data ?? [];
      const grid = data.map((row) => row.map(cellText));
      const verbatim = (i: number, cells: readonly string[]): string[] =>
        cells.map((cell, j) => (typeof data[i]?.[j] === "string" ? String(data[i]?.[j]) : cell));
      // A cell that is merged over several rows holds for each of them, but only the first has its value.
      for (const { column, first, last } of merged) {
        for (const row of grid.slice(first + 1, last + 1))
          if (row.some(Boolean) && column < row.length) row[column] = grid[first]?.[column] ?? "";
      }
      return {
        name,
        hidden,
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
