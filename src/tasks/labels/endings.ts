import type { Label } from "./label-set.ts";

/** Punctuation and small words, which part a description's phrases. */
const BETWEEN =
  /[,;:/()]|\.(?:\s|$)|(?<![\p{L}-])(?:such as|as in|or|and|including|of|with|the|an?|another|any)(?![\p{L}-])/iu;
const CAPITALISED = /(?<![\p{L}\p{N}])\p{Lu}\p{Ll}+(?![\p{L}\p{N}])/gu;

const phrasesOf = (text: string, between: RegExp): string[] =>
  text.split(between).flatMap((phrase) => (/\p{L}/u.test(phrase) ? [phrase.replace(/\s+/g, " ").trim()] : []));

/** As it would stand inside a sentence. Acronyms keep their capitals. */
const lowered = (text: string): string => text.replace(CAPITALISED, (word) => word.toLowerCase());

/** Where a label's endings come from, the surest first. */
const SOURCES: readonly ((label: Label) => readonly string[])[] = [
  ({ name, aliases }) => [name, ...aliases],
  ({ name }) => phrasesOf(name, /\//),
  ({ description = "" }) => phrasesOf(description, BETWEEN),
];

/**
 * The words with which a sentence can end, each with the label that it stands for: a model says "prostate", and never
 * "Urogenital". Words that two labels claim alike stand for neither. Sorted, so that the labels' order changes nothing.
 */
export function endingsOf(labels: readonly Label[]): [ending: string, label: string][] {
  const owners = new Map(labels.map(({ name }) => [name, name]));
  const disputed = new Set<string>();
  for (const source of SOURCES) {
    const claims = labels.flatMap((label) =>
      source(label).flatMap((text) => [text, lowered(text)].map((ending) => ({ ending, name: label.name }))),
    );
    const fresh = claims.filter(({ ending }) => !owners.has(ending) && !disputed.has(ending));
    for (const { ending, name } of fresh) {
      if ((owners.get(ending) ?? name) !== name) disputed.add(ending);
      owners.set(ending, name);
    }
  }
  return [...owners].filter(([ending]) => !disputed.has(ending)).sort(([a], [b]) => (a < b ? -1 : 1));
}
