import type { CitationPart } from "./citation-columns.ts";

/** What tells one paper from another, in forms that don't vary between databases. Empty where it isn't known. */
export interface Citation {
  readonly pmid: string;
  readonly doi: string;
  readonly title: string;
  /** The opening of the abstract. */
  readonly opening: string;
  readonly names: readonly string[];
  readonly year: number | undefined;
}

/** "Editorial" and "Letter to the editor" are shorter than this, and say nothing of which paper it is. */
const TELLING_TITLE = 20;

export function citationOf(cell: (part: CitationPart) => string): Citation {
  const doi = /10\.\d+\/\S+/.exec(cell("doi").replace(/%2f/gi, "/"))?.[0] ?? "";
  const year = /\d{4}/.exec(cell("year"))?.[0];
  // Initials would match by chance.
  const names = (unaccented(cell("authors")).match(/\p{L}{2,}/gu) ?? []).filter(
    (word) => !/^\p{Lu}{2}$|^(and|et|al)$/u.test(word),
  );
  return {
    pmid: /^(?:PMID:? *)?0*([1-9]\d*)(?:\.0)?$/i.exec(cell("pmid"))?.[1] ?? "",
    doi: doi.toLowerCase().replace(/[.,;]+$/, ""),
    title: letters(cell("title")),
    opening: letters(
      cell("abstract")
        .slice(0, 300)
        .replace(/^\[No abstract.*/i, ""),
    ).slice(0, 100),
    names: names.slice(0, 20).map((name) => name.toLowerCase()),
    year: year === undefined ? undefined : Number(year),
  };
}

function unaccented(text: string): string {
  return text.normalize("NFKD").replace(/(?<=\p{sc=Latin})\p{M}+/gu, "");
}

/** A plus stays, since HER2+ is not HER2-. */
function letters(text: string): string {
  const plain = text.replace(/<\/?(i|b|em|sub|sup|inf)>|&(amp|lt|gt|quot);/gi, "");
  return unaccented(plain)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+]/gu, "");
}

export const differIn = (part: "pmid" | "doi" | "title", a: Citation, b: Citation): boolean =>
  a[part] !== "" && b[part] !== "" && a[part] !== b[part];

const shareAuthor = (a: Citation, b: Citation): boolean => a.names.some((name) => b.names.includes(name));
const haveOtherAuthors = (a: Citation, b: Citation): boolean =>
  a.names.length > 0 && b.names.length > 0 && !shareAuthor(a, b);

/** Of two records with one DOI. All the abstracts of a meeting may share theirs, while a title may be translated. */
export function isSameByDoi(a: Citation, b: Citation, isSupplement: boolean): boolean {
  return !differIn("title", a, b) || !(isSupplement || haveOtherAuthors(a, b));
}

/** Of two records with one title. A paper may be online a year before it is in print. */
export function isSameByTitle(a: Citation, b: Citation): boolean {
  const yearsApart = a.year === undefined || b.year === undefined ? 0 : Math.abs(a.year - b.year);
  if (yearsApart > 1) return false;
  if (a.opening !== "" && a.opening === b.opening) return true;
  return a.title.length >= TELLING_TITLE ? !haveOtherAuthors(a, b) : shareAuthor(a, b) && yearsApart === 0;
}
