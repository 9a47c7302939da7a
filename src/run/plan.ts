import { join, resolve } from "node:path";
import { at } from "../core/at.ts";
import { atKey, InputError } from "../core/errors.ts";
import type { Arm, Entry, Exclusion, Item } from "../core/item.ts";
import { type ModelKind, NO_MODEL, type Prompt } from "../core/model.ts";
import { counted } from "../core/words.ts";
import { stemOf } from "../data/options.ts";
import { asEncoder, isServer, parseAddress } from "../models/server/address.ts";
import { anchorSpec, DEFAULT_MODEL } from "../models/spec.ts";
import { studyScans } from "../radiomics/radiomics.ts";
import { logIn } from "../results/stored-run.ts";
import { readLog } from "../review/log.ts";
import { isOfDataset } from "../review/people.ts";
import { type Shard, shardText } from "../store/shard.ts";
import { checkArms, expandArms, methodsNamed, namesOf } from "../study/arms.ts";
import { parseStudy } from "../study/parse-study.ts";
import { type DatasetRecord, type IndexInUse, taskOf } from "../study/run-record.ts";
import { type Dataset, type Study, tasks } from "../study/schema.ts";
import type { PrepareContext, Prepared, Task } from "../tasks/task.ts";
import type { RunContext } from "./context.ts";
import { planIndexes } from "./indexes.ts";
import { RetestDraw } from "./retests.ts";

export interface PlannedDataset {
  readonly name: string;
  readonly prepared: Prepared<Dataset>;
  readonly arms: readonly Arm[];
  readonly task: Task;
}

/** Where a data set's radiomics go, in the run's folder. */
export const scanFolder = (dataset: number): string => (dataset === 0 ? "radiomics" : `radiomics-${dataset + 1}`);

/** Checks all that can be checked before a model is fetched, and fills in the study's defaults. */
export async function planStudy(
  stated: Study,
  context: RunContext,
  { dry, inside = "", shard }: { dry: boolean; inside?: string; shard?: Shard | undefined },
): Promise<{ study: Study; datasets: PlannedDataset[]; indexes: IndexInUse[]; out: string }> {
  const { folder, models: source, listener } = context;
  const given = stated.datasets.map((dataset) => tasks[dataset.task].givenArms(dataset));
  const isModel = (name: string): boolean => !given.flat().includes(name);
  const embeds = stated.methods?.every((name) => methodsNamed(name, stated).some(({ kind }) => kind === "encoder"));
  const anchor = (names: readonly string[]): string[] =>
    names.map((name) => (isModel(name) ? anchorSpec(embeds ? asEncoder(name) : name, folder) : name));
  const pools = Object.fromEntries(Object.entries(stated.pools).map(([name, members]) => [name, anchor(members)]));
  const named = [...new Set([...anchor(stated.models ?? []), ...Object.values(pools).flat().filter(isModel)])];
  const needsModel = stated.datasets.map(
    (dataset, i) => given[i]?.length === 0 && !tasks[dataset.task].needsNoArm?.(dataset),
  );
  const blend = stated.blend && anchorSpec(asEncoder(stated.blend), folder);
  const usual = stated.datasets.flatMap(({ task }, i) =>
    needsModel[i] ? (tasks[task].defaultModel ?? DEFAULT_MODEL) : [],
  );
  // The encoder goes first, so that its scores are there for whatever is fused with them.
  const models = [
    ...new Set([...(blend ? [blend] : []), ...(named.length > 0 || !needsModel.includes(true) ? named : usual)]),
  ];

  const served = models.filter(isServer).map((name) => parseAddress(name).model);
  const twice = served.find((name, i) => served.indexOf(name) < i);
  if (twice !== undefined)
    throw new InputError(
      `Two servers' models are named ${twice}, and would share their answers. If they are replicas, write ADDRESS,ADDRESS#${twice}.`,
      ["models"],
    );

  if (models.includes(NO_MODEL) && methodsNamed("words", stated).length === 0)
    throw new InputError("Only a form can be filled in with no model, or records screened.", ["models"]);

  const kinds = new Map<string, ModelKind>();
  for (const model of models) {
    const pool = Object.keys(pools).find((name) => pools[name]?.includes(model));
    const place = anchor(stated.models ?? []).indexOf(model);
    const key = place >= 0 ? ["models", place] : pool === undefined ? ["blend"] : ["pools", pool];
    kinds.set(model, model === NO_MODEL ? NO_MODEL : await atKey(key, () => source.kindOf(model, listener)));
  }
  if (blend && kinds.get(blend) !== "encoder")
    throw new InputError(`\`blend\` takes an encoder, such as minilm, and ${stated.blend} is a language model.`, [
      "blend",
    ]);

  const indexes = await planIndexes(stated, folder, listener);
  const first = at(stated.datasets, 0);
  const stem = (first.name ?? stemOf(first.data)).replace(/[/\\]/g, "-");
  const out = resolve(folder, stated.out ?? `${stem}-${models.length > 0 ? "results" : "scores"}`, inside);
  // A shard holds its store alone, and a reader of one that was killed would keep it out.
  const log = shard ? readLog(out) : logIn(out);
  const datasets: PlannedDataset[] = [];
  for (const [i, dataset] of stated.datasets.entries()) {
    const stem = stemOf(dataset.data);
    const taken = (name: string): boolean => datasets.some((other) => other.name === name);
    const name = dataset.name ?? (taken(stem) ? `${stem}-${i + 1}` : stem);
    if (taken(name)) throw new InputError(`Two data sets are named "${name}".`, ["datasets", i, "name"]);
    const inDataset = (key?: readonly PropertyKey[]) => key && ["datasets", i, ...key];
    const measureScans: PrepareContext["measureScans"] = (keys, ids) => {
      const place = dry ? undefined : join(out, scanFolder(i));
      return studyScans(
        { ...keys, out: place, threads: stated.threads, shard: shard && shardText(shard) },
        context,
        ids,
      );
    };
    const prepared = await atKey(inDataset, () =>
      tasks[dataset.task].prepare(
        { ...dataset, name },
        {
          folder,
          log: log.only((own) => isOfDataset(own, { name, isFirst: i === 0 })),
          seed: stated.seed,
          modelNames: namesOf(models, pools),
          measureScans,
        },
      ),
    );
    const arms = expandArms(prepared.options, { ...stated, pools, blend }, { kinds, indexes });
    if (arms.length === 0 && needsModel[i] && !tasks[dataset.task].defaultModel)
      throw new InputError(
        `The task ${dataset.task} needs a language model, such as ${DEFAULT_MODEL}, and the study has none.`,
        ["models"],
      );
    const task = await atKey(inDataset, () => taskOf({ ...stated, pools, blend }, prepared.options, arms, i));
    datasets.push({ name, prepared, arms, task });
  }
  const arms = datasets.flatMap(({ arms }) => arms);
  checkArms(arms, stated, kinds);
  if (blend && !datasets.some(({ task }) => task.askers.some(({ blends }) => blends)))
    listener.notice("Nothing is blended, as no model runs the method verify, or complete, which needs a `lead`.");
  const methods = stated.methods ?? (arms.length > 0 ? [...new Set(arms.map(({ method }) => method))] : undefined);
  return {
    study: parseStudy({
      ...stated,
      models,
      methods,
      pools,
      blend,
      indexes: Object.fromEntries(indexes.map(({ name, folder }) => [name, folder])),
      datasets: datasets.map(({ prepared }) => prepared.options),
    }),
    datasets,
    indexes,
    out,
  };
}

/** Reads a data set from end to end, and hands each row to `keep`. */
export async function readDataset(
  { name, prepared, arms, task }: PlannedDataset,
  { listener, signal }: RunContext,
  keep: (entry: Item | Exclusion, position: number, about: Pick<Entry, "cells" | "source">) => void,
): Promise<DatasetRecord> {
  // An arm may ask nothing of some items.
  const examples = arms.map((): readonly unknown[] => []);
  let [items, position] = [0, 0];
  const draw = new RetestDraw();
  const leftAt = prepared.stages.map(() => 0);
  for await (const { cells, source, ...entry } of prepared.entries()) {
    signal?.throwIfAborted();
    if ("reason" in entry) leftAt[entry.stage] = (leftAt[entry.stage] ?? 0) + 1;
    else {
      items += 1;
      draw.add(entry, position);
      for (const [i, { questions }] of task.askers.entries())
        if (!examples[i]?.length) examples[i] = questions(entry.input);
    }
    keep(entry, position++, { cells, source });
  }
  const notices = prepared.notices();
  for (const notice of notices) listener.notice(notice);
  if (items === 0) {
    const losses = prepared.stages.flatMap((stage, i) => (leftAt[i] ? [`${leftAt[i]} at "${stage}"`] : []));
    throw new InputError(
      `None of the ${counted(position, "row")} of ${name} is left to read. Left out: ${losses.join(", ")}.`,
    );
  }
  const prompts = arms.flatMap((arm, i) =>
    at(examples, i)
      .slice(0, task.shown ?? 1)
      .map((question) =>
        (task.askers[i]?.prompts?.(question) ?? []).map(promptText).join("\n\n[The next step's prompt:]\n\n"),
      )
      .flatMap((text) => (text === "" ? [] : [{ arm: arm.name, text }])),
  );
  return {
    name,
    arms,
    rows: position,
    items,
    columns: prepared.columns,
    stages: prepared.stages,
    notices,
    givers: prepared.givers,
    flow: prepared.flow?.(),
    prompts,
    retests: draw.retests(task.askers),
  };
}

function promptText({ fixed, item, tail = "", lead }: Prompt): string {
  return fixed + item + tail + (lead ? `\n\n[The model's answer is begun for it with: ${lead.trimEnd()}]` : "");
}
