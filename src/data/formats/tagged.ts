import { InputError } from "../../core/errors.ts";
import { limits, rowTooLong } from "../files/limits.ts";
import { aboutText, linesOf, type TextSource } from "../files/text-source.ts";
import type { Row, Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";

/** A citation format in which a tag opens each field, and a line with no tag continues it. */
interface Dialect {
  readonly format: string;
  /** Captures the tag and the value. */
  readonly field: RegExp;
  readonly opens: string;
  /** Without one, a record ends where the next opens. */
  readonly closes?: string;
  /** Tags that stand outside the records. */
  readonly outside?: readonly string[];
  /** Each column's tags, the preferred first. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
}

/** A record's values under each tag, each as its lines. */
type Fields = ReadonlyMap<string, string[][]>;

/** RIS has no tag for a PMID. The column isn't named `pmid`, which would make it the id of files that had another. */
export const RIS_PMID = "pubmed number";

/** Joined exports keep their byte-order marks, and Ovid numbers its records. */
const BEFORE_TAG = /^\ufeff?(<?\d+\. *>? *(?=TY {1,2}- ))?/;
/** A tag that has been through a word processor or a web page. */
const RETYPED_TAG = /^([A-Z][A-Z0-9])[ \u00a0]{2}[-\u2013\u2014](?:[ \u00a0]|$)/gm;
export const withPlainTags = (text: string): string => text.replace(RETYPED_TAG, "$1  - ");
const OVID_LINK = /^Link to the (Ovid Full Text or citation|External Link Resolver):/;
/** EBSCO ends an abstract with this, as a field of its own or in the same one. */
const COPYRIGHT =
  /^(<i>)?Copyright of .{1,400}? is the property of .*|\s(<i>)?Copyright of .{1,400}? is the property of .{1,400}? may not be .*/s;

const ris: Dialect = {
  format: "ris",
  field: /^([A-Z][A-Z0-9])(?: {2}-| -$)(?: +(.*))?$/s,
  opens: "TY",
  closes: "ER",
  columns: {
    id: ["ID"],
    "accession number": ["AN"],
    doi: ["DO"],
    title: ["TI", "T1", "CT", "BT"],
    abstract: ["AB", "N2"],
    authors: ["AU", "A1"],
    year: ["PY", "Y1", "DA"],
    journal: ["JF", "T2", "JO", "JA"],
    keywords: ["KW"],
    type: ["TY"],
    language: ["LA"],
    notes: ["N1"],
    [RIS_PMID]: [],
    volume: ["VL"],
    pages: ["SP"],
  },
};

/** Some exporters put one space before the dash. Only in their files is "OS - 12 months" taken for a field. */
export function risDialect(head: string): Dialect {
  return /^TY - /m.test(head) ? { ...ris, field: /^([A-Z][A-Z0-9]) {1,2}-(?: +(.*))?$/s } : ris;
}

export const medline: Dialect = {
  format: "medline",
  field: /^(?=.{4}-)([A-Z][A-Z0-9]{1,3}) *-(?: (.*))?$/s,
  opens: "PMID",
  columns: {
    pmid: ["PMID"],
    doi: ["AID", "LID"],
    title: ["TI", "BTI", "TT"],
    abstract: ["AB", "OAB"],
    authors: ["AU"],
    year: ["DP"],
    journal: ["JT", "TA"],
    keywords: ["OT"],
    mesh: ["MH"],
    type: ["PT"],
    language: ["LA"],
    volume: ["VI"],
    pages: ["PG"],
  },
};

export const webOfScience: Dialect = {
  format: "web-of-science",
  field: /^([A-Z][A-Z0-9])(?: (.*))?$/s,
  opens: "PT",
  closes: "ER",
  outside: ["FN", "VR", "EF"],
  columns: {
    id: ["UT"],
    pmid: ["PM"],
    doi: ["DI"],
    title: ["TI"],
    abstract: ["AB"],
    authors: ["AU"],
    year: ["PY"],
    journal: ["SO"],
    keywords: ["DE"],
    type: ["DT"],
    language: ["LA"],
    volume: ["VL"],
    pages: ["BP"],
  },
};

export function openTagged(source: TextSource, dialect: Dialect): Table {
  const roles = { text: ["title", "abstract"] };
  const textTags = roles.text.flatMap((column) => dialect.columns[column] ?? []);
  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    let record: { number: number; size: number; fields: Map<string, string[][]> } | undefined;
    let lines: string[] = [];
    function* finish(): Iterable<Row> {
      if (record === undefined) return;
      const { number, fields } = record;
      record = undefined;
      const cells = Object.entries(dialect.columns).map(([column, tags]) => cellOf(column, tags, fields));
      // Some exporters write a list as one field with a member on each line.
      const valuesOf = (tag: string, lines: string[]): string[] => (/^(KW|AU)$/.test(tag) ? lines : [lines.join(" ")]);
      const all = [...fields].flatMap(([tag, values]) =>
        values.flatMap((own) => valuesOf(tag, own)).map((value) => [tag, value] as const),
      );
      yield { number, cells, tags: { format: dialect.format, fields: all } };
    }
    function* finishUnclosed(): Iterable<Row> {
      const message = `${source.name} has a record with no ${dialect.closes} line, which may be cut short.`;
      if (record && dialect.closes) warnings.add(message, `line ${record.number}`);
      yield* finish();
    }
    for await (const [marked, number] of linesOf(source)) {
      const line = withPlainTags(marked.replace(BEFORE_TAG, "")).trimEnd();
      if (OVID_LINK.test(line)) continue;
      const [, tag, value = ""] = dialect.field.exec(line) ?? [];
      if (tag === dialect.opens) {
        yield* finishUnclosed();
        record = { number, size: 0, fields: new Map() };
      }
      if (record === undefined) {
        if (tag === undefined || dialect.outside?.includes(tag)) continue;
        // A title or an abstract shows a record that has lost its first line, and passing over it would lose an item.
        if (textTags.includes(tag)) {
          throw new InputError(
            `${source.name}, line ${number}: ${tag} is outside any record. A record opens with ${dialect.opens}.`,
          );
        }
        warnings.add(`${source.name} has tags between its records, which are passed over.`, `${tag} (line ${number})`);
        continue;
      }
      record.size += line.length + 1;
      if (record.size > limits.rowCharacters)
        throw rowTooLong(`${source.name}, line ${record.number}, starts a record that`);
      // In an abstract, "ER - positive tumours…" is text.
      if (tag === undefined || (tag === dialect.closes && value !== "")) lines.push(line.trim());
      else if (tag === dialect.closes) yield* finish();
      else {
        lines = [value.trim()];
        const values = record.fields.get(tag) ?? [];
        record.fields.set(tag, values);
        values.push(lines);
      }
    }
    yield* finishUnclosed();
  }
  return { ...aboutText(source, dialect.format), columns: Object.keys(dialect.columns), roles, rows };
}

function cellOf(column: string, tags: readonly string[], fields: Fields): string {
  if (column === RIS_PMID) return pmidOf(fields);
  const join = (lines: readonly string[], by: string): string => lines.filter((line) => line !== "").join(by);
  // Some exporters write a list as one field with a member on each line.
  const wrap = column === "authors" || tags.includes("KW") ? "; " : " ";
  const candidates = tags.map((tag) => (fields.get(tag) ?? []).map((lines) => join(lines, wrap)).filter(Boolean));
  if (column === "doi") return /10\.\d+\/\S+/.exec(candidates.flat().join(" "))?.[0] ?? "";
  if (column === "year") return /\d{4}/.exec(candidates.flat().join(" "))?.[0] ?? "";
  const values = candidates.find(({ length }) => length > 0) ?? [];
  if (column === "abstract")
    return join(
      values.map((value) => value.replace(COPYRIGHT, "")),
      " ",
    );
  return join(values, column === "title" ? " " : "; ");
}

/** Each database has its own place for it. A bare number counts only where the record says whose it is. */
function pmidOf(fields: Fields): string {
  const under = (...tags: string[]): string[] =>
    tags.flatMap((tag) => fields.get(tag) ?? []).map((lines) => lines.join(" "));
  const database = under("DB", "DP").join(" ");
  const bare = [
    ...under("PM"),
    ...(/scopus/i.test(database) ? under("C2") : []),
    ...(/embase/i.test(database) ? under("C5") : []),
    ...(/pubmed|medline|\bNLM\b/i.test(database) && !/embase/i.test(database) ? under("AN") : []),
    ...(/ovid medline/i.test(database) ? under("ID") : []),
  ];
  const named = /(?:\bPMID:?|\bPUBMED|pubmed\.ncbi\.nlm\.nih\.gov\/|nih\.gov\/pubmed\/) *(\d{1,9})\b/;
  return (
    bare.find((value) => /^\d{1,9}$/.test(value)) ?? named.exec(under("PM", "AN", "C3", "UR").join(" "))?.[1] ?? ""
  );
}
