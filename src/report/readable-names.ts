// The report calls a model "minilm" where the files call it "minilm/similarity".
import type { Block, Cell } from "../core/blocks.ts";
import type { Arm } from "../core/item.ts";
import { escapeRegExp } from "../core/words.ts";

const BASELINES: ReadonlyMap<string, string> = new Map([
  ["tfidf", "TF-IDF word matching"],
  ["words", "keyword matching"],
  ["lexical", "the form's words alone"],
  ["majority", "the commonest answer"],
  ["random", "random guessing"],
  ["all-labels", "giving every label"],
  ["dictionary", "dictionary look-up"],
  ["logistic", "logistic regression"],
  ["risk-model", "the risk model"],
  ["cox", "penalised Cox regression"],
]);

const withParts = (subject: string, parts: readonly string[]): string =>
  parts.length > 0
    ? `${subject} (${parts.map((part) => part.replace(/^(tier|mean-of|median)-.*/, (own) => own.replaceAll("-", " "))).join(", ")})`
    : subject;

/** Undefined for a name that is the user's own, such as a column's. */
function readable(name: string, arms: readonly Arm[]): string | undefined {
  const [, kind, subject = "", rest = ""] = /^(baseline|pool|expert):([^/]*)(.*)$/s.exec(name) ?? [];
  const parts = rest.split("/").slice(1);
  if (kind === "baseline") return withParts(BASELINES.get(subject) ?? `${subject} alone`, parts);
  if (kind === "pool") return withParts(subject === "all" ? "all the models" : `the ${subject} models`, parts);
  if (kind === "expert") return subject + rest;
  for (const { name: whole, model, method } of arms) {
    const shown = whole.slice(0, `${whole}/`.lastIndexOf(`/${method}/`));
    if (!`${name}/`.startsWith(`${shown}/${method}/`)) continue;
    const isOnlyMethod = arms.every((other) => other.model !== model || other.method === method);
    return withParts(
      shown,
      name
        .slice(shown.length + 1)
        .split("/")
        .slice(Number(isOnlyMethod)),
    );
  }
  return undefined;
}

/** For each of these names, with its tier and without, what a reader is shown. */
export function readableNames(names: Iterable<string>, arms: readonly Arm[]): Map<string, string> {
  const all = [...new Set(names)].flatMap((name) => [name, name.replace(/\/tier-\d+$/, "")]);
  return new Map(all.flatMap((name) => [readable(name, arms) ?? []].flat().map((shown) => [name, shown] as const)));
}

export function renamerOf(names: ReadonlyMap<string, string>): (text: string) => string {
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<![\\w/])(?:${longestFirst.join("|")})(?![\\w/])`, "g");
  return (text) => (names.size === 0 ? text : text.replace(pattern, (name) => names.get(name) ?? name));
}

/** Renames in our own words only. Users' texts, prompts and files' names stay as they are. */
export function renamed(block: Block, rename: (text: string) => string): Block {
  if (block.kind === "text") return { ...block, text: rename(block.text) };
  if (block.kind === "points") return { ...block, points: block.points.map(rename) };
  const title = rename(block.title);
  if (block.kind === "verbatim") return { ...block, title };
  const titled = { title, caption: rename(block.caption ?? "") };
  const labelled = <Part extends { readonly label: string }>(parts: readonly Part[]): Part[] =>
    parts.map((part) => ({ ...part, label: rename(part.label) }));
  const cell = (own: Cell): Cell => (typeof own === "string" ? rename(own) : own);
  switch (block.kind) {
    case "table":
      return { ...block, ...titled, head: block.head.map(rename), rows: block.rows.map((row) => row.map(cell)) };
    case "cards":
      return { ...block, ...titled, cards: block.cards.map((card) => ({ ...card, parts: labelled(card.parts) })) };
    case "bars":
      return { ...block, ...titled, bars: labelled(block.bars) };
    case "lines":
      return { ...block, ...titled, series: labelled(block.series) };
    case "heat-map":
      return { ...block, ...titled, rows: block.rows.map(rename), columns: block.columns.map(rename) };
    default:
      return { ...block, ...titled };
  }
}
