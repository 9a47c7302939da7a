// Decides parts of a stored run as if each were the whole corpus. No model runs.
import { openStore, recordIn, storedDatasets } from "../dist/results/stored-run.js";

/**
 * For each data set, the share of items that its first arm gives a label which none of them has.
 */
export function skewOf(out) {
  const store = openStore(out, "watch");
  const skews = storedDatasets(store, recordIn(store, out), { soFar: false }).map(skewOfDataset);
  store.close();
  return skews;
}

function skewOfDataset({ task, arms, stored, answersOf }) {
  const rows = [...stored()]
    .filter(({ item }) => item.gold.labels)
    .map((one) => {
      const answers = answersOf(one, arms[0]).map((answered) => answered.stored.answer);
      return { item: one.item, answers: () => answers, retested: () => [] };
    });
  const decided = (subset) =>
    Array.from(
      task.decide(() => subset),
      ({ item, arms: [own] }) => ({ gold: item.gold.labels, given: own.labels }),
    );

  const absent = Array.from(new Set(rows.flatMap(({ item }) => item.gold.labels)), (label) => {
    const lacking = rows.filter(({ item }) => !item.gold.labels.includes(label));
    return decided(lacking).filter(({ given }) => given.includes(label)).length / lacking.length;
  });
  return { absent };
}
