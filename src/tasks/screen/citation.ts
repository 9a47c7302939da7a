// A record as RIS, for a reference manager.
import { oneLine } from "../../core/words.ts";
import { citationColumns } from "../../data/corpus/citation-columns.ts";
import type { Document } from "../../data/corpus/documents.ts";
import { columnKey, type Table } from "../../data/table/table.ts";
import { isMissing } from "../../data/table/values.ts";
import type { Input } from "./types.ts";

type Citation = Input["citation"];

const PARTS = {
  title: "TI",
  authors: "AU",
  year: "PY",
  journal: "JO",
  volume: "VL",
  pages: "SP",
  doi: "DO",
  pmid: "AN",
} as const;
const COLUMNS: Readonly<Record<string, string>> = {
  issue: "IS",
  pageend: "EP",
  endpage: "EP",
  issn: "SN",
  url: "UR",
  link: "UR",
  keywords: "KW",
  authorkeywords: "KW",
  mesh: "KW",
  language: "LA",
  publisher: "PB",
};
/** The tags of other formats that no column has. */
const TAGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  medline: { IP: "IS", IS: "SN", AD: "AD", TA: "J2", PL: "CY", PMC: "C2" },
  "web-of-science": { IS: "IS", EP: "EP", SN: "SN", C1: "AD", PU: "PB" },
};

/** A table's records, but for their abstracts, which the texts have. One that came as RIS keeps every field as it was. */
export function citationReader(table: Table): (document: Document) => Citation {
  const parts = citationColumns(table);
  const tagged = table.columns.map((name, place) => {
    const part = Object.entries(PARTS).find(([own]) => parts[own as keyof typeof PARTS] === place);
    return part?.[1] ?? (Object.hasOwn(COLUMNS, columnKey(name)) ? COLUMNS[columnKey(name)] : undefined);
  });
  return ({ cells, tags, id }) => {
    if (tags?.format === "ris") {
      const abstract = tags.fields.some(([tag, value]) => tag === "AB" && value.trim()) ? "AB" : "N2";
      return tags.fields.filter(([tag]) => tag !== abstract);
    }
    const ofCells = tagged.flatMap((tag, place) => {
      const cell = cells[place] ?? "";
      return tag && !isMissing(cell)
        ? (tag === "AU" || tag === "KW" ? cell.split(";") : [cell]).map((own) => [tag, own] as const)
        : [];
    });
    const others = (tags?.fields ?? []).flatMap(([tag, value]) => {
      const own = TAGS[tags?.format ?? ""]?.[tag];
      return own ? [[own, value] as const] : [];
    });
    return [["TY", "JOUR"], ["ID", id], ...ofCells, ...others];
  };
}

export function risOf({ text, title, citation }: Input, note: string): string {
  const isTitled = citation.some(([tag]) => /^(TI|T1|CT|BT)$/.test(tag));
  const added = [
    ["TI", isTitled ? "" : title],
    ["AB", isTitled && text.startsWith(title) ? text.slice(title.length) : text],
    ["N1", note],
  ];
  const lines = [...citation, ...added].flatMap(([tag, value = ""]) =>
    value.trim() ? `${tag}  - ${oneLine(value)}\r\n` : [],
  );
  return `${lines.join("")}ER  - \r\n\r\n`;
}
