// Messages name study keys and whole paths. The page has its own words for those.
import { sep } from "node:path";
import { isBug, messageOf } from "../core/errors.ts";
import { wordKeys } from "../core/keys.ts";

const CONTROLS: Readonly<Record<string, string>> = {
  id: "Id column",
  text: "Text to read",
  gold: "Expert's answers",
  group: "Compare by",
  sheet: "Sheet",
  "header-row": "Row of the column names",
  "hidden-rows": "Read hidden rows too",
  encoding: "Encoding",
  "date-order": "Dates",
  labels: "Labels",
  multi: "A text can have several labels",
  "allow-none": "A text can have no label",
  lead: "Sentence that a label ends",
  types: "What to mark",
  by: "Patient column",
  variables: "What the model reads",
  endpoints: "Outcomes",
  horizon: "Risk within",
  start: "Start date",
  last: "Last follow-up",
  baseline: "Compare with",
  "time-unit": "Times are in",
  "events.yes": "Codes for an event",
  "events.no": "Codes for no event",
  models: "Model",
  allowRemote: "Send the texts to that server",
};

export function worded(message: string, { folder }: { readonly folder: string }): string {
  const short = message
    .replaceAll(folder + sep, "")
    .replace(/^study\.yaml, line \d+: /, "")
    .replace("Choose another `out`, or mend this:", "Take the change back, or set those labels aside.");
  return wordKeys(short, (key, value) => {
    const control = CONTROLS[key.replace(/^(data|time)\./, "")];
    return control ? `“${control}”${value ? `: ${value}` : ""}` : `“${key}${value ? `: ${value}` : ""}” in study.yaml`;
  });
}

export const wordedFault = (error: unknown, place: { readonly folder: string }): string =>
  worded(`${isBug(error) ? "This is a fault in coldread. Please report it: " : ""}${messageOf(error)}`, place);
