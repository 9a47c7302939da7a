import { createHash } from "node:crypto";
import { join } from "node:path";
import { digestOf } from "../core/hash.ts";
import { textIn } from "../core/item.ts";
import { type Model, NO_MODEL } from "../core/model.ts";
import { version } from "../core/package.ts";
import { asPrivateAs } from "../core/privacy.ts";
import { pathsOf } from "../data/options.ts";
import { shortName } from "../models/spec.ts";
import { refuseOwnData } from "../results/own-files.ts";
import { StoredRun } from "../results/stored-run.ts";
import { claimRunFolder, inputsOf, type RunResult, writeOutputs } from "../results/write-outputs.ts";
import { type Draft, digestOfText } from "../review/judgement.ts";
import { checkOwnFolder, isIn, type Shard, shardFolder } from "../store/shard.ts";
import { STORE, Store } from "../store/store.ts";
import type { DatasetRecord, RunRecord } from "../study/run-record.ts";
import type { Study } from "../study/schema.ts";
import { answerMissing } from "./answer-missing.ts";
import type { RunContext } from "./context.ts";
import { addLearning, answerLearners, canLearn } from "./learn.ts";
import { planStudy, readDataset } from "./plan.ts";
import { replaceRun } from "./replace-run.ts";

/** Reads the data, computes the answers that the folder lacks, and writes the outputs. */
export function runStudy(stated: Study, context: RunContext): Promise<RunResult> {
  return answerStudy(stated, context, undefined, async (store, run, { computed }) => {
    const learned =
      run.learns && canLearn(run) ? await answerLearners(store, await addLearning(store, run), context) : 0;
    return { ...(await writeOutputs(new StoredRun(store), context.listener)), computed: computed + learned };
  });
}

export interface ShardResult {
  readonly out: string;
  /** The shard's items, the answers that this call computed, and those of them that failed. */
  readonly items: number;
  readonly computed: number;
  readonly failed: number;
}

/** A shard only answers. With `nested`, its folder is inside the study's. */
export function answerShard(
  stated: Study,
  context: RunContext,
  shard: Shard & { nested: boolean },
): Promise<ShardResult> {
  return answerStudy(stated, context, shard, async (_, __, result) => result);
}

/** Where things are, and how fast they go, may differ between a study's shards. */
const PLACES = ["out", "file", "gold-file", "dictionary", "indexes", "models", "blend", "pools"];
const INCIDENTAL = new Set([...PLACES, "threads", "concurrency", "timeout", "retries"]);

async function answerStudy<T>(
  stated: Study,
  context: RunContext,
  shard: (Shard & { nested: boolean }) | undefined,
  finish: (store: Store, run: RunRecord, result: ShardResult) => Promise<T>,
): Promise<T> {
  const { study, datasets, indexes, out } = await planStudy(stated, context, {
    dry: false,
    shard,
    inside: shard?.nested ? shardFolder(shard) : "",
  });
  await refuseOwnData(
    out,
    study.datasets.flatMap(({ data }) => pathsOf(data["gold-file"])),
  );
  const opened = asPrivateAs(inputsOf(study), () => {
    claimRunFolder(out, study);
    // Shards run on clusters, whose file systems may not let a reader share the store.
    return new Store(join(out, STORE), shard ? "own" : "write");
  });
  return opened.using(async (store) => {
    checkOwnFolder(out, shard, store.readRun<RunRecord>());
    const models = new Map<string, Model>();
    const whole = createHash("sha256");
    let items = 0;
    // Items are stored with their questions' digests, so a run opens even after prompts have changed.
    // If the data or a model turns out to be wrong, the folder keeps the run that it had.
    const run = await store.atomically(async () => {
      const [carryOver, drafts] = [store.carryOver(), [] as Draft[]];
      store.clearItems();
      const records: DatasetRecord[] = [];
      for (const [index, dataset] of datasets.entries()) {
        const record = await readDataset(dataset, context, (entry, position, { cells, source }) => {
          if (shard)
            whole.update(JSON.stringify(("input" in entry && dataset.prepared.alikeInShards?.(entry)) || entry));
          if (!isIn(shard, entry.id)) return;
          if (cells) store.putCells(index, position, cells);
          if ("reason" in entry) return store.putExclusion(index, position, entry);
          items += 1;
          const questions = dataset.task.askers.map((asker) => asker.questions(entry.input));
          store.putItem(index, { position, item: entry, questions: questions.map((own) => own.map(digestOf)) });
          drafts.push(...carryOver(entry, questions.flat(), source));
          if (source)
            drafts.push({
              kind: "reading",
              item: entry.id,
              digest: digestOfText(textIn(entry.input)),
              file: source.digest,
            });
        });
        records.push(record);
        const name = datasets.length > 1 ? dataset.name : undefined;
        for (const draft of dataset.prepared.drafts?.() ?? [])
          if (draft.kind !== "judgement" || isIn(shard, draft.item))
            drafts.push(draft.kind === "wording" ? draft : { ...draft, ...(name && { dataset: name }) });
      }
      for (const name of study.models ?? [])
        if (name !== NO_MODEL) models.set(name, await context.models.resolve(name, context.listener));
      const identities = [...models].map(([name, { kind, digest, origin, served, correction }]) => ({
        name,
        kind,
        digest,
        origin,
        served,
        correction,
      }));
      const digests = [...identities, ...indexes].map(({ digest }) => digest);
      const pools = Object.entries(study.pools).map(([name, members]) => [name, members.map(shortName)]);
      whole.update(
        JSON.stringify([version, study, digests, pools], (key, value) => (INCIDENTAL.has(key) ? undefined : value)),
      );
      const fresh: RunRecord = {
        study: { ...study, out: "." },
        datasets: records,
        models: identities,
        indexes,
        version,
        stated: context.stated,
        started: new Date().toISOString(),
        shard: shard && { index: shard.index, count: shard.count, whole: whole.digest("hex") },
      };
      return replaceRun(store, fresh, drafts, context.listener);
    });
    const counts = await answerMissing(store, run, { datasets, models }, context);
    return finish(store, run, { out, items, ...counts });
  });
}

export interface DryRun {
  readonly datasets: readonly {
    readonly name: string;
    readonly items: number;
    readonly arms: readonly string[];
    /** The first item's whole prompt, for every arm that has one, and for each endpoint. */
    readonly prompts: DatasetRecord["prompts"];
  }[];
}

/** Checks a study and its data, and says what it would run. Loads no model and writes nothing. */
export async function dryRunStudy(stated: Study, context: RunContext): Promise<DryRun> {
  const datasets: DryRun["datasets"][number][] = [];
  for (const dataset of (await planStudy(stated, context, { dry: true })).datasets) {
    const { name, items, arms, prompts } = await readDataset(dataset, context, () => {});
    datasets.push({
      name,
      items,
      arms: [...arms.map((arm) => arm.name), ...dataset.task.given],
      prompts,
    });
  }
  return { datasets };
}
