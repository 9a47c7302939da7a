// Building a Cox model from some terms and a choice among many features, and how well that would do on new patients.
import { at } from "../../core/at.ts";
import type { Estimate } from "../../core/estimate.ts";
import type { Random } from "../../core/random.ts";
import { Z } from "../intervals.ts";
import { inner, type Rows, scalerOf } from "../linear.ts";
import { concordance } from "./concordance.ts";
import { cox } from "./cox.ts";
import { chosenPenalties, lassoPath, penaltiesOf } from "./lasso-cox.ts";
import type { Outcome } from "./outcome.ts";

export interface Candidates {
  readonly outcomes: readonly Outcome[];
  /** For each patient, the terms that are always in the model, and then the features. */
  readonly rows: Rows;
  readonly kept: number;
  /** With more features than this, a lasso chooses among them. */
  readonly most: number;
}

/** Enough to keep an effect finite in a resample that lacks a level's events. */
const SLIGHT_PENALTY = 1e-3;

/** The columns of the model for these patients, who may repeat. */
export function chooseColumns({ outcomes, rows, kept, most }: Candidates, patients: readonly number[]): number[] {
  const all = [...at(rows, 0).keys()];
  if (all.length - kept <= most) return all;
  const columns = all.map((j) => standardised(Float64Array.from(patients, (i) => rows[i]?.[j] ?? 0)));
  const design = { outcomes: patients.map((i) => at(outcomes, i)), columns, kept };
  const penalties = chosenPenalties(design, patients);
  // A model needs a term. Where cross-validation leaves none, it has the first feature on the path.
  const isEmpty = kept === 0 && penalties.length === 1;
  const limit = isEmpty ? 1 : kept + most;
  let chosen = all.slice(0, kept);
  for (const beta of lassoPath(design, isEmpty ? penaltiesOf(design) : penalties)) {
    const own = all.filter((j) => j < kept || beta[j] !== 0);
    // Two features may come in at one step of the path.
    chosen = [
      ...chosen,
      ...own.filter((j) => !chosen.includes(j)).sort((a, b) => Math.abs(at(beta, b)) - Math.abs(at(beta, a))),
    ]
      .filter((j) => own.includes(j))
      .slice(0, limit);
    if (chosen.length === limit) break;
  }
  return chosen.sort((a, b) => a - b);
}

function standardised(column: Float64Array): Float64Array {
  const mean = column.reduce((sum, value) => sum + value, 0) / column.length;
  const centred = column.map((value) => value - mean);
  const deviation = Math.sqrt(inner(centred, centred) / column.length);
  return centred.map((value) => (deviation > 1e-12 * Math.abs(mean) ? value / deviation : 0));
}

/** Every patient's score, from a model that is built on some of them. */
function scoresFrom(candidates: Candidates, patients: readonly number[]): number[] {
  const columns = chooseColumns(candidates, patients);
  const termsOf = (i: number): number[] => columns.map((j) => candidates.rows[i]?.[j] ?? 0);
  const outcomes = patients.map((i) => at(candidates.outcomes, i));
  const model =
    columns.length > 0
      ? cox(
          outcomes,
          patients.map(termsOf),
          columns.map(() => SLIGHT_PENALTY),
        )
      : undefined;
  return candidates.rows.map((_, i) => (model?.fit === "finite" ? inner(termsOf(i), model.coefficients) : 0));
}

/**
 * Harrell's C by the .632+ bootstrap (Efron and Tibshirani 1997): each resample builds its own model, which is scored on
 * the patients whom it lacks. Subtracting Harrell's optimism leaves too much where there are many terms or features.
 */
export function correctedIndex(candidates: Candidates, apparent: number, resamples: number, random: Random): Estimate {
  const { outcomes } = candidates;
  const draws = Array.from({ length: resamples }, () => {
    const patients = outcomes.map(() => Math.floor(random() * outcomes.length));
    const [drawn, scores] = [new Set(patients), scoresFrom(candidates, patients)];
    const isLeft = (_: unknown, i: number): boolean => !drawn.has(i);
    return concordance(outcomes.filter(isLeft), scores.filter(isLeft)).value;
  }).filter(Number.isFinite);
  if (draws.length < 2) return { defined: false, reason: "Too few resamples left out patients who can be compared." };
  const outOfBag = draws.reduce((sum, value) => sum + value, 0) / draws.length;
  const drop = apparent - Math.max(outOfBag, 0.5);
  const overfit = drop > 0 ? drop / (apparent - 0.5) : 0;
  const value = 0.368 * apparent + 0.632 * outOfBag - (drop * 0.368 * 0.632 * overfit) / (1 - 0.368 * overfit);
  const margin = Z * Math.sqrt(draws.reduce((sum, own) => sum + (own - outOfBag) ** 2, 0) / (draws.length - 1));
  return { defined: true, value, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
}

/** Where a model has no finite fit, the column that is the cause. */
export function columnAtFault(outcomes: readonly Outcome[], rows: Rows, fit: "singular" | "monotone"): number {
  const columns = [...at(rows, 0).keys()];
  if (fit === "singular")
    return Math.max(
      0,
      columns.findIndex(
        (j) =>
          cox(
            outcomes,
            rows.map((row) => row.slice(0, j + 1)),
          ).fit === "singular",
      ),
    );
  const [model, { deviations }] = [
    cox(
      outcomes,
      rows,
      columns.map(() => SLIGHT_PENALTY),
    ),
    scalerOf(rows),
  ];
  const errors = model.fit === "finite" ? model.errors.map((error, j) => error * at(deviations, j)) : [0];
  return errors.indexOf(Math.max(...errors));
}
