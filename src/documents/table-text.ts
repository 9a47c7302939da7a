// A table as lines of text, in which each value stands beside its label.
import { TICKED, UNTICKED } from "./symbols.ts";

type Row = readonly string[];

const VALUE =
  /^(?:[<>≤≥~+-]? ?\d|[☐☒]|[ycp]{0,2}[TNM][\dX]|(?:yes|no|not|none|nil|present|absent|positive|negative|seen|identified|clear|involved|uninvolved|n\/a)\b)/i;
const MARK = new RegExp(`^(?:[xX${TICKED}${UNTICKED}])$`);

const isValue = (cell = ""): boolean => VALUE.test(cell) || MARK.test(cell);
const isLabel = (cell: string): boolean => cell !== "" && !isValue(cell);

/** Whether the first row names the values under it, so that a row by itself says nothing. */
function hasHeadings([head = [], ...body]: readonly Row[]): boolean {
  const [first] = body;
  if (first === undefined || head.length < 2 || !head.every(isLabel) || first.length !== head.length) return false;
  // "Name | Smith | Site | colon" is a row of labels and values, and so is a row of a table with two columns.
  const mayBePairs = head.length % 2 === 0 && !body.some((row) => row.some((cell, i) => i % 2 === 0 && isValue(cell)));
  return !mayBePairs && body.some((row) => row.some(isValue));
}

/** In a grid of marks, a cross stands for the heading of its column. */
function withMarksNamed([head = [], ...body]: readonly Row[]): Row[] | undefined {
  const cells = body.flatMap((row) => row.slice(1)).filter(Boolean);
  const isGrid = head.length > 2 && cells.length > 0 && cells.every((cell) => MARK.test(cell));
  if (!isGrid || head.slice(1).some((cell) => MARK.test(cell) || cell === "")) return undefined;
  const isMarked = (cell: string): boolean => cell !== "" && cell !== UNTICKED;
  return body.map(([label = "", ...marks]) => [
    `${label.replace(/:$/, "")}:`,
    marks.flatMap((mark, i) => (isMarked(mark) ? (head[i + 1] ?? []) : [])).join(", "),
  ]);
}

export function tableText(rows: readonly Row[]): string {
  const [head = [], ...body] = rows;
  if (!hasHeadings(rows) || withMarksNamed(rows))
    return (withMarksNamed(rows) ?? rows).map((row) => row.join("\t")).join("\n");
  const labelled = (row: Row): string[] => row.map((cell, i) => `${(head[i] ?? "").replace(/:$/, "")}: ${cell}`);
  return body.map((row) => labelled(row).join("\n")).join("\n\n");
}
