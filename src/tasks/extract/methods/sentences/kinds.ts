import { fold } from "../../../../core/words.ts";
import type { Label } from "../../../labels/label-set.ts";

/** A kind of term, as the filter knows it. */
export interface Kind {
  /** The word by which the model names it. */
  readonly name: string;
  readonly examples: readonly string[];
}

/** A user's type as a kind. It has no examples if neither the user nor we have any. */
export interface Sought extends Kind {
  readonly type: string;
  readonly description: string | undefined;
  /** What a list of such terms is headed with. */
  readonly heading: string;
  /** The user's own examples. */
  readonly stated: readonly string[];
}

interface StandardKind extends Kind {
  readonly heading: string;
  /** Other names that a user's type may have for it, in the singular. */
  readonly synonyms: readonly string[];
}

/** Those that are not sought are what a candidate is weighed against. No term was drawn from a corpus. */
const STANDARD: readonly StandardKind[] = [
  {
    name: "gene",
    heading: "genes",
    synonyms: ["protein", "gene or protein", "gene or gene product", "gene product"],
    examples: ["IL6", "tyrosine kinase"],
  },
  {
    name: "disease",
    heading: "diseases",
    synonyms: ["disorder", "illness", "diagnosis", "diagnoses", "condition", "disease or syndrome"],
    examples: ["asthma", "COPD", "renal failure", "thyroid tumours"],
  },
  {
    name: "chemical",
    heading: "chemicals and drugs",
    synonyms: ["drug", "medication", "medicine", "compound", "simple chemical"],
    examples: ["ibuprofen", "zinc", "rituximab", "5-FU"],
  },
  {
    name: "anatomy",
    heading: "body parts",
    synonyms: ["anatomical entity", "body part", "body site"],
    examples: ["kidney", "T cells"],
  },
  { name: "people", heading: "people", synonyms: [], examples: ["patients"] },
  { name: "procedure", heading: "procedures", synonyms: [], examples: ["biopsy", "treatment"] },
  { name: "organism", heading: "organisms", synonyms: ["species"], examples: ["zebrafish"] },
  { name: "number", heading: "numbers", synonyms: [], examples: ["12 mg"] },
  { name: "other", heading: "other terms", synonyms: [], examples: ["missense mutation", "significant increase"] },
];

/** Of a user's. More would lengthen every prompt, and tilt the filter toward their kind. */
const MOST_EXAMPLES = 6;

const spoken = (name: string): string => fold(name.replaceAll("_", " "));

function isNamed({ name, synonyms }: StandardKind, text: string): boolean {
  return [name, ...synonyms].some((known) => [known, `${known}s`].includes(spoken(text)));
}

/** A type takes the standard kind of its name or alias. Where two could, such as Drug and Chemical, one does. */
export function soughtOf(labels: readonly Label[]): Sought[] {
  const taken = new Map<Label, StandardKind>();
  for (const kind of STANDARD) {
    const named = labels.find(({ name }) => spoken(name) === kind.name);
    const alike = labels.find((label) => [label.name, ...label.aliases].some((text) => isNamed(kind, text)));
    const label = named ?? alike;
    if (label && (named || !taken.has(label))) taken.set(label, kind);
  }
  return labels.map((label): Sought => {
    const { name: type, description } = label;
    const stated = (label.examples ?? []).slice(0, MOST_EXAMPLES);
    const { name = spoken(type), heading = name, examples = [] } = taken.get(label) ?? {};
    return { type, name, description, heading, stated, examples: [...new Set([...stated, ...examples])] };
  });
}

/** The sought kinds and their rivals. No rival keeps a term that is an example of a sought kind. */
export function kindsAmong(sought: readonly Sought[]): Kind[] {
  const claimed = new Set(sought.flatMap((kind) => kind.stated.map(fold)));
  const unclaimed = (terms: readonly string[]): string[] => terms.filter((term) => !claimed.has(fold(term)));
  const standard = STANDARD.map((kind) => sought.find(({ name }) => name === kind.name) ?? { ...kind, stated: [] });
  const others = sought.filter((kind) => !standard.includes(kind));
  return [...standard, ...others].map(({ name, stated, examples }) => ({
    name,
    examples: [...stated, ...unclaimed(examples)],
  }));
}
