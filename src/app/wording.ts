// Messages name study keys and whole paths. The page has its own words for those.
import { sep } from "node:path";
import { isBug, messageOf } from "../core/errors.ts";
import { wordKeys } from "../core/keys.ts";
import { titleOf } from "../study/schema.ts";

/** The controls that stand for no key of a study. */
const CONTROLS: Readonly<Record<string, string>> = {
  withdraw: "Set the labels aside",
  allowRemote: "Send the texts to that server",
};

export function worded(message: string, { folder }: { readonly folder: string }): string {
  const short = message.replaceAll(folder + sep, "").replace(/^study\.yaml, line \d+: /, "");
  return wordKeys(short, (key, value) => {
    const control = CONTROLS[key] ?? titleOf(key);
    return control ? `“${control}”${value ? `: ${value}` : ""}` : `“${key}${value ? `: ${value}` : ""}” in study.yaml`;
  });
}

export const wordedFault = (error: unknown, place: { readonly folder: string }): string =>
  worded(`${isBug(error) ? "This is a fault in coldread. Please report it: " : ""}${messageOf(error)}`, place);
