// The regular expressions of a form.
import { createContext, Script } from "node:vm";
import * as z from "zod";
import { codeOf, InputError, messageOf } from "../core/errors.ts";
import { oneOrMore } from "../core/schema.ts";
import { quoted } from "../core/words.ts";
import { type Finder, type Mention, overlap, type Place } from "./field.ts";
import { withoutUnticked } from "./prose/tick-boxes.ts";

/** A list matches where any of its patterns does. */
export const patterns = oneOrMore(z.string().trim().min(1)).transform((sources) => sources.join("|"));

export function compilePattern(source: string | undefined): RegExp | undefined {
  try {
    return source === undefined ? undefined : new RegExp(source, "dgi");
  } catch (error) {
    throw new InputError(`${messageOf(error)}.`, { cause: error });
  }
}

/** What words are looked for in: a no-break space is a space, and so is an option that isn't ticked. Offsets stay. */
export const plainSpaced = (text: string): string => withoutUnticked(text).replace(/\p{Zs}/gu, " ");

const MOST_SECONDS = 5;
const stoppable = createContext({});
const search = new Script("search()");

/** A pattern can backtrack for years, and only a script can be stopped in the middle of that. */
export function matchAll(pattern: RegExp, text: string): RegExpExecArray[] {
  stoppable.search = () => [...text.matchAll(pattern)];
  try {
    return search.runInContext(stoppable, { timeout: 1000 * MOST_SECONDS });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new InputError(
      `The form's pattern ${quoted(pattern.source)} took over ${MOST_SECONDS} seconds on the text ${quoted(text)}. A repeat inside a repeat does that: for (\\w+ ?)+, write [\\w ]+.`,
      { cause: error },
    );
  }
}

/** Where the pattern matches: its first group, or else all of it. */
export function findMarked(pattern: RegExp | undefined, text: string): Place[] {
  const places = (pattern ? matchAll(pattern, text) : []).map(({ indices = [] }) => {
    const [start = 0, end = 0] = indices.slice(1).find(Boolean) ?? indices[0] ?? [];
    return { start, end };
  });
  return places.filter(({ start, end }) => text.slice(start, end).trim() !== "");
}

export const BY_PATTERN = { weight: 3, isWritten: true };

/** Where a pattern says how a value is written, only what it marks counts. `readAlone` takes what `find` passes over. */
export function withinPattern(
  pattern: RegExp,
  find: Finder,
  readAlone: (text: string, places: readonly Place[]) => Mention[] = () => [],
): Finder {
  return (text) => {
    const places = findMarked(pattern, text);
    if (places.length === 0) return [];
    const marked = find(text).filter((mention) => places.some((place) => overlap(place, mention)));
    const unread = places.filter((place) => !marked.some((mention) => overlap(place, mention)));
    return [...marked, ...readAlone(text, unread)].map((mention) => ({ ...mention, ...BY_PATTERN }));
  };
}
