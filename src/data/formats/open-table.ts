import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { DOCUMENT } from "../../documents/read-document.ts";
import { openSource } from "../files/source.ts";
import { openText, type TextSource } from "../files/text-source.ts";
import type { FormatName, OpenOptions } from "../options.ts";
import { withStatedMarks } from "../table/stated-marks.ts";
import type { Table } from "../table/table.ts";
import { looksLikeConll, openConll } from "./conll.ts";
import { openDelimited } from "./delimited.ts";
import { openFiles, openFolder } from "./folder.ts";
import { genetagSign, openGenetag } from "./genetag.ts";
import { openJson } from "./json.ts";
import { openPubtator } from "./pubtator.ts";
import { medline, openTagged, risDialect, webOfScience, withPlainTags } from "./tagged.ts";

interface TextFormat {
  readonly names: readonly FormatName[];
  /** Whether a file that starts like this is of the format. */
  readonly sign: { test(head: string): boolean };
  open(source: TextSource, options: OpenOptions): Table | Promise<Table>;
}

/** A search history of any length may come before the first record. A record inside a table's quoted cell is not one. */
function afterPreamble(record: RegExp): TextFormat["sign"] {
  return {
    test(written) {
      const head = withPlainTags(written);
      const start = head.search(record);
      if (start < 0) return false;
      const preamble = head.slice(0, start).replaceAll('""', "");
      const isInCell = preamble.split('"').length % 2 === 0 && /(^|[,;\t\n])"[^"]*$/.test(preamble);
      return !isInCell;
    },
  };
}

/** Tried in order; any other text is a delimited table. Readers with a library of their own are loaded only when a file needs them. */
const textFormats: readonly TextFormat[] = [
  {
    names: ["pubmed-xml"],
    sign: /^\s*(?=<).{0,2000}?<Pubmed(ArticleSet|Article|BookArticle)\b/s,
    open: async (source) => (await import("./pubmed-xml.ts")).openPubmedXml(source),
  },
  {
    names: ["bioc"],
    sign: /^\s*(?=<).{0,2000}?<collection\b/s,
    open: async (source) => (await import("./bioc.ts")).openBioc(source),
  },
  { names: ["json", "jsonl"], sign: /^(\s|\/\/.*\n|```\w*\n){0,200}(\{\s*["}]|\[\s*([{["]|\]\s*$))/, open: openJson },
  { names: ["medline"], sign: afterPreamble(/^PMID- *\d+ *$/m), open: (source) => openTagged(source, medline) },
  {
    names: ["ris"],
    sign: afterPreamble(/^(<?\d+\. *>? *)?TY {1,2}- +\w[^\n,]*\n\s*[A-Z][A-Z0-9] {1,2}-/m),
    open: (source) => openTagged(source, risDialect(source.head)),
  },
  {
    names: ["web-of-science"],
    sign: /^\s*(FN .*\nVR |PT \w\n[A-Z]{2} )/,
    open: (source) => openTagged(source, webOfScience),
  },
  { names: ["pubtator"], sign: /^\s*[^|\t\n]+\|t\|/, open: openPubtator },
  { names: ["genetag"], sign: genetagSign, open: openGenetag },
  { names: ["conll"], sign: { test: looksLikeConll }, open: openConll },
];

const unreadableKinds: readonly (readonly [RegExp, string])[] = [
  [
    /^\xd0\xcf.\xe0/,
    "an old Excel file (.xls) or a workbook with a password. Save it as .xlsx or CSV, with no password",
  ],
  [/^%PDF/, "a PDF. To read it as one text, end its name in .pdf"],
  [/^(BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\(\xb5\/\xfd|Rar!)/, "an archive other than gzip. Unpack it first"],
];

/** Exports that would otherwise pass for a table with an item on each line. */
const foreignKinds: readonly (readonly [RegExp, string])[] = [
  [/^\s*<(\?xml|!doctype|html|xml>|table\b)/i, "XML or HTML, but neither PubMed XML nor BioC"],
  [/^([^\n]*\n){0,30}<\d+>\n/, "in Ovid's own format"],
  [/^\s*Record #\d+ of \d+\n[A-Z]{2}: /, "in Cochrane's plain-text format"],
  [/^\s*%0 .*\n%\w /, "in EndNote's tagged format"],
  [/^\s*RT \w[^\n,;\t]*\n[A-Z][A-Z0-9] /, "in RefWorks' tagged format"],
  [/^(\s|%.*\n){0,50}@\w+\s*\{/, "BibTeX"],
  [/^\s*1\. [^\t]{0,20000}?\n(DOI: .*\n|PMCID: .*\n)*PMID: \d+/, "PubMed's Abstract (text) format"],
  [
    /^([^\n]*\n){0,5}"TITLE","[^\n]*\n(.*\n){0,30}?"(AUTHOR NAMES|ABSTRACT|SOURCE)","/,
    "an Embase export with a field on each row",
  ],
];

/** The format that a text shows by its start, unless it is a delimited table or plain prose. */
export function formatOfText(head: string): FormatName | undefined {
  return textFormats.find(({ sign }) => sign.test(head))?.names[0];
}

/** Opens a file or folder of any format that we read. The format is told from the content, since extensions mislead. */
export async function openTable(options: OpenOptions): Promise<Table> {
  return withStatedMarks(await openAsWritten(options), options);
}

async function openAsWritten(options: OpenOptions): Promise<Table> {
  const { file, format } = options;
  if (existsSync(file) && statSync(file).isDirectory()) return openFolder(file, options);
  const source = await openSource(file);
  if (DOCUMENT.test(file)) return openFiles(dirname(file), [basename(file)], source.name, options);
  const stem = file.replace(/\.(txt|ann|a1|a2)$/, "");
  const siblings = ["txt", "ann", "a1", "a2"].map((ending) => `${stem}.${ending}`).filter((path) => existsSync(path));
  if (format === "text" || format === "brat" || (format === undefined && stem !== file && siblings.length > 1)) {
    const names = siblings.map((path) => basename(path));
    return openFiles(dirname(file), names, source.name, options);
  }

  const magic = source.head.toString("latin1", 0, 8);
  if (format === "xlsx" || (format === undefined && magic.startsWith("PK\x03\x04"))) {
    return (await import("./xlsx.ts")).openXlsx(source, options);
  }
  if (format === "parquet" || (format === undefined && magic.startsWith("PAR1\x15"))) {
    return (await import("./parquet.ts")).openParquet(source);
  }
  const kind = unreadableKinds.find(([sign]) => sign.test(magic));
  if (kind) throw new InputError(`${source.name} is ${kind[1]}.`);

  const text = await openText(source, options.encoding);
  if (text.whole && text.head.trim() === "") throw new InputError(`${source.name} is empty.`);
  const tabular = options.separator !== undefined || options.columns !== undefined;
  const stated = format ?? (tabular ? "csv" : undefined);
  const reader = textFormats.find(({ names, sign }) => (stated ? names.includes(stated) : sign.test(text.head)));
  if (reader) return reader.open(text, options);
  const foreign = stated ? undefined : foreignKinds.find(([sign]) => sign.test(text.head));
  if (foreign)
    throw new InputError(
      `${source.name} is ${foreign[1]}. Export it as RIS, in PubMed format, or as a table with a row for each item.`,
    );
  return openDelimited(text, options);
}
