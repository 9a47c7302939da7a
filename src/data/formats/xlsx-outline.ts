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
  /** The texts that cells share. */
  readonly strings: readonly string[];
  readonly from1904: boolean;
  /** Whether its writer left the formulas for a spreadsheet to work out. */
  readonly uncalculated: boolean;
}

/** By the numbers of the built-in formats, of which those from 27 on are East Asia's. */
function builtInKind(id: number): NumberKind {
  if (id === 9 || id === 10) return "percent";
  if ([18, 19, 20, 21, 32, 33, 45, 46, 47].includes(id)) return id === 46 ? "duration" : "time";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "date" : "number";
}

export const isSet = (flag = ""): boolean => flag === "1" || flag === "true";

/** All of a workbook but its sheets' cells. */
export function outlineOf(bytes: Uint8Array, name: string): Outline {
  const [book, relations, styles] = [new Tags(), new Tags(), new Tags()];
  const [runs, strings] = [new TextRuns(), [] as string[]];
  const shared: PartReader = {
    open: (tag) => runs.open(tag),
    text: (text) => runs.text(text),
    close: (tag) => (tag === "si" ? strings.push(runs.take()) : runs.close(tag)),
  };
  const parts = {
    "workbook.xml": book,
    "_rels/workbook.xml.rels": relations,
    "styles.xml": styles,
    "sharedStrings.xml": shared,
  };
  readParts(
    bytes,
    name,
    new Map(Object.entries(parts).map(([part, reader]) => [`xl/${part}`, reader])),
    limits.unpackedBytes,
  );
  if (book.named("sheet").length === 0) throw new Error("it has no workbook in it");

  const sheets = book.named("sheet").flatMap((sheet) => {
    const id = Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1];
    const { Type = "", Target = "" } = relations.named("Relationship").find(({ Id }) => Id === id) ?? {};
    const part = Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`;
    return Type.endsWith("/worksheet")
      ? [{ name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), part }]
      : [];
  });
  const kinds = new Map(
    styles.named("numFmt", "numFmts").map(({ numFmtId, formatCode = "" }) => [numFmtId, kindOf(formatCode)]),
  );
  return {
    sheets,
    strings,
    kinds: styles.named("xf", "cellXfs").map(({ numFmtId }) => kinds.get(numFmtId) ?? builtInKind(Number(numFmtId))),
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

/** Gathers a text from its runs, without the pronunciation that Japanese has beside them. */
export class TextRuns {
  #text = "";
  #within = { t: false, rPh: false };

  open(tag: string): void {
    if (tag === "t" || tag === "rPh") this.#within[tag] = true;
  }

  text(text: string): void {
    if (this.#within.t && !this.#within.rPh) this.#text += text;
  }

  close(tag: string): void {
    if (tag === "t" || tag === "rPh") this.#within[tag] = false;
  }

  /** What XML can't hold is written as _x000D_. */
  take(): string {
    const text = this.#text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    );
    this.#text = "";
    return text;
  }
}
