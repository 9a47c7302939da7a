import { InvalidReply } from "./errors.ts";
import type { Quoted, Quoting, Span } from "./model.ts";
import { unitsOf, WORD } from "./units.ts";
import { quoted } from "./words.ts";

/** The language in which a model quotes one passage, for any back end. */
export interface QuoteForm {
  /** In GBNF. Every reply that it allows can be parsed, and it allows none that goes on for ever. */
  readonly grammar: string;
  /** Throws on a line that is not a slice of the passage with one of the types. */
  parse(reply: string): Quoted;
  /** Where these words occur for that time, counted from 1, if they are a slice and the type is one of the types. */
  find(words: string, type: string, occurrence: number): Span | undefined;
  /** What to parse of an unfinished reply, if there is no use in decoding any more of it. */
  enough(reply: string): string | undefined;
}

const NONE = "none";
const BAR = " | ";
/** llama.cpp refuses a grammar that repeats a rule much more often. */
const MOST_LINES = 900;
const REPEATS = 3;
const MOST_TERMS = 60;

/** Tells a model how to write its answer. With one type, lines leave it out. */
export function quoteInstruction(types: readonly string[]): string {
  const line = types.length > 1 ? `- words${BAR}type` : "- words";
  return (
    `Copy the words of each from the text exactly, in the order of the text, one on each line, like this:\n${line}\n` +
    `Where the same words occur more than once, give each occurrence a line, with its number:\n${line}${BAR}2\n` +
    `If there are none, answer: ${NONE}`
  );
}

/** The answer that lists these terms, for a prompt's examples. */
export const termLine = (terms: readonly string[]): string => terms.join("; ") || NONE;

export const quoteForm = (wanted: Quoting): QuoteForm => (wanted.terms ? termForm(wanted) : mentionForm(wanted));

/** Some tokenizers drop the space before a mark when they turn tokens back into text. */
function near<T>(known: readonly (readonly [string, T])[], text: string): T | undefined {
  const unspaced = (words: string): string => words.replace(/\s/g, "");
  return known.find(([name]) => unspaced(name) === unspaced(text))?.[1];
}

/**
 * One line of terms between semicolons. It ends at the first term that it already has. The grammar demands a term,
 * since a small model that may answer "none" does so for many sentences that are full of them.
 */
function termForm({ passage, types: [type = ""], longest, most = MOST_TERMS }: Quoting): QuoteForm {
  const { places } = slicesOf(passage, longest, ";");
  const list = places.size === 0 ? `"${NONE}"` : `s0${most > 1 ? ` ("; " s0){0,${most - 1}}` : ""}`;
  const isNone = (reply: string): boolean => reply.trim().toLowerCase() === NONE;
  const termsIn = (line: string): string[] => line.split(";").map((term) => term.trim());

  function find(words: string): Span | undefined {
    const [place] = places.get(words.trim().replace(/\s+/g, " ")) ?? near([...places], words) ?? [];
    return place && { start: place[0], end: place[1], type };
  }

  return {
    grammar: [`root ::= " "? (${list}) "\\n"?`, ...(places.size === 0 ? [] : trieRules(places, () => '""')), ""].join(
      "\n",
    ),
    find,
    enough(reply) {
      if (reply.endsWith("\n")) return reply;
      const finished = termsIn(reply).slice(0, -1);
      return new Set(finished).size < finished.length ? termLine(finished) : undefined;
    },
    parse(reply) {
      const spans = (isNone(reply) ? [] : [...new Set(termsIn(reply))]).map((term) => {
        const span = find(term);
        if (span) return span;
        throw new InvalidReply(`The model's term ${quoted(term)} is not a slice of the text.`, reply);
      });
      return { spans, looped: false };
    },
  };
}

/** A line for each mention, with its type and which occurrence it is. */
function mentionForm({ passage, types, longest }: Quoting): QuoteForm {
  const { places, units } = slicesOf(passage, longest, "|");
  const mostLines = Math.min(MOST_LINES, 2 * units + 2);

  function parseLine(line: string, reply: string): Span {
    const [, text = "", rest = ""] = /^- ?([^|]*?) ?(?:\| ?(.*))?$/s.exec(line) ?? [];
    const found = places.get(text) ?? near([...places], text) ?? [];
    const [, type = "", number = "1"] = (found.length > 1 ? /^(?:(.*?) ?\| ?)?(\d+)$/s : /^(.*)$/s).exec(rest) ?? [
      "",
      "",
      "0",
    ];
    const named = types.length === 1 ? (type === "" ? types[0] : undefined) : types.find((name) => name === type);
    const place = found[Number(number) - 1];
    const spelt = types.map((name) => [name, name] as const);
    const chosen = named ?? near(spelt, type);
    if (place === undefined || chosen === undefined)
      throw new InvalidReply(
        `The model's line ${quoted(line)} is not a slice of the text with one of the types.`,
        reply,
      );
    return { start: place[0], end: place[1], type: chosen };
  }

  return {
    grammar: grammarOf(places, types, mostLines),
    find(words, named, occurrence) {
      const found = places.get(words.trim().replace(/\s+/g, " ")) ?? [];
      const place = found[found.length === 1 ? 0 : occurrence - 1];
      const type = types.find((name) => name === named || (named === "" && types.length === 1));
      return place && type !== undefined ? { start: place[0], end: place[1], type } : undefined;
    },
    enough(reply) {
      // One token may end a line and begin the next.
      const lines = reply.slice(0, reply.lastIndexOf("\n") + 1);
      return isLooping(lines) ? lines : undefined;
    },
    parse(reply) {
      if (reply.trim().toLowerCase() === NONE) return { spans: [], looped: false };
      const lines = reply.trim().split("\n");
      const spans = [...new Set(lines)].map((line) => parseLine(line, reply));
      return { spans, looped: lines.length >= mostLines || isLooping(`${lines.join("\n")}\n`) };
    },
  };
}

/** Whether a reply that has just ended a line has started to repeat itself, so that decoding may as well stop. */
export function isLooping(reply: string): boolean {
  if (!reply.endsWith("\n")) return false;
  const lines = reply.trim().split("\n");
  const distinct = new Set(lines).size;
  const stuck = lines.length > REPEATS && new Set(lines.slice(0, -REPEATS)).size === distinct;
  return stuck || lines.length - distinct > distinct + REPEATS;
}

type Places = ReadonlyMap<string, readonly (readonly [start: number, end: number])[]>;

/**
 * Every slice that can be quoted, as it is written, with each place where it occurs. Any gap is written as a space, and
 * no slice holds the reply's own `separator`.
 */
function slicesOf(passage: string, longest: number, separator: string): { places: Places; units: number } {
  const units = unitsOf(passage);
  const places = new Map<string, [number, number][]>();
  for (const [first, { start }] of units.entries()) {
    let [text, size, end, hasWord] = ["", 0, start, false];
    for (const unit of units.slice(first, first + WORD * longest)) {
      const written = passage.slice(unit.start, unit.end);
      size += unit.size;
      if (size > WORD * longest || written.startsWith(separator)) break;
      text += (unit.start > end ? " " : "") + written;
      end = unit.end;
      hasWord ||= !unit.isMark;
      if (hasWord) places.set(text, [...(places.get(text) ?? []), [start, end]]);
    }
  }
  return { places, units: units.length };
}

interface Branch {
  readonly next: Map<string, Branch>;
  /** How often the slice that ends here occurs. */
  count: number;
}

/**
 * Rules by which `s0` spells any slice, and then `ending` for how often it occurs. The slices form a trie of characters.
 * As flat alternatives they would be a hundred times slower to decode.
 */
function trieRules(places: Places, ending: (count: number) => string): string[] {
  const trie: Branch = { next: new Map(), count: 0 };
  for (const [text, { length }] of places) {
    let branch = trie;
    for (const character of text) {
      const child = branch.next.get(character) ?? { next: new Map(), count: 0 };
      branch.next.set(character, child);
      branch = child;
    }
    branch.count = length;
  }

  const rules: string[] = [];
  const open = [trie];
  for (const [number, { next, count }] of open.entries()) {
    const choices = [...next].map(([character, child]) => {
      let [run, last] = [character, child];
      for (let [only] = last.next; only && last.next.size === 1 && last.count === 0; [only] = last.next)
        [run, last] = [run + only[0], only[1]];
      return `${literal(run)} s${open.push(last) - 1}`;
    });
    rules.push(`s${number} ::= ${[...choices, ...(count > 0 ? [ending(count)] : [])].join(" | ")}`);
  }
  return rules;
}

function grammarOf(places: Places, types: readonly string[], mostLines: number): string {
  const nothing = `" "? ("${NONE}" | "None")`;
  if (places.size === 0) return `root ::= ${nothing}\n`;
  const counts = new Set([...places.values()].map(({ length }) => length));
  const ending = (count: number): string => {
    const numbers = Array.from({ length: count }, (_, i) => `"${i + 1}"`).join(" | ");
    return (
      [types.length > 1 && `"${BAR}" type`, count > 1 && `"${BAR}" (${numbers})`].filter(Boolean).join(" ") || '""'
    );
  };
  return [
    `root ::= ${nothing} | " "? "- " s0 more{0,${mostLines - 1}} ("\\n" "\\n"?)?`,
    'more ::= "\\n- " s0',
    `type ::= ${types.map(literal).join(" | ")}`,
    ...[...counts].map((count) => `end${count} ::= ${ending(count)}`),
    ...trieRules(places, (count) => `end${count}`),
    "",
  ].join("\n");
}

export function literal(text: string): string {
  const escaped = (character: string): string => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return `"${text.replace(/[^ -~]|["\\]/gu, escaped)}"`;
}
