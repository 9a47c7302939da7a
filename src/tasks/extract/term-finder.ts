import { offsetsOf, unitsOf } from "../../core/units.ts";
import { fold } from "../../core/words.ts";
import type { Entity } from "./types.ts";

/** Spacing doesn't count. Nor does case, but in short capitals: `ALL` and `AS` are diseases, and `all` and `as` are not. */
export function termKey(term: string): string {
  const units = unitsOf(term)
    .map(({ start, end }) => term.slice(start, end))
    .join(" ");
  return term.length <= 4 && term === term.toUpperCase() ? units : fold(units);
}

/** Given the type of each term's key, finds the terms in a text: the longest first, from left to right. */
export function termFinder(typeOf: ReadonlyMap<string, string>): (text: string) => Entity[] {
  const keys = [...typeOf.keys()];
  const longest = keys.reduce((most, key) => Math.max(most, key.split(" ").length), 0);
  const openers = new Set(keys.map((key) => fold(key.split(" ")[0] ?? "")));

  return (text) => {
    const units = unitsOf(text).map((unit) => ({ ...unit, text: text.slice(unit.start, unit.end) }));
    const { toPoints } = offsetsOf(text);
    const found: Entity[] = [];
    let taken = 0;
    for (const [first, { start, text: opener }] of units.entries()) {
      if (start < taken || !openers.has(fold(opener))) continue;
      for (const run = units.slice(first, first + longest); run.length > 0; run.pop()) {
        const key = run.map(({ text }) => text).join(" ");
        const type = typeOf.get(key) ?? typeOf.get(fold(key));
        if (type === undefined) continue;
        taken = run.at(-1)?.end ?? start;
        found.push({ start: toPoints(start), end: toPoints(taken), type });
        break;
      }
    }
    return found;
  };
}
