import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { anchorPaths, dataSchema, selectionShape } from "../data/options.ts";
import { anchorSpec } from "../models/spec.ts";
import { namesOf } from "../study/arms.ts";
import { parseStudy } from "../study/parse-study.ts";
import type { Dataset, DatasetInput, Study } from "../study/schema.ts";

/** Keys that replace a study's. Those of `data` and of choosing rows apply to each data set. */
export type Override = Partial<
  Pick<Study, "models" | "pools" | "methods" | "seed" | "threads" | "context" | "resamples" | "out" | "title"> &
    Pick<Study, "chains" | "chain-tokens" | "temperature" | "top-k" | "top-p" | "passages" | "indexes"> &
    Pick<Study, "concurrency" | "timeout" | "retries"> &
    Pick<DatasetInput, "filters" | "exclude" | "sample" | "limit"> &
    DatasetInput["data"]
>;

/** The study with these keys in place of its own. Their paths start at `folder`. */
export function overridden(study: Study, override: Override, folder: string): Study {
  if (override.file !== undefined && study.datasets.length > 1)
    throw new InputError("This study has several data sets, so one file can't replace its data. Edit the study.");
  const given = Object.entries({ ...override, ...anchored(override, folder) }).filter(
    ([, value]) => value !== undefined,
  );
  const among = (wanted: (key: string) => boolean): object => Object.fromEntries(given.filter(([key]) => wanted(key)));
  const [isData, isSelection] = [(key: string) => key in dataSchema.shape, (key: string) => key in selectionShape];
  const hasOtherModels = (override.models ?? override.pools) !== undefined;
  const common = {
    ...study,
    ...(hasOtherModels && { models: undefined, pools: {} }),
    ...among((key) => !isData(key) && !isSelection(key)),
  };
  const datasets = study.datasets.map((dataset) => ({
    ...(hasOtherModels ? withoutAbsentModels(dataset, common) : dataset),
    ...among(isSelection),
    data: { ...dataset.data, ...(override.group && { "group-dates": "year" }), ...among(isData) },
  }));
  return parseStudy({ ...common, datasets });
}

function anchored({ out, models, pools, indexes, file, exclude, "gold-file": gold }: Override, folder: string): object {
  const specs = (names: readonly string[]): string[] => names.map((name) => anchorSpec(name, folder));
  return {
    out: out && resolve(folder, out),
    models: models && specs(models),
    pools: pools && Object.fromEntries(Object.entries(pools).map(([name, members]) => [name, specs(members)])),
    indexes:
      indexes && Object.fromEntries(Object.entries(indexes).map(([name, path]) => [name, resolve(folder, path)])),
    file: file && anchorPaths(file, folder),
    "gold-file": gold && anchorPaths(gold, folder),
    exclude:
      typeof exclude === "string" && exclude !== "" && existsSync(resolve(folder, exclude))
        ? resolve(folder, exclude)
        : exclude,
  };
}

/** The options of models that were replaced go with them. */
function withoutAbsentModels(dataset: Dataset, { models = [], pools }: Pick<Study, "models" | "pools">): object {
  if (!("model-options" in dataset)) return dataset;
  const present = namesOf([...models, ...Object.values(pools).flat()], pools);
  const kept = Object.entries(dataset["model-options"] ?? {}).filter(([name]) => present.includes(name));
  return { ...dataset, "model-options": Object.fromEntries(kept) };
}
