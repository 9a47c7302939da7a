import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type * as z from "zod";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { fileNameOf } from "../../core/file-name.ts";
import { fractionOf } from "../../core/hash.ts";
import { type CallOptions, callContext } from "../../core/listener.ts";
import { asPrivateAs } from "../../core/privacy.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import type { Corpus } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { anchorData, pathsOf } from "../../data/options.ts";
import { Warnings } from "../../data/warnings.ts";
import type { Field } from "../../fields/field.ts";
import { labelField } from "../../fields/labels.ts";
import { isLabels } from "../../fields/types.ts";
import type { LabellingWorkbook } from "../../report/workbook.ts";
import { logIn, watchRun } from "../../results/stored-run.ts";
import { likestSample } from "../../review/draws.ts";
import { openGoldFiles } from "../../review/gold-file.ts";
import { digestOfText, type RecordedSample, wordingOf } from "../../review/judgement.ts";
import { Log } from "../../review/log.ts";
import { Frame } from "../../review/places.ts";
import { reword } from "../../review/rewording.ts";
import { recordCells, type SheetRecord } from "../../review/sheet-record.ts";
import { parseKeys } from "../../study/parse-study.ts";
import { fieldsOf, readForm } from "../../tasks/form/form.ts";
import { tierOf } from "../../tasks/labels/label-set.ts";
import { readLabels } from "../../tasks/labels/read-labels.ts";
import { type ReadingInput, readingShape } from "../reading.ts";
import { checkWorkbook } from "./check-sheet.ts";
import { conflictWorkbook } from "./conflict-sheet.ts";
import { drawSample, NO_SAMPLE } from "./draw-sample.ts";
import { nextWorkbook } from "./next-sheet.ts";
import { sheetOptions } from "./options.ts";
import { openSheetSource, type SheetSource } from "./sheet-items.ts";
import { listOf } from "./sheet-lists.ts";
import { planSample } from "./sheet-plan.ts";

/** Excel's limit. */
const MOST_ROWS = 1_048_575;

const sheetShape = { ...readingShape, ...sheetOptions };

export type SheetInput = ReadingInput & Omit<z.input<z.ZodObject<typeof sheetShape>>, keyof typeof readingShape>;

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
  readonly extends?: SheetRecord["extends"];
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
  const sources =
    study && !source.run ? pathsOf(anchorData(study.options.data, study.folder).file) : pathsOf(data.file);
  const write = (name: string, workbook: LabellingWorkbook): Promise<string> =>
    asPrivateAs(sources, () => writeNew(resolve(folder, out ?? "", /\.xlsx$/i.test(out ?? "") ? "" : name), workbook));
  const kinds = (["conflicts", "check", "audit", "next"] as const).filter((key) => dataset[key]);
  if (kinds.length > 1) throw new InputError(`A sheet is for \`${kinds[0]}\` or for \`${kinds[1]}\`, and not both.`);
  if (dataset.target !== undefined && !dataset.audit) throw new InputError("`target` is for `audit`.");
  if (kinds[0]) {
    const makers = { conflicts: conflictWorkbook, check: checkWorkbook, audit: checkWorkbook, next: nextWorkbook };
    const workbook = makers[kinds[0]](source, dataset, listener);
    const [name, { length }] = [
      "name" in workbook ? fileNameOf(String(workbook.name)) : `${stem}-${kinds[0]}`,
      workbook.items,
    ];
    return { out: await write(`${name}.xlsx`, workbook), items: length, added: length };
  }
  if (study?.options.task === "screen")
    throw new InputError("For a review, say how many records to screen with `next`.");

  const warnings = new Warnings();
  const fields = await fieldsFor(dataset, study, folder, warnings);
  const [wording, labels] = [wordingOf(fields, study?.options.data.map), fields.find(isLabels)?.choices];
  if (labels?.length === 0)
    listener.notice("With no `labels`, the sheet has no drop-down, and the expert types the labels.");
  if (labels === undefined && dataset.oversample !== undefined)
    throw new InputError("`oversample` is for labels. A form's sheet is a plain random sample.");
  const earlier =
    dataset.extend === undefined
      ? NONE_EARLIER
      : await readEarlier(resolve(folder, dataset.extend), source, fields, warnings);
  const seed = input.seed === undefined ? (earlier.sample.draws[0]?.seed ?? study?.seed ?? dataset.seed) : dataset.seed;

  const isPlanned = (dataset.extend ?? dataset.oversample ?? dataset.precision) !== undefined;
  const selection = { ...dataset, data, sample: isPlanned ? undefined : dataset.sample };
  const [ids, frame] = [[] as string[], new Frame()];
  for await (const { document, left } of (await selectDocuments(corpus, selection, { seed, folder })).documents(
    warnings,
  ))
    if (!left) ids.push(document.id);
  const drawnFrom = await selectDocuments(corpus, { ...selection, sample: undefined }, { seed, folder });
  for await (const { document, left } of drawnFrom.documents(new Warnings()))
    if (!left) frame.add(digestOfText(document.text));
  for (const notice of [...corpus.notices, ...warnings.messages]) listener.notice(notice);
  if (ids.length === 0) throw new InputError(`No row of ${corpus.table.name} is left to label.`);
  const { drawn, needed } = isPlanned
    ? planSample(dataset, { ids, earlier: earlier.sample, seed, labels: labels ?? [], source }, listener)
    : { drawn: drawSample(ids, earlier.sample, { seed, more: ids.length }), needed: undefined };
  const { length } = drawn.offered;
  if (length > MOST_ROWS)
    throw new InputError(`A sheet holds at most ${counted(MOST_ROWS, "item")}. Take fewer with \`sample\`.`);

  const items = await itemsOf(corpus, drawn, earlier, {
    isShuffled: isPlanned || (study !== undefined && dataset.sample !== undefined),
  });
  const isOfOneFrame = !dataset.limit && (earlier.sample.draws.length === 0 || earlier.sample.frame === String(frame));
  const sample = {
    offered: items.map(({ id }) => id),
    digests: items.map(({ text }) => digestOfText(text)),
    draws: drawn.draws,
    frame: isOfOneFrame ? String(frame) : undefined,
  };
  const lists = fields.map(listOf).map((list) => ({ ...list, columns: (labels && earlier.columns) ?? list.columns }));
  const record = recordCells({ ...sample, wording, extends: earlier.extends });
  const path = await write(`${stem}-sheet${dataset.extend === undefined ? "" : `-${length}`}.xlsx`, {
    items,
    lists,
    record,
  });
  const { run } = source;
  // The run knows the sample too, for labels that come back without their workbook.
  if (run) watchRun(run.out, ({ store }) => store.appendToLog([{ kind: "sample", dataset: run.dataset, ...sample }]));
  return { out: path, items: length, added: length - earlier.given.size, needed };
}

async function writeNew(path: string, workbook: LabellingWorkbook): Promise<string> {
  if (existsSync(path))
    throw new InputError(
      `${path} exists, and may hold an expert's work. Move it, ${workbook.remarks ? "" : "go on from it with `extend`, "}or choose another \`out\`.`,
    );
  await (await import("../../report/workbook.ts")).writeWorkbook(path, workbook);
  return path;
}

/** The labels or the form that are named, or else the study's. */
async function fieldsFor(
  named: z.output<z.ZodObject<typeof sheetShape>>,
  study: SheetSource["study"],
  folder: string,
  warnings: Warnings,
): Promise<Field[]> {
  const isNamed = (named.labels ?? named.form) !== undefined;
  const [options, home] = study && !isNamed ? [study.options, study.folder] : [named, folder];
  if ("form" in options && options.form !== undefined) return fieldsOf(await readForm(options.form, home));
  const written = "labels" in options ? options.labels : undefined;
  const labels = written === undefined ? [] : tierOf(await readLabels(written, home, warnings), 1).labels;
  const saysCount = named.top !== undefined || named.multi || named["allow-none"];
  return [labelField(labels, study?.options.task === "classify" && !saysCount ? study.options : named)];
}

async function readEarlier(
  path: string,
  { corpus, run, study }: SheetSource,
  fields: readonly Field[],
  warnings: Warnings,
): Promise<Earlier> {
  const [log, map] = [run ? logIn(run.out) : new Log(), study?.options.data.map];
  const file = at(await openGoldFiles({ file: path, "gold-file": path, map }, { corpus, fields, log, warnings }), 0);
  if (!("itemOf" in file))
    throw new InputError("`extend` is for a sheet of labels. Give this one to the run, and make a new one.");
  const { table, record } = file;
  if (record?.wording && [...reword(record.wording, fields, map ?? {})].some(([, now]) => now.isChanged))
    throw new InputError(
      `The study's names or units have changed since ${table.name} was made. Give that to the run as it is, and go on in the app, or in a new sheet.`,
    );
  const places = fields.flatMap(({ name }) => file.columns.find(({ field }) => field === name)?.places ?? -1);
  const given = new Map<string, string[]>();
  const ids = new Set<string>();
  for await (const document of corpus.documents(new Warnings())) {
    ids.add(document.id);
    const [row] = (!document.duplicate && file.itemOf(document)?.rows.values()) || [];
    if (row)
      given.set(
        document.id,
        places.map((place) => row.cells[place] ?? ""),
      );
  }
  if (file.otherColumns.length > 0)
    warnings.add(
      `The new sheet lacks these columns of ${table.name}, so keep that too: ${listed(file.otherColumns.map(quoted))}.`,
    );
  const recorded = record ?? likestSample(log.samples, new Set(given.keys()));
  // A row that was deleted comes back, since the draw is random only with it.
  const offered = new Set([...given.keys(), ...(recorded?.offered ?? []).filter((id) => ids.has(id))]);
  return {
    sample: { offered: [...offered], draws: recorded?.draws ?? [], frame: recorded?.frame },
    columns: places.map((place) => table.columns[place] ?? ""),
    extends: { by: file.person, file: path },
    given,
  };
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
