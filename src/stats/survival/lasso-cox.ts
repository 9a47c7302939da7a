// Cox regression with a lasso penalty, by coordinate descent along a path (Simon et al. 2011). Ties follow Breslow.
import { at } from "../../core/at.ts";
import { EVENT, type Moment, momentsOf, type Outcome } from "./outcome.ts";

/** Standardised, by column. The first `kept` of them are never dropped, and have a slight ridge instead. */
export interface Design {
  readonly outcomes: readonly Outcome[];
  readonly columns: readonly Float64Array[];
  readonly kept: number;
}

/** On the scale of the whole log-likelihood. */
const RIDGE = 1;
const [STEPS, LAST_SHARE] = [20, 0.1];
const [MOST_ROUNDS, MOST_SWEEPS, SETTLED] = [50, 200, 1e-5];

export function predictorOf(columns: readonly Float64Array[], beta: Float64Array, length: number): Float64Array {
  const predictor = new Float64Array(length);
  for (const [j, column] of columns.entries()) if (beta[j]) addTimes(predictor, column, beta[j] ?? 0);
  return predictor;
}

function addTimes(target: Float64Array, values: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + factor * (values[i] ?? 0);
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** Breslow's step in the cumulative hazard at each moment, for a predictor of 0. */
function hazardSteps(moments: readonly Moment[], predictor: Float64Array): number[] {
  let atRisk = 0;
  const steps = moments.toReversed().map(({ members, events }) => {
    for (const i of members) atRisk += Math.exp(predictor[i] ?? 0);
    return events / atRisk;
  });
  return steps.reverse();
}

export function cumulativeHazard(outcomes: readonly Outcome[], predictor: Float64Array, time: number): number {
  const moments = momentsOf(outcomes);
  return hazardSteps(moments, predictor).reduce((sum, step, m) => (at(moments, m).time <= time ? sum + step : sum), 0);
}

export function partialLikelihood(outcomes: readonly Outcome[], predictor: Float64Array): number {
  const moments = momentsOf(outcomes);
  const ofEvents = outcomes.reduce((sum, { status }, i) => (status === EVENT ? sum + (predictor[i] ?? 0) : sum), 0);
  return hazardSteps(moments, predictor).reduce((sum, step, m) => {
    const { events } = at(moments, m);
    return events > 0 ? sum + events * Math.log(step / events) : sum;
  }, ofEvents);
}

/** Each patient's expected events, which bound the likelihood's curvature, and their events less those. */
function residualsOf(outcomes: readonly Outcome[], moments: readonly Moment[], predictor: Float64Array) {
  const [expected, residuals] = [new Float64Array(outcomes.length), new Float64Array(outcomes.length)];
  let hazard = 0;
  for (const [m, step] of hazardSteps(moments, predictor).entries()) {
    hazard += step;
    for (const i of at(moments, m).members) {
      expected[i] = hazard * Math.exp(predictor[i] ?? 0);
      residuals[i] = Number(at(outcomes, i).status === EVENT) - (expected[i] ?? 0);
    }
  }
  return { expected, residuals };
}

/** Moves `beta` to the best fit under this penalty for each patient. */
function settle(
  { outcomes, columns, kept }: Design,
  moments: readonly Moment[],
  beta: Float64Array,
  penalty: number,
): void {
  const bound = penalty * outcomes.length;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { expected, residuals } = residualsOf(outcomes, moments, predictorOf(columns, beta, outcomes.length));
    const active = columns.flatMap((column, j) => {
      if (j >= kept && beta[j] === 0 && Math.abs(dot(column, residuals)) <= bound) return [];
      const weighted = column.map((value, i) => value * (expected[i] ?? 0));
      return { j, column, weighted, curvature: dot(weighted, column) };
    });
    const sweep = (): number =>
      active.reduce((largest, { j, column, weighted, curvature }) => {
        const old = beta[j] ?? 0;
        const pull = dot(column, residuals) + curvature * old;
        beta[j] =
          j < kept
            ? pull / (curvature + RIDGE)
            : (Math.sign(pull) * Math.max(0, Math.abs(pull) - bound)) / curvature || 0;
        addTimes(residuals, weighted, old - (beta[j] ?? 0));
        return Math.max(largest, Math.abs(old - (beta[j] ?? 0)));
      }, 0);
    const first = sweep();
    if (first < SETTLED) return;
    for (let sweeps = 1; sweeps < MOST_SWEEPS && sweep() > first / 10; ) sweeps++;
  }
}

/** From one that drops every column it can, down to a tenth of the least that does. */
export function penaltiesOf(design: Design): number[] {
  const { outcomes, columns, kept } = design;
  const [beta = new Float64Array(0)] = lassoPath(design, [Number.POSITIVE_INFINITY]);
  const { residuals } = residualsOf(outcomes, momentsOf(outcomes), predictorOf(columns, beta, outcomes.length));
  const most = columns.slice(kept).reduce((largest, column) => Math.max(largest, Math.abs(dot(column, residuals))), 0);
  const lower = Array.from({ length: STEPS }, (_, i) => (most / outcomes.length) * LAST_SHARE ** ((i + 1) / STEPS));
  return [Number.POSITIVE_INFINITY, ...lower];
}

/** The coefficients under each penalty in turn. Each fit starts from the last. */
export function* lassoPath(design: Design, penalties: readonly number[]): Generator<Float64Array, void> {
  const [moments, beta] = [momentsOf(design.outcomes), new Float64Array(design.columns.length)];
  for (const penalty of penalties) {
    settle(design, moments, beta, penalty);
    yield beta.slice();
  }
}

const FOLDS = 5;
/** The path ends once so many penalties in a row have done no better. */
const PATIENCE = 4;

/** The penalties down to the one with the best cross-validated partial likelihood (Verweij and van Houwelingen 1993). The copies of one patient in a resample stay in one fold. */
export function chosenPenalties(design: Design, patients: readonly number[] = [...design.outcomes.keys()]): number[] {
  const { outcomes, columns, kept } = design;
  const penalties = penaltiesOf(design);
  const dealt = { events: 0, others: 0 };
  const foldOf = new Map<number, number>();
  const folds = patients.map((patient, i) => {
    if (!foldOf.has(patient))
      foldOf.set(patient, (at(outcomes, i).status === EVENT ? dealt.events++ : dealt.others++) % FOLDS);
    return foldOf.get(patient);
  });
  const fits = Array.from({ length: FOLDS }, (_, held) => {
    const isIn = (_: unknown, i: number): boolean => folds[i] !== held;
    const rest = { outcomes: outcomes.filter(isIn), columns: columns.map((column) => column.filter(isIn)), kept };
    return { rest, isIn, path: lassoPath(rest, penalties) };
  });
  let best = { place: 0, likelihood: Number.NEGATIVE_INFINITY };
  for (let place = 0; place < penalties.length && place <= best.place + PATIENCE; place++) {
    const likelihood = fits.reduce((sum, { rest, isIn, path }) => {
      const predictor = predictorOf(columns, path.next().value ?? new Float64Array(0), outcomes.length);
      return sum + partialLikelihood(outcomes, predictor) - partialLikelihood(rest.outcomes, predictor.filter(isIn));
    }, 0);
    if (likelihood > best.likelihood) best = { place, likelihood };
  }
  return penalties.slice(0, best.place + 1);
}
