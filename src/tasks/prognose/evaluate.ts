import { at } from "../../core/at.ts";
import type { TableBlock } from "../../core/blocks.ts";
import type { Evaluation, Metric } from "../../core/evaluation.ts";
import { counted } from "../../core/words.ts";
import { FEWEST_SHOWN } from "../../scoring/blocks.ts";
import { contenders } from "../../scoring/comparison.ts";
import { wilson } from "../../stats/intervals.ts";
import type { TaskContext } from "../task.ts";
import { byId } from "./cross-validation.ts";
import { TOO_FEW } from "./decide.ts";
import { analyseGroups } from "./evaluation/by-group.ts";
import { addNetBenefits } from "./evaluation/decisions.ts";
import { discriminate, judge } from "./evaluation/discrimination.ts";
import { lopsidedArms } from "./evaluation/median-split.ts";
import { type Kept, lacking, Sample } from "./evaluation/sample.ts";
import { analyseSurvival } from "./evaluation/survival.ts";
import { giveaways } from "./giveaways.ts";
import { isRegression, type Plan } from "./plan.ts";
import { Cards, RESEARCH_USE } from "./report/cards.ts";
import { cohortSection, doubtSection, influenceSection } from "./report/cohort-tables.ts";
import { curves } from "./report/figures.ts";
import { callsFound, cohortFound, leadOf, shareBars, sharesFound } from "./report/found.ts";
import {
  type GroupSurvival,
  groupCaveats,
  groupCurves,
  groupSection,
  groupsFound,
  groupTable,
} from "./report/group-survival.ts";
import { methodsOf, SPLIT_METHODS } from "./report/methods-text.ts";
import { endpointSections, scoreBars, splitSection } from "./report/sections.ts";
import { validate } from "./report/validation.ts";
import { bestArm, caveats, lopsidedAlarm, scoredVerdict } from "./report/verdict.ts";
import { dashed } from "./report/words.ts";
import { featuresOf, type Patient, type PredictedRow } from "./types.ts";

export function evaluate(
  rows: Iterable<PredictedRow>,
  plan: Plan,
  context: TaskContext,
  described: readonly string[],
): Evaluation {
  const cards = new Cards(plan);
  const patients: Kept[] = [];
  const items: Patient[] = [];
  for (const row of rows) {
    cards.add(row);
    items.push(row.item);
    const { id, group, input, gold } = row.item;
    const said = row.arms.map((calls) =>
      calls.map((call) => ({ ...call, rationale: undefined, transcript: undefined })),
    );
    const { values, covariates } = input;
    patients.push({
      id,
      group,
      row: gold?.row ?? 0,
      values,
      features: featuresOf(input),
      covariates,
      modelled: input.modelled?.values,
      observed: gold?.endpoints ?? [],
      said,
    });
  }
  // So that resamples don't depend on the order of the rows.
  patients.sort(byId);

  const compared = plan.endpoints.flatMap(({ scored }, e) => {
    if (!scored) return [];
    const sample = new Sample(plan, e, patients);
    const pairs = discriminate(sample, context, plan.primary?.endpoint === e ? plan.primary.pair : undefined);
    analyseSurvival(sample);
    addNetBenefits(sample);
    for (const [i, system] of plan.systems.entries())
      if (isRegression(system) && !sample.systems.includes(i)) sample.add(i, "auc", lacking(TOO_FEW), 0);
    return [{ sample, pairs }];
  });
  const results = judge(compared).map((pairs, i) => ({ sample: at(compared, i).sample, pairs }));
  const samples = results.map(({ sample }) => sample);
  const [validation] = samples.flatMap((sample) => validate(sample) ?? []);
  const lopsided = lopsidedArms(plan, patients, context);
  const splits = lopsided.flatMap(({ split }) => split ?? []);
  const shares = shareMetrics(plan, patients);
  const byGroup = samples.flatMap((sample): GroupSurvival[] =>
    [analyseGroups(sample) ?? []].flat().map((levels) => ({ ...levels, sample })),
  );
  const hasArms = contenders(plan).length > 0;
  const unscored = `There are no outcomes, so nothing shows whether the risks that ${counted(patients.length, "patient")} were given are right.`;
  const first = samples.find(({ endpoint }) => endpoint === plan.endpoints[plan.primary?.endpoint ?? -1]) ?? samples[0];
  const [lead, groups] = [first && leadOf(first), hasArms ? undefined : byGroup[0]];
  const evaluation: Evaluation = {
    headlines: [],
    tags: {},
    metrics: [
      ...samples.flatMap(({ metrics }) => metrics),
      ...shares,
      ...splits.flatMap(({ metrics }) => metrics.filter(({ arm }) => arm !== "")),
    ],
    alarms: [...giveaways(plan.options, items), ...lopsided.map(lopsidedAlarm)],
    found:
      samples.length > 0
        ? samples.flatMap((sample, i) => (i === 0 ? foundFor(sample, byGroup) : foundFor(sample, byGroup).join(" ")))
        : sharesFound(shares),
    figure: groups ? groupCurves(groups) : first && lead !== undefined ? curves(first, lead, false) : shareBars(shares),
    verdict: [
      ...(samples.length === 0 ? [unscored] : hasArms ? scoredVerdict(plan, results) : []),
      ...(hasArms ? [] : byGroup.flatMap(groupCaveats)),
      ...caveats(plan, patients),
      RESEARCH_USE,
    ],
    evidence: groups ? [groupTable(groups)] : first && first.members.length >= FEWEST_SHOWN ? [scoreBars(first)] : [],
    summary: groups
      ? groupTable(groups)
      : samples.length > 0
        ? scoreSummary([...samples, ...splits])
        : shareSummary(shares),
    sections: [
      ...results.flatMap(({ sample, pairs }) => endpointSections(sample, pairs, bestArm(sample), context)),
      ...byGroup.filter((own) => own !== groups).map(groupSection),
      ...splits.map(splitSection),
      cohortSection(plan, patients, samples),
      influenceSection(plan, patients),
      doubtSection(plan, patients),
    ],
    items: cards.section(),
    methods: methodsOf(plan, context, splits.length > 0 ? [...described, SPLIT_METHODS] : described),
  };
  if (validation === undefined) return evaluation;
  const { found, caveats: own, table, plot } = validation;
  if (contenders(plan).every((i) => at(plan.systems, i).source === "fitted"))
    return {
      ...evaluation,
      found: [found, ...evaluation.found],
      verdict: [...own, ...caveats(plan, patients), RESEARCH_USE],
      evidence: [table, ...plot],
      summary: table,
    };
  return { ...evaluation, verdict: [...evaluation.verdict, found, ...own], evidence: [...evaluation.evidence, table] };
}

/** A study with a model is about its calls, and one with none about the groups. */
function foundFor(sample: Sample, byGroup: readonly GroupSurvival[]): string[] {
  const [lead, groups] = [leadOf(sample), byGroup.find((own) => own.sample === sample)];
  if (groups && contenders(sample.plan).length === 0) {
    const [finding = "", ...figures] = groupsFound(groups);
    return [finding, cohortFound(sample), ...figures];
  }
  return [...(lead === undefined ? [] : [callsFound(sample, lead)]), cohortFound(sample)];
}

function shareMetrics(plan: Plan, patients: readonly Kept[]): Metric[] {
  return plan.endpoints.flatMap(({ name: endpoint }, e) =>
    contenders(plan).flatMap((i) => {
      const all = patients.map(({ said }) => at(at(said, i), e));
      const calls = all.filter((call) => call.status === "ok");
      const explained = calls.flatMap(({ flagged }) => (flagged ? [flagged] : []));
      const withStatus = (status: string): number => all.filter((call) => call.status === status).length;
      const shares = [
        ["high_rate", calls.filter(({ risk }) => risk === "high").length, calls.length],
        ...["invalid", "failed", "excluded"].map(
          (status) => [`${status}_rate`, withStatus(status), all.length] as const,
        ),
        ...(explained.length > 0
          ? [["flagged_rate", explained.filter(({ length }) => length > 0).length, explained.length] as const]
          : []),
      ] as const;
      const arm = at(plan.systems, i).name;
      return shares.map(([metric, hits, n]) => ({ arm, endpoint, metric, estimate: wilson(hits, n), n }));
    }),
  );
}

function scoreSummary(samples: readonly Sample[]): TableBlock {
  const rows = samples.flatMap((sample) =>
    sample.systems.map((i) => [
      sample.endpoint.name,
      sample.nameOf(i),
      sample.value(i, "patients"),
      ...["auc", "balanced_accuracy", "hazard_ratio"].map((metric) => dashed(sample.estimate(i, metric))),
    ]),
  );
  return {
    kind: "table",
    title: "Scores",
    head: ["Endpoint", "Model", "Patients", "AUC", "Balanced accuracy", "Hazard ratio"],
    rows,
  };
}

function shareSummary(shares: readonly Metric[]): TableBlock {
  const rows = shares
    .filter(({ metric }) => metric === "high_rate")
    .map(({ endpoint = "", arm, n, estimate }) => [endpoint, arm, n, estimate]);
  return { kind: "table", title: "Calls", head: ["Endpoint", "Model", "Patients", "Share called high risk"], rows };
}
