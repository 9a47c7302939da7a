import { posix } from "node:path";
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

/** By the numbers of the built-in formats, of which those from 27 on are East Asia's and Thailand's. */
function builtInKind(id: number): NumberKind {
  if (id === 9 || id === 10) return "percent";
  if ([18, 19, 20, 21, 32, 33, 45, 46, 47, 75, 76, 78, 79, 80].includes(id))
    return id === 46 || id === 79 ? "duration" : "time";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81)
    ? "date"
    : "number";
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
  const read = (parts: [string, PartReader][]): void => readParts(bytes, name, new Map(parts), limits.unpackedBytes);
  read([
    ["xl/workbook.xml", book],
    ["xl/_rels/workbook.xml.rels", relations],
  ]);
  if (book.named("sheet").length === 0) throw new Error("it has no workbook in it");
  const related = (type: string): { id: string; part: string }[] =>
    relations
      .named("Relationship")
      .filter(({ Type = "" }) => Type.endsWith(`/${type}`))
      .map(({ Id = "", Target = "" }) => ({ id: Id, part: posix.resolve("/xl", Target).slice(1) }));
  read([
    [related("styles")[0]?.part ?? "xl/styles.xml", styles],
    [related("sharedStrings")[0]?.part ?? "xl/sharedStrings.xml", shared],
  ]);

  const sheets = book.named("sheet").flatMap((sheet) => {
    const id = Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1];
    const part = related("worksheet").find((own) => own.id === id)?.part;
    return part ? [{ name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), part }] : [];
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
  // b, e and g are years and eras of other calendars, and a is the weekday.
  if (/[^ymdhstabeg\W]|[#?]/.test(codes)) return "number";
  return /[yde]/.test(codes) ? "date" : /[hs]/.test(codes) ? "time" : /m/.test(codes) ? "date" : "number";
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

  take(): string {
    const text = unescaped(this.#text);
    this.#text = "";
    return text;
  }
}

/** What XML can't hold is written as _x000D_. */
export const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
