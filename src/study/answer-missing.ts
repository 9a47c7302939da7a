import { at } from "../core/at.ts";
import { InputError, InvalidReply, messageOf, OutsideError } from "../core/errors.ts";
import type { Answer } from "../core/item.ts";
import type { Library, LoadedModel, Model, Reader, Tokens } from "../core/model.ts";
import type { Store, StoredAnswer } from "../store/store.ts";
import type { Task } from "../tasks/task.ts";
import { Libraries } from "./indexes.ts";
import type { PlannedDataset, RunContext } from "./plan.ts";
import { keyOf, type RunRecord } from "./run-record.ts";

/**
 * The one loop: computes each answer that the store lacks, and commits it at once. Models take turns in memory, and
 * one with nothing to do is never loaded. Returns how many answers it computed, and how many of those failed.
 */
export async function answerMissing(
  store: Store,
  run: RunRecord,
  { datasets, models }: { datasets: readonly PlannedDataset[]; models: ReadonlyMap<string, Model> },
  context: RunContext,
): Promise<{ computed: number; failed: number }> {
  const { listener, signal } = context;
  const counts = { computed: 0, failed: 0 };
  for (const [name, model] of models) {
    let loaded: LoadedModel | undefined;
    const libraries = new Libraries(run, context);
    try {
      for (const [index, { name: dataset, arms, task }] of datasets.entries()) {
        for (const [place, arm] of arms.entries()) {
          if (arm.model !== name) continue;
          const isMissing = (question: string): boolean => !store.has(keyOf(run, arm, question));
          let [total, done] = [0, 0];
          for (const { questions } of store.items(index)) {
            total += 1;
            done += Number(!at(questions, place).some(isMissing));
          }
          if (done === total) continue;
          const library = await libraries.open(arm.index);
          loaded ??= await model.load(run.study);
          const reader = loaded;
          const step = {
            name: datasets.length > 1 ? `${dataset}: ${arm.name}` : arm.name,
            unit: "items",
            total,
          } as const;
          listener.progress({ ...step, done });

          // Items with the same text ask the same question, and it is asked once.
          const inHand = new Set<string>();
          await inLanes(store.items(index), reader.lanes ?? 1, async ({ item, questions }, lane) => {
            const digests = at(questions, place);
            if (!digests.some(isMissing)) return;
            const asked = task.questions(item.input, arm);
            for (const [i, digest] of digests.entries()) {
              signal?.throwIfAborted();
              if (inHand.has(digest) || !isMissing(digest)) continue;
              inHand.add(digest);
              const stored = await timedAnswer(task, asked[i], reader, lane, library);
              store.putAnswer(keyOf(run, arm, digest), stored);
              inHand.delete(digest);
              counts.computed += 1;
              counts.failed += Number(stored.answer.status === "failed");
            }
            if (++done < total) listener.progress({ ...step, done });
          });
          listener.progress({ ...step, done: total });
        }
      }
    } finally {
      await loaded?.close();
      await libraries.close();
    }
  }
  return counts;
}

/** Works on so many at a time. After an error, what is in hand is finished and nothing more is begun. */
async function inLanes<T>(
  all: Iterable<T>,
  lanes: number,
  work: (one: T, lane: number) => Promise<void>,
): Promise<void> {
  // The lanes share one generator, and one that throws out of its loop closes it for all.
  const ends = await Promise.allSettled(
    Array.from({ length: lanes }, async (_, lane) => {
      for (const one of all) await work(one, lane);
    }),
  );
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}

async function timedAnswer(
  task: Task,
  question: unknown,
  loaded: LoadedModel,
  lane: number,
  library?: Library,
): Promise<StoredAnswer> {
  const start = performance.now();
  const tokens = { read: 0, written: 0 };
  const answer = await task
    .answer(question, counting(loaded, lane, tokens, library))
    .then((value): Answer => ({ status: "ok", value }), failure);
  const seconds = (performance.now() - start) / 1000;
  return { answer, tokens, seconds, finished: new Date().toISOString(), engine: loaded.engine };
}

function counting(loaded: LoadedModel, lane: number, spent: Tokens, library: Library | undefined): Reader {
  if (loaded.kind === "encoder") return { ...loaded, spent };
  const model = loaded.perLane?.[lane] ?? loaded.model;
  return {
    ...loaded,
    library,
    model: {
      choose: (prompt, options, count) => model.choose(prompt, options, count, spent),
      quote: (prompt, wanted) => model.quote(prompt, wanted, spent),
      write: (prompt, sampling) => model.write(prompt, sampling, spent),
      fits: (prompt, answerTokens) => model.fits(prompt, answerTokens),
    },
  };
}

/** One bad item fails alone, but a wrong key or a fault outside the study would fail them all, so it stops the run. */
function failure(error: unknown): Answer {
  if (error instanceof OutsideError || error instanceof InputError) throw error;
  if (error instanceof InvalidReply) return { status: "invalid", reason: error.message, reply: error.reply };
  return { status: "failed", reason: messageOf(error) };
}
