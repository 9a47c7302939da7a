// Decides parts of a stored run as if each were the whole corpus. No model runs.
import { seededRandom } from "../dist/core/random.js";
import { openStore, recordIn, storedDatasets } from "../dist/results/stored-run.js";

/** A label with fewer items dominates no subset. */
const FEWEST = 20;

/**
 * For each data set: the first arm's micro-F1 where 100% and 80% of the items have one label (`dominated`), and the
 * share of items that it gives a label which none of them has (`absent`).
 */
export function skewOf(out) {
  const store = openStore(out, "watch");
  const skews = storedDatasets(store, recordIn(store, out), { soFar: false }).map(skewOfDataset);
  store.close();
  return skews;
}

function skewOfDataset({ task, arms, stored, answersOf }) {
  const random = seededRandom("skewed subsets");
  const rows = [...stored()]
    .filter(({ item }) => item.gold.labels)
    .map((one) => {
      const answers = answersOf(one, arms[0]).map((answered) => answered.stored.answer);
      return { item: one.item, answers: () => answers, retested: () => [], lot: random() };
    })
    .sort((a, b) => a.lot - b.lot);
  const decided = (subset) =>
    Array.from(
      task.decide(() => subset),
      ({ item, arms: [own] }) => ({ gold: item.gold.labels, given: own.labels }),
    );

  const [dominated, absent] = [[], []];
  for (const label of new Set(rows.flatMap(({ item }) => item.gold.labels))) {
    const holds = ({ item }) => item.gold.labels.includes(label);
    const [having, lacking] = [rows.filter(holds), rows.filter((row) => !holds(row))];
    absent.push(decided(lacking).filter(({ given }) => given.includes(label)).length / lacking.length);
    if (having.length < FEWEST) continue;
    const fifth = Math.min(Math.floor(having.length / 4), lacking.length);
    const mostly = [...having.slice(0, 4 * fifth), ...lacking.slice(0, fifth)];
    dominated.push(microF1(decided(having)), microF1(decided(mostly)));
  }
  return { dominated, absent };
}

function microF1(items) {
  let [hits, labels] = [0, 0];
  for (const { gold, given } of items) {
    hits += given.filter((label) => gold.includes(label)).length;
    labels += gold.length + given.length;
  }
  return (2 * hits) / labels;
}
