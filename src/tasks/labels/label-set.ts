import { InputError } from "../../core/errors.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { choiceNamer } from "../../fields/choice.ts";

export interface Label {
  readonly name: string;
  readonly description?: string | undefined;
  readonly aliases: readonly string[];
  /** For a type of entity: terms of that type. */
  readonly examples?: readonly string[] | undefined;
  readonly tier: number;
  /** Labels of a higher tier. */
  readonly parents: readonly string[];
}

export interface LabelSet {
  /** Whom to credit for the labels. */
  readonly source?: string | undefined;
  readonly question?: string | undefined;
  readonly labels: readonly Label[];
}

/** One tier of a label set. */
export interface Tier {
  /** From 1. */
  readonly level: number;
  readonly labels: readonly Label[];
  readonly names: readonly string[];
  /** The label that a name or alias stands for, whatever its case and spacing, and with a full stop after it too. */
  find(text: string): string | undefined;
  /** A label's ancestors in Tier I. A Tier-I label is its own. */
  roots(name: string): readonly string[];
}

/** A Tier-I label with nothing under it at a tier, such as "Other", stands for itself there. */
export function tierOf({ labels: all }: LabelSet, tier: number): Tier {
  const rootsOf = (label: Label): string[] =>
    label.tier === 1 ? [label.name] : label.parents.flatMap((parent) => rootsOf(parentOf(all, label, parent)));
  const own = all.filter((label) => label.tier === tier);
  const reached = new Set(own.flatMap(rootsOf));
  const labels = [...own, ...all.filter((label) => label.tier === 1 && !reached.has(label.name))];
  const roots = new Map<string, string[]>();
  for (const label of labels)
    roots.set(label.name, [...new Set([...(roots.get(label.name) ?? []), ...rootsOf(label)])]);
  return {
    level: tier,
    labels,
    names: [...roots.keys()],
    find: choiceNamer(labels),
    roots: (name) => roots.get(name) ?? [],
  };
}

export function depthOf({ labels }: LabelSet): number {
  return labels.reduce((deepest, { tier }) => Math.max(deepest, tier), 0);
}

/** The nearest label above that has this name. */
function parentOf(all: readonly Label[], child: Label, name: string): Label {
  const above = all.filter(({ tier }) => tier < child.tier);
  const named = above.filter((label) => [label.name, ...label.aliases].some((text) => fold(text) === fold(name)));
  const [parent] = named.sort((a, b) => b.tier - a.tier);
  if (parent) return parent;
  const candidates = above.map((label) => label.name);
  const hint = suggestion(name, candidates);
  throw new InputError(`The parent ${quoted(name)} of ${quoted(child.name)} is not a label of a higher tier.${hint}`);
}

/** Merges a label that is listed under several parents, and refuses a set in which a name could mean two labels. */
export function checkedLabels(listed: readonly Label[]): Label[] {
  const merged = new Map<string, Label>();
  for (const label of listed) {
    const key = `${label.tier} ${fold(label.name)}`;
    const earlier = merged.get(key);
    if (earlier && label.tier === 1)
      throw new InputError(`The label ${quoted(label.name)} is listed twice; case and spaces don't count.`);
    if (label.tier > 1 && label.parents.length === 0)
      throw new InputError(`The Tier-${label.tier} label ${quoted(label.name)} has no parent.`);
    merged.set(key, {
      ...(earlier ?? label),
      description: earlier?.description ?? label.description,
      aliases: [...new Set([...(earlier?.aliases ?? []), ...label.aliases])],
      parents: [...new Set([...(earlier?.parents ?? []), ...label.parents])],
    });
  }
  const labels = [...merged.values()];
  const owners = new Map<string, string>();
  for (const label of labels) {
    for (const parent of label.parents) parentOf(labels, label, parent);
    for (const text of [label.name, ...label.aliases]) {
      const owner = owners.get(`${label.tier} ${fold(text)}`) ?? label.name;
      if (owner !== label.name)
        throw new InputError(`${quoted(text)} stands for both ${quoted(owner)} and ${quoted(label.name)}.`);
      owners.set(`${label.tier} ${fold(text)}`, owner);
    }
  }
  return labels;
}

/** A label as a prompt lists it. */
export function labelLine({ name, aliases, description }: Label): string {
  const also = aliases.length > 0 ? ` (also called ${aliases.join(", ")})` : "";
  return `- ${name}${also}${description ? `: ${description}` : ""}`;
}
