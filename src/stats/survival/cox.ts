import { Matrix } from "ml-matrix";
import { at } from "../../core/at.ts";
import { inner, type Rows, scalerOf, solverOf } from "../linear.ts";
import { chiSquareP } from "../tails.ts";
import { EVENT, type Moment, momentsOf, type Outcome } from "./outcome.ts";

export interface FiniteCox {
  readonly fit: "finite";
  readonly coefficients: readonly number[];
  readonly errors: readonly number[];
  /** The p-value of the score test that the effect of some covariates changes over time. */
  proportional(columns: readonly number[]): number | undefined;
}

export type Cox = FiniteCox | { readonly fit: "no-events" | "singular" | "monotone" };

/** Newton's method settles a finite estimate in far fewer. */
const MOST_ROUNDS = 25;

/**
 * Cox regression with Efron's rule for ties. A competing event censors, which makes the hazards cause-specific.
 * `penalties` gives each covariate a ridge, on the scale of its standard deviation.
 */
export function cox(outcomes: readonly Outcome[], covariates: Rows, penalties: readonly number[] = []): Cox {
  const moments = momentsOf(outcomes);
  if (moments.every(({ events }) => events === 0)) return { fit: "no-events" };
  const { scale, deviations } = scalerOf(covariates);
  const x = covariates.map(scale);
  let beta = deviations.map(() => 0);
  const ridge = beta.map((_, j) => penalties[j] ?? 0);
  function fitAt(own: readonly number[]): Fit {
    const { likelihood, derivatives } = fitOf(outcomes, moments, x, own);
    const squares = own.map((value) => value ** 2);
    return { likelihood: likelihood - inner(ridge, squares) / 2, derivatives };
  }
  let now = fitAt(beta);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const total = now.derivatives(() => 1);
    const solve = solverOf(total.information.add(Matrix.diag(ridge)));
    if (solve === undefined) return { fit: round === 0 ? "singular" : "monotone" };
    const step = solve(total.score.map((score, j) => score - at(ridge, j) * at(beta, j)));
    if (step.every((value) => Math.abs(value) < 1e-9)) {
      return {
        fit: "finite",
        coefficients: beta.map((value, j) => value / at(deviations, j)),
        errors: beta.map((_, j) => Math.sqrt(at(solve(beta.map((_, k) => Number(j === k))), j)) / at(deviations, j)),
        proportional: (columns) => proportionalHazards(moments, now, ridge, columns),
      };
    }
    const [from, before] = [beta, now.likelihood];
    for (let share = 1; share === 1 || (share > 1e-6 && !(now.likelihood >= before + 1e-12 * before)); share /= 2) {
      beta = from.map((value, j) => value + share * at(step, j));
      now = fitAt(beta);
    }
  }
  return { fit: "monotone" };
}

interface Derivatives {
  readonly score: number[];
  readonly information: Matrix;
}

/** The partial likelihood at some coefficients. In its derivatives, the events of each moment can be given a weight. */
interface Fit {
  readonly likelihood: number;
  derivatives(weightOf: (moment: Moment) => number): Derivatives;
}

/** The risk set that one event is drawn from. Of the events that tie with it, the share `gone` has left it. */
interface RiskSet {
  readonly gone: number;
  readonly hazard: number;
  readonly mean: readonly number[];
}

function fitOf(outcomes: readonly Outcome[], moments: readonly Moment[], x: Rows, beta: readonly number[]): Fit {
  const hazards = x.map((row) => Math.exp(inner(row, beta)));
  const hadEvent = (i: number): boolean => at(outcomes, i).status === EVENT;
  /** Adds to the sum of the hazards, and to those of the hazards times each covariate. */
  const plus = (sums: readonly number[], i: number): number[] =>
    [1, ...at(x, i)].map((value, j) => (sums[j] ?? 0) + at(hazards, i) * value);

  const riskSets = new Map<Moment, RiskSet[]>();
  let [atRisk, likelihood]: [number[], number] = [[], 0];
  for (const moment of moments.toReversed()) {
    atRisk = moment.members.reduce(plus, atRisk);
    const failing = moment.members.filter(hadEvent);
    const tied = failing.reduce<number[]>(plus, []);
    const own = failing.map((i, place): RiskSet => {
      const gone = place / failing.length;
      const [hazard = 0, ...sums] = atRisk.map((sum, j) => sum - gone * at(tied, j));
      likelihood += inner(at(x, i), beta) - Math.log(hazard);
      return { gone, hazard, mean: sums.map((sum) => sum / hazard) };
    });
    riskSets.set(moment, own);
  }

  // Summed by patient and not by risk set, so that the products of a patient's covariates are formed once.
  function derivatives(weightOf: (moment: Moment) => number): Derivatives {
    const [score, information] = [new Float64Array(beta.length), new Float64Array(beta.length ** 2)];
    let cumulative = 0;
    for (const [moment, own] of [...riskSets].toReversed()) {
      const weight = weightOf(moment);
      let spared = 0;
      for (const { gone, hazard, mean } of own) {
        cumulative += weight / hazard;
        spared += (weight * gone) / hazard;
        addSquare(information, mean, -weight);
      }
      for (const i of moment.members) {
        const expected = at(hazards, i) * (hadEvent(i) ? cumulative - spared : cumulative);
        const residual = (hadEvent(i) ? weight : 0) - expected;
        for (const [j, value] of at(x, i).entries()) score[j] = at(score, j) + residual * value;
        addSquare(information, at(x, i), expected);
      }
    }
    return { score: [...score], information: Matrix.from1DArray(beta.length, beta.length, information) };
  }
  return { likelihood, derivatives };
}

function addSquare(cells: Float64Array, row: readonly number[], weight: number): void {
  for (let j = 0, cell = 0; j < row.length; j++) {
    const factor = weight * (row[j] ?? 0);
    for (let k = 0; k < row.length; k++, cell++) cells[cell] = (cells[cell] ?? 0) + factor * (row[k] ?? 0);
  }
}

/** As `cox.zph` in R's survival 3, with time on the Kaplan–Meier scale. */
function proportionalHazards(
  moments: readonly Moment[],
  fit: Fit,
  ridge: number[],
  columns: readonly number[],
): number | undefined {
  let survival = 1;
  const clock = new Map<Moment, number>();
  for (const moment of moments) {
    clock.set(moment, 1 - survival);
    survival *= 1 - moment.events / moment.atRisk;
  }
  const power = (exponent: number): Derivatives => fit.derivatives((moment) => (clock.get(moment) ?? 0) ** exponent);
  const [plain, timed, squared] = [power(0), power(1), power(2)];
  const solve = solverOf(plain.information.add(Matrix.diag(ridge)));
  const crosses = columns.map((j) => timed.information.getColumn(j));
  const solved = crosses.map((cross) => solve?.(cross) ?? []);
  const variance = new Matrix(
    columns.map((j, a) => columns.map((k, b) => squared.information.get(j, k) - inner(at(crosses, a), at(solved, b)))),
  );
  const isTestable = columns.every((j, a) => variance.get(a, a) > 1e-10 * squared.information.get(j, j));
  const score = columns.map((j) => at(timed.score, j));
  const weighted = isTestable ? solverOf(variance)?.(score) : undefined;
  return weighted && chiSquareP(inner(score, weighted), columns.length);
}

/** The cumulative hazard by any time at a score of 0, with Efron's rule for ties. */
export function baselineHazard(outcomes: readonly Outcome[], scores: readonly number[]): (time: number) => number {
  const sumOver = (members: readonly number[]): number => members.reduce((sum, i) => sum + Math.exp(at(scores, i)), 0);
  let atRisk = 0;
  const steps = momentsOf(outcomes)
    .toReversed()
    .flatMap(({ time, members, events }) => {
      atRisk += sumOver(members);
      const tied = sumOver(members.filter((i) => at(outcomes, i).status === EVENT));
      return Array.from({ length: events }, (_, place) => ({ time, rise: 1 / (atRisk - (tied * place) / events) }));
    });
  return (time) => steps.reduce((sum, step) => (step.time <= time ? sum + step.rise : sum), 0);
}
