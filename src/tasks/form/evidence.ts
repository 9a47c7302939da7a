// Code's half of the reading: from what a model says that it copied, to an exact slice of the text.
import { unitsOf } from "../../core/units.ts";
import { escapeRegExp, fold } from "../../core/words.ts";
import type { Place } from "../../fields/field.ts";

export interface Evidence extends Place {
  /** How much of the model's quote is there, from 0 to 1. */
  readonly fidelity: number;
}

/** A line's end, or a stop before anything but a small letter. Scanned text has a stray stop where each line ended. */
const BORDER = /\n\s*|(?<!(?:^|[\s(])[\p{L}\d])[.!?;。]\s+(?!\p{Ll})/gu;
/** Brackets hold a result's parts together, as in "(HR 0.7; P = .02)". */
const CLOSING = /\r?\n|(?<=[.!?。]|;(?![^()]*\)))\s+(?!\p{Ll})/u;
const FARTHEST = 120;
const STEM = 5;
/** A word of the question counts for this much against one of the quote. */
const QUESTION_WEIGHT = 0.3;

/** The sentences that a place touches, as far as they are near. */
export function widen(text: string, { start, end }: Place): Place {
  const from = Math.max(0, start - FARTHEST);
  const before = text.slice(from, start);
  const opening = [...before.matchAll(BORDER)].at(-1) ?? (from > 0 ? /\s+/.exec(before) : null);
  const after = text.slice(end, end + FARTHEST);
  const closing = after.search(CLOSING);
  const lastWord = end + FARTHEST < text.length ? Math.max(0, after.search(/\s\S*$/)) : after.trimEnd().length;
  return {
    start: opening ? from + opening.index + opening[0].length : from > 0 ? start : 0,
    end: end + (closing < 0 ? lastWord : closing),
  };
}

function splitWords(text: string): (Place & { stem: string })[] {
  return unitsOf(text)
    .filter(({ isMark }) => !isMark)
    .map(({ start, end }) => ({ start, end, stem: fold(text.slice(start, end)).slice(0, STEM) }));
}

/**
 * The stretch of the text that has the most of a quote's words, rare ones counting most. Where several are alike, the
 * question's words decide. With `among`, it has to hold one of those places.
 */
export function locate(text: string, quote: string, question: string, among?: readonly Place[]): Evidence | undefined {
  const words = splitWords(text);
  const counts = new Map<string, number>();
  for (const { stem } of words) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const weigh = (stems: Iterable<string>): number =>
    [...new Set(stems)].reduce((sum, stem) => sum + Math.log(1 + words.length / (counts.get(stem) ?? 1)), 0);
  const quoted = splitWords(quote).map(({ stem }) => stem);
  const asked = splitWords(question).map(({ stem }) => stem);

  let best: { score: number; place: Place; matched: number } | undefined;
  for (const [i, first] of words.entries()) {
    if (!quoted.includes(first.stem)) continue;
    const shared = words.slice(i, i + quoted.length + 1).filter(({ stem }) => quoted.includes(stem));
    const last = shared.findLast(({ stem }, j) => shared.findIndex((word) => word.stem === stem) === j) ?? first;
    const place = { start: first.start, end: last.end };
    const sentence = widen(text, place);
    if (among?.every(({ start, end }) => start < sentence.start || end > sentence.end)) continue;
    const near = words.slice(Math.max(0, i - asked.length), i + quoted.length + asked.length).map(({ stem }) => stem);
    const matched = weigh(shared.map(({ stem }) => stem));
    const score = matched + QUESTION_WEIGHT * weigh(near.filter((stem) => asked.includes(stem)));
    if (score > (best?.score ?? 0)) best = { score, place: sentence, matched };
  }
  return best && { ...best.place, fidelity: best.matched / weigh(quoted) };
}

/** Where the text has these very words, whatever their case, their spacing and the stops between them. */
export function findWords(text: string, words: string): Place | undefined {
  const parts = words.split(/[\s.]+/).filter(Boolean);
  if (parts.length === 0) return undefined;
  const found = new RegExp(parts.map(escapeRegExp).join("[\\s.]+"), "iu").exec(text);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}
