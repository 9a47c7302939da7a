import { fractionOf } from "../../../core/hash.ts";
import { tierOf } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import { headlineOf } from "../options.ts";
import type { Plan, Prediction, ScoredRow } from "../types.ts";

/** How often the gold has each label and each whole set of labels, and its numbers of items and of labels. */
interface Frequencies {
  readonly byLabel: Map<string, number>;
  readonly bySet: Map<string, number>;
  items: number;
  labels: number;
}

/** The baselines that never read a text. They know only how common each gold label is. */
export const blindRule = (
  kind: "majority" | "random" | "all-labels",
  plan: Plan,
): Rule<ScoredRow<unknown>, Prediction, readonly string[]> => ({
  fit(_, training) {
    const found = frequenciesOf(training?.() ?? [], plan);
    if (kind === "random") return ({ id }) => ({ status: "ok", labels: random(found, plan, id) });
    const commonestFirst = [...found.byLabel].sort((a, b) => b[1] - a[1]).map(([name]) => name);
    const labels = kind === "majority" ? majority(commonestFirst, found, plan) : commonestFirst;
    return () => ({ status: "ok", labels });
  },
});

function frequenciesOf(gold: Iterable<readonly string[]>, { set, options }: Plan): Frequencies {
  const byLabel = new Map(
    tierOf(set, 1)
      .names.toSorted()
      .map((name) => [name, 0]),
  );
  const found: Frequencies = { byLabel, bySet: new Map(), items: 0, labels: 0 };
  for (const all of gold) {
    const labels = options.match === "first" ? all.slice(0, 1) : all;
    for (const label of labels) byLabel.set(label, (byLabel.get(label) ?? 0) + 1);
    const whole = labels.toSorted().join("\n");
    found.bySet.set(whole, (found.bySet.get(whole) ?? 0) + 1);
    found.items += 1;
    found.labels += labels.length;
  }
  return found;
}

/** The best answer that is the same for every item, so that no arm can win by giving a constant one. */
function majority(all: string[], { byLabel, bySet, items, labels }: Frequencies, { options, count }: Plan): string[] {
  if ("top" in count) return all.slice(0, count.top);
  if (headlineOf(options) === "accuracy" && options.match !== "any") {
    const [[commonest] = [""]] = [...bySet].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
    return all.filter((label) => commonest.split("\n").includes(label));
  }
  // A label raises micro-F1 as long as its share of the items is over half of the F1 reached so far.
  let [size, hits] = [0, 0];
  for (const label of all) {
    const gain = byLabel.get(label) ?? 0;
    if (size > 0 && gain / items <= hits / (size * items + labels)) break;
    [size, hits] = [size + 1, hits + gain];
  }
  return all.slice(0, size);
}

/** Drawn by the item's id, so that the order of the rows doesn't matter. */
function random({ byLabel, items, labels }: Frequencies, { count, seed }: Plan, id: string): string[] {
  const size = "top" in count ? count.top : Math.max(1, Math.round(labels / Math.max(1, items)));
  const left = [...byLabel.keys()];
  return Array.from({ length: size }, (_, i) =>
    left.splice(Math.floor(fractionOf("random", seed, id, i) * left.length), 1),
  ).flat();
}
