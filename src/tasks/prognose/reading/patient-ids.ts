import { InputError } from "../../../core/errors.ts";
import { fold, quoted } from "../../../core/words.ts";
import { type Corpus, type CorpusNeeds, type Document, openCorpus } from "../../../data/corpus/documents.ts";
import type { DataOptions } from "../../../data/options.ts";
import { sampleRows } from "../../../data/table/choose-columns.ts";
import { placeOf } from "../../../data/table/column-reader.ts";
import { columnKey, findColumn, type Row, type Table } from "../../../data/table/table.ts";
import { isPatientId } from "../../../data/table/usual-columns.ts";
import { isUnknown } from "../../../data/table/values.ts";
import type { Cohort } from "./cohort.ts";

/** The columns that say who the patient is. A "Patient" of yes and no doesn't, nor one that the study reads. */
export function patientColumns(table: Table, rows: readonly Row[], inputs: readonly string[] = []): number[] {
  const read = new Set(inputs.map(columnKey));
  return [...table.columns.entries()].flatMap(([column, name]) => {
    if (!isPatientId(name) || read.has(columnKey(name))) return [];
    const ids = rows.map(({ cells }) => cells[column] ?? "").filter((cell) => !isUnknown(cell));
    const isFlag = ids.length > 2 && new Set(ids).size <= 2 && !ids.some((id) => /\d/.test(id) && id.length > 1);
    return ids.length * 2 >= rows.length && !isFlag ? [column] : [];
  });
}

/** Opens a table of patients. With none of the usual id columns, one such as MRN is its id. */
export async function openCohort(data: DataOptions, needs: CorpusNeeds, inputs: readonly string[]): Promise<Corpus> {
  const corpus = await openCorpus(data, needs);
  const { table } = corpus;
  if (corpus.id !== undefined) return corpus;
  const id = table.columns[patientColumns(table, await sampleRows(table), inputs)[0] ?? -1];
  if (id === undefined) return corpus;
  const named = await openCorpus({ ...data, id }, needs);
  return { ...named, notices: [...named.notices, `${table.name}: the id is ${quoted(id)}.`] };
}

/** Gives the id's column. A patient who is there twice would count twice, also under the ids of two samples. */
export function checkIds(cohort: Cohort, id: string | undefined, isStated: boolean): number | undefined {
  if (id === undefined) return undefined;
  const { table, kept, warnings } = cohort;
  const column = findColumn(table, id);
  const repeat = firstRepeat(cohort, column, (cell) => cell === "");
  if (repeat) throw new InputError(`${repeat} Keep one row for each, or name another column with \`id\`.`);
  for (const other of patientColumns(table, kept)) {
    const repeat = firstRepeat(cohort, other, isUnknown);
    if (repeat && !isStated)
      throw new InputError(`${repeat} Keep one row for each. If they are different patients, say \`id: ${id}\`.`);
    if (repeat) warnings.add(`${repeat} Each row counts as a patient, so intervals may be too narrow.`);
  }
  return column;
}

function firstRepeat(cohort: Cohort, column: number, isBlank: (cell: string) => boolean): string | undefined {
  const seen = new Map<string, Document>();
  for (const row of cohort.kept) {
    const id = row.cells[column] ?? "";
    const earlier = isBlank(id) ? undefined : seen.get(fold(id));
    if (earlier)
      return `${placeOf(cohort, row)} repeats the patient ${quoted(id)} from ${cohort.table.unit} ${earlier.number}, under ${quoted(cohort.table.columns[column] ?? "")}.`;
    seen.set(fold(id), row);
  }
  return undefined;
}
