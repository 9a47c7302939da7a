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

export interface LabellingWorkbook {
  readonly items: readonly { readonly id: string; readonly text: string }[];
  readonly choices: readonly { readonly name: string; readonly description?: string | undefined }[];
  /** How many label columns each item has. */
  readonly columns: number;
}

const TEXT_WIDTH = 120;

/** Every cell is typed as text, so that an id keeps its zeros and nothing becomes a formula. */
const cell = (value: string): Cell => ({ value, type: String, format: "@", wrap: true, alignVertical: "top" });
const heading = (value: string): Cell => ({ value, type: String, fontWeight: "bold" });

export async function writeWorkbook(path: string, { items, choices, columns }: LabellingWorkbook): Promise<void> {
  const names = Array.from({ length: columns }, (_, i) => (columns === 1 ? "label" : `label ${i + 1}`));
  const heightOf = (text: string): number =>
    Math.min(409, 15 * text.split("\n").reduce((lines, line) => lines + Math.ceil((line.length + 1) / TEXT_WIDTH), 1));
  const itemSheet = {
    sheet: "Items",
    stickyRowsCount: 1,
    columns: [{ width: 16 }, { width: TEXT_WIDTH }, ...names.map(() => ({ width: 32 }))],
    // Excel shows a long cell that has the text format as hash marks.
    data: [
      ["id", "text", ...names].map(heading),
      ...items.map(({ id, text }) => [
        cell(id),
        { value: text, type: String, wrap: true, alignVertical: "top", height: heightOf(text) } as const,
        ...names.map(() => cell("")),
      ]),
    ],
  };
  const labelSheet = {
    sheet: "Labels",
    columns: [{ width: 45 }, { width: 100 }],
    data: [
      ["choice", "meaning"].map(heading),
      ...choices.map(({ name, description = "" }) => [cell(name), { value: description, type: String, wrap: true }]),
    ],
  };
  // The list is on a sheet of its own, since one written into the rule can't hold a comma or pass 255 characters.
  const rule =
    `<dataValidations count="1"><dataValidation type="list" allowBlank="1" showErrorMessage="1" ` +
    `sqref="C2:${getCellAddress(items.length, columns + 1)}"><formula1>Labels!$A$2:$A$${choices.length + 1}</formula1></dataValidation></dataValidations>`;
  const file = "xl/worksheets/sheet{id}.xml";
  const order = getOrderOfSiblings(file, "worksheet") ?? [];
  const transform = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string =>
    sheetIndex === 0 ? insertElementMarkupAccordingToOrderOfSiblings(xml, rule, order, "worksheet") : xml;
  const dropDown: Feature<Buffer | Blob | Stream> = { files: { transform: { [file]: { transform } } } };
  const workbook =
    choices.length > 0
      ? writeExcelFile([itemSheet, labelSheet], { features: [dropDown] })
      : writeExcelFile([itemSheet]);
  const bytes = await workbook.toBuffer();
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, [bytes]);
}
