import type { Item, ItemResults } from "../../core/item.ts";
import type { Transcript } from "../../reasoning/deliberate.ts";
import type { Outcome } from "../../stats/survival/outcome.ts";

export const RISKS = ["high", "low"] as const;

/** Null is unknown. */
export type Datum = number | string | null;

/** Why an arm says nothing of a patient. */
export interface Silence {
  readonly status: "invalid" | "failed" | "excluded";
  readonly reason: string;
}

export interface Call {
  readonly status: "ok";
  readonly risk: "high" | "low";
  /** Higher is riskier. A model's is its probability for "high", which is not a risk. */
  readonly score?: number | undefined;
}

export interface Input {
  /** In the order of the study's variables, notes and feature sets. Only these reach a prompt. */
  readonly values: readonly Datum[];
  /** For prompts, the cell of each value that the statistics read otherwise, as they read <1.5 as 1.5. */
  readonly written?: readonly (string | null)[] | undefined;
  readonly notes: readonly string[];
  readonly sets: readonly (readonly (number | null)[] | Silence)[];
  readonly rationale: boolean;
  readonly covariates: readonly Datum[];
  /** What each column of `pred` says, and the baseline column. */
  readonly given: readonly (Call | Silence)[];
  readonly baseline?: Call | Silence | undefined;
  /** The values of a risk model's variables, and what it says. */
  readonly modelled?: { readonly values: readonly Datum[]; readonly call: Reading | Silence } | undefined;
}

/** For each feature set. One that the patient lacks is empty. */
export const featuresOf = ({ sets }: Input): (readonly Datum[])[] => sets.map((set) => ("status" in set ? [] : set));

export interface Doubt {
  readonly kind: string;
  readonly detail: string;
}

/** What is known of one endpoint. Times are in days. */
export interface Observed {
  readonly outcome?: Outcome | undefined;
  readonly doubts: readonly Doubt[];
}

export interface Gold {
  readonly row: number;
  readonly endpoints: readonly Observed[];
}

export type Patient = Item<Input, Gold>;

/** A model's answer to one question. */
export interface Value extends Omit<Call, "status"> {
  readonly rationale?: string | undefined;
  readonly transcript?: Transcript | undefined;
}

export interface Reading extends Call, Value {
  /** The rationale's numbers that are not in the record, in UTF-16 offsets. */
  readonly flagged?: readonly { readonly start: number; readonly end: number }[] | undefined;
  /** For each variable or group, how much higher the score is with it than without. */
  readonly influence?: Readonly<Record<string, number>> | undefined;
  /** A risk of the event by the horizon, where there is one: among all patients, and among complete cases. */
  readonly chance?: { readonly all: number; readonly complete: number } | undefined;
}

/** One for each endpoint. */
export type Prediction = readonly (Reading | Silence)[];

export type PredictedRow = ItemResults<Input, Gold, Prediction>;
