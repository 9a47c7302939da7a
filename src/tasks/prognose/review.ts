import { decimal } from "../../core/estimate.ts";
import type { PredictionRecord } from "../../core/item.ts";
import type { Review } from "../../core/review.ts";
import { counted } from "../../core/words.ts";
import { nameOf } from "./options.ts";
import type { Plan } from "./plan.ts";
import type { Gold, Input } from "./types.ts";

/** A patient has one for each endpoint. */
interface Written extends PredictionRecord {
  readonly endpoint?: string;
  readonly risk?: string;
  readonly score?: number;
  readonly rationale?: string;
  readonly flagged?: readonly string[];
  readonly outcome?: "censored" | "event" | "competing";
  readonly days?: number;
}

const OUTCOMES = { censored: "no event in", event: "event after", competing: "competing event after" };

function notesOf({ endpoint, score, rationale, flagged = [] }: Written): (readonly [string, string])[] {
  const notes = {
    [`Score for ${endpoint}`]: score !== undefined && `${decimal(score)}. It orders patients, and is not a risk.`,
    [`The model's reasons for ${endpoint}`]: rationale,
    [`Numbers in the reasons for ${endpoint} that the record lacks`]: flagged.join(", "),
  };
  return Object.entries(notes).flatMap(([about, note]) => (note ? [[about, note] as const] : []));
}

export const reviewOf = (arm: string | undefined, { options, endpoints }: Plan): Review<Input, Gold> => ({
  arm,
  columns: arm === undefined ? [] : endpoints.map(({ name }) => `Risk of ${name}`),
  reference: "Outcome",
  textOf: ({ values, written, notes }) =>
    [...options.variables.map((own, i) => `${nameOf(own)}: ${written?.[i] ?? values[i] ?? "unknown"}.`), ...notes].join(
      "\n",
    ),
  summary: (_, records: readonly Written[]) => ({
    answers: records.map(({ risk }) => (risk ? [risk] : [])),
    expert: records.map(({ outcome, days = 0 }) =>
      outcome ? [`${OUTCOMES[outcome]} ${counted(Math.round(days), "day")}`] : null,
    ),
    differs: false,
    score: records[0]?.score,
  }),
  evidence: (_, records: readonly Written[]) => ({ marks: [], caption: "", notes: records.flatMap(notesOf) }),
});
