// Decides parts of a stored run as if each were the whole corpus. No model runs.
import { watchRun } from "../dist/results/stored-run.js";
import { goldLabels } from "../dist/tasks/classify/types.js";

/**
 * For each data set, the share of items that its first arm gives a label which none of them has.
 */
export const skewOf = (out) => watchRun(out, (run) => run.datasets({ soFar: false }).map(skewOfDataset));

function skewOfDataset({ task, arms, people, stored, answersOf }) {
  const rows = [...stored()]
    .map((one) => ({ ...one, item: { ...one.item, gold: people.goldOf(one.item) } }))
    .filter(({ item }) => goldLabels(item))
    .map((one) => {
      const answers = answersOf(one, arms[0]).map((answered) => answered.stored.answer);
      return { item: one.item, answers: () => answers, retested: () => [] };
    });
  const decided = (subset) =>
    Array.from(
      task.decide(() => subset),
      ({ item, arms: [own] }) => ({ gold: goldLabels(item), given: own.labels }),
    );

  const absent = Array.from(new Set(rows.flatMap(({ item }) => goldLabels(item))), (label) => {
    const lacking = rows.filter(({ item }) => !goldLabels(item).includes(label));
    return decided(lacking).filter(({ given }) => given.includes(label)).length / lacking.length;
  });
  return { absent };
}
