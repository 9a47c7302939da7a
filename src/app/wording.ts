// Messages name study keys and whole paths. The page has its own words for those.
import { sep } from "node:path";
import { isBug, messageOf } from "../core/errors.ts";
import { keysIn, wordKeys } from "../core/keys.ts";
import { titleOf } from "../study/schema.ts";

/** The controls that stand for no key of a study, or for a key under its flag's name. */
const CONTROLS: Readonly<Record<string, string | undefined>> = {
  withdraw: "Set the labels aside",
  allowRemote: "Send the texts to that server",
  learn: "Learn from these labels",
  quotes: "Quotation marks are plain text",
  "feature-sets": "Add a table of radiomic features",
  "time-unit": titleOf("time.unit"),
};

export const controlFor = (key: string): string | undefined => CONTROLS[key] ?? titleOf(key);

/** A user's own text, in double quotes, ends no sentence. */
const SENTENCE = /(?:"[^"\n]*"|`[^`\n]*`|[^.]|\.(?=\S))+\.?\s*/g;

/** Advice that the page has no control for is left out. The cause, which comes first, may be in a study file's own keys. */
function withoutIdleAdvice(message: string): string {
  const [cause = message, ...advice] = message.match(SENTENCE) ?? [];
  return [cause, ...advice.filter((sentence) => keysIn(sentence).every(controlFor))].join("").trimEnd();
}

export function worded(message: string, { folder }: { readonly folder: string }): string {
  const short = message.replaceAll(folder + sep, "").replace(/^study\.yaml, line \d+: /, "");
  return wordKeys(withoutIdleAdvice(short), (key, value) => {
    const control = controlFor(key);
    if (control === undefined) return `“${key}${value ? `: ${value}` : ""}” in study.yaml`;
    const isPlain = value !== undefined && !/^(\{|true$|false$)/.test(value);
    return isPlain ? `“${value.replace(/^"|"$/g, "")}” under “${control}”` : `“${control}”`;
  });
}

export const wordedFault = (error: unknown, place: { readonly folder: string }): string =>
  worded(`${isBug(error) ? "This is a fault in coldread. Please report it: " : ""}${messageOf(error)}`, place);
