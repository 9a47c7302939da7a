// A fitted model, applied unchanged to a cohort.
import { basename, resolve } from "node:path";
import { at } from "../../../core/at.ts";
import { InputError, messageOf } from "../../../core/errors.ts";
import { fold, listed, quoted, withoutStop } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { readText } from "../../../data/files/text-source.ts";
import { joinKey } from "../../../data/table/ids.ts";
import type { Horizon } from "../plan.ts";
import { hazardBy, RISK_MODEL, type RiskModel, riskModelSchema } from "../risk-model.ts";
import type { Input } from "../types.ts";
import { badCell, type Cohort } from "./cohort.ts";
import type { ReadSet } from "./feature-sets.ts";
import { checkScale } from "./like-the-fit.ts";
import { parseStage } from "./stages.ts";
import { readVariables } from "./variables.ts";

export async function readRiskModel(stated: string | RiskModel, folder: string): Promise<RiskModel> {
  if (typeof stated !== "string") return stated;
  const text = await readText(resolve(folder, stated));
  try {
    return riskModelSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${messageOf(error)})` : "";
    throw new InputError(`${basename(stated)} is not a model.json that this coldread's fit wrote${cause}.`, {
      cause: error,
    });
  }
}

/** Two cohorts may spell one level in two ways. */
const levelKey = (level: string): string =>
  (/^\d/.test(level) ? undefined : parseStage(level)?.key) ?? withoutStop(fold(joinKey(level)));

function featureReader(
  { set, name }: RiskModel["features"][number],
  sets: readonly ReadSet[],
): (id: string) => number | null {
  const own = sets.find((one) => one.name === set && one.source.columns?.includes(name));
  if (own === undefined)
    throw new InputError(
      `The risk model needs the feature ${quoted(name)} of the set ${set}. Give its table with \`feature-sets: {${set}: FILE}\`, or its scans with \`scans\`.`,
    );
  const place = own.source.columns?.indexOf(name) ?? -1;
  return (id) => {
    const values = own.of(id);
    return "status" in values ? null : at(values, place);
  };
}

export function applyModel(
  cohort: Cohort,
  model: RiskModel,
  sets: readonly ReadSet[],
  horizon: Horizon,
): { columns: number[]; of(row: Document): NonNullable<Input["modelled"]> } {
  const variables = readVariables(
    cohort,
    model.variables.map(({ name, column, unit, map, type }) => ({ name, column, unit, map, type })),
    RISK_MODEL,
  );
  const [features, hazard] = [model.features.map((own) => featureReader(own, sets)), hazardBy(model, horizon)];

  for (const [i, own] of model.variables.entries())
    if (own.type === "number") checkScale(own, cohort.kept.map(at(variables, i).of));
  for (const [i, own] of model.features.entries())
    checkScale(
      own,
      cohort.kept.map(({ id }) => at(features, i)(id)),
    );

  function partOf(own: RiskModel["variables"][number], place: number, row: Document): number | null {
    const { column, of } = at(variables, place);
    const value = of(row);
    if (value === null) return null;
    if (own.type === "number") return own.coefficient * (Number(value) - own.centre);
    const level = own.levels.find(({ level }) => levelKey(level) === levelKey(String(value)));
    if (level)
      return own.levels.reduce((sum, { coefficient, centre }) => sum - coefficient * centre, level.coefficient);
    const known = listed(
      own.levels.map(({ level }) => quoted(level)),
      20,
    );
    throw badCell(
      cohort,
      row,
      column,
      `is no level that the risk model knows. It has ${known}. Correct it, or add it to \`missing\`. Or leave such patients out with \`where\`.`,
    );
  }

  function of(row: Document): NonNullable<Input["modelled"]> {
    const parts = [
      ...model.variables.map((own, place) => partOf(own, place, row)),
      ...model.features.map(({ coefficient, centre }, i) => {
        const value = at(features, i)(row.id);
        return value === null ? null : coefficient * (value - centre);
      }),
    ];
    const values = variables.map((own) => own.of(row));
    const lacking = [...model.variables, ...model.features].flatMap(({ name }, i) => (parts[i] === null ? name : []));
    if (lacking.length > 0)
      return { values, call: { status: "excluded", reason: `The patient has no value for ${listed(lacking, 5)}.` } };
    const score = parts.reduce<number>((sum, part) => sum + (part ?? 0), 0);
    const risk = hazard === undefined ? undefined : 1 - Math.exp(-hazard * Math.exp(score));
    return {
      values,
      call: {
        status: "ok",
        risk: score > 0 ? "high" : "low",
        score,
        chance: risk === undefined ? undefined : { all: risk, complete: risk },
      },
    };
  }
  return { columns: variables.map(({ column }) => column), of };
}
