// tables.docx: the report's tables as a journal has them, with three rules and a note below.
import {
  AlignmentType,
  BorderStyle,
  Document,
  Packer,
  PageOrientation,
  Paragraph,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import { cellText, type TableBlock } from "../core/blocks.ts";
import { printable } from "./figures/labels.ts";
import { layOut, type Report } from "./lay-out.ts";

/** A longer table is a list of items, and no manuscript's. */
const MOST_ROWS = 150;
/** The width of an A4 page's text, upright and on its side, and that of a character. In twentieths of a point. */
const [UPRIGHT, SIDEWAYS, CHARACTER] = [9026, 13958, 95];
const RULE = { style: BorderStyle.SINGLE, size: 6, color: "000000" };

const paragraph = (text: string, run: { bold?: boolean; size?: number }, more: object = {}): Paragraph =>
  new Paragraph({ children: [new TextRun({ text: printable(text), ...run })], ...more });

function sectionOf({ title, caption, head, rows }: TableBlock, number: number) {
  const lines = [head, ...rows.map((row) => row.map((cell) => cellText(cell).replace(/^undefined$/, "–")))];
  // A heading may take several lines, and so may a long text.
  const longest = head.map((name, column) =>
    Math.min(
      40,
      Math.max(
        4,
        ...name.split(" ").map(({ length }) => length + 1),
        ...lines.slice(1).map((line) => line[column]?.length ?? 0),
      ),
    ),
  );
  const needed = longest.map((length) => CHARACTER * length + 220);
  const total = needed.reduce((sum, own) => sum + own, 0);
  const isSideways = total > UPRIGHT;
  const columnWidths = needed.map((own) => Math.floor((own * (isSideways ? SIDEWAYS : UPRIGHT)) / total));
  const isFigures = head.map(
    (_, column) => column > 0 && lines.slice(1).every((line) => /^([<−–\d]|$)/.test(line[column] ?? "")),
  );
  const tableRows = lines.map((line, row) => {
    const borders = {
      ...(row === 0 && { top: RULE }),
      ...((row === 0 || row === lines.length - 1) && { bottom: RULE }),
    };
    const children = columnWidths.map((size, column) => {
      const style = {
        alignment: isFigures[column] ? AlignmentType.CENTER : AlignmentType.LEFT,
        spacing: { before: 40, after: 40 },
      };
      return new TableCell({
        borders,
        width: { size, type: WidthType.DXA },
        children: [paragraph(line[column] ?? "", { bold: row === 0 }, style)],
      });
    });
    return new TableRow({ children, tableHeader: row === 0, cantSplit: true });
  });
  return {
    properties: { page: { size: { orientation: isSideways ? PageOrientation.LANDSCAPE : PageOrientation.PORTRAIT } } },
    children: [
      paragraph(`Table ${number}. ${title}`, { bold: true, size: 22 }, { keepNext: true, spacing: { after: 120 } }),
      new Table({ rows: tableRows, columnWidths, layout: TableLayoutType.FIXED, borders: TableBorders.NONE }),
      paragraph(caption ?? "", { size: 18 }, { spacing: { before: 120 } }),
    ],
  };
}

/** Each has a page. Undefined where the report has no table of results. */
export async function wordTables(report: Report): Promise<Uint8Array | undefined> {
  const tables = layOut(report).flatMap(({ blocks, part, isRecord }) =>
    blocks.flatMap((block) =>
      block.kind === "table" &&
      !isRecord &&
      !block.searchable &&
      block.head.length > 1 &&
      block.rows.length <= MOST_ROWS
        ? { ...block, title: [part, block.title].filter(Boolean).join(": ") }
        : [],
    ),
  );
  if (tables.length === 0) return undefined;
  const inOrder = tables.toSorted((a, b) => Number(b.isFirst ?? false) - Number(a.isFirst ?? false));
  const styles = { default: { document: { run: { font: "Times New Roman", size: 20 } } } };
  return Packer.toBuffer(
    new Document({ creator: "coldread", styles, sections: inOrder.map((table, i) => sectionOf(table, i + 1)) }),
  );
}
