import { at } from "../../../core/at.ts";
import { quantile } from "../../../core/quantile.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { FEWEST_FOR_ALARM, NEARLY_ALL } from "../../../scoring/standing.ts";
import type { TaskContext } from "../../task.ts";
import type { Plan } from "../plan.ts";
import { RISKS } from "../types.ts";
import { discriminate } from "./discrimination.ts";
import { type Kept, Sample } from "./sample.ts";
import { analyseSurvival } from "./survival.ts";

/** An arm that gives nearly every patient the same call for an endpoint. */
export interface Lopsided {
  readonly arm: string;
  readonly endpoint: string;
  readonly risk: string;
  readonly count: number;
  readonly total: number;
  /** Its one system calls high where the arm's score is above the median. It needs outcomes, and scores that differ. */
  readonly split: Sample | undefined;
}

/** A split is analysed by itself, so that it changes no test of the arms that were planned. No outcome goes into it. */
export function lopsidedArms(plan: Plan, patients: readonly Kept[], context: TaskContext): Lopsided[] {
  return plan.endpoints.flatMap(({ name: endpoint, scored }, e) =>
    contenders(plan).flatMap((system) => {
      const calls = patients.map(({ said }) => at(at(said, system), e)).filter((call) => call.status === "ok");
      const countOf = (risk: string): number => calls.filter((call) => call.risk === risk).length;
      const risk = RISKS.find((own) => countOf(own) >= NEARLY_ALL * calls.length);
      if (risk === undefined || calls.length < FEWEST_FOR_ALARM) return [];

      const scores = Float64Array.from(calls.flatMap(({ score }) => score ?? [])).sort();
      const median = quantile(scores, 0.5);
      const splits = scored && scores.length === calls.length && scores.some((score) => score > median);
      const split = splits ? splitAt(median, { plan, system, endpoint: e }, patients, context) : undefined;
      return [{ arm: at(plan.systems, system).name, endpoint, risk, count: countOf(risk), total: calls.length, split }];
    }),
  );
}

function splitAt(
  median: number,
  { plan, system, endpoint }: { plan: Plan; system: number; endpoint: number },
  patients: readonly Kept[],
  context: TaskContext,
): Sample {
  const own = at(plan.systems, system);
  const recalled = patients.map((patient): Kept => {
    const calls = at(patient.said, system).map((call) =>
      call.status === "ok"
        ? ({ status: "ok", score: call.score, risk: (call.score ?? 0) > median ? "high" : "low" } as const)
        : call,
    );
    return { ...patient, said: [calls] };
  });
  const sample = new Sample({ ...plan, systems: [{ ...own, name: `${own.name}/median-split` }] }, endpoint, recalled);
  discriminate(sample, context, undefined);
  analyseSurvival(sample);
  sample.add(0, "median_score", median, sample.inAll(0).length, { note: "Scores above it are called high risk." });
  return sample;
}
