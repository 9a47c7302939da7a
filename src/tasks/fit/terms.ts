// A cohort as a model's terms: the patients for whom all is known, and a number for each term.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { fold, listed, quoted, suggestion } from "../../core/words.ts";
import { titleOfField } from "../../fields/values.ts";
import type { Candidates } from "../../stats/survival/model-building.ts";
import { EVENT } from "../../stats/survival/outcome.ts";
import { byId, isNumeric } from "../prognose/cross-validation.ts";
import { hasOutcomes, nameOf, type Variable } from "../prognose/options.ts";
import { setsOf } from "../prognose/plan.ts";
import { categoriesOf } from "../prognose/reading/group-levels.ts";
import { featuresOf, type Patient } from "../prognose/types.ts";
import type { FitOptions } from "./options.ts";

export const EVENTS_PER_TERM = 10;
const MOST_LEVELS = 20;

export interface Term {
  /** As metrics.csv has it, and the variable or feature that it is of. */
  readonly label: string;
  readonly title: string;
  readonly variable?: Variable;
  readonly feature?: { readonly set: string; readonly name: string };
  /** For a category: its level, and that which it is set against. */
  readonly level?: string;
  readonly reference?: string;
  of(patient: Patient): number;
}

export interface Design extends Candidates {
  readonly endpoint: string;
  readonly patients: readonly Patient[];
  readonly terms: readonly Term[];
  /** The ids of the patients who are left out, under each thing that they lack. */
  readonly lacking: readonly (readonly [what: string, ids: readonly string[]])[];
  /** Features that some of the others lack, or that never vary. */
  readonly dropped: readonly string[];
}

/** The others may only compete with it, censor it or count as it. */
function endpointOf({ endpoints = {} }: FitOptions): { name: string; place: number } {
  const all = Object.entries(endpoints);
  const helpers = all.flatMap(([, { competing, including, censoring }]) => [competing, including, censoring]);
  const [own, other] = all.filter(([name, endpoint]) => hasOutcomes(endpoint) && !helpers.includes(name));
  if (own && !other) return { name: own[0], place: all.indexOf(own) };
  throw new InputError("A model is for one outcome. Give it with `endpoints: {NAME: EVENT_COLUMN:TIME_COLUMN}`.", [
    "endpoints",
  ]);
}

function termsOf(variable: Variable, place: number, patients: readonly Patient[], { references }: FitOptions): Term[] {
  const [name, valueIn] = [nameOf(variable), ({ input }: Patient) => at(input.values, place)];
  const title = titleOfField({ name, unit: variable.unit });
  const wanted = Object.entries(references).find(([own]) => fold(own) === fold(name))?.[1];
  const values = patients.map(valueIn);
  if (new Set(values).size < 2)
    throw new InputError(`${quoted(name)} is the same for all the patients in the model. Leave it out.`);
  if (isNumeric(values) && wanted === undefined)
    return [{ label: name, title, variable, of: (own) => Number(valueIn(own)) }];
  const levels = categoriesOf(values.map(String));
  if (levels.length > MOST_LEVELS)
    throw new InputError(
      `${quoted(name)} has ${levels.length} levels, such as ${listed(
        levels.map((own) => quoted(own.name)),
        3,
      )}. Merge them with its map, or leave it out.`,
    );
  const reference = wanted === undefined ? at(levels, 0) : levels.find(({ has }) => has(wanted));
  if (reference === undefined)
    throw new InputError(
      `${quoted(name)} has no level ${quoted(wanted ?? "")}. It has ${listed(
        levels.map((own) => quoted(own.name)),
        MOST_LEVELS,
      )}.`,
      ["references"],
    );
  return levels
    .filter((level) => level !== reference)
    .map(({ name: level, has }) => ({
      label: `${name}: ${level}`,
      title,
      variable,
      level,
      reference: reference.name,
      of: (own) => Number(has(String(valueIn(own)))),
    }));
}

export function designOf(all: readonly Patient[], options: FitOptions): Design {
  const [endpoint, sets, { variables }] = [endpointOf(options), setsOf(options), options];
  const names = variables.map(nameOf);
  const stray = Object.keys(options.references).find((own) => !names.map(fold).includes(fold(own)));
  if (stray !== undefined)
    throw new InputError(`${quoted(stray)} is none of the variables.${suggestion(stray, names)}`, ["references"]);
  const outcomeOf = ({ gold }: Patient) => gold?.endpoints[endpoint.place]?.outcome;
  const needs: (readonly [string, (patient: Patient) => boolean])[] = [
    ["an outcome", (own) => outcomeOf(own) !== undefined],
    ...names.map((name, i) => {
      const isNumber = isNumeric(all.map(({ input }) => at(input.values, i)));
      return [name, ({ input }: Patient) => typeof input.values[i] === (isNumber ? "number" : "string")] as const;
    }),
    ...sets.map(
      ({ name }, i) =>
        [`the features of ${name}`, ({ input }: Patient) => at(featuresOf(input), i).length > 0] as const,
    ),
  ];
  // So that resamples don't depend on the order of the rows.
  const patients = all.filter((own) => needs.every(([, has]) => has(own))).sort(byId);
  const lacking = needs
    .map(([what, has]) => [what, all.flatMap((own) => (has(own) ? [] : own.id))] as const)
    .filter(([, ids]) => ids.length > 0);
  const outcomes = patients.flatMap((own) => outcomeOf(own) ?? []);
  if (patients.length === 0)
    throw new InputError(
      `No patient has all that the model needs: ${listed(lacking.map(([what, ids]) => `${ids.length} lack ${what}`))}.`,
    );

  const kept = variables.flatMap((variable, i) => termsOf(variable, i, patients, options));
  const features = sets.flatMap(({ name: set, features: own }, i) =>
    own.map((name, j): Term => {
      const label = sets.length > 1 ? `${set}: ${name}` : name;
      return {
        label,
        title: label,
        feature: { set, name },
        of: ({ input }) => Number(at(featuresOf(input), i)[j] ?? Number.NaN),
      };
    }),
  );
  const isUsable = ({ of }: Term): boolean =>
    new Set(patients.map(of)).size > 1 && !patients.some((own) => Number.isNaN(of(own)));
  const [usable, dropped] = [true, false].map((wanted) => features.filter((own) => isUsable(own) === wanted));
  const terms = [...kept, ...(usable ?? [])];
  const events = outcomes.filter(({ status }) => status === EVENT).length;
  return {
    endpoint: endpoint.name,
    patients,
    outcomes,
    terms,
    rows: patients.map((own) => terms.map(({ of }) => of(own))),
    kept: kept.length,
    most: options.select ?? Math.max(1, Math.floor(events / EVENTS_PER_TERM) - kept.length),
    lacking,
    dropped: (dropped ?? []).map(({ label }) => label),
  };
}
