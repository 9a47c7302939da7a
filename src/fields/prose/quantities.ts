// Reads numbers with their units, alone or joined as in "3 x 2 cm", and converts them.

import { at } from "../../core/at.ts";
import { fold, oneLine } from "../../core/words.ts";
import type { Mention, Place } from "../field.ts";
import { joinedDoubts } from "../values.ts";
import { datesIn } from "./dates.ts";
import { type Figure, figuresIn } from "./figures.ts";
import { ANY_UNIT, canBeNegative, factorsInto, unitPattern } from "./units.ts";

/** A figure with the unit after it, if it has one of the field's kind. */
interface Piece extends Figure {
  readonly unit: string | undefined;
}

/** As in "3.2 (AP) x 1.1 cm". */
const AXIS = String.raw`(?:\s?\(?(?:AP|TR|TV|CC|SI|ML|LR|RL|transverse|craniocaudal|anteroposterior)\)?)?`;

/** What may stand between two pieces of one quantity. Scanned text has stray full stops. */
const JOINS = {
  block: new RegExp(String.raw`^${AXIS}\.?\s*(?:[x×*]|by)\.?\s*$`, "i"),
  range: /^\s?(?:[-–]|to)\s?$/i,
  error: /^\s?(?:±|\+\/?-)\s?$/,
  slash: /^\/$/,
  space: /^ $/,
};
type Join = keyof typeof JOINS;

/** Pieces, and what joins each to the next. */
interface Chain {
  readonly pieces: Piece[];
  readonly joins: Join[];
}

const DOUBTS: Partial<Record<Join, string>> = {
  range: "The text gives a range or a change, and this is where it ends.",
  slash: "The text gives two numbers with a slash between them.",
  space: "The text gives it in two units, and this is their sum.",
};

/** People leave out the smaller unit of a height or a weight, as in "1 m 75". */
const UNSAID_UNITS = {
  cm: /^[12] ?m \d\d$/i,
  g: /^\d ?kg \d{3}$/i,
  inch: /^\d ?(?:ft|feet|foot) (?:\d|1[01])$/i,
  oz: /^\d\d? ?lbs? (?:\d|1[0-5])$/i,
};

/** Takes off the noise of floating point, so that 1.1 cm is 11 mm. */
const tidy = (value: number): number => Number(value.toPrecision(12));

/** Where a pattern matches at this very place. */
function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | undefined {
  sticky.lastIndex = index;
  return sticky.exec(text) ?? undefined;
}

/** Makes one figure of "1/2" and of "1 1/2". */
function withFractions(figures: readonly Figure[], text: string): Figure[] {
  const fraction = /(?<![\d/])(?:(\d\d?) )?([1-7])\/([2348])(?![\d/]|[.,]\d)/y;
  let taken = 0;
  return figures.flatMap((figure) => {
    if (figure.start < taken) return [];
    const start = figure.end - figure.written.length;
    const [written = "", whole = 0, over = 0, under = 0] = matchAt(fraction, text, start) ?? [];
    if (Number(over) >= Number(under)) return figure;
    taken = start + written.length;
    return { ...figure, written, end: taken, value: Number(whole) + Number(over) / Number(under) };
  });
}

class QuantityReader {
  readonly #factors: ReadonlyMap<string, number>;
  readonly #canBeNegative: boolean;
  readonly #unitAfter: RegExp;
  /** As in "Size (cm): 2.5", "Size in mm: 23" or "aged 61". */
  readonly #unitBefore: RegExp;
  readonly #otherUnitAfter = new RegExp(String.raw`\s?${ANY_UNIT}`, "iuy");

  constructor(unit: string) {
    this.#factors = factorsInto(unit);
    this.#canBeNegative = canBeNegative(unit);
    const UNIT = unitPattern(this.#factors.keys());
    const inches = this.#factors.has("ft") ? String.raw`|(?<=\d ?(?:ft|feet|foot) \d\d? ?)in\b` : "";
    const age = this.#factors.has("year") ? String.raw`|\baged?\b` : "";
    this.#unitAfter = new RegExp(String.raw`(?:${AXIS}[\s-]?|\.\s(?=[cm]m))??(${UNIT}${inches})`, "iuy");
    this.#unitBefore = new RegExp(String.raw`(?:(?:\(|\bin )(${UNIT})(?:\)|(?= ?[:=]))${age})[\s:=]{0,4}$`, "iu");
  }

  #valueOf({ value, unit = "" }: Piece): number {
    return tidy(value * (this.#factors.get(fold(unit)) ?? this.#factors.get("inch") ?? Number.NaN));
  }

  #joinOf(text: string, before: Piece, after: Piece): Join | undefined {
    const between = text.slice(before.end, after.start + Number(after.isNegated));
    const join =
      between.length > 20 ? undefined : (Object.keys(JOINS) as Join[]).find((own) => JOINS[own].test(between));
    if (join !== "space") return join;
    // 7 lb 8 oz is one weight, and 2 cm 25 mm is two lengths.
    return before.unit &&
      after.unit &&
      this.#valueOf(after) < this.#valueOf({ ...before, value: 1 }) &&
      before.unit !== after.unit
      ? join
      : undefined;
  }

  #unsaidUnit(text: string, before: Piece | undefined, { end }: Figure): string | undefined {
    if (!before?.unit || matchAt(this.#otherUnitAfter, text, end) || /^[/%-]/.test(text[end] ?? "")) return undefined;
    return Object.entries(UNSAID_UNITS).find(([, pattern]) => pattern.test(text.slice(before.start, end)))?.[0];
  }

  #chainsIn(text: string): Chain[] {
    const chains: Chain[] = [];
    for (const figure of withFractions(figuresIn(text), text)) {
      const chain = chains.at(-1);
      const last = chain?.pieces.at(-1);
      if (last && figure.start < last.end) continue;
      const [whole = "", unit = this.#unsaidUnit(text, last, figure)] =
        matchAt(this.#unitAfter, text, figure.end) ?? [];
      const piece = { ...figure, unit, end: figure.end + whole.length };
      const join = last && this.#joinOf(text, last, piece);
      if (chain && join) {
        chain.pieces.push(piece);
        chain.joins.push(join);
      } else if (!figure.isInWord) chains.push({ pieces: [piece], joins: [] });
    }
    return chains;
  }

  /** Each piece takes the next unit, or else one that was announced. Those with neither are dropped. */
  #withUnits(text: string, { pieces, joins }: Chain): Chain & Place {
    const [first, last] = [at(pieces, 0), at(pieces, pieces.length - 1)];
    const canBeAnnounced = !pieces.some(({ unit }) => unit) && !matchAt(this.#otherUnitAfter, text, last.end);
    const lead = canBeAnnounced ? this.#unitBefore.exec(text.slice(Math.max(0, first.start - 24), first.start)) : null;
    const announced = lead ? (lead[1] ?? "years") : undefined;
    const kept = pieces
      .map((piece, i) => ({ ...piece, unit: pieces.slice(i).find(({ unit }) => unit)?.unit ?? announced }))
      .filter(({ unit }) => unit);
    const start = first.start - (lead?.[0].length ?? 0);
    return { pieces: kept, joins: joins.slice(0, kept.length - 1), start, end: kept.at(-1)?.end ?? start };
  }

  /** The quantity as a whole, and then any other of its measures, which a model may pick instead. */
  #mentionsOf(text: string, { pieces, joins, start, end }: Chain & Place): Mention[] {
    const [first] = pieces;
    if (first === undefined) return [];
    const values = pieces.map((piece) => this.#valueOf(piece));
    const value = wholeOf(values, joins);
    const isProduct = joins.includes("block") && !this.#factors.has("mm");
    const doubt = joinedDoubts([
      ...pieces.map((piece) => piece.doubt),
      ...joins.map((join) => DOUBTS[join]),
      isProduct && "The text gives a product, and this is its largest factor.",
    ]);
    const place = { start, end, weight: 0, doubt };
    // Before a size or a weight, a dash is only punctuation.
    const isNegative = first.isNegated && this.#canBeNegative;
    const option = start < first.start ? `${text.slice(first.start, end)} ${first.unit}` : text.slice(start, end);
    const others = joins.includes("block") || joins.includes("slash") ? pieces : [];
    return [
      { ...place, value: isNegative ? -value : value, option: oneLine(option) },
      ...others
        .map((piece, i) => ({ ...place, value: at(values, i), option: `${piece.written} ${piece.unit}` }))
        .filter((own) => own.value !== value),
    ];
  }

  read(text: string): Mention[] {
    return this.#chainsIn(text).flatMap((chain) => this.#mentionsOf(text, this.#withUnits(text, chain)));
  }
}

/** What joined values stand for: a block for its largest, 140/90 and 25 ± 3 for the first, and a range for its end. */
function wholeOf(values: readonly number[], joins: readonly Join[]): number {
  if (joins.includes("block")) return Math.max(...values);
  if (joins.includes("range")) return at(values, joins.lastIndexOf("range") + 1);
  return joins.includes("space") ? tidy(values.reduce((sum, value) => sum + value)) : at(values, 0);
}

const HAS_UNIT = new RegExp(String.raw`[.,]\d|\.?[\s-]?${ANY_UNIT}`, "iuy");

function asMention({ start, end, value: size, isNegated, doubt }: Figure): Mention {
  const value = isNegated ? -size : size;
  return { start, end, value, option: String(value), weight: 0, doubt };
}

/** As a Gleason score is written: 3+4, 3 + 4 = 7, or 7 (3+4). */
const SUM = /(?<![\p{L}\d.+] ?\+ ?|[\d.])(?:(\d\d?) ?[(=] ?)?(\d) ?\+ ?(\d)(?: ?= ?(\d\d?))?(?! ?\+|\.?\d)/gu;

function sumsIn(text: string): Mention[] {
  return Array.from(text.matchAll(SUM), ({ index: start, 0: whole, 1: before, 2: a, 3: b, 4: after }) => {
    const value = Number(a) + Number(b);
    const doubt = Number(before ?? after) === value ? undefined : `The text says ${whole}, and ${value} is the sum.`;
    return { start, end: start + whole.length, value, option: String(value), weight: 0, doubt };
  });
}

/**
 * Numbers that are no part of a date, and no #3. A sum comes before its parts. Those inside a word, such as A8, count
 * only `inWords`, and those with a unit only `withUnits`.
 */
export function bareNumbersIn(text: string, { inWords = false, withUnits = false } = {}): Mention[] {
  const inDates = new Set(
    datesIn(text, undefined).flatMap(({ start, end }) => Array.from({ length: end - start }, (_, i) => start + i)),
  );
  const numbers = figuresIn(text)
    .filter(({ end, isInWord }) => inWords || !(isInWord || (!withUnits && /\p{L}/u.test(text[end] ?? ""))))
    .filter(({ start, end }) => text[start - 1] !== "#" && (withUnits || !matchAt(HAS_UNIT, text, end)))
    .filter(({ start }) => !inDates.has(start))
    .map(asMention);
  return [...sumsIn(text), ...numbers].sort((a, b) => a.start - b.start);
}

/** Every quantity that can be given in the unit, or with no unit every bare number. */
export function quantityFinder(unit: string | undefined): (text: string) => Mention[] {
  if (unit === undefined) return (text) => bareNumbersIn(text);
  const reader = new QuantityReader(unit);
  return (text) => reader.read(text);
}
