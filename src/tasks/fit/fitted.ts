// The model itself, or why there is none.

import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { marksFor } from "../../data/table/stated-marks.ts";
import { settingsOf } from "../../imaging/settings.ts";
import { inner } from "../../stats/linear.ts";
import { baselineHazard, cox, type FiniteCox } from "../../stats/survival/cox.ts";
import { chooseColumns, columnAtFault } from "../../stats/survival/model-building.ts";
import { COMPETING, EVENT } from "../../stats/survival/outcome.ts";
import type { Variable } from "../prognose/options.ts";
import { nameOf, UNITS } from "../prognose/options.ts";
import { horizonOf } from "../prognose/plan.ts";
import { mapper } from "../prognose/reading/cohort.ts";
import type { RiskModel } from "../prognose/risk-model.ts";
import type { FitOptions } from "./options.ts";
import type { Design, Term } from "./terms.ts";

/** With fewer events for each term there is no model. */
const FEWEST_EVENTS = 3;

export interface Fitted extends FiniteCox {
  readonly terms: readonly Term[];
  readonly centres: readonly number[];
  readonly deviations: readonly number[];
  /** Of the design's patients, the log hazards against their mean. */
  readonly scores: readonly number[];
  readonly events: number;
}

/**
 * A level in which nobody has the event has a hazard ratio of 0, or makes the others' infinite. One that a single patient
 * has would put that patient's value and outcome into model.json.
 */
function checkLevels({ terms, rows, outcomes }: Design): void {
  const ofEvents = rows.filter((_, i) => at(outcomes, i).status === EVENT);
  for (const [variable, places] of grouped([...terms.keys()], (j) => terms[j]?.level && terms[j].variable)) {
    if (!variable) continue;
    const levels = [undefined, ...places].map((place) => ({
      name: (place === undefined ? at(terms, at(places, 0)).reference : at(terms, place).level) ?? "",
      has: (row: readonly number[]) => (place === undefined ? places.every((j) => row[j] === 0) : row[place] === 1),
    }));
    const quiet = levels.flatMap(({ name, has }) => (ofEvents.some(has) ? [] : name));
    const lone = levels.find(({ has }) => rows.filter(has).length === 1);
    if (lone && quiet.length === 0)
      throw new InputError(
        `Only one patient has ${quoted(nameOf(variable))} ${quoted(lone.name)}, which is too few for a hazard ratio. Merge that level with another, or leave the variable out.`,
      );
    if (quiet.length > 0)
      throw new InputError(
        `The model can't converge: nobody with ${quoted(nameOf(variable))} ${listed(quiet.map((level) => quoted(level)))} has had the event. Merge that level with another, or leave the variable out.`,
      );
  }
}

export function fitModel(design: Design): Fitted {
  const { outcomes } = design;
  const events = outcomes.filter(({ status }) => status === EVENT).length;
  const most = Math.min(design.terms.length, design.kept + design.most);
  if (events < FEWEST_EVENTS * Math.max(most, 2))
    throw new InputError(
      `There are too few events: ${events}, for ${counted(most, "term")} (${listed(design.terms.slice(0, most).map(({ label }) => label))}). Each needs ${FEWEST_EVENTS} at the very least, and should have 10. Leave variables out, or merge their levels.`,
    );
  checkLevels(design);
  const columns = design.terms.length > 0 ? chooseColumns(design, [...outcomes.keys()]) : [];
  if (columns.length === 0)
    throw new InputError(
      "No feature varies and is known for every patient, so there is no model. Add clinical `variables`.",
    );
  const [terms, rows] = [
    columns.map((j) => at(design.terms, j)),
    design.rows.map((row) => columns.map((j) => at(row, j))),
  ];
  const model = cox(outcomes, rows);
  if (model.fit !== "finite") {
    const { label } = at(terms, columnAtFault(outcomes, rows, model.fit === "singular" ? model.fit : "monotone"));
    const cause =
      model.fit === "singular"
        ? "follows from the terms before it"
        : "orders the events perfectly, so its hazard ratio is infinite";
    throw new InputError(`The model doesn't converge: ${quoted(label)} ${cause}. Leave it out.`);
  }
  const centres = columns.map((_, j) => rows.reduce((sum, row) => sum + at(row, j), 0) / rows.length);
  const scores = rows.map((row) => inner(row, model.coefficients) - inner(centres, model.coefficients));
  const deviations = centres.map((centre, j) =>
    Math.sqrt(rows.reduce((sum, row) => sum + (at(row, j) - centre) ** 2, 0) / (rows.length - 1)),
  );
  return { ...model, terms, centres, deviations, scores, events };
}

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
