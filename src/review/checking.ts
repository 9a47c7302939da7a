// Going through the model's values, the likeliest to be wrong first. Whoever does so has seen them, so it gives no gold.
import { InputError } from "../core/errors.ts";
import { listed } from "../core/words.ts";
import type { Field, Value } from "../fields/field.ts";
import { isSame } from "../fields/types.ts";
import { describeOpinions } from "./conflicts.ts";
import { applies, type FinalValue } from "./final-data.ts";
import type { Draft, Judgement } from "./judgement.ts";
import type { People, Placed } from "./people.ts";
import type { Digested } from "./places.ts";
import { judge } from "./queue.ts";

/** Even the surest value may be wrong. */
const LEAST_RISK = 0.02;
/** The scores count for as much as so many errors that were found. */
const PRIOR_ERRORS = 3;

/** Whether people's word on it differs from the model's. */
export const isCorrected = ({ field, standing, proposal }: FinalValue): boolean =>
  standing?.final !== undefined && (proposal.value === undefined || !isSame(field, standing.final, proposal.value));

export const isChecked = ({ standing }: FinalValue): boolean =>
  standing?.final !== undefined && standing.corrections.length > 0;

/** An expert's blind value needs no check, unless it breaks a rule of the form. */
const isOpen = (own: FinalValue): boolean =>
  own.breach === undefined ? applies(own) && own.standing?.final === undefined : !isChecked(own);

/** How many errors were found among some values, and how many their scores foretold. */
class Tally {
  found = 0;
  foretold = 0;

  /** How much likelier an error is than the scores say. It starts out as `usual`. */
  factor(usual: number): number {
    return (usual * (this.found + PRIOR_ERRORS)) / (usual * this.foretold + PRIOR_ERRORS);
  }
}

const riskByScore = ({ proposal }: FinalValue): number => 1 + LEAST_RISK - proposal.score;

/** A model errs by field, and within one by whether it gives a value, and which choice. */
const kindOf = ({ field, proposal: { value } }: FinalValue): unknown =>
  field.choices.length > 0 && typeof value === "string" ? value : value === null;

/** Each value's risk of being wrong, from its score and from how values like it have fared. */
function riskLearntFrom(values: readonly FinalValue[]): (value: FinalValue) => number {
  const [all, byField] = [new Tally(), new Map<Field, { whole: Tally; kinds: Map<unknown, Tally> }>()];
  for (const own of values) {
    if (own.standing?.final === undefined || own.proposal.value === undefined || !applies(own)) continue;
    const { whole, kinds } = byField.get(own.field) ?? { whole: new Tally(), kinds: new Map<unknown, Tally>() };
    const kind = kinds.get(kindOf(own)) ?? new Tally();
    byField.set(own.field, { whole, kinds: kinds.set(kindOf(own), kind) });
    for (const tally of [all, whole, kind]) {
      tally.found += Number(isCorrected(own));
      tally.foretold += riskByScore(own);
    }
  }
  return (own) => {
    const [usual, tallies] = [all.factor(1), byField.get(own.field)];
    const ofField = tallies?.whole.factor(usual) ?? usual;
    return riskByScore(own) * (tallies?.kinds.get(kindOf(own))?.factor(ofField) ?? ofField);
  };
}

/** The next values to check, and how many are left. Those that break a rule, or have no value, go before all others. */
export function nextToCheck(
  values: readonly FinalValue[],
  count: number,
  isPassed: (value: FinalValue) => boolean = () => false,
): { next: FinalValue[]; left: number } {
  const riskOf = riskLearntFrom(values);
  function rankOf(own: FinalValue): number {
    const tier = isPassed(own) ? 0 : own.breach !== undefined || own.given === undefined ? 2 : 1;
    return tier - 1 / (1 + riskOf(own));
  }
  // The page wants only the first, so then nothing is kept that an earlier value outranks.
  const ranked: { own: FinalValue; rank: number }[] = [];
  let left = 0;
  for (const own of values) {
    if (!isOpen(own)) continue;
    left += 1;
    const rank = rankOf(own);
    if (count > 1 || rank > (ranked.at(-1)?.rank ?? -Infinity)) ranked.push({ own, rank });
  }
  const next = ranked.sort((a, b) => b.rank - a.rank).slice(0, count);
  return { next: next.map(({ own }) => own), left };
}

/** What a person should know who looks at a value. */
export function noteOn({ breach, blank, standing, proposal, field }: FinalValue): string {
  const others = standing && [...standing.corrections, ...standing.settlements, ...standing.blind].map(({ by }) => by);
  const notes = [
    breach,
    blank === "out of range" && "The data have a blank until a person confirms it.",
    blank === "not read" && "The model gave no answer.",
    standing?.conflict.length
      ? `${describeOpinions(field, standing.conflict)}.`
      : others && `The value is ${listed([...new Set(others)])}'s.`,
    !standing && proposal.doubt,
  ];
  return notes.filter(Boolean).join(" ");
}

export type Checking = "checking" | "audit";

/** A person's word on one value, which replaces the corrections that they had before them. */
export const verdict = (
  { asking }: People,
  item: Digested,
  field: Field,
  value: Value | undefined,
  manner: Pick<Judgement, "by" | "seen" | "evidence" | "isUndo"> & { readonly via: Checking },
): Draft[] => judge(asking, item, [[field, value]], { ...manner, sawModel: true });

/** Those of these judgements that no undo has taken back. */
export function notUndone(trail: readonly Placed[]): Placed[] {
  const stacks = new Map<string, Placed[]>();
  for (const placed of trail) {
    const { by, digest, item, field, isUndo } = placed.judgement;
    const key = JSON.stringify([by, placed.id ?? digest + item, placed.reworded?.field.name ?? field]);
    const stack = stacks.get(key) ?? [];
    stacks.set(key, isUndo ? stack.slice(0, -1) : [...stack, placed]);
  }
  const kept = new Set([...stacks.values()].flat());
  return trail.filter((placed) => kept.has(placed));
}

const correctionsBy = ({ trail }: People, person: string): Placed[] =>
  notUndone(trail.filter(({ id, judgement: { by, sawModel } }) => by === person && sawModel && id !== undefined));

/** What an undo would take back: the person's last verdict on the page. */
export const lastVerdict = (people: People, by: string, via: Checking): Placed | undefined =>
  correctionsBy(people, by).findLast(
    ({ judgement, reworded }) => judgement.via === via && !judgement.origin && reworded,
  );

/** Puts back what the person had said of that value before, if anything. */
export function undoVerdict(people: People, by: string, via: Checking, item: Digested, field: Field): Draft[] {
  const own = correctionsBy(people, by).filter(({ id, reworded }) => id === item.id && reworded?.field === field);
  const [earlier, last] = [own.at(-2), own.at(-1)];
  if (last?.judgement.via !== via)
    throw new InputError(
      "You have said more of that value since, in another tab or on another screen. Correct it in the table.",
    );
  return verdict(people, item, field, earlier?.value, { by, via, seen: earlier?.judgement.seen, isUndo: true });
}
