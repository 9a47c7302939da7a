// A workbook of the records that a reviewer is to screen next.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { listed } from "../../core/words.ts";
import { DECISION } from "../../fields/decision.ts";
import type { LabellingWorkbook } from "../../report/workbook.ts";
import { watchRun } from "../../results/stored-run.ts";
import { digestOfText, wordingOf } from "../../review/judgement.ts";
import { stoppingWords } from "../../review/screening.ts";
import { recordCells } from "../../review/sheet-record.ts";
import { meaningsIn, Screening, screenOptions } from "../screening.ts";
import type { SheetSource } from "./sheet-items.ts";
import { listOf } from "./sheet-lists.ts";

const UNNAMED = "reviewer";

/** `name` tells the batch from the reviewer's others. */
export function nextWorkbook(
  { run: source }: SheetSource,
  { next: count = 0, reviewer: named }: { next?: number | undefined; reviewer?: string | undefined },
  listener: Listener,
): LabellingWorkbook & { readonly name: string } {
  if (source === undefined)
    throw new InputError("`next` is for the records of a review. Make the sheet from its folder.");
  return watchRun(source.out, (run) => {
    const [options, people] = [screenOptions(at(run.record.study.datasets, source.index)), run.people(source.index)];
    if (named === undefined && people.experts.length > 1)
      throw new InputError(`Say whose batch it is with \`reviewer\`: ${listed(people.experts)}, or a new name.`);
    const reviewer = run.log.personNamed(named ?? people.experts[0] ?? UNNAMED);
    const screening = new Screening([...run.items(source.index)], options);
    if (run.record.written?.started === run.record.started) screening.useMeanings(meaningsIn(run, source.index));
    const { decisions, stopping, next } = screening.standingOf(people, reviewer, people.frame);
    const items = next(count).map(({ id, input: { text } }) => ({ id, text }));
    if (items.length === 0) throw new InputError(`No record is left for ${reviewer} to screen.`);
    if (decisions.length > 0) listener.notice(`${reviewer}: ${stoppingWords(stopping, options.recall)}`);

    const batch = {
      offered: items.map(({ id }) => id),
      digests: items.map(({ text }) => digestOfText(text)),
      draws: [],
      frame: people.frame,
      reviewer,
    };
    // The log has the order, so the sheet may come back sorted, or in another format.
    run.store.appendToLog([{ kind: "sample", dataset: source.dataset, ...batch }]);
    const lists = [
      { ...listOf(DECISION), question: `${DECISION.question}\n${options.criteria}` },
      { columns: [DECISION.noteColumn ?? ""], question: "If you like, why a record is excluded.", choices: [] },
    ];
    const name = `${reviewer}-from-${decisions.length + 1}`;
    return { name, items, lists, record: recordCells({ ...batch, wording: wordingOf([DECISION]) }) };
  });
}
