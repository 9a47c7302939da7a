import { InputError } from "../core/errors.ts";
import type { Arm } from "../core/item.ts";
import type { ModelKind } from "../core/model.ts";
import { isServer } from "../models/server/address.ts";
import { shortName } from "../models/spec.ts";
import { techniquesOf } from "../reasoning/methods.ts";
import type { Asker } from "../tasks/method.ts";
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
    const offered = Object.entries(task.methods).filter(([, method]) => method.kind === kind);
    const suited = [...new Set(study.methods)].flatMap((name) => offered.filter(([other]) => other === name));
    const usual = offered.find(([name]) => name === task.preferredMethod?.(dataset)) ?? offered[0];
    return (suited.length > 0 || usual === undefined ? suited : [usual]).flatMap(([method, { reasoning }]) =>
      techniquesOf(reasoning, study, indexes).flatMap(({ technique, index }) =>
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
  const kind = methodsNamed(idle, study)[0]?.kind;
  const needs = kind === "encoder" ? "an encoder, such as minilm" : "a language model, such as small or medium";
  const fault = kind ? `needs ${needs}, and the study has none` : "is for another task";
  throw new InputError(`The method ${idle} ${fault}.`, ["methods"]);
}

/** What a method's name stands for in each of a study's data sets that has it. */
export function methodsNamed(name: string, { datasets }: Study): Pick<Asker, "kind" | "reasoning">[] {
  return datasets.flatMap(({ task }) => tasks[task].methods[name] ?? []);
}
