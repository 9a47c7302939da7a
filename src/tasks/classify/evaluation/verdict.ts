import { at } from "../../../core/at.ts";
import { type Estimate, estimateText, percent } from "../../../core/evaluation.ts";
import { counted, listed } from "../../../core/words.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../../stats/intervals.ts";
import { headlineOf } from "../options.ts";
import type { Standing } from "./compare.ts";
import { type Findings, metricNames } from "./findings.ts";
import { contenders } from "./pools.ts";

/** The place of the arm with the highest headline score, baselines aside. */
export function bestArm({ design, scored }: Findings): number {
  const score = (i: number): number => {
    const value = scored[i]?.sampled[headlineOf(design.options)].value ?? Number.NaN;
    return Number.isNaN(value) ? -2 : value;
  };
  return contenders(design).reduce((best, i) => (score(i) > score(best) ? i : best));
}

export function verdictOf(findings: Findings): string[] {
  return [...(findings.n === 0 ? withoutGold(findings) : withGold(findings)), ...caveats(findings)];
}

function withoutGold({ design, estimate }: Findings): string[] {
  const names = contenders(design).map((i) => at(design.systems, i).name);
  const shares = names
    .flatMap((arm, i) => names.slice(i + 1).map((versus) => estimate(arm, "agreement", { versus })))
    .flatMap((share) => (share.defined ? [share.value] : []));
  const range = [...new Set([Math.min(...shares), Math.max(...shares)].map(percent))].join(" to ");
  return [
    "No item has an expert's label, so nothing here says how often the answers are right.",
    ...(shares.length > 0
      ? [`Any two arms give the same first label on ${range} of the items. Agreeing is not being right.`]
      : []),
  ];
}

function withGold(findings: Findings): string[] {
  const { design, comparisons, n } = findings;
  const metric = headlineOf(design.options);
  const nameOf = (i: number): string => at(design.systems, i).name;
  const scoreOf = (i: number): Estimate => findings.estimate(nameOf(i), metric);
  const best = bestArm(findings);
  const arms = contenders(design);
  const shown = (i: number): string => estimateText(scoreOf(i)).split(" ")[0] ?? "";
  const tied = arms.filter(
    (i) => i !== best && findings.scored[i]?.sampled[metric].value === findings.scored[best]?.sampled[metric].value,
  );
  const rank =
    arms.length === 1
      ? "is the one arm"
      : `did best of the ${arms.length} arms${tied.length > 0 ? `, level with ${listed(tied.map(nameOf), 3)}` : ""}`;
  const opening = `${nameOf(best)} ${rank}. Its ${metricNames[metric]} is ${estimateText(scoreOf(best))} on ${counted(n, "item")}. Brackets hold 95% intervals.`;
  if (n < FEWEST_FOR_BOOTSTRAP) {
    return [
      opening,
      `With fewer than ${FEWEST_FOR_BOOTSTRAP} scored items, we can't tell whether any arm beats the baselines or another arm.`,
    ];
  }

  const against = comparisons.flatMap(({ a, b, alone, inFamily }, i) => {
    const standing = design.primary && i === 0 ? alone : inFamily;
    const flipped = ({ better: "worse", worse: "better", unclear: "unclear" } as const)[standing];
    return a === best ? [{ other: b, standing }] : b === best ? [{ other: a, standing: flipped }] : [];
  });
  const named = (baselines: boolean, wanted: Standing): string[] =>
    against
      .filter(({ other, standing }) => standing === wanted && arms.includes(other) !== baselines)
      .map(({ other }) => `${nameOf(other)} (${shown(other)})`);
  const [beaten, unclear, stronger] = [named(true, "better"), named(true, "unclear"), named(true, "worse")];
  const kappa = findings.estimate(nameOf(best), "kappa");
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
            ? "It beats each other arm beyond chance."
            : `Among the other arms, it can't be told apart from ${listed(close, 6)}.`,
        ];
  const standing = [opening, baselines.filter(Boolean).join(" "), ...rivals];
  const safeguard = `It uses intervals that hold for all ${comparisons.length} comparisons at once, so picking the best arm doesn't flatter it.`;
  const [planned] = comparisons;
  if (design.primary === undefined || planned === undefined) {
    return [...standing, `This verdict is exploratory, as no comparison was planned. ${safeguard}`];
  }
  const outcome = { better: "beats", worse: "is worse than", unclear: "can't be told apart from" }[planned.alone];
  const { low = 0, high = 0 } = planned.difference.defined ? planned.difference : {};
  const doubt =
    planned.alone === "unclear" && (low > 0 || high < 0)
      ? ` ${planned.few ?? "McNemar's exact test doesn't confirm it."}`
      : "";
  return [
    `In the planned comparison, ${nameOf(planned.a)} ${outcome} ${nameOf(planned.b)}: the difference in ${metricNames[metric]} is ${estimateText(planned.difference)}.${doubt}`,
    `The rest is exploratory. ${safeguard}`,
    ...standing,
  ];
}

function caveats({ design, tally, n, estimate }: Findings): string[] {
  const total = tally.gold.length;
  const rates = (metric: string): string[] =>
    contenders(design).flatMap((i) => {
      const { name } = at(design.systems, i);
      const rate = estimate(name, metric);
      return rate.defined && rate.value > 0 ? [`${name} (${Math.round(rate.value * total)} of ${total})`] : [];
    });
  const [invalid, failed] = [rates("invalid_rate"), rates("failed_rate")];
  const penalty = n > 0 ? ", which count as missing every gold label" : "";
  return [
    n > 0 && n < total && `Not scored, for want of gold: ${total - n} of ${counted(total, "item")}.`,
    invalid.length > 0 && `Invalid answers${penalty}: ${listed(invalid, 6)}.`,
    failed.length > 0 && `Failed items${penalty}: ${listed(failed, 6)}. Running the study again retries them.`,
  ].filter((sentence) => sentence !== false);
}
