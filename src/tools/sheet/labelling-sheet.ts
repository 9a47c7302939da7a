import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { fractionOf } from "../../core/hash.ts";
import { type CallOptions, callContext } from "../../core/listener.ts";
import { asPrivateAs } from "../../core/privacy.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import type { Corpus } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import {
  likestSample,
  noteInRun,
  type RecordedSample,
  recordCells,
  recordOf,
  recordsInRun,
} from "../../data/gold/draws.ts";
import { openGoldFile } from "../../data/gold/gold-file.ts";
import { anchorData, pathsOf } from "../../data/options.ts";
import { findColumns } from "../../data/table/table.ts";
import { Warnings } from "../../data/warnings.ts";
import type { AnswerList, LabellingWorkbook } from "../../report/workbook.ts";
import { parseKeys } from "../../study/parse-study.ts";
import { fieldsOf, readForm } from "../../tasks/form/form.ts";
import { type Tier, tierOf } from "../../tasks/labels/label-set.ts";
import { readLabels } from "../../tasks/labels/read-labels.ts";
import { type ReadingInput, readingShape } from "../reading.ts";
import { drawSample, NO_SAMPLE } from "./draw-sample.ts";
import { openSheetSource, type SheetSource } from "./sheet-items.ts";
import { fieldList, labelList } from "./sheet-lists.ts";
import { planSample, samplingShape } from "./sheet-plan.ts";

/** Excel's limit. */
const MOST_ROWS = 1_048_575;

const sheetShape = {
  ...readingShape,
  ...samplingShape,
  /** A form's file, whose fields the expert fills in, in place of labels. */
  form: z.string().optional(),
};

export type SheetInput = ReadingInput & z.input<z.ZodObject<typeof samplingShape>> & { form?: string | undefined };

export interface SheetResult {
  readonly out: string;
  readonly items: number;
  /** Those of them that are not from an earlier sheet. */
  readonly added: number;
  /** With `precision`, how many labels that needs in all. */
  readonly needed?: number | undefined;
}

/** A sheet that is extended. */
interface Earlier {
  readonly sample: RecordedSample;
  readonly columns?: readonly string[];
  /** The expert's cells, by id. */
  readonly given: ReadonlyMap<string, readonly string[]>;
}

const NONE_EARLIER: Earlier = { sample: NO_SAMPLE, given: new Map() };

/**
 * Writes a workbook for an expert to label. It has the items that a run with the same options would read. Where `data`
 * names a study file or a run's folder, it has that one's labels, and the other keys choose among that one's items.
 */
export async function sheet(stated: SheetInput | string, call: CallOptions = {}): Promise<SheetResult> {
  const input: SheetInput = typeof stated === "string" ? { data: { file: stated } } : stated;
  const { out, ...dataset } = parseKeys(sheetShape, input);
  const { folder, listener } = callContext(call);
  const data = anchorData(dataset.data, folder);
  const source = await openSheetSource(data, dataset.name, dataset.form !== undefined);
  const { corpus, stem, study } = source;
  const warnings = new Warnings();
  const { tier, lists } = await questionsOf(dataset, study, folder, warnings);
  if (lists.every(({ choices }) => choices.length === 0))
    listener.notice("With no `labels`, the sheet has no drop-down, and the expert types the labels.");
  const fields = lists.flatMap(({ question, columns }) => (question ? columns : []));
  if (fields.length > 0 && dataset.oversample !== undefined)
    throw new InputError("`oversample` is for labels. A form's sheet is a plain random sample.");
  const earlier =
    dataset.extend === undefined
      ? NONE_EARLIER
      : await readEarlier(resolve(folder, dataset.extend), source, fields, warnings);
  const seed = input.seed === undefined ? (earlier.sample.draws[0]?.seed ?? study?.seed ?? dataset.seed) : dataset.seed;

  const isPlanned = (dataset.extend ?? dataset.oversample ?? dataset.precision) !== undefined;
  const selection = { ...dataset, data, sample: isPlanned ? undefined : dataset.sample };
  const ids: string[] = [];
  for await (const { document, left } of (await selectDocuments(corpus, selection, { seed, folder })).documents(
    warnings,
  ))
    if (!left) ids.push(document.id);
  for (const notice of [...corpus.notices, ...warnings.messages]) listener.notice(notice);
  if (ids.length === 0) throw new InputError(`No row of ${corpus.table.name} is left to label.`);
  const { drawn, needed } = isPlanned
    ? await planSample(dataset, { ids, earlier: earlier.sample, seed, tier, source }, listener)
    : { drawn: drawSample(ids, earlier.sample, { seed, more: ids.length }), needed: undefined };
  const { length } = drawn.offered;
  if (length > MOST_ROWS)
    throw new InputError(`A sheet holds at most ${counted(MOST_ROWS, "item")}. Take fewer with \`sample\`.`);

  const name = `${stem}-sheet${dataset.extend === undefined ? "" : `-${length}`}.xlsx`;
  const path = resolve(folder, out ?? "", /\.xlsx$/i.test(out ?? "") ? "" : name);
  if (existsSync(path))
    throw new InputError(
      `${path} exists, and may hold an expert's work. Move it, go on from it with \`extend\`, or choose another \`out\`.`,
    );

  const { writeWorkbook } = await import("../../report/workbook.ts");
  const items = await itemsOf(corpus, drawn, earlier, {
    isShuffled: isPlanned || (study !== undefined && dataset.sample !== undefined),
  });
  const answers =
    fields.length > 0 ? lists : lists.map((list) => ({ ...list, columns: earlier.columns ?? list.columns }));
  const sources =
    study && !source.run ? pathsOf(anchorData(study.options.data, study.folder).file) : pathsOf(data.file);
  await asPrivateAs(sources, () => writeWorkbook(path, { items, lists: answers, record: recordCells(drawn) }));
  if (source.run) noteInRun(source.run, drawn);
  return { out: path, items: length, added: length - earlier.given.size, needed };
}

/** The labels or the form that are named, or else the study's. */
async function questionsOf(
  named: z.output<z.ZodObject<typeof sheetShape>>,
  study: SheetSource["study"],
  folder: string,
  warnings: Warnings,
): Promise<{ lists: AnswerList[]; tier?: Tier | undefined }> {
  const isNamed = (named.labels ?? named.form) !== undefined;
  const [options, home] = study && !isNamed ? [study.options, study.folder] : [named, folder];
  if ("form" in options && options.form !== undefined)
    return { lists: fieldsOf(await readForm(options.form, home)).map(fieldList) };
  const written = "labels" in options ? options.labels : undefined;
  const tier = written === undefined ? undefined : tierOf(await readLabels(written, home, warnings), 1);
  const saysCount = named.top !== undefined || named.multi || named["allow-none"];
  const count = study?.options.task === "classify" && !saysCount ? study.options : named;
  return { tier, lists: [labelList(tier?.labels ?? [], count)] };
}

async function readEarlier(
  path: string,
  { corpus, run }: SheetSource,
  fields: readonly string[],
  warnings: Warnings,
): Promise<Earlier> {
  const file = await openGoldFile(
    path,
    { file: path, gold: fields.length > 0 ? [...fields] : undefined },
    corpus,
    warnings,
  );
  const columns = fields.length > 0 ? fields : file.usualGold();
  const places = findColumns(file.table, columns);
  const given = new Map<string, string[]>();
  const ids = new Set<string>();
  for await (const document of corpus.documents(new Warnings())) {
    ids.add(document.id);
    const cells = document.duplicate ? undefined : file.rowOf(document)?.cells;
    if (cells)
      given.set(
        document.id,
        places.map((place) => cells[place] ?? ""),
      );
  }
  if (file.otherColumns.length > 0)
    warnings.add(
      `The new sheet lacks these columns of ${file.table.name}, so keep that too: ${listed(file.otherColumns.map(quoted))}.`,
    );
  const recorded = (await recordOf(file)) ?? likestSample(recordsInRun(run), new Set(given.keys()));
  // A row that was deleted comes back, since the draw is random only with it.
  const offered = new Set([...given.keys(), ...(recorded?.offered ?? []).filter((id) => ids.has(id))]);
  return { sample: { offered: [...offered], draws: recorded?.draws ?? [] }, columns, given };
}

/**
 * After those of an earlier sheet. Shuffled, a sheet that is half done is still a random sample. The lots would show
 * which items were the model's positives, so the order has nothing to do with them.
 */
async function itemsOf(
  corpus: Corpus,
  { offered }: RecordedSample,
  { given }: Earlier,
  { isShuffled }: { isShuffled: boolean },
): Promise<LabellingWorkbook["items"]> {
  const wanted = new Set(offered);
  const items: LabellingWorkbook["items"][number][] = [];
  for await (const { id, text, duplicate } of corpus.documents(new Warnings()))
    if (wanted.has(id) && !duplicate) items.push({ id, text, given: given.get(id) });
  const places = new Map(items.map(({ id }) => [id, isShuffled ? fractionOf("order", id) : 0]));
  return items.sort((a, b) => Number(!a.given) - Number(!b.given) || (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}
