import type { Evaluation, Metric } from "../../../core/evaluation.ts";
import { quoted } from "../../../core/words.ts";
import { compareSystems } from "../../contest/compare.ts";
import { lookUp, type Rules } from "../../contest/contest.ts";
import { headlineOf } from "../options.ts";
import type { PredictedRow } from "../types.ts";
import { describeAnswers, measureAgreement } from "./agreement.ts";
import { agreementSection } from "./agreement-section.ts";
import { type Findings, metricNames } from "./findings.ts";
import { ItemTable } from "./item-table.ts";
import { countTable, labelSections } from "./label-sections.ts";
import { calibrationNote, methodsOf } from "./methods.ts";
import { resultsOf } from "./outcomes.ts";
import { scoreSections, scoreTable } from "./score-sections.ts";
import { scoreSystems } from "./score-systems.ts";
import { BLANK, type Design, type Tally, tallyRows } from "./tally.ts";
import { verdictOf } from "./verdict.ts";

export function evaluate(rows: Iterable<PredictedRow>, design: Design): Evaluation {
  const items = new ItemTable(design);
  const tally = tallyRows(rows, design, (row) => items.add(row));
  const whole = measure(tally, design, [...tally.gold.keys()], "in this data set");
  const byGroup = [...tally.groups].flatMap(([group, members]) =>
    measure(tally, design, members, `in the group ${quoted(group)}`).metrics.map((metric) => ({ ...metric, group })),
  );
  const metrics = [...whole.metrics, ...byGroup];
  const findings: Findings = {
    ...whole,
    ...rulesOf(design),
    design,
    tally,
    total: tally.gold.length,
    ...lookUp(metrics),
  };
  const scored = findings.n > 0;
  const metric = headlineOf(design.options);
  const scores = new Map(whole.scored.map(({ name, sampled }) => [name, sampled[metric]]));
  const { multi, top = 1 } = design.options;
  return {
    headlines: scored ? [{ metric, title: `Classification, ${findings.metricName}`, n: whole.n, scores }] : [],
    tags: { labels: multi || top > 1 ? "multi" : "single" },
    metrics,
    verdict: [...verdictOf(findings), calibrationNote(findings) ?? []].flat(),
    summary: scored ? scoreTable(findings) : countTable(findings),
    sections: [...(scored ? scoreSections(findings) : []), agreementSection(findings), ...labelSections(findings)],
    items: items.section(),
    methods: methodsOf(findings),
  };
}

function rulesOf({ systems, primary, options }: Design): Rules {
  const metric = headlineOf(options);
  return { systems, primary, metric, metricName: metricNames[metric] };
}

function measure(
  tally: Tally,
  design: Design,
  items: readonly number[],
  scope: string,
): Pick<Findings, "scored" | "comparisons" | "n"> & { metrics: Metric[] } {
  const goldless = [...describeAnswers(tally, design, items), ...measureAgreement(tally, design, items)];
  const rated = items.filter((item) => tally.gold[item] !== BLANK);
  if (rated.length === 0) return { scored: [], comparisons: [], n: 0, metrics: goldless };
  const { scored, metrics } = scoreSystems(tally, design, rated);
  const { comparisons, metrics: differences } = compareSystems(
    resultsOf(scored, headlineOf(design.options)),
    rulesOf(design),
    scope,
  );
  return { scored, comparisons, n: rated.length, metrics: [...metrics, ...goldless, ...differences] };
}
