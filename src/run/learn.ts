import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import type { Arm } from "../core/item.ts";
import type { Model } from "../core/model.ts";
import type { StoredRun } from "../results/stored-run.ts";
import type { Store, StoredItem } from "../store/store.ts";
import { expandArms, methodsNamed } from "../study/arms.ts";
import { parseStudy } from "../study/parse-study.ts";
import { type DatasetRecord, keyOfModel, type RunRecord, taskOf } from "../study/run-record.ts";
import { answerMissing } from "./answer-missing.ts";
import type { RunContext } from "./context.ts";

const METHOD = "learned";

export const canLearn = ({ study, models }: RunRecord): boolean =>
  methodsNamed(METHOD, study).length > 0 && models.some(({ kind }) => kind === "encoder");

export function checkCanLearn(run: StoredRun): void {
  if (methodsNamed(METHOD, run.record.study).length === 0)
    throw new InputError("`learn` is for runs that classify texts.");
  if (!canLearn(run.record))
    throw new InputError("`learn` needs an encoder, and this run has none. Run it again with minilm among its models.");
  if (!run.record.datasets.some((_, index) => run.people(index).isScored))
    throw new InputError("There are no expert's labels to learn from. Name their table with `gold-file`.");
}

/** Gives each encoder of a stored run an arm that learns from the gold, in this run and in later ones. */
export const addLearning = (store: Store, run: RunRecord): Promise<RunRecord> =>
  store.atomically(async () => withLearners(store, run));

function withLearners(store: Store, run: RunRecord): RunRecord {
  const methods = [...new Set([...run.datasets.flatMap(({ arms }) => arms.map(({ method }) => method)), METHOD])];
  const study = { ...run.study, methods: parseStudy({ ...run.study, methods }).methods };
  const kinds = new Map(run.models.map(({ name, kind }) => [name, kind]));
  const datasets = run.datasets.map((record, index): DatasetRecord => {
    const options = at(study.datasets, index);
    const has = ({ name }: Arm): boolean => record.arms.some((arm) => arm.name === name);
    const added = expandArms(options, study, { kinds, indexes: run.indexes }).filter(
      (arm) => arm.method === METHOD && !has(arm),
    );
    const arms = [...record.arms, ...added];
    const askers = taskOf(study, options, arms, index).askers.slice(record.arms.length);
    const withAdded = ({ item, questions }: StoredItem): StoredItem["questions"] => [
      ...questions,
      ...askers.map((asker) => asker.questions(item.input).map(digestOf)),
    ];
    for (const stored of added.length > 0 ? store.items(index) : [])
      store.putItem(index, { ...stored, questions: withAdded(stored) });
    const retests = record.retests?.map((drawn) => ({
      ...drawn,
      questions: [...drawn.questions, ...added.map(() => [])],
    }));
    return { ...record, arms, retests };
  });
  const learning = { ...run, study, datasets, learns: true };
  store.writeRun(learning);
  return learning;
}

/** An encoder is loaded only where the run's answers lack their vectors. Gives how many were computed. */
export async function answerLearners(store: Store, run: RunRecord, context: RunContext): Promise<number> {
  const encoders = run.models.filter(({ kind }) => kind === "encoder");
  const models = encoders.map(({ name, ...identity }): [string, Model] => {
    const load: Model["load"] = async (settings) => {
      // That is where a remote server is stopped.
      await context.models.kindOf(name, context.listener);
      const model = await context.models.resolve(name, context.listener);
      if (keyOfModel(model) === keyOfModel(identity)) return model.load(settings);
      throw new InputError(`${name} has changed since this run was made. Run the study again, and then learn.`);
    };
    return [name, { ...identity, load }];
  });
  const datasets = run.datasets.map(({ arms }, index) => ({
    arms,
    task: taskOf(run.study, at(run.study.datasets, index), arms, index),
  }));
  return (await answerMissing(store, run, { datasets, models: new Map(models) }, context)).computed;
}
