import editDistance from "damerau-levenshtein";

/** The form in which names are compared: case, spacing and Unicode width don't count, but `+` and `-` do. */
export function fold(name: string): string {
  if (!/[^ -~]|^ | $| {2}/.test(name)) return name.toLowerCase();
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u200b\ufeff\u00ad]/g, "")
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}

/** A typed answer may end as a sentence does, and `Lung.` is still `Lung`. */
export const withoutStop = (text: string): string => text.replace(/(?<=[^.\s])\.$/, "");

/** Sorted with those that end in a full stop last, so that a value's first spelling has none if any lacks it. */
export const sortedSpellings = (texts: Iterable<string>): string[] =>
  [...new Set(texts)].sort().sort((a, b) => Number(a.endsWith(".")) - Number(b.endsWith(".")));

/** `3 rows`, `1 row`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** The first few of a list, and how many more there are out of `total`. */
export function listed(values: readonly (string | number)[], most = 10, total = values.length): string {
  const shown = values.slice(0, most);
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function quoted(text: string): string {
  return `"${clipped(text, 80)}"`;
}

/** ` Did you mean "…"?` if one of `known` is near `typed`, else nothing. */
export function suggestion(typed: string, known: readonly string[]): string {
  const wanted = fold(typed).slice(0, 100);
  let best = { name: "", distance: Math.max(1, Math.floor(wanted.length / 3)) + 1 };
  for (const name of known) {
    const folded = fold(name).slice(0, 100);
    const distance = wanted.length > 2 && folded.startsWith(wanted) ? 1 : editDistance(wanted, folded).steps;
    if (distance < best.distance) best = { name, distance };
  }
  return best.name === "" ? "" : ` Did you mean ${quoted(best.name)}?`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
