import { Matrix } from "ml-matrix";
import { at } from "../../core/at.ts";
import { inner, type Rows, scalerOf, solverOf } from "../linear.ts";
import { chiSquareP } from "../tails.ts";
import { EVENT, type Moment, momentsOf, type Outcome } from "./outcome.ts";

export type Cox =
  | { readonly fit: "no-events" | "singular" | "monotone" }
  | {
      readonly fit: "finite";
      readonly coefficients: readonly number[];
      readonly errors: readonly number[];
      /** For each covariate, the p-value of the score test that its effect changes over time. */
      readonly proportional: readonly (number | undefined)[];
    };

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
  function fitAt(own: readonly number[]): { likelihood: number; parts: Part[] } {
    const { likelihood, parts } = partsOf(outcomes, moments, x, own);
    const squares = own.map((value) => value ** 2);
    return { likelihood: likelihood - inner(ridge, squares) / 2, parts };
  }
  let now = fitAt(beta);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const total = sumOf(now.parts, () => 1);
    const solve = solverOf(total.information.add(Matrix.diag(ridge)));
    if (solve === undefined) return { fit: round === 0 ? "singular" : "monotone" };
    const step = solve(total.score.map((score, j) => score - at(ridge, j) * at(beta, j)));
    if (step.every((value) => Math.abs(value) < 1e-9)) {
      return {
        fit: "finite",
        coefficients: beta.map((value, j) => value / at(deviations, j)),
        errors: beta.map((_, j) => Math.sqrt(at(solve(beta.map((_, k) => Number(j === k))), j)) / at(deviations, j)),
        proportional: proportionalHazards(moments, now.parts, ridge),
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

/** What the events of one moment add to the score and to the information. */
interface Part {
  readonly moment: Moment;
  readonly score: Float64Array;
  readonly information: Float64Array;
}

function partsOf(
  outcomes: readonly Outcome[],
  moments: readonly Moment[],
  x: Rows,
  beta: readonly number[],
): { likelihood: number; parts: Part[] } {
  const size = beta.length;
  // Sums of the hazard, of it times each covariate, and of it times each product of two.
  const sums = (): Float64Array => new Float64Array(1 + size + size * size);
  function add(to: Float64Array, row: readonly number[]): void {
    const hazard = Math.exp(inner(row, beta));
    to[0] = at(to, 0) + hazard;
    for (let j = 0, cell = 1 + size; j < size; j++) {
      const first = hazard * at(row, j);
      to[1 + j] = at(to, 1 + j) + first;
      for (let k = 0; k < size; k++, cell++) to[cell] = at(to, cell) + first * at(row, k);
    }
  }
  const atRisk = sums();
  const parts: Part[] = [];
  let likelihood = 0;
  for (const moment of moments.toReversed()) {
    for (const i of moment.members) add(atRisk, at(x, i));
    const failing = moment.members.filter((i) => at(outcomes, i).status === EVENT).map((i) => at(x, i));
    if (failing.length === 0) continue;
    const [tied, score, information] = [sums(), new Float64Array(size), new Float64Array(size * size)];
    for (const row of failing) add(tied, row);
    for (const [place, row] of failing.entries()) {
      const left = atRisk.map((sum, cell) => sum - (place / failing.length) * at(tied, cell));
      const mean = (cell: number): number => at(left, 1 + cell) / at(left, 0);
      likelihood += inner(row, beta) - Math.log(at(left, 0));
      for (let j = 0, cell = 0; j < size; j++) {
        score[j] = at(score, j) + at(row, j) - mean(j);
        for (let k = 0; k < size; k++, cell++)
          information[cell] = at(information, cell) + mean(size + cell) - mean(j) * mean(k);
      }
    }
    parts.push({ moment, score, information });
  }
  return { likelihood, parts };
}

function sumOf(parts: readonly Part[], weightOf: (moment: Moment) => number): { score: number[]; information: Matrix } {
  const { score, information } = at(parts, 0);
  const total = (field: "score" | "information", cell: number): number =>
    parts.reduce((sum, part) => sum + weightOf(part.moment) * at(part[field], cell), 0);
  return {
    score: Array.from(score, (_, j) => total("score", j)),
    information: Matrix.from1DArray(
      score.length,
      score.length,
      Array.from(information, (_, cell) => total("information", cell)),
    ),
  };
}

/** As `cox.zph` in R's survival 3, with time on the Kaplan–Meier scale. */
function proportionalHazards(
  moments: readonly Moment[],
  parts: readonly Part[],
  ridge: number[],
): (number | undefined)[] {
  let survival = 1;
  const clock = new Map<Moment, number>();
  for (const moment of moments) {
    clock.set(moment, 1 - survival);
    survival *= 1 - moment.events / moment.atRisk;
  }
  const power = (exponent: number): ReturnType<typeof sumOf> =>
    sumOf(parts, (moment) => (clock.get(moment) ?? 0) ** exponent);
  const [plain, timed, squared] = [power(0), power(1), power(2)];
  const solve = solverOf(plain.information.add(Matrix.diag(ridge)));
  return timed.score.map((score, j) => {
    const cross = timed.information.getColumn(j);
    const variance = squared.information.get(j, j) - inner(cross, solve?.(cross) ?? []);
    return variance > 1e-10 * squared.information.get(j, j) ? chiSquareP(score ** 2 / variance, 1) : undefined;
  });
}
