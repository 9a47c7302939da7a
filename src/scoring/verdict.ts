import { at } from "../core/at.ts";
import { type Estimate, estimateText, percent } from "../core/estimate.ts";
import { counted, listed } from "../core/words.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../stats/intervals.ts";
import { type Comparison, contenders } from "./comparison.ts";
import { MOST_FAILED } from "./failures.ts";
import { bestOf, caveatsOf, pairsOf, STANDING_WORDS, type Standing, shareOf } from "./standing.ts";

/** The arms that failed on too many items to be judged. */
export function setAside({ systems, estimate }: Comparison): number[] {
  return contenders({ systems }).filter((i) => {
    const rate = estimate(at(systems, i).name, "failed_rate");
    return rate.defined && rate.value > MOST_FAILED;
  });
}

/** The place of the arm with the highest score, baselines aside, and among those that can be judged if any can. */
export function bestArm(comparison: Comparison): number {
  const { systems, metric, estimate } = comparison;
  const [arms, aside] = [contenders(comparison), setAside(comparison)];
  const judged = arms.filter((i) => !aside.includes(i));
  return bestOf(judged.length > 0 ? judged : arms, (i) => estimate(at(systems, i).name, metric)) ?? 0;
}

/** Which arm did best, and whether it beats the baselines and the other arms beyond chance. */
export function scoredVerdict(comparison: Comparison): string[] {
  const aside = setAside(comparison);
  const arms = contenders(comparison).filter((i) => !aside.includes(i));
  const names = listed(aside.map((i) => at(comparison.systems, i).name));
  const withheld = `There is no verdict on ${names}, as over ${percent(MOST_FAILED)} of the items failed.`;
  const hasFailures = countsOf(comparison, "failed_rate").length > aside.length;
  return [
    ...(aside.length > 0 ? [withheld] : []),
    ...(hasFailures ? ["This verdict is provisional, as some items failed and count against their model."] : []),
    ...(arms.length > 0 ? verdictOn(comparison, arms, aside) : []),
  ];
}

function verdictOn(comparison: Comparison, arms: readonly number[], aside: readonly number[]): string[] {
  const { systems, primary, metric, metricName, pairs, n } = comparison;
  const nameOf = (i: number): string => at(systems, i).name;
  const scoreOf = (i: number): Estimate => comparison.estimate(nameOf(i), metric);
  const best = bestArm(comparison);
  const shown = (i: number): string => estimateText(scoreOf(i)).split(" ")[0] ?? "";
  const numberOf = (score: Estimate): number | false => score.defined && score.value;
  const tied = arms.filter((i) => i !== best && numberOf(scoreOf(i)) === numberOf(scoreOf(best)));
  const subject =
    arms.length === 1
      ? `The ${metricName} of ${nameOf(best)}`
      : `${nameOf(best)} did best of the ${arms.length} models${tied.length > 0 ? `, level with ${listed(tied.map(nameOf), 3)}` : ""}. Its ${metricName}`;
  const opening = `${subject} is ${estimateText(scoreOf(best))} on ${counted(n, "item")}, where 1 is perfect. Brackets hold 95% intervals.`;
  if (n < FEWEST_FOR_BOOTSTRAP) {
    return [
      opening,
      `With fewer than ${FEWEST_FOR_BOOTSTRAP} scored items, we can't tell whether any model beats the baselines or another model.`,
    ];
  }

  const judged = pairs.map((pair, i) => ({ ...pair, standing: primary && i === 0 ? pair.alone : pair.inFamily }));
  const against = pairsOf(best, judged).filter(({ other }) => !aside.includes(other));
  const named = (baselines: boolean, wanted: Standing): string[] =>
    against
      .filter(({ other, standing }) => standing === wanted && arms.includes(other) !== baselines)
      .map(({ other }) => `${nameOf(other)} (${shown(other)})`);
  const [beaten, unclear, stronger] = [named(true, "better"), named(true, "unclear"), named(true, "worse")];
  const kappa = comparison.estimate(nameOf(best), "kappa");
  const guessing =
    kappa.defined &&
    (kappa.low ?? 0) <= 0 &&
    `But its kappa, ${estimateText(kappa)}, can't be told from chance, so it may owe this to guessing how common each label is.`;
  const baselines =
    unclear.length + stronger.length === 0
      ? [`It beats every baseline beyond chance: ${listed(beaten)}.`, guessing]
      : [
          "It is not shown to beat every baseline.",
          stronger.length > 0 && `It is worse than ${listed(stronger)}.`,
          unclear.length > 0 && `It can't be told apart from ${listed(unclear)}.`,
          beaten.length > 0 && `It is better than ${listed(beaten)}.`,
        ];
  const close = named(false, "unclear");
  const rivals =
    arms.length === 1
      ? []
      : [
          close.length === 0
            ? "It beats each other model beyond chance."
            : `Among the other models, it can't be told apart from ${listed(close, 6)}.`,
        ];
  const standing = [opening, baselines.filter(Boolean).join(" "), ...rivals];
  const safeguard = `It uses intervals that hold for all ${pairs.length} comparisons at once, so making many of them doesn't flatter the result.`;
  const [planned] = pairs;
  if (primary === undefined || planned === undefined) {
    return [...standing, `This verdict is exploratory, as no comparison was planned. ${safeguard}`];
  }
  if (primary.some((i) => aside.includes(i)))
    return [`The planned comparison is left open, and the rest is exploratory. ${safeguard}`, ...standing];
  const outcome = STANDING_WORDS[planned.alone];
  const { low = 0, high = 0 } = planned.difference.defined ? planned.difference : {};
  const doubt =
    planned.alone === "unclear" && (low > 0 || high < 0)
      ? ` ${planned.few ?? "McNemar's exact test doesn't confirm it."}`
      : "";
  return [
    `In the planned comparison, ${nameOf(planned.a)} ${outcome} ${nameOf(planned.b)}: the difference in ${metricName} is ${estimateText(planned.difference)}.${doubt}`,
    `The rest is exploratory. ${safeguard}`,
    ...standing,
  ];
}

/** Each arm whose rate is above 0, with its count of items. */
export function countsOf({ systems, total, estimate }: Comparison, rate: string): string[] {
  return contenders({ systems }).flatMap((i) => {
    const { name } = at(systems, i);
    const share = estimate(name, rate);
    return shareOf(name, share.defined ? Math.round(share.value * total) : 0, total);
  });
}

/** What was not scored or not answered. `noun` is what the gold is made of. */
export function caveats(comparison: Comparison, noun: string, { isSample = false } = {}): string[] {
  const { total, n } = comparison;
  const penalty = n > 0 ? `, which count as missing every ${noun} of the expert's` : "";
  return caveatsOf([
    [
      "Not scored, as the expert gave no answer",
      n > 0 && n < total && !isSample ? [`${total - n} of ${counted(total, "item")}`] : [],
    ],
    [`Invalid answers${penalty}`, countsOf(comparison, "invalid_rate")],
    [`Failed items${penalty}`, countsOf(comparison, "failed_rate"), " Running the study again retries them."],
  ]);
}

/** The sentence of a methods paragraph on intervals. `unit` is what is resampled, in the plural. */
export function intervalMethods(
  { resamples, seed }: Readonly<Record<"resamples" | "seed", number>>,
  unit: string,
): string {
  return (
    "The 95% intervals are Wilson intervals at each score's effective sample size, from its jackknife variance, and no narrower than a sample without errors would allow; " +
    `paired differences use the standard error from ${counted(resamples, "bootstrap resample")} of ${unit} (seed ${seed}).`
  );
}

/** The sentences of a methods paragraph on how arms were compared. */
export function comparisonMethods({ systems, primary, metricName, find }: Comparison): string {
  const mcnemar = systems.some(({ name }) => find(systems[0]?.name ?? "", "mcnemar_p", { versus: name }));
  const plan = primary
    ? `The primary comparison was ${primary.map((i) => systems[i]?.name).join(" against ")} on ${metricName}; all others were exploratory.`
    : `No comparison was planned, so models were compared on ${metricName} with simultaneous (max-t) intervals over all pairs, and the analysis is exploratory.`;
  return `${plan} P-values${mcnemar ? ", exact McNemar tests among them," : ""} are two-sided, and are given raw and Holm-adjusted over all pairs.`;
}
