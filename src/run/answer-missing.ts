import { at } from "../core/at.ts";
import { InputError, InvalidReply, isBug, messageOf, OutsideError } from "../core/errors.ts";
import type { Answer, Arm } from "../core/item.ts";
import type { LanguageHandle, LoadedModel, Model, ModelHandle, Retriever, Tokens } from "../core/model.ts";
import { inSlots } from "../core/slots.ts";
import type { Store, StoredAnswer, StoredItem } from "../store/store.ts";
import { keyOf, type RunRecord } from "../study/run-record.ts";
import type { Asker } from "../tasks/method.ts";
import type { RunContext } from "./context.ts";
import { Retrievers } from "./indexes.ts";
import type { PlannedDataset } from "./plan.ts";

/** How many answers were computed, and how many of those failed. Retests are not counted. */
type Counts = Record<"computed" | "failed", number>;

/** One arm on one data set. */
interface Job {
  readonly dataset: number;
  readonly place: number;
  readonly arm: Arm;
  readonly asker: Asker;
  /** Loads the model and the arm's index. It is called only if there is something to ask. */
  open(): Promise<{ loaded: LoadedModel; retriever: Retriever | undefined }>;
}

/**
 * The one loop: computes each answer that the store lacks, and commits it at once. Models take turns in memory, and
 * one with nothing to do is never loaded. A local model on a CPU has one slot, and a GPU or a server several.
 */
export async function answerMissing(
  store: Store,
  run: RunRecord,
  {
    datasets,
    models,
  }: { datasets: readonly Pick<PlannedDataset, "arms" | "task">[]; models: ReadonlyMap<string, Model> },
  context: RunContext,
): Promise<Counts> {
  const counts = { computed: 0, failed: 0 };
  for (const [name, model] of models) {
    let loaded: LoadedModel | undefined;
    const retrievers = new Retrievers(run, context);
    try {
      for (const [dataset, { arms, task }] of datasets.entries()) {
        for (const [place, arm] of arms.entries()) {
          const open: Job["open"] = async () => {
            const retriever = await retrievers.open(arm.index);
            loaded ??= await model.load(run.study);
            return { loaded, retriever };
          };
          if (arm.model === name)
            await answerArm(store, run, { dataset, place, arm, asker: at(task.askers, place), open }, counts, context);
        }
      }
    } finally {
      await loaded?.close();
      await retrievers.close();
    }
  }
  return counts;
}

async function answerArm(
  store: Store,
  run: RunRecord,
  job: Job,
  counts: Counts,
  { listener, signal }: RunContext,
): Promise<void> {
  const { dataset, place, arm, asker } = job;
  function isMissing(question: string): boolean {
    const key = keyOf(run, arm, question);
    const answer = asker.isOutdated && store.answer(key)?.answer;
    return !store.has(key) || (answer?.status === "ok" && asker.isOutdated?.(answer.value) === true);
  }
  let [total, done] = [0, 0];
  for (const { questions } of store.items(dataset)) {
    total += 1;
    done += Number(!at(questions, place).some(isMissing));
  }
  if (done === total) return;
  const { loaded, retriever } = await job.open();
  const { name, retests = [] } = at(run.datasets, dataset);
  const step = { name: run.datasets.length > 1 ? `${name}: ${arm.name}` : arm.name, unit: "items", total } as const;
  listener.progress({ ...step, done });

  // Items with the same text ask the same question, and it is asked once.
  const inHand = new Set<string>();
  async function ask(
    questions: readonly unknown[],
    digests: readonly string[],
    slot: number,
    { tally, encoded }: { tally?: Counts; encoded?: unknown } = {},
  ): Promise<void> {
    for (const [i, digest] of digests.entries()) {
      signal?.throwIfAborted();
      if (inHand.has(digest) || !isMissing(digest)) continue;
      inHand.add(digest);
      const stored = await timedAnswer(asker, questions[i], loaded, slot, { retriever, encoded });
      store.putAnswer(keyOf(run, arm, digest), stored);
      inHand.delete(digest);
      if (tally === undefined) continue;
      tally.computed += 1;
      tally.failed += Number(stored.answer.status === "failed");
    }
  }
  const { arms } = at(run.datasets, dataset);
  function encodedOf(questions: StoredItem["questions"]): unknown {
    const followed = arms.findIndex((other) => other.name === arm.follows);
    if (followed < 0) return undefined;
    const answer = store.answer(keyOf(run, at(arms, followed), at(at(questions, followed), 0)))?.answer;
    return answer?.status === "ok" ? answer.value : undefined;
  }
  await inSlots(store.items(dataset), loaded.slots ?? 1, async ({ position, item, questions }, slot) => {
    const digests = at(questions, place);
    if (!digests.some(isMissing)) return;
    // The retest comes first, so that an item which has its answer never needs the model again.
    const retest = retests.find((drawn) => drawn.position === position)?.questions[place];
    if (retest) await ask(asker.retest?.(item.input) ?? [], retest, slot);
    await ask(asker.questions(item.input), digests, slot, { tally: counts, encoded: encodedOf(questions) });
    if (++done < total) listener.progress({ ...step, done });
  });
  listener.progress({ ...step, done: total });
}

type Aids = Pick<LanguageHandle, "retriever" | "encoded">;

async function timedAnswer(
  asker: Asker,
  question: unknown,
  loaded: LoadedModel,
  slot: number,
  aids: Aids,
): Promise<StoredAnswer> {
  const start = performance.now();
  const tokens = { read: 0, written: 0 };
  const answer = await asker
    .answer(question, counting(loaded, slot, tokens, aids))
    .then((value): Answer => ({ status: "ok", value }), failure);
  const seconds = (performance.now() - start) / 1000;
  return { answer, tokens, seconds, finished: new Date().toISOString(), engine: loaded.engine };
}

function counting(loaded: LoadedModel, slot: number, spent: Tokens, aids: Aids): ModelHandle {
  if (loaded.kind === "encoder") return { ...loaded, spent };
  const model = loaded.perSlot?.[slot] ?? loaded.model;
  return {
    ...loaded,
    ...aids,
    model: {
      choose: (prompt, options, count) => model.choose(prompt, options, count, spent),
      quote: (prompt, wanted) => model.quote(prompt, wanted, spent),
      write: (prompt, sampling) => model.write(prompt, sampling, spent),
      fits: (prompt, answerTokens) => model.fits(prompt, answerTokens),
    },
  };
}

/** One bad item fails alone, but a wrong key, a fault outside the study or one of ours is no result, so it stops the run. */
function failure(error: unknown): Answer {
  if (error instanceof OutsideError || error instanceof InputError || isBug(error)) throw error;
  if (error instanceof InvalidReply) return { status: "invalid", reason: error.message, reply: error.reply };
  return { status: "failed", reason: messageOf(error) };
}
