import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, quoted } from "../../core/words.ts";
import { type DataOptions, exportFormats } from "../options.ts";
import { isMissing } from "../table/values.ts";
import { Warnings } from "../warnings.ts";
import { type CitationPart, citationColumns } from "./citation-columns.ts";
import { arePublishedApart, type Citation, citationOf, differIn, isSameByDoi, isSameByTitle } from "./same-paper.ts";
import type { CorpusTable } from "./stack.ts";

/** A further record of a paper. */
export interface Duplicate {
  /** The number of the row that is kept. */
  readonly of: number;
  readonly reason: string;
}

interface Entry extends Citation {
  /** Among the table's rows, from 1. */
  readonly count: number;
  readonly number: number;
  readonly place: string;
  readonly file: string;
  readonly id: string;
  readonly gold: string;
  readonly isJudged: boolean;
  /** Its title, journal and year as the record has them. */
  readonly cited: string;
  /** All the records of its paper. They share the one list. */
  paper: Entry[];
}

interface Columns {
  readonly id: number | undefined;
  readonly gold: readonly number[];
  isJudged?(cells: readonly string[]): boolean;
}

const KEYS = { pmid: "PMID", doi: "DOI", title: "title" } as const;
type Key = keyof typeof KEYS;

/** Where duplicates are only pointed out, no more records than this are held. */
const MOST_CHECKED = 50_000;

/** Thousands of records may be titled "Editorial". Each is compared with so many of them. */
const MOST_COMPARED = 100;

/** The duplicates to leave out, by their count among the rows; or undefined if they are kept. */
export async function settleDuplicates(
  table: CorpusTable,
  stated: DataOptions["duplicates"],
  columns: Columns,
): Promise<{ duplicates: ReadonlyMap<number, Duplicate> | undefined; notices: string[] }> {
  const drops = stated === undefined ? table.joinsExports === true : stated === "drop";
  const pointsOut = stated === undefined && exportFormats.some((format) => format === table.format);
  if (!drops && !pointsOut) return { duplicates: undefined, notices: [] };

  const warnings = new Warnings();
  const entries = await entriesOf(table, columns, drops ? Number.POSITIVE_INFINITY : MOST_CHECKED);
  const duplicates = duplicatesAmong(entries, warnings);
  const found = counted(duplicates.size, "record");
  if (drops) {
    const notice = `${table.name}: ${found} of ${entries.length} left out as duplicates by DOI, PMID or title; excluded.csv lists each pair. \`duplicates: keep\` keeps them.`;
    return { duplicates, notices: [...(duplicates.size > 0 ? [notice] : []), ...warnings.messages] };
  }
  const notice = `${table.name} has ${found} with the DOI, PMID or title of another. All are read; \`duplicates: drop\` reads each paper once.`;
  return { duplicates: undefined, notices: duplicates.size > 0 ? [notice] : [] };
}

async function entriesOf(table: CorpusTable, { id, gold, isJudged }: Columns, most: number): Promise<Entry[]> {
  const columns = citationColumns(table);
  if ((columns.pmid ?? columns.doi ?? columns.title) === undefined)
    throw new InputError(`${table.name} has no column of DOIs, PMIDs or titles to find \`duplicates\` by.`, [
      "data",
      "duplicates",
    ]);
  const entries: Entry[] = [];
  for await (const { cells, number, place, isHidden } of table.rows(new Warnings())) {
    const known = (column = -1): string => (isHidden || isMissing(cells[column] ?? "") ? "" : (cells[column] ?? ""));
    const count = entries.length + 1;
    const entry: Entry = {
      ...citationOf((part: CitationPart) => known(columns[part])),
      count,
      number,
      place: place ?? `${table.unit} ${number}`,
      file: place === undefined ? "" : at(cells, cells.length - 1),
      id: id === undefined ? String(count) : known(id),
      gold: gold.map(known).filter(Boolean).join("; "),
      isJudged: isJudged?.(cells) ?? false,
      cited: [columns.title, columns.journal, columns.year].map(known).filter(Boolean).join(", "),
      paper: [],
    };
    entry.paper.push(entry);
    if (entries.push(entry) >= most) break;
  }
  return entries;
}

/** The surer keys go first, so that a record which has only a title can't tie two papers together. */
function duplicatesAmong(entries: readonly Entry[], warnings: Warnings): Map<number, Duplicate> {
  for (const group of sharing("pmid", entries))
    joinWhere(
      group,
      () => true,
      () => false,
    );
  for (const group of sharing("doi", entries)) {
    // A database doesn't list one paper under two titles.
    const first = group.slice(0, MOST_COMPARED);
    const isSupplement = first.some((a) =>
      first.some((b) => a.file === b.file && a.paper !== b.paper && differIn("title", a, b)),
    );
    joinWhere(
      group,
      (a, b) => isSameByDoi(a, b, isSupplement),
      (a, b) => differIn("pmid", a, b),
    );
  }
  const areTwoPapers = (a: Entry, b: Entry): boolean =>
    differIn("pmid", a, b) || differIn("doi", a, b) || arePublishedApart(a, b);
  for (const group of sharing("title", entries)) joinWhere(group, isSameByTitle, areTwoPapers);
  reportApart(entries, warnings);

  const duplicates = new Map<number, Duplicate>();
  for (const paper of new Set(entries.map((entry) => entry.paper))) {
    const [kept, ...copies] = paper.toSorted(bestFirst);
    if (kept === undefined) continue;
    for (const copy of copies) {
      const key = (Object.keys(KEYS) as Key[]).find((key) => copy[key] !== "" && copy[key] === kept[key]);
      const link = key ? `has the ${KEYS[key]} of` : "is, by way of a third record, the same paper as";
      const reason = `It is a duplicate: this record (${copy.place}) ${link} ${quoted(kept.id)} (${kept.place}). This one: ${copy.cited}. The one that is kept: ${kept.cited}.`;
      duplicates.set(copy.count, { of: kept.number, reason });
      const pair = `${copy.place} and ${kept.place}`;
      if (copy.gold !== "" && copy.gold !== kept.gold)
        warnings.add("Some duplicates have other gold than the record that is kept, whose gold is used.", pair);
      if (key === "doi" && differIn("title", copy, kept))
        warnings.add("Some records are taken for duplicates by their DOI, though their titles differ.", pair);
    }
  }
  return duplicates;
}

/** The record that an expert has labelled, then one with an abstract, then the first. */
function bestFirst(a: Entry, b: Entry): number {
  const has = (part: "gold" | "opening"): number => Number(b[part].length > 0) - Number(a[part].length > 0);
  return Number(b.isJudged) - Number(a.isJudged) || has("gold") || has("opening") || a.count - b.count;
}

/** Each group of records that have one value under this key. */
function sharing(key: Key, entries: readonly Entry[]): Entry[][] {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries.filter((entry) => entry[key] !== "")) {
    const group = groups.get(entry[key]) ?? [];
    groups.set(entry[key], group);
    group.push(entry);
  }
  return [...groups.values()].filter(({ length }) => length > 1);
}

type PairTest = (a: Entry, b: Entry) => boolean;

/** Joins the papers of records that are the same, unless any two of their records are in conflict. */
function joinWhere(group: readonly Entry[], isSame: PairTest, conflict: PairTest): void {
  const firstOf = ({ paper }: Entry): Entry[] => paper.slice(0, MOST_COMPARED);
  for (const [i, entry] of group.entries()) {
    for (const earlier of group.slice(Math.max(0, i - MOST_COMPARED), i)) {
      if (earlier.paper === entry.paper || !isSame(earlier, entry)) continue;
      if (firstOf(earlier).some((a) => firstOf(entry).some((b) => conflict(a, b)))) continue;
      for (const joining of entry.paper) {
        earlier.paper.push(joining);
        joining.paper = earlier.paper;
      }
    }
  }
}

function reportApart(entries: readonly Entry[], warnings: Warnings): void {
  for (const key of ["doi", "title"] as const) {
    for (const group of sharing(key, entries)) {
      const first = at(group, 0);
      const other = group.find(({ paper }) => paper !== first.paper);
      if (other === undefined) continue;
      warnings.add(
        `Some records share a ${KEYS[key]}, but seem to be different papers, so each is kept. \`exclude\` leaves one out.`,
        [first, other].map(({ id, place }) => (id ? `${quoted(id)} (${place})` : place)).join(" and "),
      );
    }
  }
}
