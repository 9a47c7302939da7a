// How a fitted model holds on this cohort: its calibration beside its discrimination.
import { at } from "../../../core/at.ts";
import type { Block, TableBlock } from "../../../core/blocks.ts";
import { type Estimate, estimateText } from "../../../core/estimate.ts";
import { counted, fold } from "../../../core/words.ts";
import { Z } from "../../../stats/intervals.ts";
import { concordanceIndex } from "../../../stats/survival/concordance.ts";
import { cox } from "../../../stats/survival/cox.ts";
import { incidence, kaplanMeier, stepAt } from "../../../stats/survival/curves.ts";
import { COMPETING } from "../../../stats/survival/outcome.ts";
import { eventsIn, lacking, type Member, type Sample, scoresOf } from "../evaluation/sample.ts";
import { levelsOf } from "../reading/group-levels.ts";
import type { RiskModel } from "../risk-model.ts";
import { calibration } from "./figures.ts";
import { dashed } from "./words.ts";

/** Fewer events give a validation little precision (Collins, Ogundimu and Altman 2016). */
const ENOUGH_EVENTS = 100;

function slopeOf(members: readonly Member[], system: number): Estimate {
  const model = cox(
    members.map(({ outcome }) => outcome),
    (scoresOf(members, system) ?? []).map((score) => [score]),
  );
  if (model.fit !== "finite") return lacking("There are too few events, or the scores don't vary.");
  const [value, error] = [at(model.coefficients, 0), at(model.errors, 0)];
  return { defined: true, value, low: value - Z * error, high: value + Z * error };
}

function observedOverExpected(members: readonly Member[], system: number, days: number): Estimate {
  const risks = members.flatMap(({ calls }) => calls[system]?.chance?.all ?? []);
  if (risks.length < members.length) return lacking("The model gives no risks, as its event had a competing one.");
  const outcomes = members.map(({ outcome }) => outcome);
  const isCompeted = outcomes.some(({ status }) => status === COMPETING);
  const share = isCompeted ? stepAt(incidence(outcomes), days, 0) : stepAt(kaplanMeier(outcomes), days, 1);
  if (!share.defined) return share;
  const expected = risks.reduce((sum, risk) => sum + risk, 0) / risks.length;
  const ratio = (own: number): number => (isCompeted ? own : 1 - own) / expected;
  const ends = [share.low, share.high].flatMap((end) => (end === undefined ? [] : ratio(end)));
  const interval = ends.length === 2 && { low: Math.min(...ends), high: Math.max(...ends) };
  return { defined: true, value: ratio(share.value), ...interval };
}

export interface Validation {
  readonly found: string;
  readonly caveats: readonly string[];
  readonly table: TableBlock;
  readonly plot: readonly Block[];
}

/** Adds the calibration to the sample's metrics. Undefined where the risk model has scored nobody in it. */
export function validate(sample: Sample): Validation | undefined {
  const { systems, horizon } = sample.plan;
  const system = systems.findIndex(({ source }) => source === "fitted");
  const members = system < 0 ? [] : sample.inAll(system);
  if (members.length === 0) return undefined;
  const groups = levelsOf(members);
  const columns = [{ name: undefined, members }, ...(groups.length > 1 ? groups : [])];
  for (const { name: group, members: own } of columns) {
    const add = (metric: string, value: Estimate): void => sample.add(system, metric, value, own.length, { group });
    add("calibration_slope", slopeOf(own, system));
    add("observed_expected", observedOverExpected(own, system, horizon.days));
    if (group === undefined) continue;
    const outcomes = own.map(({ outcome }) => outcome);
    add("c_index", concordanceIndex(outcomes, scoresOf(own, system) ?? []));
  }
  const model = sample.plan.options["risk-model"] as RiskModel;
  const fitted = columns.find((own) => own.members.length === model.patients && eventsIn(own.members) === model.events);
  const measures = {
    c_index: "Harrell's C",
    auc: `AUC at ${horizon.text}`,
    brier: `Brier score at ${horizon.text}`,
    calibration_slope: "Calibration slope",
    observed_expected: `Observed over expected risk at ${horizon.text}`,
  };
  const textOf = (metric: string): string => estimateText(sample.estimate(system, metric));
  const [events, unscored] = [eventsIn(members), sample.members.length - members.length];
  return {
    found: `Applied unchanged to ${counted(members.length, "patient")} with ${counted(events, "event")}, the risk model has a C-index of ${textOf("c_index")}. Its calibration slope is ${textOf("calibration_slope")}, and the observed risk at ${horizon.text} is ${textOf("observed_expected")} times the expected. Both would ideally be 1.`,
    caveats: [
      ...(fitted
        ? [
            `${fitted.name === undefined ? "These" : `Those of ${fitted.name}`} seem to be the patients that the model was fitted to. Figures that include them are no external validation.`,
          ]
        : []),
      ...(fold(model.endpoint) === fold(sample.endpoint.name)
        ? []
        : [
            `The model was fitted for ${model.endpoint}, and is held here against ${sample.endpoint.name}. Its risks and their calibration mean nothing unless those are one outcome.`,
          ]),
      ...(unscored > 0
        ? [`The risk model leaves out ${counted(unscored, "patient")} for missing values. predictions.csv says which.`]
        : []),
      ...(events < ENOUGH_EVENTS
        ? [`A validation needs about ${ENOUGH_EVENTS} events to be precise, and this one has ${events}.`]
        : []),
    ],
    table: {
      kind: "table",
      title: `Validation of the risk model for ${sample.endpoint.name}`,
      caption: `In ${counted(members.length, "patient")} with ${counted(events, "event")}. A slope under 1 means that its risks are too extreme, and a ratio under 1 that they are too high.`,
      head: [
        "Measure",
        ...columns.map(({ name }) => name ?? (columns.length > 1 ? "All patients" : "Estimate (95% CI)")),
      ],
      rows: Object.entries(measures).map(([metric, title]) => [
        title,
        ...columns.map(({ name: group }) => dashed(sample.estimate(system, metric, { group }))),
      ]),
    },
    plot: [calibration(sample, system, false) ?? []].flat(),
  };
}
