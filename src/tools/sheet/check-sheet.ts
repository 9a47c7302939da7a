// A workbook of values to confirm or correct: the least sure ones, or the next of a random audit.
import { InputError } from "../../core/errors.ts";
import { type Item, textIn } from "../../core/item.ts";
import type { Listener } from "../../core/listener.ts";
import { clipped, counted, oneLine } from "../../core/words.ts";
import { NOT_STATED } from "../../fields/field.ts";
import { questionOf, wordsFor } from "../../fields/types.ts";
import type { AnswerList, LabellingWorkbook } from "../../report/workbook.ts";
import { finalDataOf } from "../../results/final-report.ts";
import { StoredRun, watchRun } from "../../results/stored-run.ts";
import { Audit, beginAudit } from "../../review/audit.ts";
import { nextToCheck, noteOn } from "../../review/checking.ts";
import type { FinalData, FinalValue } from "../../review/final-data.ts";
import { digestOfText, wordingOf } from "../../review/judgement.ts";
import { CHECK_COLUMNS, CONFIRM, recordCells } from "../../review/sheet-record.ts";
import type { SheetSource } from "./sheet-items.ts";

const USUAL_ROWS = 1000;
/** Excel shows a longer text cell as hash marks. */
const LONGEST_REMARK = 250;

interface Asked {
  readonly limit?: number | undefined;
  readonly sample?: number | undefined;
  readonly audit?: number | undefined;
  readonly target?: number | undefined;
}

/** A round that has missed its target gives way to a new one, once more has been checked. */
function nextToAudit(
  run: StoredRun,
  index: number,
  data: FinalData,
  { audit: count = 0, target }: Asked,
): FinalValue[] {
  const { seed } = run.record.study;
  function auditIn(own: StoredRun): Audit | undefined {
    const people = own.people(index);
    return Audit.of(data, people, data.under(people), seed);
  }
  const { outlook = "open", changed = 0 } = auditIn(run)?.summary() ?? {};
  const isAnew = (outlook === "missed" || outlook === "unlikely") && changed > 0;
  run.store.appendToLog([beginAudit(data, run.people(index), seed, { target: target && target / 100, isAnew })]);
  return auditIn(new StoredRun(run.store, run.record))?.next(count) ?? [];
}

export function checkWorkbook({ run: source }: SheetSource, asked: Asked, listener: Listener): LabellingWorkbook {
  const key = asked.audit ? "audit" : "check";
  if (source === undefined)
    throw new InputError(`\`${key}\` is for the values of a run. Make the sheet from its folder.`);
  return watchRun(source.out, (run) => {
    const { data, review, recordsOf } = finalDataOf(run, source.index) ?? {};
    if (!data || !review || !recordsOf)
      throw new InputError(`\`${key}\` is for a form's values, and this run filled in no form.`);
    const people = run.people(source.index);
    const queue = asked.audit ? undefined : nextToCheck(data.under(people), asked.limit ?? asked.sample ?? USUAL_ROWS);
    const values = queue?.next ?? nextToAudit(run, source.index, data, asked);
    if (values.length === 0) throw new InputError(`No value is left to ${key}.`);
    if (queue && queue.left > values.length)
      listener.notice(
        `These are the first of ${counted(queue.left, "value")}. The next sheet will learn from this one. For more at once, give \`limit\`.`,
      );

    const wanted = new Set(values.map(({ id }) => id));
    const texts = new Map<string, Item>();
    for (const item of run.items(source.index)) if (wanted.has(item.id)) texts.set(item.id, item);
    const items = values.map((own) => {
      const [{ id, field, given }, item] = [own, texts.get(own.id) as Item];
      const text = textIn(item.input);
      const marks = review.evidence(item, recordsOf(id)).marks.filter(({ label }) => label === field.name);
      const evidence = [...new Set(marks.map(({ start, end }) => oneLine(text.slice(start, end))))].join(" | ");
      const note = [field.question, field.unit && `In ${field.unit}.`, noteOn(own)].filter(Boolean).join(" ");
      const shown = given === undefined ? "" : wordsFor(field, given).join("; ");
      return {
        id,
        text,
        remarks: [field.name, shown, clipped(evidence, LONGEST_REMARK), clipped(note, LONGEST_REMARK)],
      };
    });
    const { fields, map } = people.asking;
    const record = recordCells({
      offered: items.map(({ id }) => id),
      digests: items.map(({ text }) => digestOfText(text)),
      draws: [],
      wording: wordingOf(fields, map),
      seen: run.log.judgements.at(-1)?.at,
      checks: {
        via: asked.audit ? "audit" : "checking",
        values: values.map(({ field, given }) => ({ field: field.name, value: given })),
      },
    });
    const { answer, ...remarks } = CHECK_COLUMNS;
    const answers: AnswerList = {
      columns: [answer],
      question: `Type ${CONFIRM} where the value is right, and otherwise the right one. A row that is left blank is not checked.`,
      choices: [
        { name: CONFIRM, description: "The value is right." },
        { name: NOT_STATED, description: "The text doesn't say." },
      ],
      takesTyping: true,
    };
    const legends = fields.map(questionOf).map(
      ({ name, question, choices, howToType = "" }): AnswerList => ({
        columns: [],
        question: `${name}: ${question} ${howToType}`.trim(),
        choices,
      }),
    );
    return { items, lists: [answers, ...legends], remarks: Object.values(remarks), record };
  });
}
