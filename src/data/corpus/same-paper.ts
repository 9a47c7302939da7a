// Losing a paper is far worse than reading one twice, so any sign of a second publication keeps both records.
import type { CitationPart } from "./citation-columns.ts";

/** What tells one paper from another, in forms that don't vary between databases. Empty where it isn't known. */
export interface Citation {
  readonly pmid: string;
  readonly doi: string;
  readonly title: string;
  /** The longer words at the start of the abstract. */
  readonly opening: readonly string[];
  readonly names: readonly string[];
  readonly year: number | undefined;
  readonly journal: readonly string[];
  readonly volume: string;
  /** The first. */
  readonly page: string;
}

/** "Editorial" and "Letter to the editor" are shorter than this, and say nothing of which paper it is. */
const TELLING_TITLE = 20;
/** Two abstracts are one if they share this much of their opening's words. */
const SAME_ABSTRACT = 0.75;

const languageNames = new Intl.DisplayNames("en", { type: "language" });
const LANGUAGE = "ar bg cs da de el en es fa fi fr he hr hu it ja ko nl no pl pt ro ru sk sl sr sv th tr uk zh"
  .split(" ")
  .map((code) => languageNames.of(code))
  .join("|");

/** What Ovid and Cochrane add after a title. "[Erratum]" and "[Letter]" are not among it: those are records of their own. */
const DATABASE_NOTE = new RegExp(
  String.raw`\[(?:review|\d+ refs|abstract|see comments?|(?:article in )?(?:(?:${LANGUAGE})[, ]*)+|(?:erratum appears|republished|reprint) in [^\]]*)\]|\((?:structured|provisional) abstract\)|\bLA: \w{2,3}\W*$`,
  "gi",
);

export function citationOf(cell: (part: CitationPart) => string): Citation {
  const doi = /10\.\d+\/\S+/.exec(cell("doi").replace(/%2f/gi, "/"))?.[0] ?? "";
  const year = /\d{4}/.exec(cell("year"))?.[0];
  // Initials would match by chance.
  const names = (unaccented(cell("authors")).match(/\p{L}{2,}/gu) ?? []).filter(
    (word) => !/^\p{Lu}{2}$|^(and|et|al)$/u.test(word),
  );
  const abstract = cell("abstract")
    .slice(0, 400)
    .replace(/^\[No abstract.*/i, "");
  return {
    pmid: /^(?:PMID:? *)?0*([1-9]\d*)(?:\.0)?$/i.exec(cell("pmid"))?.[1] ?? "",
    doi: doi.toLowerCase().replace(/[.,;]+$/, ""),
    title: wordsIn(cell("title").replace(DATABASE_NOTE, "")).join(""),
    opening: [...new Set(wordsIn(abstract).filter(({ length }) => length > 3))],
    names: names.slice(0, 20).map((name) => name.toLowerCase()),
    year: year === undefined ? undefined : Number(year),
    journal: wordsIn(cell("journal").replace(/\s*[(:[=].*/, "")).filter(
      (word) => !/^(?:the|of|and|for|in|on|de|fur)$/.test(word),
    ),
    volume: /\d+/.exec(cell("volume"))?.[0] ?? "",
    page:
      /[a-z]*\d+/.exec(
        cell("pages")
          .toLowerCase()
          .replace(/^pp?\.? ?(?=\d)/, ""),
      )?.[0] ?? "",
  };
}

function unaccented(text: string): string {
  return text.normalize("NFKD").replace(/(?<=\p{sc=Latin})\p{M}+/gu, "");
}

/** HER2+ is not HER2-, and 1.5 Gy is not 15 Gy. */
function wordsIn(text: string): string[] {
  const plain = text.replace(/<\/?(i|b|em|sub|sup|inf)>|&(amp|lt|gt|quot);/gi, "").replace(/(?<=\d)·(?=\d)/g, ".");
  return (
    unaccented(plain)
      .toLowerCase()
      .match(/(?:[\p{L}\p{M}\p{N}+]|(?<=\d)\.(?=\d))+/gu) ?? []
  );
}

export const differIn = (part: "pmid" | "doi" | "title" | "volume" | "page", a: Citation, b: Citation): boolean =>
  a[part] !== "" && b[part] !== "" && a[part] !== b[part];

const shareAuthor = (a: Citation, b: Citation): boolean => a.names.some((name) => b.names.includes(name));
const haveOtherAuthors = (a: Citation, b: Citation): boolean =>
  a.names.length > 0 && b.names.length > 0 && !shareAuthor(a, b);

/** Undefined where one has none. */
function haveOneAbstract({ opening: a }: Citation, { opening: b }: Citation): boolean | undefined {
  if (a.length === 0 || b.length === 0) return undefined;
  return a.filter((word) => b.includes(word)).length >= SAME_ABSTRACT * Math.min(a.length, b.length);
}

/** "J Natl Cancer Inst" and "JNCI" are both the "Journal of the National Cancer Institute". */
function haveOtherJournals({ journal: a }: Citation, { journal: b }: Citation): boolean {
  const abbreviates = (short: string, long = ""): boolean =>
    short[0] === long[0] &&
    [...short].reduce((from, letter) => long.indexOf(letter, from) + 1 || Number.POSITIVE_INFINITY, 0) <= long.length;
  const fits = (short: readonly string[], long: readonly string[]): boolean =>
    short.join("") === long.map((word) => word[0]).join("") ||
    (short.length === long.length && short.every((word, i) => abbreviates(word, long[i])));
  return a.length > 0 && b.length > 0 && !fits(a, b) && !fits(b, a);
}

/** Of two records with one DOI. All the abstracts of a meeting may share theirs, while a title may be translated. */
export function isSameByDoi(a: Citation, b: Citation, isSupplement: boolean): boolean {
  return !differIn("title", a, b) || !(isSupplement || haveOtherAuthors(a, b) || differIn("page", a, b));
}

/** Whether two records with one title are two publications, such as a meeting's abstract and the paper. */
export function arePublishedApart(a: Citation, b: Citation): boolean {
  if (differIn("volume", a, b)) return true;
  const isOneVolume = a.volume !== "" && a.volume === b.volume;
  // Online, a paper has pages from 1 until it gets its own.
  if (differIn("page", a, b))
    return !(haveOneAbstract(a, b) && [a.page, b.page].includes("1") && !haveOtherJournals(a, b));
  return !isOneVolume && (haveOtherJournals(a, b) || haveOneAbstract(a, b) === false);
}

/** Of two records with one title. A paper may be online a year before it is in print. */
export function isSameByTitle(a: Citation, b: Citation): boolean {
  const yearsApart = a.year === undefined || b.year === undefined ? 0 : Math.abs(a.year - b.year);
  if (yearsApart > 1) return false;
  if (haveOneAbstract(a, b)) return true;
  return a.title.length >= TELLING_TITLE ? !haveOtherAuthors(a, b) : shareAuthor(a, b) && yearsApart === 0;
}
