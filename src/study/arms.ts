import { InputError } from "../core/errors.ts";
import type { Arm } from "../core/item.ts";
import type { ModelKind } from "../core/model.ts";
import { shortName } from "../models/spec.ts";
import { type Dataset, tasks } from "./schema.ts";

/** Every model × method × variant that go together. A model that none of the methods suits runs its default. */
export function expandArms(
  dataset: Dataset,
  kinds: ReadonlyMap<string, ModelKind>,
  methods: readonly string[] = [],
): Arm[] {
  const task = tasks[dataset.task];
  const models = [...kinds.keys()];
  const arms = [...kinds].flatMap(([model, kind]) => {
    const clash = models.some((other) => other !== model && shortName(other) === shortName(model));
    const suited = [...new Set(methods)].filter((method) => task.methods[kind].includes(method));
    return (suited.length > 0 ? suited : task.methods[kind].slice(0, 1)).flatMap((method) =>
      task.variants(dataset).map((variant): Arm => {
        const name = [clash ? model : shortName(model), method, variant].filter(Boolean).join("/");
        return { name, model, kind, method, variant };
      }),
    );
  });
  const idle = methods.find((method) => !arms.some((arm) => arm.method === method));
  if (idle !== undefined) {
    const needs = task.methods.encoder.includes(idle)
      ? "an encoder, such as minilm"
      : "a language model, such as small or medium";
    throw new InputError(`The method ${idle} needs ${needs}, and the study has none.`, ["methods"]);
  }
  return arms;
}
