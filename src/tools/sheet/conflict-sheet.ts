// A workbook of the items on which people disagree, with what each said and none of the model's answers.
import { InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { textIn } from "../../core/item.ts";
import type { LabellingWorkbook } from "../../report/workbook.ts";
import { watchRun } from "../../results/stored-run.ts";
import { conflictsIn, describeOpinions, isOfCorrections } from "../../review/conflicts.ts";
import { DISAGREEMENT } from "../../review/gold-columns.ts";
import { digestOfText, wordingOf } from "../../review/judgement.ts";
import { recordCells } from "../../review/sheet-record.ts";
import type { SheetSource } from "./sheet-items.ts";
import { listOf } from "./sheet-lists.ts";

export function conflictWorkbook({ run: source }: SheetSource): LabellingWorkbook {
  if (source === undefined) throw new InputError("`conflicts` are those of a run. Make the sheet from its folder.");
  return watchRun(source.out, (run) => {
    const people = run.people(source.index);
    const conflicts = conflictsIn(people, run.items(source.index)).filter((own) => !isOfCorrections(own));
    if (conflicts.length === 0)
      throw new InputError(
        "No expert's value is in dispute. Corrections that differ are settled in the app, or for a form with `check`.",
      );
    const items = Array.from(
      grouped(conflicts, ({ item }) => item),
      ([{ id, input }, own]) => ({
        id,
        text: textIn(input),
        remarks: [own.map(({ field, opinions }) => `${field.name}: ${describeOpinions(field, opinions)}.`).join("\n")],
      }),
    );
    const { fields, map } = people.asking;
    const [offered, digests] = [items.map(({ id }) => id), items.map(({ text }) => digestOfText(text))];
    const record = {
      offered,
      digests,
      draws: [],
      wording: wordingOf(fields, map),
      seen: run.log.judgements.at(-1)?.at,
    };
    const lists = fields.filter((field) => conflicts.some((own) => own.field === field)).map(listOf);
    return { items, lists, remarks: [DISAGREEMENT], record: recordCells(record) };
  });
}
