// What a task makes of a data set's results.
import type { Block, FigureBlock, Section, TableBlock } from "./blocks.ts";
import type { Estimate } from "./estimate.ts";

/** A statistic in the real sample, and in each resample. */
export interface Sampled {
  readonly value: number;
  readonly draws: Float64Array;
}

/** A row of `metrics.csv`, but for its data set. */
export interface Metric {
  readonly arm: string;
  readonly versus?: string | undefined;
  readonly endpoint?: string | undefined;
  readonly group?: string | undefined;
  readonly label?: string | undefined;
  readonly metric: string;
  readonly estimate: Estimate;
  readonly n: number;
  readonly note?: string | undefined;
}

/** A score that can be averaged over the data sets that have it. */
export interface Headline {
  readonly metric: string;
  readonly title: string;
  /** The least that it can be. The most is 1. */
  readonly floor: 0 | -1;
  /** How many items it rests on. */
  readonly n: number;
  /** By the name of the arm or baseline. */
  readonly scores: ReadonlyMap<string, Sampled>;
}

/** A CSV file, its heading first, or a file of another kind. One that is for people opens in Excel as it should, and the others in R. */
export type DataFile = { readonly name: string; readonly notice?: string | undefined } & (
  | { readonly rows: readonly (readonly (string | number | undefined)[])[]; readonly isForPeople?: true }
  | { readonly ending: "ris" | "json" | "docx"; readonly parts: readonly (string | Uint8Array)[] }
);

export interface Evaluation {
  /** Empty without gold. */
  readonly headlines: readonly Headline[];
  /** What kind of data set this is, beside the tags that a study gives it. */
  readonly tags: Readonly<Record<string, string>>;
  readonly metrics: readonly Metric[];
  /** What a reader has to know before any number, such as that an arm is useless. They come before the verdict. */
  readonly alarms?: readonly string[];
  /** What was found, in plain sentences, and the one figure that shows it. */
  readonly found: readonly string[];
  readonly figure?: FigureBlock | undefined;
  /** How far to trust that, and the few blocks that show it. No section repeats a figure that these two have. */
  readonly verdict: readonly string[];
  readonly evidence: readonly Block[];
  /** The one table to print when a run ends. */
  readonly summary: TableBlock;
  /** The details, which are folded. */
  readonly sections: readonly Section[];
  /** The table of items, which comes after the funnel. */
  readonly items: Section;
  /** The task's sentences for a paper's methods. */
  readonly methods: string;
  /** What a finished run writes beside the report. */
  readonly files?: readonly DataFile[];
}
