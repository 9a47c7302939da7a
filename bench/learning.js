// What an expert's random sample buys, from the answers in a stored run that has gold for every item.
import { join } from "node:path";
import { fractionOf } from "../dist/core/hash.js";
import { StoredRun } from "../dist/results/stored-run.js";
import { Store } from "../dist/store/store.js";
import { taskOf } from "../dist/study/run-record.js";
import { goldLabels } from "../dist/tasks/classify/types.js";

/** Each data set of the run, with a way to decide it again from a part of its gold, under blend and under learned. */
export function withPartialGold(out) {
  const store = new Store(join(out, "run.db"), "watch");
  const opened = new StoredRun(store);
  const run = opened.record;
  const datasets = opened.datasets({ soFar: false }).map(({ name, index, arms, people, stored, answersOf }) => {
    const [arm] = arms;
    const rows = Array.from(stored(), (one) => ({
      item: { ...one.item, gold: people.goldOf(one.item) },
      answers: answersOf(one, arm).map(({ stored }) => stored.answer),
    }));
    const both = [arm, { ...arm, name: "minilm/learned", method: "learned" }];
    const options = run.study.datasets[index];
    const study = { ...run.study, resamples: 10 };
    // With no gold named, no baseline is computed.
    const plain = taskOf(study, options, both, index, { isScored: false, isJoined: false, experts: [] });
    const decide = (items) => [
      ...plain.decide(
        () => items.map((item, i) => ({ item, answers: () => rows[i].answers, retested: () => [] })),
        () => {},
      ),
    ];
    return { name, items: rows.map(({ item }) => item), decide, evaluate: plain.evaluate };
  });
  store.close();
  return datasets;
}

const shuffled = (values, ...seed) =>
  values
    .map((value, i) => ({ value, lot: fractionOf(...seed, i) }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ value }) => value);

/** The items, with gold on a random `size` of them. */
function sampled(items, size, draw) {
  const kept = new Set(shuffled(items, "draw", draw).slice(0, size));
  return items.map((item) => (kept.has(item) ? item : { ...item, gold: undefined }));
}

/** Over all the items, against their whole gold. */
function macroF1(items, rows, arm) {
  const labels = [...new Set(rows.flatMap(({ arms }) => [...arms[arm].scores.keys()]))];
  const f1s = labels.map((label) => {
    const [gold, said] = [
      items.map((item) => goldLabels(item)?.includes(label)),
      rows.map(({ arms }) => arms[arm].labels.includes(label)),
    ];
    const count = (test) => gold.filter((has, i) => has !== undefined && test(has, said[i])).length;
    return (2 * count((has, says) => has && says)) / (count((has) => has) + count((_, says) => says) || 1);
  });
  return f1s.reduce((sum, f1) => sum + f1, 0) / labels.length;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** For each data set, learned's macro-F1 from so many labels: the mean of five draws. */
export function learnedScores(datasets, size) {
  const draws = [1, 2, 3, 4, 5];
  return datasets.map(({ items, decide }) =>
    mean(draws.map((draw) => macroF1(items, decide(sampled(items, size, draw)), 1))),
  );
}

/** The kappa that learned reports when the 100 labels are shuffled among their items. */
export function shuffledKappas(datasets) {
  return datasets.map(({ items, decide, evaluate }) => {
    const golds = shuffled(
      items.map(({ gold }) => gold),
      "gold",
    );
    const { metrics } = evaluate(
      decide(
        sampled(
          items.map((item, i) => ({ ...item, gold: golds[i] })),
          100,
          0,
        ),
      ),
    );
    return metrics.find(({ arm, metric, versus }) => arm === "minilm/learned" && metric === "kappa" && !versus).estimate
      .value;
  });
}

/**
 * Over draws of 100 labels, with ten years dealt out at random: for each arm and label, how often the interval held the
 * true share, and how often a trend was found.
 */
export function shareChecks({ items, decide, evaluate }, draws) {
  const truth = (label) => mean(items.map((item) => Number(goldLabels(item).includes(label))));
  const [held, rejected] = [new Map(), new Map()];
  const count = (tally, key, hit) => tally.set(key, (tally.get(key) ?? 0) + Number(hit) / draws);
  for (let draw = 0; draw < draws; draw++) {
    const years = shuffled(
      items.map((_, i) => String(2015 + (i % 10))),
      "years",
      draw,
    );
    const dated = sampled(items, 100, draw).map((item, i) => ({ ...item, group: years[i] }));
    for (const { arm, label, group, metric, estimate } of evaluate(decide(dated)).metrics) {
      if (metric === "prevalence" && !group)
        count(held, `${arm} ${label}`, estimate.low <= truth(label) + 1e-12 && truth(label) - 1e-12 <= estimate.high);
      if (metric === "prevalence_trend_p") count(rejected, `${arm} ${label}`, estimate.value < 0.05);
    }
  }
  return { held, rejected };
}
