import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { atKey, InputError } from "../../core/errors.ts";
import { lotOf } from "../../core/hash.ts";
import { counted, fold, quoted } from "../../core/words.ts";
import { limits } from "../files/limits.ts";
import { readText } from "../files/text-source.ts";
import { type DataOptions, LEFT_OUT, type Selection } from "../options.ts";
import type { Row, Table } from "../table/table.ts";
import { Warnings } from "../warnings.ts";
import type { Corpus, Document } from "./documents.ts";
import { type Stage, whereStages } from "./where.ts";

export interface Selected {
  readonly stages: readonly string[];
  /** The ids of `exclude`, read from their file if it names one. */
  readonly exclude: string[];
  /** Every document, with the first stage that left it out. */
  documents(warnings: Warnings): AsyncIterable<{ document: Document; left?: { stage: number; reason: string } }>;
}

interface SelectionContext {
  readonly seed: number;
  readonly folder: string;
  readonly needsText?: boolean;
  readonly longestText?: number;
  /** Whether the table's own answers are scored. */
  readonly readsAnswers?: boolean;
}

const HIDDEN = "Its row is hidden in the workbook.";

/** A longer cell is prose, though no model reads it. */
const LONGEST_VALUE = 60;

function withoutTexts(document: Document, { table, text }: Corpus): Document {
  const isText = (cell: string, column: number): boolean =>
    cell.length > LONGEST_VALUE || text.includes(table.columns[column] ?? "");
  return {
    ...document,
    cells: document.cells.map((cell, column) => (isText(cell, column) && cell !== document.id ? "" : cell)),
  };
}

export const WITHOUT_DUPLICATES = "Without duplicates";

/** Applies, in this order: hidden rows, `duplicates`, `where`, the need for a text, each keyword stage, `exclude`, `sample` and `limit`. */
export async function selectDocuments(
  corpus: Corpus,
  options: Selection & { readonly data: DataOptions },
  { seed, folder, needsText = true, longestText = limits.textCharacters, readsAnswers = false }: SelectionContext,
): Promise<Selected> {
  const exclude = await atKey(["exclude"], () => excludedIds(options.exclude, folder));
  const tooLong = `Its text is longer than the limit of ${counted(longestText, "character")}.`;
  const listedIds = new Set(exclude);
  const stages = await atKey(["data", "where"], () => whereStages(corpus.table, options.data));
  if (corpus.dropsDuplicates)
    stages.unshift({ name: WITHOUT_DUPLICATES, rejects: ({ duplicate }) => duplicate?.reason });
  if (corpus.table.hidesRows)
    stages.unshift({ name: "Not hidden", withholds: true, rejects: ({ isHidden }) => (isHidden ? HIDDEN : undefined) });
  if (readsAnswers) stages.push(...(await answeredStage(corpus.table)));
  if (needsText)
    stages.push({
      name: "With a text",
      rejects({ text, fault = "It has no text." }) {
        if (text.length > longestText) return tooLong;
        return text.trim() ? undefined : fault;
      },
    });
  for (const [i, terms] of options.filters.entries()) {
    const folded = terms.map(fold).filter(Boolean);
    if (folded.length === 0) throw new InputError(`Filter ${i + 1} has no terms.`);
    const reason = `Filter ${i + 1}: the text has none of: ${terms.join(", ")}.`;
    stages.push({
      name: `Filter ${i + 1}: ${terms.join(" or ")}`,
      rejects({ text }) {
        const plain = fold(text);
        return folded.some((term) => plain.includes(term)) ? undefined : reason;
      },
    });
  }
  if (exclude.length > 0) {
    stages.push({
      name: "Not on the exclusion list",
      rejects: ({ id }) => (listedIds.has(id) ? "It is on the exclusion list." : undefined),
    });
  }
  if (options.sample !== undefined) stages.push(await sampleStage(corpus, [...stages], options.sample, seed));
  const { limit } = options;

  async function* documents(warnings: Warnings): ReturnType<Selected["documents"]> {
    const unmet = new Set(exclude);
    let kept = 0;
    next: for await (const document of corpus.documents(warnings)) {
      if (document.duplicate === undefined) unmet.delete(document.id);
      for (const [stage, { rejects }] of stages.entries()) {
        const reason = rejects(document);
        if (reason === undefined) continue;
        const { name, unit } = corpus.table;
        if (reason === HIDDEN)
          warnings.add(
            `${name} has hidden rows, which are left out. \`hidden-rows\` takes them in.`,
            `${unit} ${document.number}`,
          );
        if (reason === tooLong)
          warnings.add(`${name} has texts that are too long, and are left out. Split them.`, quoted(document.id));
        const isWithheld = stages.some(({ withholds, rejects }) => withholds && rejects(document));
        yield {
          document: isWithheld || reason === tooLong ? withoutTexts(document, corpus) : document,
          left: { stage, reason },
        };
        continue next;
      }
      const over = limit !== undefined && ++kept > limit;
      yield over
        ? { document, left: { stage: stages.length, reason: `It is past the limit of ${limit}.` } }
        : { document };
    }
    for (const id of unmet) warnings.add(`The exclusion list has ids that ${corpus.table.name} lacks.`, quoted(id));
  }
  return { stages: [...stages.map(({ name }) => name), ...(limit ? [`First ${limit}`] : [])], exclude, documents };
}

/** A row that a run's own table marks as left out was never asked about, so its blank is no wrong answer. */
async function answeredStage(table: Table): Promise<Stage[]> {
  const notes = [...table.columns.keys()].filter((column) => /^note(_coldread)*$/.test(table.columns[column] ?? ""));
  const rejects = ({ cells }: Row): string | undefined =>
    notes
      .map((column) => cells[column] ?? "")
      .find((note) => note.startsWith(LEFT_OUT))
      ?.slice(LEFT_OUT.length);
  if (notes.length === 0) return [];
  for await (const row of table.rows(new Warnings()))
    if (rejects(row)) return [{ name: "In the run that wrote this table", rejects }];
  return [];
}

/** Takes the ids with the lowest lots. */
async function sampleStage(corpus: Corpus, before: readonly Stage[], size: number, seed: number): Promise<Stage> {
  const draw = ({ id }: Document): number => lotOf(seed, id);
  let least: number[] = [];
  const trim = (): number[] => least.sort((a, b) => a - b).slice(0, size);
  for await (const document of corpus.documents(new Warnings())) {
    if (before.some(({ rejects }) => rejects(document))) continue;
    if (least.push(draw(document)) > 2 * size + 1000) least = trim();
  }
  const bound = trim().at(-1) ?? 0;
  const reason = `It is not in the sample of ${size}.`;
  return { name: `Random sample of ${size}`, rejects: (document) => (draw(document) <= bound ? undefined : reason) };
}

async function excludedIds(exclude: Selection["exclude"], folder: string): Promise<string[]> {
  if (typeof exclude !== "string") return exclude;
  const path = resolve(folder, exclude);
  const isFile = exclude !== "" && (existsSync(path) || /\.(txt|csv|tsv)$/i.test(basename(path)));
  const ids = isFile
    ? (await readText(path)).split("\n").map((line) => /^"(.*?)"/.exec(line)?.[1] ?? line.split(/[\t,]/)[0] ?? "")
    : exclude.split(",");
  return ids.map((id) => id.trim()).filter(Boolean);
}
