import type { Blob } from "node:buffer";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Stream } from "node:stream";
import writeExcelFile, { type Cell, type Feature } from "write-excel-file/node";
import {
  getCellAddress,
  getOrderOfSiblings,
  insertElementMarkupAccordingToOrderOfSiblings,
} from "write-excel-file/utility";
import { replaceFile } from "../core/replace-file.ts";
import { RECORD_SHEET } from "../data/options.ts";

/** Columns that the expert fills in, with the drop-down that they share. */
export interface AnswerList {
  readonly columns: readonly string[];
  readonly choices: readonly { readonly name: string; readonly description?: string | undefined }[];
  readonly question?: string;
  /** Whether a cell may also hold what is not on the list. */
  readonly takesTyping?: boolean;
}

export interface LabellingWorkbook {
  /** `given` is what an earlier sheet has under the columns. */
  readonly items: readonly {
    readonly id: string;
    readonly text: string;
    readonly given?: readonly string[] | undefined;
  }[];
  readonly lists: readonly AnswerList[];
  /** The cells that record how the items were drawn. */
  readonly record: readonly string[];
}

/** Excel's limit. */
export const LONGEST_CELL = 32_767;

const fitted = (text: string): string =>
  text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 20)} [cut short]` : text;

const TEXT_WIDTH = 120;

/** Every cell is typed as text, so that an id keeps its zeros and nothing becomes a formula. */
const cell = (value: string): Cell => ({ value, type: String, format: "@", wrap: true, alignVertical: "top" });
const heading = (value: string): Cell => ({ value, type: String, fontWeight: "bold" });

/** The lists are on a sheet of their own, since one written into a rule can't hold a comma or pass 255 characters. */
function dropDowns(lists: readonly AnswerList[], items: number): { rows: Cell[][]; rules: string[] } {
  const rows: Cell[][] = [["choice", "meaning"].map(heading)];
  const rules: string[] = [];
  let column = 2;
  for (const { columns, choices, question, takesTyping } of lists) {
    if (question) rows.push([columns.join(", "), question].map(heading));
    const cells = `${getCellAddress(1, column)}:${getCellAddress(items, column + columns.length - 1)}`;
    const source = `Labels!$A$${rows.length + 1}:$A$${rows.length + choices.length}`;
    if (choices.length > 0)
      rules.push(
        `<dataValidation type="list" allowBlank="1" showErrorMessage="${takesTyping ? 0 : 1}" sqref="${cells}"><formula1>${source}</formula1></dataValidation>`,
      );
    for (const { name, description = "" } of choices)
      rows.push([cell(name), { value: description, type: String, wrap: true }]);
    column += columns.length;
  }
  return { rows, rules };
}

export async function writeWorkbook(path: string, { items, lists, record }: LabellingWorkbook): Promise<void> {
  const names = lists.flatMap(({ columns }) => columns);
  const heightOf = (text: string): number =>
    Math.min(409, 15 * text.split("\n").reduce((lines, line) => lines + Math.ceil((line.length + 1) / TEXT_WIDTH), 1));
  const itemSheet = {
    sheet: "Items",
    stickyRowsCount: 1,
    columns: [{ width: 16 }, { width: TEXT_WIDTH }, ...names.map(() => ({ width: 32 }))],
    // Excel shows a long cell that has the text format as hash marks.
    data: [
      ["id", "text", ...names].map(heading),
      ...items.map(({ id, text, given }) => [
        cell(id),
        { value: fitted(text), type: String, wrap: true, alignVertical: "top", height: heightOf(text) } as const,
        ...names.map((_, i) => cell(given?.[i] ?? "")),
      ]),
    ],
  };
  const { rows, rules } = dropDowns(lists, items.length);
  const labelSheet = { sheet: "Labels", columns: [{ width: 45 }, { width: 100 }], data: rows };
  const recordSheet = { sheet: RECORD_SHEET, data: record.map((value) => [{ value, type: String }]) };
  const rule = `<dataValidations count="${rules.length}">${rules.join("")}</dataValidations>`;
  const file = "xl/worksheets/sheet{id}.xml";
  const order = getOrderOfSiblings(file, "worksheet") ?? [];
  const transform = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string =>
    sheetIndex === 0 ? insertElementMarkupAccordingToOrderOfSiblings(xml, rule, order, "worksheet") : xml;
  const dropDown: Feature<Buffer | Blob | Stream> = { files: { transform: { [file]: { transform } } } };
  const workbook =
    rules.length > 0
      ? writeExcelFile([itemSheet, labelSheet, recordSheet], { features: [dropDown] })
      : writeExcelFile([itemSheet, recordSheet]);
  const bytes = await workbook.toBuffer();
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, [bytes]);
}

/** Text becomes a number only where that loses nothing, so 007 and a long id stay as they are. */
function typedCell(value: string | number | undefined): Cell {
  if (value === undefined || value === "") return null;
  const isNumber =
    typeof value === "number" || (/^-?\d{1,11}(\.\d+)?(e-\d+)?$/.test(value) && String(Number(value)) === value);
  return isNumber ? Number(value) : { value: fitted(value), type: String };
}

export async function writeTable(
  path: string,
  head: readonly string[],
  rows: readonly (readonly (string | number | undefined)[])[],
): Promise<void> {
  const widthOf = (name: string, column: number): number =>
    Math.min(50, 2 + Math.max(name.length, ...rows.slice(0, 100).map((row) => String(row[column] ?? "").length)));
  const sheet = {
    sheet: "Table",
    stickyRowsCount: 1,
    columns: head.map((name, column) => ({ width: widthOf(name, column) })),
    data: [head.map(heading), ...rows.map((row) => row.map(typedCell))],
  };
  replaceFile(path, [await writeExcelFile([sheet]).toBuffer()]);
}
