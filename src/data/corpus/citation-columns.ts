import { RIS_PMID } from "../formats/tagged.ts";
import { columnKey, type Table } from "../table/table.ts";
import { usualColumns } from "../table/usual-columns.ts";

const keys = (names: string): string[] => names.split(",").map(columnKey);

/** What databases and reference managers call the parts of a citation, the likeliest first. */
const NAMES = {
  pmid: keys(`pmid, pubmed id, medline pmid, pm, ${RIS_PMID}`),
  doi: keys("doi, di, digital object identifier"),
  title: usualColumns.title,
  abstract: usualColumns.abstract,
  authors: keys("authors, author, author names, au").concat(columnKey("authors, primary")),
  year: keys("year, publication year, published year, pub year, py"),
  journal: keys("journal, source title, publication title, journal/book, periodical full, so"),
  volume: keys("volume, vl, vol"),
  pages: keys("pages, page start, start page, bp, first page, pagination"),
} as const;

export type CitationPart = keyof typeof NAMES;
export const citationParts = Object.keys(NAMES) as CitationPart[];

/** The position of each part that these columns have. */
export function citationColumns({ columns }: Pick<Table, "columns">): Partial<Record<CitationPart, number>> {
  const own = columns.map(columnKey);
  return Object.fromEntries(
    citationParts.flatMap((part) => {
      const name = NAMES[part].find((name) => own.includes(name));
      return name === undefined ? [] : [[part, own.indexOf(name)]];
    }),
  );
}

/** Whether its rows are papers. A title alone doesn't show that, since a clinical note has one too. */
export function isExport(table: Pick<Table, "columns">): boolean {
  const { title, abstract, doi, pmid } = citationColumns(table);
  const hasOtherText = table.columns.some((name) => /^(full)?text$|^sentence$/.test(columnKey(name)));
  return title !== undefined && (abstract !== undefined || (!hasOtherText && (doi ?? pmid) !== undefined));
}
