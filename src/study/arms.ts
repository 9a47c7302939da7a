import { InputError } from "../core/errors.ts";
import type { Arm } from "../core/item.ts";
import type { ModelKind } from "../core/model.ts";
import { isServer } from "../models/server/address.ts";
import { shortName } from "../models/spec.ts";
import { techniquesOf } from "../reasoning/methods.ts";
import { type Dataset, type Study, tasks } from "./schema.ts";

/** Every model × method × index × variant that go together. A model that none of the methods suits runs its default. */
export function expandArms(
  dataset: Dataset,
  study: Study,
  { kinds, indexes }: { kinds: ReadonlyMap<string, ModelKind>; indexes: readonly { name: string; digest: string }[] },
): Arm[] {
  const task = tasks[dataset.task];
  const models = [...kinds.keys()];
  return [...kinds].flatMap(([model, kind]) => {
    const clash = models.some((other) => other !== model && shortName(other) === shortName(model));
    const suited = [...new Set(study.methods)].filter((method) => task.methods[kind].includes(method));
    return (suited.length > 0 ? suited : task.methods[kind].slice(0, 1)).flatMap((method) =>
      techniquesOf(method, study, indexes).flatMap(({ technique, index }) =>
        task.variants(dataset).map((variant): Arm => {
          const name = [clash ? model : shortName(model), method, index, variant].filter(Boolean).join("/");
          return { name, model, kind, served: isServer(model) || undefined, method, variant, technique, index };
        }),
      ),
    );
  });
}

/** Refuses a method or a model that would do nothing in any data set. */
export function checkArms(arms: readonly Arm[], study: Study, kinds: ReadonlyMap<string, ModelKind>): void {
  const unused = [...kinds.keys()].find((model) => !arms.some((arm) => arm.model === model));
  if (unused !== undefined)
    throw new InputError(`${unused} is an encoder, and this task needs a language model, such as small or medium.`, [
      "models",
    ]);
  const idle = study.methods?.find((method) => !arms.some((arm) => arm.method === method));
  if (idle === undefined) return;
  const suits = (kind: ModelKind): boolean =>
    study.datasets.some(({ task }) => tasks[task].methods[kind].includes(idle));
  const needs = suits("encoder") ? "an encoder, such as minilm" : "a language model, such as small or medium";
  throw new InputError(
    suits("encoder") || suits("language")
      ? `The method ${idle} needs ${needs}, and the study has none.`
      : `The method ${idle} is for another task.`,
    ["methods"],
  );
}
