// model.json: all that is needed to apply a Cox model, and nothing of any one patient.
import * as z from "zod";
import { InputError } from "../../core/errors.ts";

const number = { centre: z.number(), coefficient: z.number() };
const measured = { ...number, deviation: z.number() };
const variable = {
  name: z.string(),
  column: z.string(),
  unit: z.string().optional(),
  map: z.record(z.string(), z.string()).optional(),
};

export const riskModelSchema = z.object({
  model: z.literal("cox"),
  format: z.literal(1),
  endpoint: z.string(),
  patients: z.int(),
  events: z.int(),
  variables: z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("number"), ...variable, ...measured }),
      // The reference level comes first, with a coefficient of 0. A level's centre is its share of the patients.
      z.object({
        type: z.literal("category"),
        ...variable,
        levels: z.array(z.object({ level: z.string(), ...number })),
      }),
    ]),
  ),
  features: z.array(z.object({ set: z.string(), name: z.string(), ...measured })),
  /** How the features were measured, where they came from scans, or which rows of their tables were kept. */
  settings: z.record(z.string(), z.unknown()).optional(),
  /** The cumulative hazard at a score of 0, month by month. A model whose event has a competing one has none. */
  baseline: z.array(z.object({ days: z.number(), hazard: z.number() })),
});

export type RiskModel = z.output<typeof riskModelSchema>;

export const RISK_MODEL = "risk-model";

export function hazardBy({ baseline }: RiskModel, { days, text }: { days: number; text: string }): number | undefined {
  const step = baseline.find((own) => Math.abs(own.days - days) < 1e-6);
  if (step || baseline.length === 0) return step?.hazard;
  const months = Math.floor(Math.max(...baseline.map((own) => own.days)) / (365.25 / 12) + 1e-9);
  throw new InputError(`The risk model has no risk at ${text}. Give a \`horizon\` of whole months, up to ${months}m.`);
}
