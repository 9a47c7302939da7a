import { at } from "../core/at.ts";
import { messageOf, OutsideError } from "../core/errors.ts";
import type { Answer } from "../core/item.ts";
import type { LanguageModel, Library, LoadedModel, Model, Tokens } from "../core/model.ts";
import type { Store, StoredAnswer } from "../store/store.ts";
import type { Task } from "../tasks/task.ts";
import { Libraries } from "./indexes.ts";
import type { PlannedDataset, RunContext } from "./plan.ts";
import { keyOf, type RunRecord } from "./run-record.ts";

/**
 * The one loop: computes each answer that the store lacks, and commits it at once. Models take turns in memory, and
 * one with nothing to do is never loaded. Returns how many answers it computed.
 */
export async function answerMissing(
  store: Store,
  run: RunRecord,
  { datasets, models }: { datasets: readonly PlannedDataset[]; models: ReadonlyMap<string, Model> },
  context: RunContext,
): Promise<number> {
  const { listener, signal } = context;
  let computed = 0;
  for (const [name, model] of models) {
    let reader: LoadedModel | undefined;
    const libraries = new Libraries(run, context);
    try {
      for (const [index, { name: dataset, arms, task }] of datasets.entries()) {
        for (const [place, arm] of arms.entries()) {
          if (arm.model !== name) continue;
          let [total, done] = [0, 0];
          for (const { questions } of store.items(index)) {
            total += 1;
            done += Number(at(questions, place).every((question) => store.has(keyOf(run, arm, question))));
          }
          if (done === total) continue;
          const library = await libraries.open(arm.index);
          reader ??= await model.load(run.study);
          const step = {
            name: datasets.length > 1 ? `${dataset}: ${arm.name}` : arm.name,
            unit: "items",
            total,
          } as const;
          listener.progress({ ...step, done });

          for (const { item, questions } of store.items(index)) {
            const missing = [...at(questions, place).entries()].filter(
              ([, question]) => !store.has(keyOf(run, arm, question)),
            );
            if (missing.length === 0) continue;
            const asked = task.questions(item.input, arm);
            for (const [i, question] of missing) {
              signal?.throwIfAborted();
              store.putAnswer(keyOf(run, arm, question), await timedAnswer(task, asked[i], reader, library));
              computed += 1;
            }
            if (++done < total) listener.progress({ ...step, done });
          }
          listener.progress({ ...step, done: total });
        }
      }
    } finally {
      await reader?.close();
      await libraries.close();
    }
  }
  return computed;
}

async function timedAnswer(
  task: Task,
  question: unknown,
  loaded: LoadedModel,
  library?: Library,
): Promise<StoredAnswer> {
  const start = performance.now();
  const tokens = { read: 0, written: 0 };
  const reader = loaded.kind === "language" ? { ...loaded, model: counting(loaded.model, tokens), library } : loaded;
  const answer = await task.answer(question, reader).then((value): Answer => ({ status: "ok", value }), failure);
  const seconds = (performance.now() - start) / 1000;
  return { answer, tokens, seconds, finished: new Date().toISOString(), engine: loaded.engine };
}

function counting(model: LanguageModel, spent: Tokens): LanguageModel {
  return {
    choose: (prompt, options, count) => model.choose(prompt, options, count, spent),
    quote: (prompt, wanted) => model.quote(prompt, wanted, spent),
    write: (prompt, sampling) => model.write(prompt, sampling, spent),
    fits: (prompt, answerTokens) => model.fits(prompt, answerTokens),
  };
}

/** One bad item fails alone, but a fault outside the study would fail them all, so it stops the run. */
function failure(error: unknown): Answer {
  if (error instanceof OutsideError) throw error;
  return { status: "failed", reason: messageOf(error) };
}
