import { type Attributes, readParts } from "../../core/zip-parts.ts";
import { limits } from "../files/limits.ts";
import { cellOf } from "./records.ts";
import { isSet, type NumberKind, type Outline } from "./xlsx-outline.ts";

/** Both count from 0. */
export interface Address {
  readonly row: number;
  readonly column: number;
}

/** What the workbook reader misses in a sheet. */
export interface Mendings {
  /** Cells that are merged downwards, to the row `last`. */
  readonly merged: (Address & { readonly last: number })[];
  /** Errors, which it takes for blanks, and dates, times, durations and percentages, which it doesn't always tell apart. */
  readonly texts: (Address & { readonly text: string })[];
  readonly durationColumns: Set<number>;
  /** Formulas with no saved value. */
  readonly unsaved: Address[];
  /** By their numbers, from 1. A filter hides rows too. */
  readonly hiddenRows: Set<number>;
}

const DAY = 86_400_000;
/** The serial number of 1 January 1970, in each of the two systems. */
const [FROM_1900, FROM_1904] = [25_569, 24_107];

export function mendingsOf(bytes: Uint8Array, name: string, part: string, outline: Outline): Mendings {
  const found: Mendings = { merged: [], texts: [], durationColumns: new Set(), unsaved: [], hiddenRows: new Set() };
  const zeros: Address[] = [];
  let calculated = 0;
  let cell: { attributes: Attributes; formula?: boolean; value?: string } = { attributes: {} };
  let inValue = false;

  function finishCell(): void {
    const { attributes, formula, value } = cell;
    const { r = "", s = "0", t = "n" } = attributes;
    const kind = outline.kinds[Number(s)] ?? "number";
    // Only a formula that gives text can have saved an empty value.
    if (formula && t !== "inlineStr" && (value === undefined || (value === "" && t !== "str")))
      found.unsaved.push(addressOf(r));
    else if (formula && value === "0") zeros.push(addressOf(r));
    else if (formula) calculated += 1;
    if (!value) return;
    if (t === "e") found.texts.push({ ...addressOf(r), text: "#N/A" });
    if (t !== "n" || kind === "number") return;
    const text = textOf(Number(value), kind, outline.from1904);
    if (text !== undefined) found.texts.push({ ...addressOf(r), text });
    if (kind === "duration") found.durationColumns.add(addressOf(r).column);
  }

  const reader = {
    open(tag: string, attributes: Attributes): void {
      inValue = tag === "v";
      if (inValue) cell.value = "";
      else if (tag === "c") cell = { attributes };
      else if (tag === "row" && isSet(attributes.hidden)) found.hiddenRows.add(Number(attributes.r));
      else if (tag === "f") cell.formula = true;
      else if (tag === "mergeCell") {
        const [first = "", last = first] = (attributes.ref ?? "").split(":");
        found.merged.push({ ...addressOf(first), last: addressOf(last).row });
      }
    },
    text(text: string): void {
      if (inValue) cell.value += text;
    },
    close(tag: string): void {
      inValue = false;
      if (tag === "c") finishCell();
    },
  };
  readParts(bytes, name, new Map([[part, reader]]), limits.unpackedBytes);
  // XlsxWriter, and so pandas, saves 0 for each formula.
  return outline.uncalculated && calculated === 0 ? { ...found, unsaved: [...found.unsaved, ...zeros] } : found;
}

function addressOf(reference: string): Address {
  const [, letters = "", row] = /^([A-Z]+)(\d+)$/.exec(reference) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(row) - 1, column };
}

/** A date as ISO writes it, a time of day as `13:30:00`, and a duration as a number of days. */
function textOf(serial: number, kind: NumberKind, from1904: boolean): string | undefined {
  if (kind === "percent") return `${Number((100 * serial).toPrecision(15))}%`;
  if (kind === "duration") return String(Number(serial.toPrecision(15)));
  const seconds = Math.round(((serial - (from1904 ? FROM_1904 : FROM_1900)) * DAY) / 1000);
  const date = new Date(seconds * 1000);
  // No spreadsheet shows a later date, so this is a number such as 20130529.
  if (!(date.getUTCFullYear() <= 9999)) return String(serial);
  if (kind === "date") return cellOf(date);
  return serial < 1 ? date.toISOString().slice(11, 19) : undefined;
}
