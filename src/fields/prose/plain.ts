// Words settle only a plain statement. No list of what can turn a finding round is ever complete ("her mother has",
// "return if", "keine"), so this lists what can't, and any other word is left to a model or a person.
import { wordsOf } from "../../core/units.ts";
import type { Field, Place } from "../field.ts";
import { keyWordsOf, stemsOf } from "./stems.ts";

const HARMLESS = new Set(
  stemsOf(`yes no not none nil without negative positive present absent seen found identified detected noted observed
    evident evidence shows all also both focal extensive definite surgical resection tumour carcinoma patient she he
    diagnosis final findings impression conclusion microscopy total greatest largest maximum dimension measures`),
);

const FARTHEST = 200;
const BEFORE = /(?:[^.;\n]|\.(?=\d))*$/;
const AFTER = /^(?:[^.;\n]|\.(?=\d))*/;
/** A sentence goes on over a line's end if the next starts in lower case. */
const WRAP = /(?<=[\p{L},] ?)\r?\n(?= ?\p{Ll})/gu;
/** The nearest line of its paragraph that ends in a colon. */
const HEADING = /([^\n]*):[ \t\r]*\n(?:[^\n]*[^\s:][ \t\r]*\n)*[^\n]*$/;

export function hasOnlyFieldWords(words: string, field: Field): boolean {
  const own = [
    ...keyWordsOf(field),
    ...field.choices.flatMap(({ name, aliases }) => [name, ...aliases].flatMap(stemsOf)),
  ];
  const lettered = wordsOf(words).filter((word) => !/\d/.test(word));
  return lettered.flatMap(stemsOf).every((stem) => HARMLESS.has(stem) || own.includes(stem));
}

export function isPlainStatement(text: string, { start, end }: Place, field: Field): boolean {
  const from = Math.max(0, start - FARTHEST);
  const near = text.slice(from, end + FARTHEST).replace(WRAP, (gap) => " ".repeat(gap.length));
  const [before, after] = [near.slice(0, start - from), near.slice(end - from)];
  const around = [HEADING.exec(before)?.[1], BEFORE.exec(before)?.[0], AFTER.exec(after)?.[0]];
  return hasOnlyFieldWords(around.join(" "), field);
}
