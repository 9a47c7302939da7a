// One field of one document: from the form's words and a model's opinion to a value.

import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import { fold, withoutStop } from "../../../core/words.ts";
import { type Field, NOT_STATED } from "../form.ts";
import { inferred, inSettlingOrder, type Settled } from "../rules.ts";
import type { Filled, Mention, Opinion, Place } from "../types.ts";
import { isSame, joinedDoubts } from "../values.ts";

/** A value that only the model gives needs this chance. */
export const SURE = 0.8;

/** The weights of a plain mention, of a value that the form's words don't find, and of "not stated". */
const [PLAIN, UNMENTIONED, UNSTATED] = [1, 0.05, 0.5];

/** A small model is too sure of itself, so its chance is taken to this power. */
const DAMPING = 0.5;

/** A small model says "no" or "not stated" to much that is plainly there, so that counts in full only from this chance on. */
const CERTAIN = 0.99;

/** A choice with this share of the best one's strength gets a note. */
const RIVAL = 0.5;

/** The score of a value that a rule infers. */
const INFERRED = 0.7;

const LEAST_CHANCE = 1e-9;
const MOST_EVIDENCE = 3;

export interface Reading {
  readonly field: Field;
  readonly text: string;
  readonly document: number;
  readonly mentions: readonly Mention[];
  readonly opinion: Opinion | undefined;
  readonly settled?: Settled;
}

/** A possible value, with all that speaks for it. */
interface Candidate {
  readonly value: string | number | null;
  readonly mentions: readonly Mention[];
  readonly weight: number;
  readonly chance: number;
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);
const rounded = (score: number): number => Math.round(score * 1e4) / 1e4;
const strength = (weight: number, chance: number): number => weight * Math.max(chance, LEAST_CHANCE) ** DAMPING;

function evidenceOf({ document }: Reading, places: readonly Place[]): Filled["evidence"] {
  return places
    .slice(0, MOST_EVIDENCE)
    .map(({ start, end }) => ({ start, end, document }))
    .sort((a, b) => a.start - b.start);
}

function candidatesOf({ field, mentions, opinion }: Reading): Candidate[] {
  const byValue = grouped(mentions, ({ value, option }) => (value === null ? `?${option}` : fold(String(value))));
  const chanceOf = (names: Iterable<string>): number =>
    opinion ? sum([...new Set(names)].map((name) => opinion.chances.get(name) ?? 0)) : 1;
  const said =
    field.type === "number" || field.type === "date"
      ? []
      : [...(opinion?.chances.keys() ?? [])].filter((name) => name !== NOT_STATED);
  const isFound = (name: string, own: readonly Mention[]): boolean =>
    own.some(({ value }) => isSame(field, value, name));
  const mentioned = [...byValue.values()].map((own): Candidate => {
    const weights = own.map(({ weight }) => weight);
    const chanceAt = ({ option = "" }: Mention): number => opinion?.chances.get(option) ?? 0;
    return {
      value: own[0]?.value ?? null,
      mentions: own.toSorted((a, b) => b.weight - a.weight || chanceAt(b) - chanceAt(a)),
      // A size that recurs is no likelier to be the one that is asked for.
      weight: field.choices.length > 0 ? sum(weights) : Math.max(...weights),
      chance: chanceOf([...own.flatMap(({ option }) => option ?? []), ...said.filter((name) => isFound(name, own))]),
    };
  });
  const unmentioned = said.filter((name) => !isFound(name, mentions));
  return [...mentioned, ...unmentioned.map((value) => ({ value, mentions: [], weight: 0, chance: chanceOf([value]) }))];
}

/** The words' weight and the model's chance multiply. */
function oneValue(reading: Reading): Filled {
  const { field, text, opinion } = reading;
  const candidates = candidatesOf(reading);
  const strengthOf = ({ weight, chance }: Candidate): number => strength(weight + (opinion ? UNMENTIONED : 0), chance);
  // A small model often calls even a code "not stated", and is not heard then.
  const isStated = reading.mentions.some(({ isExplicit }) => isExplicit);
  const unstated = isStated ? 0 : strength(UNSTATED, opinion ? (opinion.chances.get(NOT_STATED) ?? 0) : 1);
  // A quote's chance is only against "not stated", so it is no rival to what a pattern found.
  const rivals = field.type === "text" && isStated ? candidates.filter(({ weight }) => weight > 0) : candidates;
  const total = sum(rivals.map(strengthOf)) + unstated;
  const likeliest = Math.max(...candidates.map(({ chance }) => chance), opinion?.chances.get(NOT_STATED) ?? 0);
  const placesOf = ({ value, mentions }: Candidate): readonly Place[] =>
    mentions.length > 0 ? mentions : [opinion?.placeOf(String(value)) ?? []].flat();
  const [best, next] = rivals
    .filter(
      (own) =>
        (own.weight > 0 || (opinion && own.chance >= SURE)) && strengthOf(own) > unstated && placesOf(own).length > 0,
    )
    .sort((a, b) => strengthOf(b) - strengthOf(a));

  // The form's own rule goes before a model's guess.
  const implied = best && best.weight >= PLAIN ? undefined : inferred(field, text, reading.settled);
  if (implied && (opinion?.chances.get(implied.value) ?? 1) > LEAST_CHANCE) {
    const { value, places } = implied;
    const doubt = dissentOf(candidates.filter((own) => own.value !== value));
    return { value, evidence: evidenceOf(reading, places), score: INFERRED, source: "rule", doubt: opinion && doubt };
  }
  if (best === undefined) {
    const score = opinion && unstated > 0 ? rounded(unstated / total) : 0;
    const overruled = candidates.find(({ weight, value }) => weight >= PLAIN && value !== null);
    const doubt = overruled && `The text speaks for ${overruled.value}, but the model says that it is not stated.`;
    return { value: null, evidence: [], score, doubt };
  }
  const places = placesOf(best);
  const closeness =
    next?.value && next.mentions[0]?.start !== places[0]?.start ? strengthOf(next) / strengthOf(best) : 0;
  const doubts = [
    best.mentions[0]?.doubt,
    closeness === 1 && `${next?.value} fits as well.`,
    closeness < 1 && closeness >= RIVAL && field.choices.length > 0 && `The text also speaks for ${next?.value}.`,
    opinion && best.chance < SURE && dissentOf(candidates),
    (opinion?.chances.get(NOT_STATED) ?? 0) >= CERTAIN && "The model says that it is not stated.",
  ];
  const [share, firmness] = [
    strengthOf(best) / total,
    isStated ? (best.weight + UNSTATED) / (best.weight + 2 * UNSTATED) : 1,
  ];
  return {
    value: best.value,
    evidence: evidenceOf(reading, field.choices.length > 0 ? places : places.slice(0, 1)),
    score: best.value === null ? 0 : rounded(share * firmness),
    source: best.weight === 0 ? "model" : opinion && best.chance === likeliest ? "both" : "words",
    doubt: joinedDoubts(doubts),
  };
}

function dissentOf(others: readonly Candidate[]): string | undefined {
  const rival = others.find(({ chance, value }) => chance >= SURE && value !== null);
  return rival && `The model says ${withoutStop(String(rival.value))}.`;
}

/** Whether one of several choices applies. A plain mention stands unless the model is certain that it doesn't. */
function judgedChoice({ mentions, opinion }: Reading, name: string) {
  const own = mentions.filter(({ value, isDenied }) => value === name && !isDenied);
  const [weight, chance] = [sum(own.map(({ weight }) => weight)), opinion?.chances.get(name) ?? 0.5];
  const [pro, contra] = [strength(weight + UNMENTIONED, chance), strength(UNSTATED, 1 - chance)];
  const places = own.length > 0 ? own : [opinion?.placeOf(name) ?? []].flat();
  const isDisputed = weight >= PLAIN && pro <= contra;
  const applies = isDisputed ? 1 - chance < CERTAIN : pro > contra && places.length > 0;
  return {
    name,
    places,
    applies,
    source: weight === 0 ? "model" : chance > 0.5 ? "both" : "words",
    doubts: [
      applies && own.every(({ doubt }) => doubt) && own[0]?.doubt,
      isDisputed && `The text speaks for ${name}, but the model says no.`,
    ],
    denial: mentions.find(({ value, isDenied }) => value === name && isDenied),
    score: (isDisputed && applies ? pro : Math.max(pro, contra)) / (pro + contra),
  } as const;
}

/** Each choice is settled by itself, and the field is as sure as the least sure of them. */
function severalValues(reading: Reading): Filled {
  const { field, opinion } = reading;
  const judged = field.choices.map(({ name }) => judgedChoice(reading, name));
  const doubt = joinedDoubts(judged.flatMap(({ doubts }) => doubts));
  const applying = judged.filter(({ applies }) => applies);
  const score = rounded(Math.min(...judged.map(({ score }) => score)));
  const denials = judged.flatMap(({ denial }) => denial ?? []).sort((a, b) => a.start - b.start);
  if (applying.length === 0 && denials.length === judged.length)
    return { value: [], evidence: evidenceOf(reading, denials), score, source: "words", doubt };
  const [source, other] = new Set(applying.map(({ source }) => source));
  return {
    value: applying.length > 0 ? applying.map(({ name }) => name) : null,
    evidence: applying
      .flatMap(({ places }) => evidenceOf(reading, places.slice(0, 1)))
      .sort((a, b) => a.start - b.start),
    score: applying.length > 0 || opinion ? score : 0,
    source: other ? "both" : source,
    doubt,
  };
}

export const filledFrom = (reading: Reading): Filled =>
  reading.field.type === "choices" ? severalValues(reading) : oneValue(reading);

/** One document's fields, in the order of their readings. */
export function filledForm(readings: readonly Reading[]): Filled[] {
  const fields = readings.map(({ field }) => field);
  const settled = new Map<string, Filled & { field: Field }>();
  const filled: Filled[] = [];
  for (const field of inSettlingOrder(fields)) {
    const place = fields.indexOf(field);
    filled[place] = filledFrom({ ...at(readings, place), settled });
    settled.set(fold(field.name), { ...at(filled, place), field });
  }
  return filled;
}
