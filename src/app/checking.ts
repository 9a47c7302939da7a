// The page's two ways through a form's values: checking the least sure, and the random audit.
import { InputError } from "../core/errors.ts";
import { type PredictionRecord, textIn } from "../core/item.ts";
import type { ExpertQuestion, ItemEvidence } from "../core/review.ts";
import { quoted } from "../core/words.ts";
import type { Field, Place } from "../fields/field.ts";
import { questionOf, valueInWords, wordsFor } from "../fields/types.ts";
import { Audit, beginAudit } from "../review/audit.ts";
import { auditVerdict } from "../review/audit-words.ts";
import {
  type Checking,
  isChecked,
  isCorrected,
  lastVerdict,
  nextToCheck,
  noteOn,
  undoVerdict,
  verdict,
} from "../review/checking.ts";
import { FinalData, type FinalValue } from "../review/final-data.ts";
import { type Offer, offersIn } from "../review/offers.ts";
import { parseAnswers } from "../review/queue.ts";
import { itemOf, type Shown } from "./labelling.ts";
import { addJudgements, lastOnly, peopleOf, recordsOf, type ShownRun, textsOf } from "./shown-run.ts";

const lastData = lastOnly<{ data: FinalData; records: ReadonlyMap<string, PredictionRecord[]> }>();

/** The model's answers stay the same until the study is run again. */
const dataOf = (run: ShownRun) =>
  lastData([run.out, run.record.started], () => {
    const [records, { proposals }] = [recordsOf(run), run.review];
    if (proposals === undefined) throw new InputError("Only the values of a form are checked one by one.");
    const rows = textsOf(run).items.map(({ item }) => ({ item, proposals: proposals(records.get(item.id) ?? []) }));
    return { data: new FinalData(rows), records };
  });

export interface ShownValue extends Shown {
  readonly text: string;
  readonly marks: ItemEvidence["marks"];
  readonly question: ExpertQuestion;
  /** None where there is no value to confirm. */
  readonly words: readonly string[];
  readonly note: string;
  /** The time of the last correction that it shows. */
  readonly seen: string | undefined;
}

export interface CheckTurn {
  readonly by: string;
  readonly value: ShownValue | undefined;
  readonly left: number;
  readonly checked: number;
  readonly corrected: number;
  /** What an undo would take back. */
  readonly last: { readonly id: string; readonly field: string } | undefined;
  readonly offers: readonly Offer[];
  readonly audit: { readonly target: number; readonly outlook: string; readonly verdict: string } | undefined;
}

function shownValue(run: ShownRun, own: FinalValue): ShownValue {
  const [{ id, digest, item }, { field, given, standing }] = [itemOf(run, own), own];
  const { marks } = run.review.evidence(
    { ...item, gold: peopleOf(run).goldOf(item) },
    dataOf(run).records.get(id) ?? [],
  );
  return {
    id,
    digest,
    text: textIn(item.input),
    marks: marks.filter(({ label }) => label === field.name),
    question: questionOf(field),
    words: given === undefined ? [] : wordsFor(field, given),
    note: noteOn(own),
    seen: standing?.corrections
      .map(({ at }) => at)
      .sort()
      .at(-1),
  };
}

export interface Checker {
  readonly by: string;
  readonly via: Checking;
  /** The ids and fields of the values that this tab has left for later. */
  readonly passed: readonly (readonly [string, string])[];
}

export function checkTurn(run: ShownRun, { by: name, via, passed }: Checker): CheckTurn {
  const [{ data }, people] = [dataOf(run), peopleOf(run)];
  const [by, values] = [people.log.personNamed(name), data.under(people)];
  const audit = via === "audit" ? Audit.of(data, people, values, run.record.study.seed) : undefined;
  const isPassed = ({ id, field }: FinalValue): boolean => passed.some((own) => own[0] === id && own[1] === field.name);
  const { next, left } = via === "audit" ? { next: audit?.next(1) ?? [], left: 0 } : nextToCheck(values, 1, isPassed);
  const [checked, last, summary] = [values.filter(isChecked), lastVerdict(people, by, via), audit?.summary()];
  return {
    by,
    value: next[0] && shownValue(run, next[0]),
    left,
    checked: checked.length,
    corrected: checked.filter(isCorrected).length,
    last: last?.id !== undefined && last.reworded ? { id: last.id, field: last.reworded.field.name } : undefined,
    offers: via === "checking" ? offersIn(people, checked, (id) => textIn(itemOf(run, { id }).item.input)) : [],
    audit: audit &&
      summary && {
        target: audit.target,
        outlook: audit.isOutdated ? "outdated" : summary.outlook,
        verdict: auditVerdict(audit, summary),
      },
  };
}

function fieldOf({ asking }: ShownRun, name: string): Field {
  const field = asking.fields.find((own) => own.name === name);
  if (field) return field;
  throw new InputError(`The study no longer asks for ${quoted(name)}. Load this page again.`);
}

interface Verdict extends Shown {
  readonly field: string;
  readonly words: readonly string[];
  readonly seen?: string | undefined;
  readonly evidence?: Place | undefined;
}

export function giveVerdict(run: ShownRun, { by, via }: Checker, { words, seen, evidence, ...shown }: Verdict): void {
  const [item, field] = [itemOf(run, shown), fieldOf(run, shown.field)];
  const value = parseAnswers([field], { [field.name]: words }).get(field);
  if (value === undefined) throw new InputError("Give an answer first.");
  addJudgements(run, (people) =>
    verdict(people, item, field, value, { by: people.log.personNamed(by), via, seen, evidence }),
  );
}

export function takeVerdictBack(
  run: ShownRun,
  { by, via }: Checker,
  { id, field }: NonNullable<CheckTurn["last"]>,
): void {
  addJudgements(run, (people) =>
    undoVerdict(people, people.log.personNamed(by), via, itemOf(run, { id }), fieldOf(run, field)),
  );
}

export function setAudit(run: ShownRun, asked: { target: number; isAnew: boolean }): void {
  addJudgements(run, (people) => [beginAudit(dataOf(run).data, people, run.record.study.seed, asked)]);
}

/** The answer that a stretch of the text gives, if it gives just one. */
export function pickedAnswer(run: ShownRun, shown: Shown & { field: string; evidence: Place }): string[] {
  const field = fieldOf(run, shown.field);
  const value = valueInWords(
    field,
    textIn(itemOf(run, shown).item.input),
    shown.evidence,
    run.options.data["date-order"],
  );
  return value === undefined ? [] : wordsFor(field, value);
}
