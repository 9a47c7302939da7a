import { at } from "../../../../core/at.ts";
import type { Sought } from "./kinds.ts";

export interface WorkedExample {
  readonly sentence: string;
  readonly terms: readonly string[];
  /** Where the terms are not of the sought kinds. */
  readonly heading?: string;
}

/** A sentence, with its terms in order, each beside the name of its kind. */
type Worked = readonly [sentence: string, terms: readonly (readonly [term: string, kind: string])[]];

/** Invented, and from no corpus. */
const WORKED: readonly Worked[] = [
  [
    "Two brothers with Alport syndrome (AS) had hearing loss, and both carried a deletion in the COL4A5 gene.",
    [
      ["Alport syndrome", "disease"],
      ["AS", "disease"],
      ["hearing loss", "disease"],
      ["COL4A5", "gene"],
    ],
  ],
  [
    "Rats given ketoconazole or valproic acid (VPA) had less CYP3A4 and lower serum calcium.",
    [
      ["ketoconazole", "chemical"],
      ["valproic acid", "chemical"],
      ["VPA", "chemical"],
      ["CYP3A4", "gene"],
      ["calcium", "chemical"],
    ],
  ],
  ["Samples from 40 families were collected and analysed in two laboratories.", []],
  [
    "Loss of PTEN is common in metastatic gastric cancer, and such tumours respond poorly to oxaliplatin.",
    [
      ["PTEN", "gene"],
      ["metastatic gastric cancer", "disease"],
      ["tumours", "disease"],
      ["oxaliplatin", "chemical"],
    ],
  ],
  [
    "Metformin-induced lactic acidosis was seen in a woman with biotinidase deficiency.",
    [
      ["Metformin", "chemical"],
      ["lactic acidosis", "disease"],
      ["biotinidase deficiency", "disease"],
    ],
  ],
];

/** Sentences that any two terms fit into. */
const FRAMES: readonly ((one: string, other: string) => string)[] = [
  (one, other) => `In the second group we noted ${one}, but ${other} was not recorded.`,
  (one, other) => `Earlier reports on ${one} and ${other} were reviewed in March.`,
  (one, other) => `The results for ${one} differed from those for ${other}.`,
];

const termsOf = ([, terms]: Worked, kinds: readonly string[]): string[] =>
  terms.flatMap(([term, kind]) => (kinds.includes(kind) ? [term] : []));

const isShown = (kind: string): boolean => WORKED.some((worked) => termsOf(worked, [kind]).length > 0);

/** Our sentences, and then sentences made around the example terms that ours don't show. */
export function workedExamples(sought: readonly Sought[]): WorkedExample[] {
  const kinds = sought.map(({ name }) => name);
  const unshown = inTurn(sought.map(({ name, stated, examples }) => (isShown(name) ? stated : examples)));
  const framed = sentencesAround(unshown.slice(0, 2 * Math.max(FRAMES.length, sought.length)));
  if (kinds.some(isShown))
    return [...WORKED.map((worked) => ({ sentence: worked[0], terms: termsOf(worked, kinds) })), ...framed];

  // Answering "none" to all of ours would teach just that, so two of them show the job on other kinds.
  const [onDiseases, onChemicals, onNothing] = [at(WORKED, 0), at(WORKED, 1), at(WORKED, 2)];
  return [
    { sentence: onDiseases[0], heading: "diseases", terms: termsOf(onDiseases, ["disease"]) },
    { sentence: onChemicals[0], heading: "chemicals", terms: termsOf(onChemicals, ["chemical"]) },
    ...framed.toSpliced(1, 0, { sentence: onNothing[0], terms: [] }),
  ];
}

/** Two terms to a sentence, and an odd one alone. */
function sentencesAround(terms: readonly string[]): WorkedExample[] {
  return Array.from({ length: Math.ceil(terms.length / 2) }, (_, i) => {
    const [one, other] = [at(terms, 2 * i), terms[2 * i + 1]];
    if (other === undefined) return { sentence: `Little is known about ${one} in this setting.`, terms: [one] };
    return { sentence: at(FRAMES, i % FRAMES.length)(one, other), terms: [one, other] };
  });
}

/** The first of each list, then the second of each, and so on. */
function inTurn<T>(lists: readonly (readonly T[])[]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat();
}
