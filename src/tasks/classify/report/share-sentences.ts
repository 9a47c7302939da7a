// What the shares show, and what they rest on, in plain sentences.
import { at } from "../../../core/at.ts";
import { decimal, type Estimate, pClause, shareText } from "../../../core/estimate.ts";
import { capital, counted, quoted } from "../../../core/words.ts";
import { NO_LABEL } from "../../../fields/field.ts";
import type { Role } from "../evaluation/expert-sample.ts";
import type { Findings } from "../evaluation/findings.ts";
import { yearsOf } from "../evaluation/periods.ts";
import { byShare, leadName, shareOf } from "./share-blocks.ts";

const MOST_NAMED = 4;
const MANY_BLANK = 0.05;

const LOPSIDED =
  "The expert's labels lie mostly at one end of the file. Unless the file was shuffled, they are no random sample, and these shares should not be quoted: have the rest of the sample labelled, or draw a new one from this run.";

const countOf = ({ coded }: Findings, ...wanted: Role[]): number =>
  coded.sample.roles.filter((role) => wanted.includes(role)).length;

export function sharesFound(findings: Findings): string[] {
  const { total, coded } = findings;
  const labels = byShare(findings);
  const items = counted(total, "item");
  function named(text: (share: Estimate) => string): string {
    const parts = labels.slice(0, MOST_NAMED).map((label) => `${text(shareOf(findings, label))} ${quoted(label)}`);
    return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts.join();
  }
  const bare = (share: Estimate): string => shareText(share.defined ? { defined: true, value: share.value } : share);
  const rest = labels.length > MOST_NAMED ? ` Those are the commonest of ${labels.length} labels.` : "";
  if (coded.sample.basis === "none")
    return [
      `Of ${items}, ${leadName(findings)} labelled ${named(bare)}.${rest}`,
      "These shares are the model's own, and should not be quoted: its errors can put them far off. An expert's labels for a random sample of about 100 would correct them (“Label a sample” in the app, or coldread sheet).",
    ];
  if (coded.sample.basis === "whole")
    return [`The expert labelled all ${items}: ${named(bare)}.${rest}`, ...trendsFound(findings)];
  return [
    `Of ${items}, an estimated ${named((share) => `${shareText(share)} are`)}.${rest}`,
    ...blanksFound(findings),
    ...(coded.sample.isLopsided ? [LOPSIDED] : []),
    ...trendsFound(findings),
    `These are the labels of ${leadName(findings)}, corrected by an expert's for ${countOf(findings, "random", "extra")} of the items. Each is corrected by itself, so they need not add up to 100%. Brackets hold 95% intervals.`,
  ];
}

/** An expert who marks only the papers that fit would make every share look high. */
function blanksFound(findings: Findings): string[] {
  const { unlabelled } = findings.coded.sample;
  const drawn = unlabelled + countOf(findings, "random", "extra");
  if (unlabelled < MANY_BLANK * drawn) return [];
  return [
    `But ${unlabelled} of the ${drawn} items in the expert's sample are blank, and are not counted. If blank meant that no label fits, these shares are too high: put ${NO_LABEL} in those cells, and give the sheet again.`,
  ];
}

function trendsFound(findings: Findings): string[] {
  const years = yearsOf(findings.coded);
  if (years.length === 0) return [];
  const span = `From ${at(years, 0)} to ${years.at(-1)}`;
  const changes = byShare(findings).flatMap((label) => {
    const [slope, p] = ["prevalence_trend", "prevalence_trend_p_holm"].map((metric) =>
      findings.estimate(leadName(findings), metric, { label }),
    );
    if (!slope?.defined || !p?.defined || p.value >= 0.05) return [];
    const [value = 0, ...limits] = [slope.value, slope.low, slope.high].map((part = 0) => Math.abs(100 * part));
    const [points, low, high] = [value, Math.min(...limits), Math.max(...limits)].map((part) => decimal(part, 1));
    return `the share of ${quoted(label)} ${slope.value > 0 ? "rose" : "fell"} by ${points} percentage points a year (${low} to ${high}; ${pClause(p)}).`;
  });
  if (changes.length === 0)
    return [
      `${span}, no label's share is shown to rise or fall. That doesn't show them to be steady: the table of trends, under “Shares of the labels”, gives the largest change that fits the data.`,
    ];
  const more = changes.length > MOST_NAMED ? ` ${counted(changes.length - MOST_NAMED, "more label")} changed too.` : "";
  const others = changes.length < findings.design.labels.length ? " No other label is shown to change." : "";
  return [`${span}, ${[at(changes, 0), ...changes.slice(1, MOST_NAMED).map(capital)].join(" ")}${more}${others}`];
}

/** What the corrected shares assume, and which gold they leave out. */
export function sampleVerdict(findings: Findings): string[] {
  const { basis, unlabelled, isPartial } = findings.coded.sample;
  const [random, extra, picked] = [
    countOf(findings, "random"),
    countOf(findings, "extra"),
    countOf(findings, "picked"),
  ];
  return [
    basis === "recorded" &&
      `The shares rest on ${counted(random + extra, "item")} that were drawn at random for the expert.`,
    basis === "stated" &&
      `The shares rest on ${counted(random, "item")} with an expert's label, which the study says are a random sample.`,
    basis === "assumed" &&
      `The shares assume that the ${counted(random, "item")} with an expert's label are a random sample, as nothing records how they were chosen. If they were picked, the shares are wrong: say so with \`gold-sample: picked\`.`,
    extra > 0 &&
      `${extra} of them were drawn from the model's positives. The shares are weighted for that, and the scores leave those out.`,
    unlabelled > 0 &&
      `${counted(unlabelled, "item")} of the sample ${unlabelled === 1 ? "has" : "have"} no label. The shares assume that those are like the rest, which they may not be if they were the hard ones.`,
    picked > 0 &&
      `${counted(picked, "item")} with an expert's label ${picked === 1 ? "was" : "were"} not drawn at random from these items, and ${picked === 1 ? "counts" : "count"} in the scores but in no share.`,
    isPartial &&
      basis === "none" &&
      "The expert's sheet was drawn from only some of them. Extending it from this run (coldread sheet --extend) mends that.",
  ].filter((sentence) => sentence !== false);
}

function sampleMethods(findings: Findings): string {
  const [random, extra] = [countOf(findings, "random"), countOf(findings, "extra")];
  if (findings.coded.sample.basis === "assumed")
    return `The ${counted(random, "item")} with an expert's label were assumed to be a random sample.`;
  const oversampled = `, and ${extra} more that were drawn at random among a model's positives. Those were left out of the scores, and the items were first stratified by their chance of being drawn`;
  return `An expert labelled a simple random sample of ${counted(random, "item")}${extra > 0 ? oversampled : ""}.`;
}

export function shareMethods(findings: Findings): string | false {
  const { coded, design } = findings;
  const { basis } = coded.sample;
  const trend =
    " Trends are slopes of the corrected share on the year, tested with a variance that includes the sample's uncertainty about the model's errors, and Holm-adjusted over the labels.";
  const shares = `${sampleMethods(findings)} Each label's share was estimated by stratifying the items on the label that ${at(design.systems, design.lead).name} gave, and weighting the expert's share in each stratum by its size. The 95% intervals join the strata's modified Jeffreys limits, with a finite-population correction.`;
  return (
    basis !== "none" &&
    `${basis === "whole" ? "Shares are the expert's own counts." : shares}${yearsOf(coded).length > 0 ? trend : ""}`
  );
}
