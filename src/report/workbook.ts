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
import { READ_ON, RECORD_SHEET, TEXTS_SHEET } from "../data/options.ts";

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
    readonly remarks?: readonly string[];
  }[];
  /** The headings of the items' remarks. With several, what is filled in stands before the text, so as to be in sight. */
  readonly remarks?: readonly string[];
  readonly lists: readonly AnswerList[];
  /** The cells that record how the items were drawn. */
  readonly record: readonly string[];
}

/** Excel's limits for a cell, and for the lines that the tallest row shows. */
const LONGEST_CELL = 32_767;
const [MOST_LINES, LINE_HEIGHT] = [27, 15];

const TEXT_WIDTH = 120;

function textCell(whole: string): { value: string; type: StringConstructor } {
  const fitted = whole.length > LONGEST_CELL ? `${whole.slice(0, LONGEST_CELL - 20)} [cut short]` : whole;
  // The writer drops what XML forbids. That would join words at a page break; but a NUL does keep it from taking
  // "constructor" for a text that it has seen.
  const value = fitted.replace(/[\v\f]|(?![\t\n\r])\p{Cc}/gu, (control) => (/\s/.test(control) ? "\n" : " "));
  return { value: value in Object.prototype ? `${value}\0` : value, type: String };
}

/** Every cell is typed as text, so that an id keeps its zeros and nothing becomes a formula. */
const cell = (value: string): Cell => ({ ...textCell(value), format: "@", wrap: true, alignVertical: "top" });
const heading = (value: string): Cell => ({ ...textCell(value), fontWeight: "bold" });

/** As a cell may wrap them, with room for wide letters. */
const linesOf = (text: string): string[] =>
  text.match(/[^\n\v\f]{0,104}(?:[\n\v\f]|$)|[^\n]{0,103} |.{1,104}/gs)?.slice(0, -1) ?? [];

/** Excel shows a long cell that has the text format as hash marks, so this has none. */
function proseCell(text: string): Cell {
  const height = LINE_HEIGHT * Math.min(MOST_LINES, linesOf(text).length + 1);
  return { ...textCell(text), wrap: true, alignVertical: "top", height };
}

/** Each text that its cell can't show, in pieces that rows can, and where it starts. */
function wholeTexts(items: LabellingWorkbook["items"]): { rows: Cell[][]; pointers: (string | undefined)[] } {
  const rows: Cell[][] = [["id", "text"].map(heading)];
  const known = new Map<string, string>();
  const pointers = items.map(({ id, text }) => {
    const lines = linesOf(text);
    if (lines.length < MOST_LINES || known.has(id)) return known.get(id);
    const pointer = `Only the start shows here. Read it all on the sheet "${TEXTS_SHEET}", from row ${rows.length + 1}.`;
    known.set(id, pointer);
    for (let first = 0; first < lines.length; first += MOST_LINES / 3)
      rows.push([
        cell(id),
        proseCell(
          lines
            .slice(first, first + MOST_LINES / 3)
            .join("")
            .replace(/\n$/, ""),
        ),
      ]);
    return pointer;
  });
  return { rows, pointers };
}

/** The lists are on a sheet of their own, since one written into a rule can't hold a comma or pass 255 characters. */
function dropDowns(lists: readonly AnswerList[], items: number, first: number): { rows: Cell[][]; rules: string[] } {
  const rows: Cell[][] = [["choice", "meaning"].map(heading)];
  const rules: string[] = [];
  let column = first;
  for (const { columns, choices, question, takesTyping } of lists) {
    if (question) rows.push([columns.join(", "), question].map(heading));
    const cells = `${getCellAddress(1, column)}:${getCellAddress(items, column + columns.length - 1)}`;
    const source = `Labels!$A$${rows.length + 1}:$A$${rows.length + choices.length}`;
    if (choices.length > 0 && columns.length > 0)
      rules.push(
        `<dataValidation type="list" allowBlank="1" showErrorMessage="${takesTyping ? 0 : 1}" sqref="${cells}"><formula1>${source}</formula1></dataValidation>`,
      );
    for (const { name, description = "" } of choices) rows.push([cell(name), { ...textCell(description), wrap: true }]);
    column += columns.length;
  }
  return { rows, rules };
}

export async function writeWorkbook(
  path: string,
  { items, lists, remarks = [], record }: LabellingWorkbook,
): Promise<void> {
  const names = lists.flatMap(({ columns }) => columns);
  const whole = wholeTexts(items);
  const added = whole.rows.length > 1 ? [READ_ON] : [];
  const widths = [{ width: 16 }, { width: TEXT_WIDTH }];
  const isTextLast = remarks.length > 1;
  const inOrder = <T>(id: T, text: T, others: T[], last: T[]): T[] =>
    isTextLast ? [id, ...others, text, ...last] : [id, text, ...others, ...last];
  const [narrow, usual] = [{ width: 24 }, { width: 32 }];
  const itemSheet = {
    sheet: "Items",
    stickyRowsCount: 1,
    columns: inOrder(
      { width: 16 },
      { width: TEXT_WIDTH },
      [...remarks, ...names].map(() => (isTextLast ? narrow : usual)),
      added.map(() => usual),
    ),
    data: [
      inOrder("id", "text", [...remarks, ...names], added).map(heading),
      ...items.map(({ id, text, given = [], remarks: own = [] }, item) =>
        inOrder(
          cell(id),
          proseCell(text),
          [...own, ...names.map((_, i) => given[i] ?? "")].map(cell),
          added.map(() => cell(whole.pointers[item] ?? "")),
        ),
      ),
    ],
  };
  const first = [itemSheet, ...added.map(() => ({ sheet: TEXTS_SHEET, columns: widths, data: whole.rows }))];
  const { rows, rules } = dropDowns(lists, items.length, (isTextLast ? 1 : 2) + remarks.length);
  const labelSheet = { sheet: "Labels", columns: [{ width: 45 }, { width: 100 }], data: rows };
  const recordSheet = { sheet: RECORD_SHEET, data: record.map((value) => [textCell(value)]) };
  const rule = `<dataValidations count="${rules.length}">${rules.join("")}</dataValidations>`;
  const file = "xl/worksheets/sheet{id}.xml";
  const order = getOrderOfSiblings(file, "worksheet") ?? [];
  const transform = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string =>
    sheetIndex === 0 ? insertElementMarkupAccordingToOrderOfSiblings(xml, rule, order, "worksheet") : xml;
  const dropDown: Feature<Buffer | Blob | Stream> = { files: { transform: { [file]: { transform } } } };
  const workbook =
    rules.length > 0
      ? writeExcelFile([...first, labelSheet, recordSheet], { features: [dropDown] })
      : writeExcelFile([...first, recordSheet]);
  const bytes = await workbook.toBuffer();
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, [bytes]);
}

/** Text becomes a number only where that loses nothing, so 007 and a long id stay as they are. */
function typedCell(value: string | number | undefined): Cell {
  if (value === undefined || value === "") return null;
  const isNumber =
    typeof value === "number" || (/^-?\d{1,11}(\.\d+)?(e-\d+)?$/.test(value) && String(Number(value)) === value);
  return isNumber ? Number(value) : textCell(value);
}

export async function writeTable(
  path: string,
  head: readonly string[],
  rows: readonly (readonly (string | number | undefined)[])[],
): Promise<{ cutRows: number[] }> {
  const widthOf = (name: string, column: number): number =>
    Math.min(50, 2 + Math.max(name.length, ...rows.slice(0, 100).map((row) => String(row[column] ?? "").length)));
  const sheet = {
    sheet: "Table",
    stickyRowsCount: 1,
    columns: head.map((name, column) => ({ width: widthOf(name, column) })),
    data: [head.map(heading), ...rows.map((row) => row.map(typedCell))],
  };
  replaceFile(path, [await writeExcelFile([sheet]).toBuffer()]);
  return { cutRows: rows.flatMap((row, i) => (row.some((value) => String(value).length > LONGEST_CELL) ? i + 2 : [])) };
}
