import { isRecord } from "../data/formats/records.ts";

type Written = Record<string, unknown>;

/**
 * A study that the first release saved gets the keys that mean what that release did: it left top-k and top-p to the
 * back end, and gave encoders no prefix. Such a file has every default filled in, and its own folder as `out`.
 */
export function migrated(study: Written): Written {
  if (study.out !== "." || !("chains" in study) || "top-k" in study) return study;
  const unprefixed = <Dataset>(dataset: Dataset): Dataset =>
    isRecord(dataset) && dataset.task === "classify" ? { prefix: "", ...dataset } : dataset;
  const datasets = Array.isArray(study.datasets) && { datasets: study.datasets.map(unprefixed) };
  return { "top-k": "server", "top-p": "server", ...unprefixed(study), ...datasets };
}
