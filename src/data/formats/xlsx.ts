import { Unzip, UnzipInflate } from "fflate";
import readWorkbook from "read-excel-file/node";
import { InputError, messageOf } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { gridTable, knownNames, type OpenOptions } from "../grid.ts";
import { limits, unpacksTooLarge } from "../limits.ts";
import { cellOf } from "../records.ts";
import { type Source, wholeBytes } from "../source.ts";
import type { Row, Table } from "../table.ts";

interface Sheet {
  readonly name: string;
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
  const notice = `${source.name}: reading the sheet ${quoted(sheet.name)}, not ${others.join(" or ")}. --sheet changes that.`;
  const notices = stated === undefined && others.length > 0 ? [notice] : [];
  return gridTable(
    { name: source.name, format: "xlsx", facts: { sheet: sheet.name }, notices, rows: () => sheet.rows },
    options,
  );
}

/** The first sheet that has the most expected column names; where none has any, the one with the most cells. */
function likeliest(sheets: readonly Sheet[], { hints }: OpenOptions): Sheet | undefined {
  const weighed = sheets.map((sheet) => ({
    sheet,
    known: Math.max(
      0,
      ...sheet.rows.slice(0, 20).map(({ cells }) => (cells.filter(Boolean).length > 1 ? knownNames(cells, hints) : 0)),
    ),
    cells: sheet.rows.reduce((sum, { cells }) => sum + cells.filter(Boolean).length, 0),
  }));
  return weighed.sort((a, b) => b.known - a.known || (a.known === 0 ? b.cells - a.cells : 0))[0]?.sheet;
}

async function readSheets(source: Source): Promise<Sheet[]> {
  const bytes = await wholeBytes(source);
  try {
    checkUnpackedSize(bytes, source.name);
    const sheets = await readWorkbook(bytes, { trim: false, parseNumber: shown });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data
        .map((row, i) => ({ number: i + 1, cells: row.map(cellText) }))
        .filter(({ cells }) => cells.some(Boolean)),
    }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${source.name} is not an xlsx workbook, or is damaged (${messageOf(error)}). Save it again as .xlsx or CSV.`,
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

/** Counts what really comes out, since an archive can understate its sizes. */
function checkUnpackedSize(bytes: Uint8Array, name: string): void {
  let size = 0;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    if ((file.originalSize ?? 0) > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes);
    file.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      if (size > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  const step = 1 << 14;
  for (let start = 0; start < bytes.length; start += step) {
    unzip.push(bytes.subarray(start, start + step), start + step >= bytes.length);
  }
}
