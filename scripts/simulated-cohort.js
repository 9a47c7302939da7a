/** What each grade of each variable adds to the log hazard. */
const GRADES = {
  T: [0, 0.1, 0.3, 0.5, 0.8, 1.1],
  N: [0, 0.1, 0.3, 0.6, 0.7, 0.9],
  Grade: [0, 0.2, 0.4, 0.5, 0.7, 0.8],
  Smoking: [0, 0.2, 0.3, 0.4, 0.6, 0.8],
  Frailty: [0, 0.1, 0.4, 0.5, 0.7, 1],
};
const ECOG = [0, 0.5, 0.8, 1.2];

export const VARIABLES = [...Object.keys(GRADES), "ECOG", "Age"];

/**
 * A cohort with graded variables and heavy censoring, as CSV. Its calls are made of those variables and noise, and
 * multiply the hazard by `ratio`: at 1 they add nothing.
 */
export function simulatedCohort(random, { patients, ratio }) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const gradeOf = (effects) => Math.floor(effects.length * random() ** 1.3);
  const lines = Array.from({ length: patients }, (_, i) => {
    const [ecog, age] = [gradeOf(ECOG), Math.round(62 + 10 * normal())];
    let risk = ECOG[ecog] + 0.03 * (age - 62);
    const grades = Object.entries(GRADES).map(([name, effects]) => {
      const grade = gradeOf(effects);
      risk += effects[grade];
      return `${name[0]}${grade}`;
    });
    const isHigh = risk + 0.4 * normal() > 2.4;
    const death = (-40_000 * Math.log(1 - random())) / Math.exp(risk) / (isHigh ? ratio : 1);
    const seen = 1950 * random();
    return [`p${i}`, ...grades, ecog, age, Number(isHigh), Number(death < seen), Math.ceil(Math.min(death, seen))];
  });
  return [["id", ...VARIABLES, "call", "Dead", "Days"], ...lines, []].join("\n");
}
