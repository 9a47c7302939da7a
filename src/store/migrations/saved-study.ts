import { isRecord } from "../../data/formats/records.ts";

type Written = Record<string, unknown>;

/**
 * A study that an earlier release saved gets the keys that mean what that release did. Such a file has every default
 * filled in, and its own folder as `out`.
 */
export function migrated(study: Written): Written {
  if (study.out !== "." || !("chains" in study)) return study;
  const byDay = inEachDataset(study, (dataset) =>
    isRecord(dataset.data) && dataset.data.group !== undefined
      ? { ...dataset, data: { ...dataset.data, "group-dates": dataset.data["group-dates"] ?? "day" } }
      : dataset,
  );
  if ("top-k" in study) return byDay;
  // The first release left top-k and top-p to the back end, and gave encoders no prefix.
  const unprefixed = inEachDataset(byDay, (dataset) =>
    dataset.task === "classify" ? { prefix: "", ...dataset } : dataset,
  );
  return { "top-k": "server", "top-p": "server", ...unprefixed };
}

function inEachDataset(study: Written, change: (dataset: Written) => Written): Written {
  if (!Array.isArray(study.datasets)) return change(study);
  return {
    ...study,
    datasets: study.datasets.map((dataset: unknown) => (isRecord(dataset) ? change(dataset) : dataset)),
  };
}
