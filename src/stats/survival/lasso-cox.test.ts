import { expect, test } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { cox } from "./cox.ts";
import { lassoPath, partialLikelihood, penaltiesOf, predictorOf } from "./lasso-cox.ts";

function cohort(seed, patients, width, round = (time) => time) {
  const random = seededRandom(seed);
  const columns = Array.from({ length: width }, () =>
    Float64Array.from({ length: patients }, () => 3.46 * (random() - 0.5)),
  );
  const outcomes = Array.from({ length: patients }, (_, i) => ({
    time: round(-Math.log(random()) / Math.exp(columns[0][i] - columns[1][i] / 2)),
    status: Number(random() < 0.7),
  }));
  return { outcomes, columns, kept: 0 };
}

/** Breslow's, straight from its definition. */
function likelihoodOf({ outcomes, columns }, beta) {
  const predictor = outcomes.map((_, i) => columns.reduce((sum, column, j) => sum + column[i] * beta[j], 0));
  const atRisk = (time) =>
    outcomes.reduce((sum, other, i) => sum + (other.time >= time ? Math.exp(predictor[i]) : 0), 0);
  return outcomes.reduce((sum, { time, status }, i) => (status ? sum + predictor[i] - Math.log(atRisk(time)) : sum), 0);
}

test("with no penalty and no ties, it is the plain regression", () => {
  const design = cohort("plain", 80, 4);
  const { coefficients } = cox(
    design.outcomes,
    design.outcomes.map((_, i) => design.columns.map((column) => column[i])),
  );
  for (const [j, value] of [...lassoPath(design, [0])][0].entries()) expect(value).toBeCloseTo(coefficients[j], 3);
});

test.each([1, 2, 3, 4])("each fit of a path meets the lasso's conditions, with tied times (seed %i)", (seed) => {
  const design = { ...cohort(seed, 60, 25, (time) => Math.ceil(4 * time)), kept: seed % 2 };
  const penalties = penaltiesOf(design).slice(0, 12);
  for (const [step, beta] of [...lassoPath(design, penalties)].entries()) {
    expect(partialLikelihood(design.outcomes, predictorOf(design.columns, beta, 60))).toBeCloseTo(
      likelihoodOf(design, beta),
      9,
    );
    for (const [j, value] of beta.entries()) {
      const slope =
        (likelihoodOf(design, beta.with(j, value + 1e-6)) - likelihoodOf(design, beta.with(j, value - 1e-6))) / 2e-6;
      if (j < design.kept) expect(slope).toBeCloseTo(value, 2);
      else if (value === 0) expect(Math.abs(slope)).toBeLessThan(60 * penalties[step] + 0.005);
      else expect(slope).toBeCloseTo(60 * penalties[step] * Math.sign(value), 2);
    }
  }
});
