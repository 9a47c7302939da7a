// How a fitted model holds on this cohort: its calibration beside its discrimination.
import { at } from "../../../core/at.ts";
import { type Block, type Estimate, estimateText, type TableBlock } from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { Z } from "../../../stats/intervals.ts";
import { cox } from "../../../stats/survival/cox.ts";
import { kaplanMeier, stepAt } from "../../../stats/survival/curves.ts";
import { eventsIn, lacking, type Member, type Sample, scoresOf } from "../evaluation/sample.ts";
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
  const survival = stepAt(kaplanMeier(members.map(({ outcome }) => outcome)), days, 1);
  if (!survival.defined) return survival;
  const ratio = (share: number): number => ((1 - share) * risks.length) / risks.reduce((sum, risk) => sum + risk, 0);
  const { value, low, high } = survival;
  return {
    defined: true,
    value: ratio(value),
    ...(low !== undefined && high !== undefined && { low: ratio(high), high: ratio(low) }),
  };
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
  const groups = [...new Set(members.flatMap(({ group }) => group ?? []))];
  for (const group of [undefined, ...groups]) {
    const own = members.filter((member) => group === undefined || member.group === group);
    sample.add(system, "calibration_slope", slopeOf(own, system), own.length, { group });
    sample.add(system, "observed_expected", observedOverExpected(own, system, horizon.days), own.length, { group });
  }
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
      head: ["Measure", "Estimate (95% CI)"],
      rows: Object.entries(measures).map(([metric, title]) => [title, dashed(sample.estimate(system, metric))]),
    },
    plot: [calibration(sample, system, false) ?? []].flat(),
  };
}
