// The model reads, and code checks: a value is kept only with evidence that bears it out.
import { at } from "../../../core/at.ts";
import { oneLine, withoutStop } from "../../../core/words.ts";
import { type AnswerForm, type Mention, NOT_STATED, overlap, type Query } from "../../../fields/field.ts";
import { plainSpaced } from "../../../fields/pattern.ts";
import { isCode } from "../../../fields/prose/codes.ts";
import type { Probabilities } from "../../ask-probabilities.ts";
import { findWords, locate, widen } from "../evidence.ts";
import type { Reading } from "../types.ts";

/** What a model said to one question. */
export interface Reply {
  /** Of its answers, the likeliest first. Empty where it was not asked. */
  readonly probabilities: Probabilities;
  readonly quote?: string | undefined;
  readonly afterQuote?: Probabilities | undefined;
  /** The numbers that it would add up. */
  readonly parts?: string | undefined;
}

/** A value with less probability is given only where no rule of the form holds. */
const SURE = 0.8;
/** With less probability than these, no value is given. */
const LEAST_FOR_CHOICE = 0.4;
const LEAST_FOR_FIGURE = 0.6;
/** A count of none is seldom written as a figure, so a model splits its probability between 0 and "not stated". */
const LEAST_FOR_NONE = 0.2;
const SUM_SCORE = 0.5;
/** "Not stated" has no evidence to check, so its score is this share of its probability. */
const UNSTATED_WEIGHT = 0.6;

/** Of an answer's two probabilities, the one that follows the quote counts for this share. */
const AFTER_QUOTE_WEIGHT = 2 / 3;

export const leastFor = (figure: string, isCount = false): number =>
  isCount && figure === "0" ? LEAST_FOR_NONE : LEAST_FOR_FIGURE;

const unstated = (probability: number, doubt?: string): Reading => ({
  value: null,
  evidence: [],
  score: UNSTATED_WEIGHT * probability,
  probability,
  doubt,
});

const unfounded = (answer: string): Reading =>
  unstated(0, `The model says ${withoutStop(answer)}, but the text doesn't bear that out.`);

export function averaged({ probabilities, afterQuote = probabilities }: Reply): Probabilities {
  const second = new Map(afterQuote);
  return probabilities
    .map(([option, first]) => [option, first + AFTER_QUOTE_WEIGHT * ((second.get(option) ?? 0) - first)] as const)
    .sort((a, b) => b[1] - a[1]);
}

export function checkReply(query: Query, text: string, reply: Reply): Reading {
  const probabilities = averaged(reply);
  const ofUnstated = new Map(probabilities).get(NOT_STATED) ?? 0;
  const [answer, probability] = probabilities.find(([option]) => option !== NOT_STATED) ?? ["", 0];
  const form = query.answer;
  if (form.kind === "figure") {
    const stated =
      probability < leastFor(answer, form.isCount)
        ? unstated(ofUnstated)
        : checkFigure(query, form, text, answer, probability, reply);
    return withSum(stated, query, form, text, reply);
  }
  if (probability < LEAST_FOR_CHOICE) return unstated(ofUnstated);
  if (form.kind === "choice") return checkChoice(query, text, answer, probability, reply);
  const place = findWords(text, answer);
  if (place === undefined) return unfounded(answer);
  const value = oneLine(text.slice(place.start, place.end));
  return { value, evidence: [place], score: probability, probability, source: "model" };
}

function checkChoice(query: Query, text: string, value: string, probability: number, reply: Reply): Reading {
  const named = query.find(plainSpaced(text)).filter((mention) => mention.value === value);
  const quote = reply.quote ?? (named[0] ? text.slice(named[0].start, named[0].end) : "");
  const [beside, anywhere] = [named, undefined].map((among) => locate(text, quote, query.question, among));
  // A quote that is a heading, such as "Final diagnosis", says less than the choice's own name.
  const evidence = beside ?? (named[0] ? { ...widen(text, named[0]), fidelity: 0.5 } : anywhere);
  if (evidence === undefined) return unfounded(value);
  // A category that the text doesn't name has been worked out, by rules that the model may misremember.
  const isWorkedOut = isCode({ name: value }) && named.length === 0;
  if (isWorkedOut && probability < SURE) return unstated(1 - probability);
  const score = (probability * (1 + evidence.fidelity)) / 2;
  return {
    value,
    evidence: [evidence],
    score: isWorkedOut ? SURE * score : score,
    probability,
    source: "model",
    isGuess: isWorkedOut || probability < SURE,
  };
}

type Figure = AnswerForm & { kind: "figure" };

function checkFigure(
  { question }: Query,
  form: Figure,
  text: string,
  answer: string,
  probability: number,
  { quote = "" }: Reply,
): Reading {
  const all = form.candidates(plainSpaced(text)).filter(({ option }) => option === answer);
  const spellings = new Set(all.map(({ start, end }) => text.slice(start, end)));
  const evidence = locate(text, [quote, ...spellings].join(" "), question, all);
  const own = all.filter((mention) => evidence && overlap(evidence, mention));
  const common = { probability, source: "model" } as const;
  // "All nodes are clear" gives a count with no figure.
  const forNone = form.isCount && answer === "0" ? locate(text, quote, question) : undefined;
  if (forNone && forNone.fidelity > (evidence?.fidelity ?? 0))
    return { ...common, value: 0, evidence: [forNone], score: (probability * (1 + forNone.fidelity)) / 2 };
  if (evidence === undefined || own[0] === undefined) return unfounded(answer);
  const { value, doubt } = own[0];
  if (value === null) return unstated(0, doubt);
  const score = quote ? (probability * (1 + evidence.fidelity)) / 2 : probability;
  return { ...common, value, evidence: [evidence], score, doubt, timesStated: own.length };
}

/** Each part as a number of its own in the text, or undefined if one is not there. */
function locateParts(
  parts: readonly number[],
  question: string,
  text: string,
  all: readonly Mention[],
): Mention[] | undefined {
  const found: Mention[] = [];
  for (const part of parts) {
    const alike = all.filter((own) => own.value === part && !found.includes(own));
    const near = locate(text, alike.map(({ start, end }) => text.slice(start, end)).join(" "), question, alike);
    const mention = alike.find((own) => near && overlap(near, own));
    if (mention === undefined) return undefined;
    found.push(mention);
  }
  return found;
}

/** Code's sum of the parts stands where the model's answer was a sum too, right or not. Elsewhere it is a note. */
function withSum(stated: Reading, { question }: Query, form: Figure, text: string, reply: Reply): Reading {
  const parts = (reply.parts?.match(/\d+(?:\.\d+)?/g) ?? []).map(Number).filter((part) => part > 0);
  const all = parts.length > 1 ? form.candidates(plainSpaced(text)) : [];
  const found = parts.length > 1 ? locateParts(parts, question, text, all) : undefined;
  if (found === undefined) return stated;
  const sum = Number(parts.reduce((total, part) => total + part).toPrecision(12));
  const evidence = [...new Map(found.map((part) => widen(text, part)).map((place) => [place.start, place])).values()];
  const isStatedBeside = all.some((own) => own.value === sum && evidence.some((place) => overlap(place, own)));
  const [likeliest, probability] = at(averaged(reply), 0);
  const isWorkedOut =
    likeliest === String(sum) || (likeliest !== NOT_STATED && !all.some(({ option }) => option === likeliest));
  if (isStatedBeside && !isWorkedOut) return stated;
  const addition = `${parts.join(" + ")} = ${sum}`;
  if (!isWorkedOut) return { ...stated, score: stated.score / 2, doubt: `The model would also add up ${addition}.` };
  const score = SUM_SCORE * (likeliest === String(sum) ? 1 + probability : probability);
  return {
    value: sum,
    evidence,
    score,
    probability,
    source: "model",
    doubt: `It is added up from the text: ${addition}.`,
  };
}

/** Asked for a number that the text lacks, a model gives a nearby one, which is mostly another field's. */
export function withoutBorrowedNumbers(readings: readonly Reading[], names: readonly string[]): Reading[] {
  return readings.map((reading) => {
    const { value, evidence, timesStated, probability = 0 } = reading;
    if (typeof value !== "number" || value === 0 || timesStated !== 1) return reading;
    const owner = readings.findIndex(
      (other) =>
        other.value === value &&
        (other.probability ?? 0) > probability &&
        other.evidence.some((place) => overlap(place, at(evidence, 0))),
    );
    if (owner < 0) return reading;
    return unstated(1 - probability, `The model says ${value}, but that number is the one for ${names[owner]}.`);
  });
}
