// What goes into model.json.
import { at } from "../../core/at.ts";
import { grouped } from "../../core/grouped.ts";
import { marksFor } from "../../data/table/stated-marks.ts";
import { settingsOf } from "../../imaging/settings.ts";
import { baselineHazard } from "../../stats/survival/cox.ts";
import { COMPETING } from "../../stats/survival/outcome.ts";
import { nameOf, UNITS, type Variable } from "../prognose/options.ts";
import { horizonOf } from "../prognose/plan.ts";
import { mapper } from "../prognose/reading/cohort.ts";
import type { RiskModel } from "../prognose/risk-model.ts";
import type { Fitted } from "./fitted.ts";
import type { FitOptions } from "./options.ts";
import type { Design } from "./terms.ts";

function settingsIn({ scans, "feature-sets": sets }: FitOptions): RiskModel["settings"] {
  const ofTables = Object.entries(sets).flatMap(([name, { where }]) =>
    Object.keys(where ?? {}).length > 0 ? [[name, { where }] as const] : [],
  );
  return { ...Object.fromEntries(ofTables), ...(scans && { scans: settingsOf(scans) }) };
}

/** A code that meant unknown in the fit must not be a number where the model is applied. */
function mapWithMarks({ column, map }: Variable, { data }: FitOptions): Variable["map"] {
  const marks = marksFor(column, data.missing).map(Number).filter(Number.isFinite);
  const unknown = mapper(map ?? {})("") ?? "";
  return marks.length === 0 ? map : { ...map, ...Object.fromEntries(marks.map((mark) => [mark, unknown])) };
}

/** The baseline is given by the month, since its own steps would be the patients' times. */
export function riskModelOf({ endpoint, outcomes }: Design, fitted: Fitted, options: FitOptions): RiskModel {
  const horizon = horizonOf(options.time.horizon).days;
  const terms = fitted.terms.map((term, j) => ({
    term,
    centre: at(fitted.centres, j),
    coefficient: at(fitted.coefficients, j),
    deviation: at(fitted.deviations, j),
  }));
  const variables = [...grouped(terms, ({ term }) => term.variable)].flatMap(
    ([variable, own]): RiskModel["variables"] => {
      if (variable === undefined) return [];
      const [{ term, ...number }, about] = [
        at(own, 0),
        { name: nameOf(variable), column: variable.column, unit: variable.unit, map: mapWithMarks(variable, options) },
      ];
      if (term.reference === undefined) return [{ type: "number", ...about, ...number }];
      const others = own.map(({ term: { level = "" }, centre, coefficient }) => ({ level, centre, coefficient }));
      const reference = {
        level: term.reference,
        centre: others.reduce((left, { centre }) => left - centre, 1),
        coefficient: 0,
      };
      return [{ type: "category", ...about, levels: [reference, ...others] }];
    },
  );
  const last = outcomes.reduce((most, { time }) => Math.max(most, time), 0);
  const months = Array.from({ length: Math.floor(last / UNITS.months) }, (_, i) => (i + 1) * UNITS.months);
  const times = outcomes.some(({ status }) => status === COMPETING)
    ? []
    : [...new Set([...months, horizon])].filter((days) => days <= last);
  const hazardBy = baselineHazard(outcomes, fitted.scores);
  return {
    model: "cox",
    format: 1,
    endpoint,
    patients: outcomes.length,
    events: fitted.events,
    variables,
    features: terms.flatMap(({ term, ...number }) => (term.feature ? { ...term.feature, ...number } : [])),
    settings: settingsIn(options),
    baseline: times.sort((a, b) => a - b).map((days) => ({ days, hazard: hazardBy(days) })),
  };
}
