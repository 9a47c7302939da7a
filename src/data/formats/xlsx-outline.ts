import { type Attributes, type PartReader, readParts } from "../../core/zip-parts.ts";
import { limits } from "../files/limits.ts";

export interface SheetOutline {
  readonly name: string;
  readonly hidden: boolean;
  /** Its file in the archive. */
  readonly part: string;
}

/** What a number stands for, by its format. */
export type NumberKind = "date" | "time" | "duration" | "percent" | "number";

export interface Outline {
  /** The sheets that are grids. */
  readonly sheets: readonly SheetOutline[];
  /** By the number of a cell's style. */
  readonly kinds: readonly NumberKind[];
  readonly from1904: boolean;
  /** Whether its writer left the formulas for a spreadsheet to work out. */
  readonly uncalculated: boolean;
}

/** The built-in formats that the workbook reader takes for dates or plain numbers, and are not. */
const BUILT_IN = {
  9: "0%",
  10: "0.00%",
  18: "h:mm",
  19: "h:mm:ss",
  20: "h:mm",
  21: "h:mm:ss",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss",
};

export const isSet = (flag = ""): boolean => flag === "1" || flag === "true";

/** What the workbook reader doesn't tell of a workbook. */
export function outlineOf(bytes: Uint8Array, name: string): Outline {
  const [book, relations, styles] = [new Tags(), new Tags(), new Tags()];
  const parts = { "xl/workbook.xml": book, "xl/_rels/workbook.xml.rels": relations, "xl/styles.xml": styles };
  readParts(bytes, name, new Map(Object.entries(parts)), limits.unpackedBytes);
  if (book.named("sheet").length === 0) throw new Error("it has no workbook in it");

  const sheets = book.named("sheet").flatMap((sheet) => {
    const id = Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1];
    const { Type = "", Target = "" } = relations.named("Relationship").find(({ Id }) => Id === id) ?? {};
    const part = Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`;
    return Type.endsWith("/worksheet")
      ? [{ name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), part }]
      : [];
  });
  const formats = new Map(Object.entries(BUILT_IN));
  for (const { numFmtId = "", formatCode = "" } of styles.named("numFmt", "numFmts")) formats.set(numFmtId, formatCode);
  return {
    sheets,
    kinds: styles.named("xf", "cellXfs").map(({ numFmtId = "" }) => kindOf(formats.get(numFmtId) ?? "")),
    from1904: isSet(book.named("workbookPr")[0]?.date1904),
    uncalculated: isSet(book.named("calcPr")[0]?.fullCalcOnLoad),
  };
}

function kindOf(format: string): NumberKind {
  const unquoted = format.toLowerCase().replace(/"[^"]*"|[\\_*]./g, "");
  if (unquoted.includes("%")) return "percent";
  if (/\[(h+|m+|s+)\]/.test(unquoted)) return "duration";
  const codes = unquoted.replace(/\[[^\]]*\]|am\/pm|a\/p|(?<=s)\.0+|;.*/g, "");
  if (/[^ymdhst\W]|[#?]/.test(codes)) return "number";
  return /[yd]/.test(codes) ? "date" : /[hs]/.test(codes) ? "time" : "number";
}

/** All the tags of a small part. */
class Tags implements PartReader {
  readonly #found: { name: string; parent: string | undefined; attributes: Attributes }[] = [];
  readonly #path: string[] = [];

  open(name: string, attributes: Attributes): void {
    this.#found.push({ name, parent: this.#path.at(-1), attributes });
    this.#path.push(name);
  }

  close(): void {
    this.#path.pop();
  }

  named(name: string, parent?: string): Attributes[] {
    return this.#found
      .filter((tag) => tag.name === name && tag.parent === (parent ?? tag.parent))
      .map(({ attributes }) => attributes);
  }
}
