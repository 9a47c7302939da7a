import { at } from "../../core/at.ts";
import type { Answer, AnsweredItem, Arm } from "../../core/item.ts";
import type { Listener } from "../../core/listener.ts";
import { logit } from "../../stats/logistic.ts";
import { unfounded } from "./check-numbers.ts";
import { coxFit } from "./cox-baseline.ts";
import { type Case, crossValidate, encoded, FEWEST, type Fit, FOLDS, logisticFit } from "./cross-validation.ts";
import { groupsOf, questionsOf } from "./methods/prompts.ts";
import { isRegression, modelledEndpoint, type Plan, type PrognoseSystem } from "./plan.ts";
import type { Datum, Gold, Input, Patient, PredictedRow, Prediction, Reading, Silence, Value } from "./types.ts";

type Rows = () => Iterable<AnsweredItem<Input, Gold, Value>>;
type Fitted = readonly (ReadonlyMap<string, Reading> | undefined)[];

/** As scikit-learn's default. Recalibration has just enough to stay finite. */
const [BASELINE_PENALTY, SLIGHT_PENALTY] = [1, 1e-3];

export const TOO_FEW = `It needs ${FEWEST} patients with the event by the horizon, and ${FEWEST} known to be without.`;

export const OTHER_ENDPOINT: Silence = { status: "excluded", reason: "The risk model is for another endpoint." };

export function* decide(
  rows: Rows,
  plan: Plan,
  arms: readonly Arm[],
  progress: Listener["progress"],
): Iterable<PredictedRow> {
  const { systems, endpoints, horizon, options } = plan;
  const saidOf = (item: Patient, answers: (place: number) => readonly Answer<Value>[], i: number): Prediction => {
    const { source } = at(systems, i);
    if (source === "model") return modelReadings(plan, item.input, answers(i), at(systems, i), at(arms, i));
    if (source === "fitted")
      return endpoints.map((_, e) => (e === modelledEndpoint(options) && item.input.modelled?.call) || OTHER_ENDPOINT);
    const call = (source === "given" ? item.input.given[i - arms.length] : item.input.baseline) ?? {
      status: "excluded",
      reason: TOO_FEW,
    };
    const stated = options.calibrated && source === "given" && call.status === "ok" ? call.score : undefined;
    return endpoints.map(() => (stated === undefined ? call : { ...call, chance: { all: stated, complete: stated } }));
  };

  // The first pass keeps, for each system that is fitted and each endpoint, what its fit reads.
  const isFitted = (system: PrognoseSystem): boolean =>
    isRegression(system) ||
    (options.recalibrate && (system.source === "model" || (system.source === "given" && !options.calibrated)));
  const data = systems.map(() => endpoints.map((): (Omit<Case, "x"> & { x: readonly Datum[] })[] => []));
  for (const { item, answers } of systems.some(isFitted) ? rows() : []) {
    for (const [i, system] of systems.entries()) {
      if (!isFitted(system)) continue;
      const features = system.set === undefined ? [] : at(item.input.sets, system.set);
      if ("status" in features) continue;
      const said = isRegression(system) ? undefined : saidOf(item, answers, i);
      for (const [e, { outcome }] of (item.gold?.endpoints ?? []).entries()) {
        const x = said ? scoreAsInput(at(said, e), system) : [...item.input.values, ...features];
        if (outcome && x) at(at(data, i), e).push({ id: item.id, outcome, x });
      }
    }
  }
  const fitted = systems.map(
    (system, i): Fitted =>
      at(data, i).map((cases, e) => {
        const step = {
          name: `Fitting ${system.name} for ${at(endpoints, e).name}`,
          unit: "steps",
          total: FOLDS,
        } as const;
        const x = encoded(cases.map((own) => own.x));
        return crossValidate(
          cases.map((own, j) => ({ ...own, x: at(x, j) })),
          horizon.days,
          fitFor(system, plan),
          (done) => progress({ ...step, done }),
        );
      }),
  );

  for (const { item, answers } of rows()) {
    const predictions = systems.map((system, i): Prediction => {
      const fits = at(fitted, i);
      if (isRegression(system))
        return fits.map(
          (fit) =>
            fit?.get(item.id) ?? {
              status: "excluded",
              reason: fit ? "The patient lacks an outcome or the features." : TOO_FEW,
            },
        );
      return saidOf(item, answers, i).map((said, e) => {
        const chance = fits[e]?.get(item.id)?.chance;
        return chance && said.status === "ok" ? { ...said, chance } : said;
      });
    });
    yield { item, arms: predictions };
  }
}

function fitFor({ source, set }: PrognoseSystem, { sets }: Plan): Fit {
  if (source === "cox") return coxFit(set === undefined ? 0 : at(sets, set).features.length);
  return logisticFit(source === "logistic" ? BASELINE_PENALTY : SLIGHT_PENALTY);
}

function scoreAsInput(said: Reading | Silence, { source }: PrognoseSystem): number[] | undefined {
  if (said.status !== "ok" || said.score === undefined) return undefined;
  return [source === "model" ? logit(Math.min(1 - 1e-9, Math.max(1e-9, said.score))) : said.score];
}

function modelReadings(
  plan: Plan,
  input: Input,
  answers: readonly Answer<Value>[],
  { set }: PrognoseSystem,
  { technique }: Arm,
): Prediction {
  const { length } = plan.endpoints;
  const features = set === undefined ? [] : at(input.sets, set);
  if ("status" in features) return plan.endpoints.map(() => features);
  const questions = questionsOf(plan, input, set, technique);
  const groups = groupsOf(plan, input, set);
  return plan.endpoints.map((_, e): Reading | Silence => {
    const own = answers.filter((_, i) => i % length === e);
    const whole = at(own, 0);
    if (whole.status !== "ok") return whole;
    // So that it is counted, and the run doesn't pass for finished.
    const failed = own.find(({ status }) => status === "failed");
    if (failed?.status === "failed") return failed;
    const { fixed, item, tail } = at(questions, e);
    const { score, rationale, transcript } = whole.value;
    const moves = groups.flatMap((group, i) => {
      const without = at(own, i + 1);
      const other = without.status === "ok" ? without.value.score : undefined;
      return score === undefined || other === undefined ? [] : [[group, score - other] as const];
    });
    const sources = [fixed, item, tail, ...(transcript?.passages ?? []).map(({ text }) => text)].join("\n");
    return {
      status: "ok",
      ...whole.value,
      flagged: rationale === undefined ? undefined : unfounded(rationale, sources),
      influence: moves.length > 0 ? Object.fromEntries(moves) : undefined,
    };
  });
}
