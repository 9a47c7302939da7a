// The model itself, or why there is none.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { inner } from "../../stats/linear.ts";
import { cox, type FiniteCox } from "../../stats/survival/cox.ts";
import { chooseColumns, columnAtFault } from "../../stats/survival/model-building.ts";
import { EVENT } from "../../stats/survival/outcome.ts";
import { nameOf } from "../prognose/options.ts";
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
