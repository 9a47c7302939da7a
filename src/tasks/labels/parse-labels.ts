import { InputError } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { isRecord } from "../../data/formats/records.ts";
import { splitLabels } from "../../data/gold/split-labels.ts";
import { checkedLabels, type Label, type LabelSet } from "./label-set.ts";

const SPELLINGS: Readonly<Record<string, string>> = {
  label: "name",
  labels: "name",
  definition: "description",
  alias: "aliases",
  synonyms: "aliases",
  example: "examples",
  parent: "parents",
  level: "tier",
};
const KEYS = ["name", "description", "aliases", "examples", "tier", "parents", "children", "tier2", "tier3"];

/** The key of a label's entry that a heading stands for. */
export function labelKey(heading: string): string | undefined {
  const key = fold(heading).replace(/[\s_-]/g, "");
  return KEYS.includes(key) ? key : Object.hasOwn(SPELLINGS, key) ? SPELLINGS[key] : undefined;
}

type Draft = Omit<Label, "tier"> & { readonly tier: number | undefined };

/** Takes a list of names or entries, a map from name to description or entry, or either under a `labels` key. */
export function parseLabels(value: unknown): LabelSet {
  const wrapper = isRecord(value) ? value : {};
  const isEntries = (list: unknown): boolean => Array.isArray(list) && list.some(isRecord);
  const inner =
    wrapper.labels ??
    wrapper.types ??
    (Object.values(wrapper).filter(isEntries).length === 1 ? Object.values(wrapper).find(isEntries) : undefined);
  const drafts = entriesOf(inner ?? value, undefined, undefined);
  if (drafts.length === 0) throw new InputError("There are no labels.");
  const tierFor = (draft: Draft, path: readonly Draft[]): number => {
    if (path.includes(draft)) throw new InputError(`The label ${quoted(draft.name)} is its own ancestor.`);
    if (draft.tier !== undefined || draft.parents.length === 0) return draft.tier ?? 1;
    const parents = drafts.filter(
      (other) => other !== draft && draft.parents.some((parent) => fold(parent) === fold(other.name)),
    );
    return 1 + Math.max(1, ...parents.map((parent) => tierFor(parent, [...path, draft])));
  };
  const labels = checkedLabels(drafts.map((draft) => ({ ...draft, tier: tierFor(draft, []) })));
  return inner === undefined
    ? { labels }
    : { source: textOf(wrapper.source, "source"), question: textOf(wrapper.question, "question"), labels };
}

function entriesOf(value: unknown, parent: string | undefined, tier: number | undefined): Draft[] {
  if (Array.isArray(value)) {
    return value.flatMap((entry) => {
      const byName = isRecord(entry) && !Object.keys(entry).some((key) => labelKey(key) === "name");
      return byName && Object.keys(entry).length === 1
        ? entriesOf(entry, parent, tier)
        : entryOf(isRecord(entry) ? entry : { name: entry }, parent, tier);
    });
  }
  if (!isRecord(value))
    throw new InputError("Labels must be a list of names, or a map from each name to its description.");
  return Object.entries(value).flatMap(([name, rest]) => {
    const details = isRecord(rest) ? rest : Array.isArray(rest) ? { children: rest } : { description: rest };
    return entryOf({ ...details, name }, parent, tier);
  });
}

function entryOf(entry: Record<string, unknown>, parent: string | undefined, tier: number | undefined): Draft[] {
  const fields = new Map<string, unknown>();
  for (const [heading, value] of Object.entries(entry)) {
    const key = labelKey(heading);
    if (key === undefined)
      throw new InputError(
        `A label has the unknown key ${quoted(heading)}.${suggestion(heading, KEYS)} Its keys can be ${KEYS.join(", ")}.`,
      );
    if (value !== null && value !== "") fields.set(key, value);
  }
  const name = textOf(fields.get("name"), "name")?.replace(/\s+/g, " ");
  if (name === undefined) throw new InputError("A label has no name.");
  const stated = textOf(fields.get("tier"), "tier")?.replace(/^tier[\s-]*/i, "");
  const own = stated === undefined ? tier : ["i", "ii", "iii", "iv", "v"].indexOf(fold(stated)) + 1 || Number(stated);
  if (own !== undefined && !(Number.isInteger(own) && own >= 1 && own <= 20)) {
    throw new InputError(`The tier of ${quoted(name)} is ${quoted(stated ?? "")}, where 1, 2 or 3 belongs.`);
  }
  const list = (key: string): string[] => {
    const value = fields.get(key);
    return Array.isArray(value)
      ? value.flatMap((member) => textOf(member, key) ?? [])
      : splitLabels(textOf(value, key) ?? "", () => undefined, false);
  };
  const below = (key: string, tier?: number): Draft[] => {
    const value = fields.get(key);
    return value === undefined ? [] : entriesOf(typeof value === "object" ? value : list(key), name, tier);
  };
  const parents = [...(parent === undefined ? [] : [parent]), ...list("parents")];
  const label = {
    name,
    description: textOf(fields.get("description"), "description"),
    aliases: list("aliases"),
    ...(fields.has("examples") && { examples: list("examples") }),
    tier: own,
    parents,
  };
  return [label, ...below("children"), ...below("tier2", 2), ...below("tier3", 3)];
}

function textOf(value: unknown, key: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "object")
    throw new InputError(`A label's ${key} must be text, not ${JSON.stringify(value).slice(0, 60)}.`);
  return String(value).trim() || undefined;
}

/** The shortest form that `parseLabels` reads back as the same set. */
export function writtenLabels({ source, question, labels }: LabelSet): Record<string, unknown> {
  const entries = labels.map(({ name, description, aliases, examples = [], tier, parents }) => {
    const details = {
      description,
      aliases: aliases.length > 0 ? aliases : undefined,
      examples: examples.length > 0 ? examples : undefined,
      ...(tier > 1 ? { tier, parents } : {}),
    };
    return Object.values(details).some(Boolean) ? { name, ...details } : name;
  });
  return { source, question, labels: entries };
}
