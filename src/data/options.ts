import { basename, resolve } from "node:path";
import * as z from "zod";
import { at } from "../core/at.ts";
import { column, oneOrMore, path, word } from "../core/schema.ts";

const tableFormats = ["csv", "tsv", "xlsx", "json", "jsonl", "parquet", "text"] as const;
export const exportFormats = ["medline", "pubmed-xml", "ris", "web-of-science"] as const;
const formatNames = [...tableFormats, ...exportFormats, "brat", "pubtator", "bioc", "conll", "genetag"] as const;
export type FormatName = (typeof formatNames)[number];

/** The sheet of an expert's workbook that records how its items were drawn. */
export const RECORD_SHEET = "How it was drawn";

/** The sheet that has those texts in full which are too long for a cell to show, and the column that points there. */
export const [TEXTS_SHEET, READ_ON] = ["Whole texts", "read on"];

/** In a table of answers, the note of a row that was no item starts so. */
export const LEFT_OUT = "Left out. ";

const tableShape = {
  file: z.string().min(1).describe("A file, a folder, or - for standard input."),
  format: z.enum(formatNames).optional().describe("Overrides the format told from the content."),
  encoding: z.string().optional().meta({ title: "Encoding", description: "Such as utf-8, windows-1252 or shift_jis." }),
  separator: z
    .string()
    .min(1)
    .optional()
    .meta({ title: "Separator", description: 'What parts the cells of a CSV file; "tab" for a tab.' }),
  quotes: z.boolean().optional().describe("False if quotation marks in a CSV file are plain text."),
  sheet: word.optional().meta({ title: "Sheet", description: "The name or number of a workbook's sheet." }),
  "hidden-rows": z
    .boolean()
    .optional()
    .meta({ title: "Read hidden rows too", description: "Takes in a workbook's hidden and filtered-out rows." }),
  "header-row": z
    .int()
    .min(1)
    .optional()
    .meta({ title: "Row of the column names", description: "The row that holds the column names, from 1." }),
  columns: oneOrMore(word).optional().describe("Column names, for a table that has none."),
  missing: oneOrMore(word).optional().meta({
    title: "Marks for unknown",
    description: "Further marks for an unknown value: 999, or Age=999 for one column.",
  }),
};

/** How to read a file as a table. */
export type TableOptions = z.output<z.ZodObject<typeof tableShape>>;

/** `hints` are column names that the user has given, which help to find the header. `verbatim` is for offsets. */
export type OpenOptions = TableOptions & {
  readonly hints?: readonly string[];
  readonly verbatim?: boolean | undefined;
};

const [values, bound] = [oneOrMore(word).optional(), word.optional()];
const conditionSchema = z.strictObject({ "=": values, "!=": values, "<": bound, "<=": bound, ">": bound, ">=": bound });
export type Condition = z.output<typeof conditionSchema>;

export const goldShape = {
  gold: oneOrMore(column)
    .optional()
    .meta({ title: "Expert's answers", description: "The columns that hold the expert's labels." }),
  experts: z.record(z.string(), oneOrMore(word)).optional().describe("Each expert's name, with their columns."),
  "gold-file": z
    .union([path, z.array(path).min(1)])
    .optional()
    .describe("A table that holds the gold columns, joined by id. Each adds to what the run has."),
  "gold-by": oneOrMore(word).optional().describe("Whose each gold file is. By default, its name says."),
  "gold-id": column.optional().describe("The id column of the gold file."),
  "gold-sample": z
    .enum(["random", "picked"])
    .optional()
    .describe("How the items with gold were chosen, where that is not on record. Picked ones correct no share."),
  map: z
    .record(z.string(), word)
    .optional()
    .describe("Renames or merges gold labels, entity types, or the groups of a cohort."),
};

export const dataSchema = z.strictObject({
  ...tableShape,
  file: z
    .union([path, z.array(path).min(1)])
    .describe("A file, a folder, or - for standard input. A list of files is read as one corpus."),
  duplicates: z.enum(["drop", "keep"]).optional().meta({
    title: "Duplicate papers",
    description: "What becomes of a paper's further records. By default drop for several exports, and keep otherwise.",
  }),
  id: column.optional().meta({ title: "Id column", description: "The column that identifies an item." }),
  text: oneOrMore(column).optional().meta({ title: "Text to read", description: "The columns that the models read." }),
  join: path.optional().describe("A table whose columns are added by id, such as the patients' follow-up."),
  "join-id": column.optional().meta({ title: "Follow-up's id column", description: "The id column of that table." }),
  ...goldShape,
  group: column
    .optional()
    .meta({ title: "Split results by", description: "A column by whose values every count and metric is also given." }),
  "group-dates": z.enum(["year", "day"]).optional().describe("How a column of dates is grouped. By default, by year."),
  where: z
    .record(z.string(), z.union([oneOrMore(word), conditionSchema]))
    .optional()
    .describe(
      'Keeps rows with one of these values, or within a bound: as a flag, Site=Larynx, "Stage!=IV" or "Age>=65".',
    ),
  "date-order": z
    .enum(["dmy", "mdy"])
    .optional()
    .meta({ title: "Dates", description: "Whether the day or the month comes first in 3/4/2020." }),
});
export type DataOptions = z.output<typeof dataSchema>;

/** The keys that say which documents of a file take part. */
export const selectionShape = {
  filters: z.array(oneOrMore(word)).default([]).describe("Keyword stages. A text must hold a term of every stage."),
  exclude: z
    .union([z.array(word), word])
    .default([])
    .describe("Ids to leave out, or a file with one on each line."),
  sample: z.int().min(1).optional().describe("Takes a seeded random sample of this many items."),
  limit: z.int().min(1).optional().describe("Takes only the first items."),
};
export type Selection = z.output<z.ZodObject<typeof selectionShape>>;

/** The paths under a key that takes one or several. */
export function pathsOf(paths: string | readonly string[] | undefined): readonly string[] {
  return typeof paths === "string" ? [paths] : (paths ?? []);
}

/** Made absolute. A list of one is that one. */
export function anchorPaths(paths: string | readonly string[], folder: string): string | string[] {
  const anchored = pathsOf(paths).map((path) => (path === "-" ? path : resolve(folder, path)));
  return anchored.length === 1 ? at(anchored, 0) : anchored;
}

/** The same options, with their paths made absolute. */
export function anchorData(data: DataOptions, folder: string): DataOptions {
  const gold = data["gold-file"] === undefined ? {} : { "gold-file": anchorPaths(data["gold-file"], folder) };
  // A saved study says it outright, which tells it from those that grouped by the day.
  const dates = data.group === undefined ? {} : { "group-dates": data["group-dates"] ?? "year" };
  const joined = data.join === undefined ? {} : { join: resolve(folder, data.join) };
  return { ...data, ...gold, ...dates, ...joined, file: anchorPaths(data.file, folder) };
}

/** The first file's name without its endings, for naming what is made of it. */
export function stemOf({ file }: Pick<DataOptions, "file">): string {
  const [first = "-", ...more] = pathsOf(file);
  const stem = (first !== "-" && basename(first).replace(/(\.\w+)?(\.gz)?$/, "")) || "input";
  return more.length > 0 ? `${stem}-and-${more.length}-more` : stem;
}
