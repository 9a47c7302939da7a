import { InputError } from "../core/errors.ts";
import type { Arm } from "../core/item.ts";
import { type ModelKind, NO_MODEL } from "../core/model.ts";
import { prefixesOf } from "../models/encoder-names.ts";
import { isServer } from "../models/server/address.ts";
import { DEFAULT_MODEL, shortName } from "../models/spec.ts";
import { techniquesOf } from "../reasoning/methods.ts";
import { type Asker, blendedArm } from "../tasks/method.ts";
import { type Dataset, type Study, tasks } from "./schema.ts";

const KIND_NAMES = { encoder: "encoders", language: "language-models", none: NO_MODEL };

/** All that a study may call its models, alone or together. */
export function namesOf(models: readonly string[], pools: Study["pools"]): string[] {
  return [
    ...new Set([KIND_NAMES.encoder, KIND_NAMES.language, ...Object.keys(pools), ...models.map(shortName), ...models]),
  ];
}

/** Every model × method × index × wording × variant that go together. A model that none of the methods suits runs its default. */
export function expandArms(
  dataset: Dataset,
  study: Study,
  { kinds, indexes }: { kinds: ReadonlyMap<string, ModelKind>; indexes: readonly { name: string; digest: string }[] },
): Arm[] {
  const task = tasks[dataset.task];
  const models = [...kinds.keys()];
  const all = [...kinds].flatMap(([model, kind]) => {
    const clash = models.some((other) => other !== model && shortName(other) === shortName(model));
    const offered = Object.entries(task.methods).filter(([, method]) => method.kind === kind);
    const suited = [...new Set(study.methods)].flatMap((name) => offered.filter(([other]) => other === name));
    const usual = offered.find(([name]) => name === task.preferredMethod?.(dataset, model)) ?? offered[0];
    const served = isServer(model) || undefined;
    const pools = Object.keys(study.pools).filter((pool) => study.pools[pool]?.includes(model));
    const known = {
      kind,
      names: [KIND_NAMES[kind], ...pools, shortName(model), model],
      prefix: prefixesOf(shortName(model))?.text || undefined,
    };
    const arms: Arm[] = [];
    for (const [method, { reasoning }] of suited.length > 0 || usual === undefined ? suited : [usual])
      for (const { technique, index } of techniquesOf(reasoning, study, indexes, served === true))
        for (const { name: wording, options } of task.wordings?.(dataset, known, method) ?? [{}])
          for (const variant of task.variants(dataset)) {
            const name = [clash ? model : shortName(model), method, index, wording, variant].filter(Boolean).join("/");
            arms.push({ name, model, kind, served, method, variant, technique, index, wording, options });
          }
    return arms;
  });
  const follows = blendedArm(all, study.blend)?.name;
  return all.map((arm) => (task.methods[arm.method]?.followsEncoder ? { ...arm, follows } : arm));
}

/** Refuses a method or a model that would do nothing in any data set. */
export function checkArms(arms: readonly Arm[], study: Study, kinds: ReadonlyMap<string, ModelKind>): void {
  const unused = [...kinds.keys()].find((model) => !arms.some((arm) => arm.model === model));
  if (unused !== undefined)
    throw new InputError(`${unused} is an encoder, and this task needs a language model, such as ${DEFAULT_MODEL}.`, [
      "models",
    ]);
  const idle = study.methods?.find((method) => !arms.some((arm) => arm.method === method));
  if (idle === undefined) return;
  const kind = methodsNamed(idle, study)[0]?.kind;
  const needs = {
    encoder: "an encoder, such as minilm",
    language: `a language model, such as ${DEFAULT_MODEL}`,
    none: `the model ${NO_MODEL}`,
  };
  const fault = kind ? `needs ${needs[kind]}, and the study has none` : "is for another task";
  throw new InputError(`The method ${idle} ${fault}.`, ["methods"]);
}

/** What a method's name stands for in each of a study's data sets that has it. */
export function methodsNamed(name: string, { datasets }: Study): Pick<Asker, "kind" | "reasoning">[] {
  return datasets.flatMap(({ task }) => tasks[task].methods[name] ?? []);
}
