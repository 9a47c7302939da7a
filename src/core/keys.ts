/** Users' own text is in double quotes, and is passed over. */
const KEY = /"[^"\n]*"|`([a-z][a-zA-Z.-]*)(?:: ([^`]+))?`/g;

/**
 * Messages name a study key in backticks, alone or with a value: `text`, `date-order: dmy`. A front end that has other
 * names for them, such as flags, gives its own words here. A key that it has none for stays as it is.
 */
export function wordKeys(message: string, word: (key: string, value?: string) => string | undefined): string {
  return message.replace(KEY, (whole, key?: string, value?: string) => (key && word(key, value)) || whole);
}

export const keysIn = (message: string): string[] => Array.from(message.matchAll(KEY)).flatMap(([, key]) => key ?? []);

/** A flag that repeats is named in the singular, and a study takes that name too. */
export const PLURALS: Readonly<Record<string, string>> = {
  model: "models",
  method: "methods",
  tier: "tiers",
  filter: "filters",
  pool: "pools",
  index: "indexes",
  tag: "tags",
  expert: "experts",
  endpoint: "endpoints",
  "feature-set": "feature-sets",
};

/** Without its dashes. A key inside `time` is its own flag, and `events.yes` is event-yes. */
export const flagNameOf = (key: string): string =>
  Object.keys(PLURALS).find((singular) => PLURALS[singular] === key) ??
  key.replace(/^time\./, "").replace(/^events\./, "event-");
