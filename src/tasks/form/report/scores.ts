import { at } from "../../../core/at.ts";
import type { Cell, LinesBlock, TableBlock } from "../../../core/blocks.ts";
import { type Estimate, shareText } from "../../../core/estimate.ts";
import { titleOfField } from "../../../fields/values.ts";
import { FEWEST_SHOWN } from "../../../scoring/blocks.ts";
import type { Comparison } from "../../../scoring/comparison.ts";
import { CHECKED, type Design, type Kept, scoredIn, surest } from "../evaluation/measure.ts";
import type { FormField } from "../types.ts";

const [MOST_CURVES, POINTS] = [8, 20];

export type Findings = Design & Comparison;

const asShare = (share: Estimate): Cell => (share.defined ? { share } : "–");
const leadOf = ({ systems, lead }: Design): string => at(systems, lead).name;

/** Those with enough of the expert's values to show a score. */
export const shownFields = (findings: Findings, fewest = FEWEST_SHOWN): FormField[] =>
  findings.fields.filter(
    ({ name }) => (findings.find(leadOf(findings), "accuracy", { label: name })?.n ?? 0) >= fewest,
  );

export function scoreTable(findings: Findings, places: readonly number[], fewest?: number): TableBlock {
  const { systems, estimate, find } = findings;
  const rows = shownFields(findings, fewest).flatMap(({ name: label }) =>
    places.map((place, i): Cell[] => {
      const { name } = at(systems, place);
      const unstated = estimate(name, "not_stated_rate", { label });
      const stated: Estimate = unstated.defined ? { defined: true, value: 1 - unstated.value } : unstated;
      const shares = [
        stated,
        ...["accuracy_when_stated", "accuracy"].map((metric) => estimate(name, metric, { label })),
      ];
      return [i === 0 ? label : "", name, ...shares.map(asShare), find(name, "accuracy", { label })?.n ?? 0];
    }),
  );
  return {
    kind: "table",
    title: "Each field against the expert, with 95% intervals",
    caption: `The first share is of all ${findings.total}, and the others of those that were scored. In the last, "not stated" is right only where the expert says the same. Numbers and dates are right within their tolerance.`,
    head: ["Field", "Model", "Gave a value", "Right, where it gave one", "Right, in all", "Scored"],
    rows,
  };
}

export function detailTable(findings: Findings): TableBlock {
  const { systems, find } = findings;
  const rows = shownFields(findings).flatMap(({ name: label, unit }) =>
    systems.map(({ name }, i): Cell[] => {
      const cells = ["accuracy", "macro_f1", "kappa", "mean_absolute_error"].map(
        (metric) => find(name, metric, { label })?.estimate,
      );
      return [
        i === 0 ? titleOfField({ name: label, unit }) : "",
        name,
        ...cells.map((own) => (own?.defined ? own : "–")),
      ];
    }),
  );
  const caption =
    "Macro-F1 gives each choice equal weight. Kappa is agreement beyond chance. The error is in the field's unit, or in days.";
  return {
    kind: "table",
    title: "Every model and baseline",
    caption,
    head: ["Field", "Model", "Accuracy", "Macro-F1", "Kappa", "Mean error"],
    rows,
  };
}

export function coverageFigure(items: readonly Kept[], findings: Findings): LinesBlock {
  const series = shownFields(findings)
    .slice(0, MOST_CURVES)
    .map((field) => {
      const scored = scoredIn(items, findings, findings.lead, findings.fields.indexOf(field));
      const rightAmong = surest(scored);
      const shares = Array.from({ length: POINTS }, (_, i) => (i + 1) / POINTS);
      return {
        label: field.name,
        points: shares.map((x) => ({ x, value: rightAmong(x * scored.length) / (x * scored.length) })),
      };
    });
  return {
    kind: "lines",
    name: "accuracy-by-coverage",
    title: `What checking the least sure values of ${leadOf(findings)} would buy`,
    caption: `Values are taken in the order of their scores, the surest first. At ${100 - 100 * CHECKED}%, a line shows how many are right among those that need no check. "Not stated" counts as a value.${series.length === 1 ? ` The field is ${series[0]?.label}.` : ""}`,
    x: { label: "Share of the values that is taken unchecked", domain: [0, 1], percent: true },
    y: { label: "Share of those that is right", domain: [0, 1], percent: true },
    series,
  };
}

export function checkingVerdict(findings: Findings): string[] {
  const gains = shownFields(findings)
    .slice(0, MOST_CURVES)
    .flatMap(({ name: label }) => {
      const [before, after] = ["accuracy", "accuracy_after_checking"].map((metric) =>
        findings.estimate(leadOf(findings), metric, { label }),
      );
      const bare = (value: number): string => shareText({ defined: true, value });
      return before?.defined && after?.defined && after.value > before.value
        ? `${label} from ${bare(before.value)} to ${bare(after.value)}`
        : [];
    });
  return gains.length > 0
    ? [`Checking the least sure fifth by hand would raise the share that is right: ${gains.join(", ")}.`]
    : [];
}
