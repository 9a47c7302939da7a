import { at } from "../../core/at.ts";
import { atKey } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import type { Entry } from "../../core/item.ts";
import { counted, fold, quoted } from "../../core/words.ts";
import { type Corpus, type Document, openCorpus } from "../../data/corpus/documents.ts";
import { type Selected, selectDocuments } from "../../data/corpus/select.ts";
import { anchorData } from "../../data/options.ts";
import { findColumn } from "../../data/table/table.ts";
import { isMissing } from "../../data/table/values.ts";
import { Warnings } from "../../data/warnings.ts";
import { keyOf } from "../../fields/values.ts";
import type { Draft } from "../../review/judgement.ts";
import { type GoldReader, openGoldTables, readGold } from "../../review/read-gold.ts";
import type { Given } from "../../review/standing.ts";
import type { PrepareContext, Prepared } from "../task.ts";
import { dictionaryNotices, fieldsOf, readForm } from "./form.ts";
import type { FillOptions } from "./options.ts";
import { inputOf, type Patient, patientOf } from "./patients.ts";
import { idleRuleNotices } from "./rules.ts";
import { checkTimeKeys, timelines } from "./timeline.ts";
import type { Input } from "./types.ts";

/** The items, as a corpus that gold can be joined to, with the rows that were left out on the way. */
interface Items extends Selected {
  readonly corpus: Corpus;
}

export async function prepare(
  stated: FillOptions,
  context: PrepareContext,
): Promise<Prepared<FillOptions, Input, Given[]>> {
  const form = await atKey(["form"], () => readForm(stated.form, context.folder));
  const fields = await atKey(["form"], () => fieldsOf(form));
  const data = anchorData(stated.data, context.folder);
  const warnings = new Warnings();
  checkTimeKeys(stated, fields);
  for (const notice of [...dictionaryNotices(form), ...idleRuleNotices(fields)]) warnings.add(notice);
  const documents = await openCorpus(data, { hints: [stated.by ?? []].flat(), patients: true });
  const items = await openItems(documents, { ...stated, data }, context, warnings);
  const reading = { fields, rules: { data }, log: context.log, warnings };
  const gold = await readGold(await openGoldTables(items.corpus, fields, data, reading), reading);

  let drafts: Draft[] = [];
  async function* entries(): AsyncIterable<Entry<Input, Given[]>> {
    // The table has one row for a patient, however many of their documents are left out.
    const column = stated.by === undefined ? -1 : findColumn(documents.table, stated.by);
    const patients = new Set<string>();
    for await (const { document, left } of items.documents(warnings)) {
      const { id, group, text, cells, number, source } = document;
      const patient = fold(cells[column] ?? "");
      const hasRow = !isMissing(patient) && patients.has(patient);
      patients.add(patient);
      if (left) yield { row: number, id, group, cells: hasRow ? undefined : cells, ...left };
      else {
        gold.take(document);
        const [input, given] = isPatient(document)
          ? [inputOf(document), givenOfPatient(document, gold, warnings)]
          : [{ text }, gold.givenIn(document)];
        yield { id, group, cells, source, input, gold: given };
      }
    }
    drafts = gold.finish();
  }
  return {
    options: {
      ...stated,
      form,
      exclude: items.exclude,
      data: { ...data, id: documents.id, text: [...documents.text] },
    },
    columns: documents.table.columns,
    stages: items.stages,
    entries,
    givers: gold.givers,
    drafts: () => drafts,
    notices: () => [...documents.notices, ...warnings.messages],
  };
}

const isPatient = (document: Document): document is Patient => "members" in document;

/** Under `by`, `where` and the filters choose documents, and the other keys choose patients. */
export async function openItems(
  corpus: Corpus,
  options: FillOptions,
  context: Pick<PrepareContext, "seed" | "folder">,
  warnings: Warnings,
): Promise<Items> {
  const { by, data } = options;
  if (by === undefined) return { corpus, ...(await selectDocuments(corpus, options, context)) };
  const column = await atKey(["by"], () => findColumn(corpus.table, by));
  const chosen = await selectDocuments(corpus, { filters: options.filters, exclude: [], data }, context);
  const kept: Document[] = [];
  const lost: { document: Document; left: { stage: number; reason: string } }[] = [];
  const nameless = { stage: chosen.stages.length, reason: `It has no value under ${quoted(by)}.` };
  // A patient's documents often share the id that was guessed, and then need no notice of that.
  const isOwnId = corpus.id !== undefined && findColumn(corpus.table, corpus.id) === column;
  for await (const {
    document,
    left = isMissing(document.cells[column] ?? "") ? nameless : undefined,
  } of chosen.documents(isOwnId ? new Warnings() : warnings)) {
    if (left) lost.push({ document, left });
    else kept.push(isOwnId ? { ...document, id: `${corpus.table.unit} ${document.number}` } : document);
  }
  const { patients: lines, outside } = await timelines(corpus.table, kept, column, options);
  for (const { document, reason } of outside) lost.push({ document, left: { stage: nameless.stage + 1, reason } });
  const all = lines.map((members) => patientOf(members, column));
  warnings.add(
    `${counted(kept.length - outside.length, "document")} of ${counted(all.length, "patient")}, by ${quoted(by)}.`,
  );
  async function* documents(): AsyncIterable<Document> {
    yield* all;
  }
  const patients = { ...corpus, id: corpus.table.columns[column], dropsDuplicates: false, documents };
  const selected = await selectDocuments(
    patients,
    { ...options, filters: [], data: { file: data.file } },
    { ...context, needsText: false },
  );
  const stages = [
    ...chosen.stages,
    `With a ${by}`,
    ...(options.date === undefined ? [] : [options.around ? `Near ${options.around}` : "With a date"]),
  ];
  return {
    corpus: patients,
    exclude: selected.exclude,
    stages: [...stages, ...selected.stages],
    async *documents(own) {
      for await (const { document, left } of selected.documents(own))
        yield { document, left: left && { ...left, stage: stages.length + left.stage } };
      yield* lost;
    },
  };
}

/** What the patient's rows agree on. */
function givenOfPatient({ id, members }: Patient, gold: GoldReader, warnings: Warnings): Given[] {
  const cells = members.flatMap((member) => gold.givenIn(member) ?? []);
  return [...grouped(cells, ({ by, field }) => JSON.stringify([by, field])).values()].flatMap((own) => {
    const stated = own.filter(({ value }) => value !== null);
    if (new Set(stated.map(({ value }) => keyOf(value))).size < 2) return stated[0] ?? at(own, 0);
    warnings.add(
      `A patient's rows give different expert's values of ${quoted(at(own, 0).field)}, so that is not scored.`,
      quoted(id),
    );
    return [];
  });
}
