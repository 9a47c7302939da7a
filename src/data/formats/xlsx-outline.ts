import { Unzip, UnzipInflate } from "fflate";
import { SaxesParser } from "saxes";
import { limits, unpacksTooLarge } from "../files/limits.ts";

export interface SheetOutline {
  readonly name: string;
  readonly hidden: boolean;
  /** Cells that are merged downwards. Rows and columns count from 0. */
  readonly merged: readonly { readonly column: number; readonly first: number; readonly last: number }[];
}

const KEPT_END = 1_000_000;

/** What the workbook reader doesn't tell: which sheets are grids, which are hidden, and which cells are merged. */
export function outlineOf(bytes: Uint8Array, name: string): SheetOutline[] {
  const ends = partEnds(bytes, name);
  const relations = tagsOf(ends.get("xl/_rels/workbook.xml.rels"), "Relationship");
  return tagsOf(ends.get("xl/workbook.xml"), "sheet").flatMap((sheet) => {
    const id = Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1];
    const { Type = "", Target = "" } = relations.find(({ Id }) => Id === id) ?? {};
    if (!Type.endsWith("/worksheet")) return [];
    const xml = ends.get(Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`) ?? "";
    const merged = [...xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g)].map(
      ([, letters = "", first, last]) => ({
        column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
        first: Number(first) - 1,
        last: Number(last) - 1,
      }),
    );
    return [{ name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), merged }];
  });
}

function tagsOf(xml: string | undefined, name: string): Record<string, string>[] {
  if (xml === undefined) throw new Error("it has no workbook in it");
  const found: Record<string, string>[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => {
    if (tag.name.replace(/.*:/, "") === name) found.push(tag.attributes);
  });
  parser.write(xml).close();
  return found;
}

/** The end of each XML part, where merges are listed. It counts what really comes out, since an archive can understate that. */
function partEnds(bytes: Uint8Array, name: string): Map<string, string> {
  const ends = new Map<string, string>();
  let size = 0;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    if ((file.originalSize ?? 0) > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes);
    const decoder = new TextDecoder();
    const isSheet = file.name.includes("sheets/");
    file.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      if (size > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes);
      if (!isSheet && !file.name.includes("workbook")) return;
      const text = (ends.get(file.name) ?? "") + decoder.decode(chunk, { stream: true });
      ends.set(file.name, isSheet && text.length > 2 * KEPT_END ? text.slice(-KEPT_END) : text);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  const step = 1 << 14;
  for (let start = 0; start < bytes.length; start += step) {
    unzip.push(bytes.subarray(start, start + step), start + step >= bytes.length);
  }
  return ends;
}
