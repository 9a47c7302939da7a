import { at } from "../../core/at.ts";
import type { FigureBlock } from "../../core/blocks.ts";
import type { Evaluation, Metric } from "../../core/evaluation.ts";
import type { PredictionRecord } from "../../core/item.ts";
import { quoted } from "../../core/words.ts";
import { FEWEST_SHOWN, scoreBars } from "../../scoring/blocks.ts";
import { compareSystems } from "../../scoring/compare.ts";
import { type ComparisonPlan, lookUp } from "../../scoring/comparison.ts";
import { blankUnanswered } from "../../scoring/failures.ts";
import { describeAnswers, measureAgreement } from "./evaluation/agreement.ts";
import { BLANK, type CodedLabels, codeRows, type Design } from "./evaluation/coded-labels.ts";
import { type Findings, metricNames } from "./evaluation/findings.ts";
import { curveMetrics, learningCurves } from "./evaluation/learning-curve.ts";
import { resultsOf } from "./evaluation/outcomes.ts";
import { periodsOf, yearsOf } from "./evaluation/periods.ts";
import { scoreSystems } from "./evaluation/score-systems.ts";
import { measureShares } from "./evaluation/shares.ts";
import { floorOf, headlineOf } from "./options.ts";
import { agreementSection } from "./report/agreement-section.ts";
import { alarmsOf } from "./report/alarms.ts";
import { ItemTable } from "./report/item-table.ts";
import { countTable, labelSections } from "./report/label-sections.ts";
import { learningFigure } from "./report/learning.ts";
import { methodsOf } from "./report/methods-text.ts";
import { scoreSections, scoreTable } from "./report/score-sections.ts";
import { shareBars, sharePanels, shareSection } from "./report/share-blocks.ts";
import { foundOf, verdictOf } from "./report/verdict.ts";
import type { PredictedRow } from "./types.ts";

export function evaluate(rows: Iterable<PredictedRow>, design: Design): Evaluation {
  const items = new ItemTable(design);
  const coded = codeRows(rows, design, (row) => items.add(row));
  const whole = measure(coded, design, [...coded.gold.keys()], "in this data set");
  const byGroup = [...coded.groups].flatMap(([group, members]) =>
    measure(coded, design, members, `in the group ${quoted(group)}`).metrics.map((metric) => ({ ...metric, group })),
  );
  const curves = learningCurves(coded, design);
  const metric = headlineOf(design.options);
  const metrics = [
    ...whole.metrics,
    ...byGroup,
    ...measureShares(coded, design),
    ...curves.flatMap((curve) => curveMetrics(curve, metric, whole.n)),
  ];
  const findings: Findings = {
    ...whole,
    ...rulesOf(design),
    design,
    coded,
    curves,
    total: coded.gold.length,
    ...lookUp(metrics),
  };
  const scored = findings.n > 0;
  const isShown = findings.n >= FEWEST_SHOWN;
  const scores = new Map(whole.scored.map(({ name, sampled }) => [name, sampled[metric]]));
  const { multi, top = 1 } = design.options;
  return {
    headlines: scored
      ? [{ metric, title: `Classification, ${findings.metricName}`, floor: floorOf(metric), n: whole.n, scores }]
      : [],
    tags: { labels: multi || top > 1 ? "multi" : "single" },
    metrics,
    alarms: alarmsOf(findings),
    found: foundOf(findings),
    figure: mainFigure(findings),
    verdict: verdictOf(findings),
    evidence: isShown ? [scoreBars(findings), ...learningFigure(findings)] : [],
    summary: scored ? scoreTable(findings) : countTable(findings),
    sections: [
      shareSection(findings),
      ...(isShown ? scoreSections(findings) : []),
      ...labelSections(findings),
      agreementSection(findings),
    ],
    items: items.section(),
    methods: methodsOf(findings),
  };
}

/** The leading arm's scores and shares, by the same steps as in the report. */
export function figuresOf(
  written: Iterable<readonly [PredictedRow["item"], readonly PredictionRecord[]]>,
  whole: Design,
): Metric[] {
  const design = { ...whole, systems: [at(whole.systems, whole.lead)], lead: 0, primary: undefined };
  function* rows(): Iterable<PredictedRow> {
    for (const [item, [record]] of written) {
      const { status, labels } = (record ?? {}) as { status?: string; labels: string[] };
      const unanswered = { status: status === "invalid" ? status : "failed", reason: "", unknown: [] } as const;
      yield { item: { ...item, group: undefined }, arms: [status === "ok" ? { status, labels } : unanswered] };
    }
  }
  const coded = codeRows(rows(), design, () => {});
  const rated = [...coded.gold.keys()].filter((item) => coded.gold[item] !== BLANK);
  return [...(rated.length > 0 ? scoreSystems(coded, design, rated).metrics : []), ...measureShares(coded, design)];
}

/** Where the expert labelled everything, the question is how good the model is, and otherwise what the items are. */
function mainFigure(findings: Findings): FigureBlock {
  if (yearsOf(findings.coded).length > 0 && periodsOf(findings.coded).length !== 1) return sharePanels(findings);
  return findings.coded.sample.basis === "whole" && findings.n >= FEWEST_SHOWN
    ? scoreBars(findings)
    : shareBars(findings);
}

function rulesOf({ systems, primary, options }: Design): ComparisonPlan {
  const metric = headlineOf(options);
  return { systems, primary, metric, metricName: metricNames[metric] };
}

function measure(
  coded: CodedLabels,
  design: Design,
  items: readonly number[],
  scope: string,
): Pick<Findings, "scored" | "pairs" | "n"> & { metrics: Metric[] } {
  const goldless = [...describeAnswers(coded, design, items), ...measureAgreement(coded, design, items)];
  const rated = items.filter((item) => coded.gold[item] !== BLANK);
  if (rated.length === 0) return { scored: [], pairs: [], n: 0, metrics: blankUnanswered(goldless) };
  const { scored, metrics } = scoreSystems(coded, design, rated);
  const { pairs, metrics: differences } = compareSystems(
    resultsOf(scored, headlineOf(design.options)),
    rulesOf(design),
    scope,
  );
  return { scored, pairs, n: rated.length, metrics: blankUnanswered([...metrics, ...goldless, ...differences]) };
}
