// A Cox model of a cohort, with no language model. The cohort is read as for a prognosis.
import * as z from "zod";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Entry, ItemResults } from "../../core/item.ts";
import { NO_TABLE } from "../../core/review.ts";
import { prognoseShape } from "../prognose/options.ts";
import { refuseGold } from "../prognose/prognose.ts";
import { prepare as readCohort } from "../prognose/reading/prepare.ts";
import type { Gold, Input, Patient } from "../prognose/types.ts";
import type { PrepareContext, Prepared, Task, TaskContext, TaskKind } from "../task.ts";
import { COX, evaluate } from "./evaluate.ts";
import { type Fitted, fitModel } from "./fitted.ts";
import { cohortShape, type FitOptions } from "./options.ts";
import { type Design, designOf } from "./terms.ts";

async function prepare(stated: FitOptions, context: PrepareContext): Promise<Prepared<FitOptions, Input, Gold>> {
  const { references, select, bootstrap, ...cohort } = stated;
  if (cohort.variables.length + Object.keys(cohort["feature-sets"]).length === 0 && !cohort.scans)
    throw new InputError("Name the model's terms with `variables`, or give a table of features.", ["variables"]);
  const read = await readCohort(
    z.object(prognoseShape).parse({ ...cohort, task: "prognose", rationales: false }),
    context,
    { isPrompted: false },
  );
  const settled = Object.entries(read.options).filter(
    ([key]) => key in cohortShape || key === "data" || key === "exclude",
  );
  const { name, tags, filters, sample, limit } = stated;
  const options = {
    task: "fit",
    name,
    tags,
    filters,
    sample,
    limit,
    ...Object.fromEntries(settled),
    references,
    select,
    bootstrap,
  } as FitOptions;
  async function* entries(): AsyncIterable<Entry<Input, Gold>> {
    const patients: Patient[] = [];
    for await (const entry of read.entries()) {
      if ("input" in entry) patients.push(entry);
      yield entry;
    }
    // A model that can't be fitted leaves the folder as it was.
    if (patients.length > 0) fitModel(designOf(patients, options));
  }
  return { ...read, options, entries };
}

/** The score is undefined for a patient who is left out. */
interface Scored {
  readonly score: number | undefined;
  readonly design: Design;
  readonly fitted: Fitted;
}

function create(options: FitOptions, { seed }: TaskContext): Task<Input, Gold, Scored> {
  const lackOf = ({ item, arms: [own] }: ItemResults<Input, Gold, Scored>): string =>
    `The patient lacks ${own?.design.lacking.flatMap(([what, ids]) => (ids.includes(item.id) ? what : [])).join(", ")}.`;
  return {
    askers: [],
    given: [COX],
    *decide(rows) {
      const patients = Array.from(rows(), ({ item }) => item);
      const design = designOf(patients, options);
      const fitted = fitModel(design);
      const scores = new Map(design.patients.map((own, i) => [own, fitted.scores[i]]));
      for (const item of patients) yield { item, arms: [{ score: scores.get(item), design, fitted }] };
    },
    records(row) {
      const [about, score] = [{ id: row.item.id, arm: COX }, row.arms[0]?.score];
      return [
        score === undefined ? { ...about, status: "excluded", reason: lackOf(row) } : { ...about, status: "ok", score },
      ];
    },
    table: { names: ["risk score"], cells: ({ arms }) => [arms[0]?.score] },
    review: NO_TABLE,
    fields: ["score"],
    flags: {},
    evaluate(rows) {
      const all = [...rows];
      const { design, fitted } = at(at(all, 0).arms, 0);
      return evaluate(
        all.map(({ item }) => item),
        design,
        fitted,
        options,
        seed,
      );
    },
  };
}

export const fit: TaskKind<FitOptions> = {
  methods: {},
  givenArms: () => [COX],
  prepare,
  fieldsOf: () => [],
  takeGold: refuseGold,
  variants: () => [],
  create,
};
