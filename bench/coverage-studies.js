// Simulated studies for bench/coverage.js. A design makes items at some skill, and gives their scores' intervals.
import { seededRandom } from "../dist/core/random.js";
import { krippendorffAlpha } from "../dist/stats/alpha.js";
import { bootstrap, meanOf, spreadsOf } from "../dist/stats/bootstrap.js";
import { columnOf, mapColumn } from "../dist/stats/column.js";
import { differenceInterval, differenceOf } from "../dist/stats/differences.js";
import { labelScores, setScores } from "../dist/stats/f1.js";
import { scoreInterval } from "../dist/stats/intervals.js";
import { cohenKappa } from "../dist/stats/kappa.js";
import { spanScores, spanTerms } from "../dist/stats/spans.js";
import { concordanceIndex } from "../dist/stats/survival/concordance.js";
import { scorerOf } from "../dist/tasks/prognose/evaluation/at-horizon.js";

const HIGHEST = 0.98;

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const column = (values) =>
  columnOf(
    values.length,
    (i) => JSON.stringify(values[i]),
    (i) => values[i],
  );
const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const intervals = (scores, names) => Object.fromEntries(names.map((name) => [name, scoreInterval(scores[name])]));

function pick(weights, random) {
  let left = random() * weights.reduce((a, b) => a + b);
  return weights.findIndex((weight) => {
    left -= weight;
    return left < 0;
  });
}

/** A second arm mostly repeats the first. Otherwise it answers on its own, and less well. */
function twoArms(answer, skill, random) {
  const first = answer(skill);
  return [first, random() < 0.6 ? first : answer(0.9 * skill)];
}

function compared(a, b, names) {
  const rows = names.flatMap((name) => [
    [`${name}, difference`, differenceInterval(differenceOf(a[name], b[name]))],
    [`${name}, mean of arms`, scoreInterval(meanOf([a[name], b[name]], "same"))],
  ]);
  return Object.fromEntries(rows);
}

const SET_SCORES = ["micro_f1", "macro_f1", "weighted_f1", "micro_precision", "micro_recall", "accuracy"];

function scoreLabels(items, labels, resamples, random) {
  const all = column(items);
  const sets = [0, 1].map((arm) =>
    setScores(
      mapColumn(all, ({ gold, said }) => ({ gold, predicted: said[arm] })),
      labels,
    ),
  );
  const first = (list) => list[0] ?? labels;
  const kappas = [0, 1].map((arm) =>
    cohenKappa(
      mapColumn(all, ({ gold, said }) => [first(gold), first(said[arm])]),
      labels + 1,
    ),
  );
  const alpha = krippendorffAlpha(
    mapColumn(all, ({ gold, said }) => [gold, ...said].map(first)),
    labels + 1,
  );
  const drawn = bootstrap([...sets, ...kappas], resamples, random);
  const [a, b] = [0, 1].map((arm) => ({ ...drawn(sets[arm]), ...drawn(kappas[arm]) }));
  const { f1, precision, recall } = labelScores(sets[0])[1];
  return {
    ...intervals({ ...a, ...spreadsOf(alpha) }, [...SET_SCORES, "kappa", "alpha"]),
    "a label's f1": f1,
    "a label's precision": precision,
    "a label's recall": recall,
    ...compared(a, b, ["micro_f1", "macro_f1", "kappa"]),
  };
}

/** An arm copies the gold with the chance `skill`, and otherwise draws a label as the gold does. */
const oneLabel = (weights) => ({
  item(skill, random) {
    const gold = [pick(weights, random)];
    return { gold, said: twoArms((own) => (random() < own ? gold : [pick(weights, random)]), skill, random) };
  },
  score: (items, resamples, random) => scoreLabels(items, weights.length, resamples, random),
});

const manyLabels = (shares) => ({
  item(skill, random) {
    const has = shares.map((share) => random() < share);
    const answer = (own) => [...shares.keys()].filter((i) => (random() < own ? has[i] : random() < shares[i]));
    return { gold: [...shares.keys()].filter((i) => has[i]), said: twoArms(answer, skill, random) };
  },
  score: (items, resamples, random) => scoreLabels(items, shares.length, resamples, random),
});

/** Three data sets of n items each, on which an arm is not equally good. */
const dataSets = (design) => ({
  item: (skill, random) => [0.5, 1, 1.5].map((power) => design.item(skill ** power, random)),
  score(items, resamples, random) {
    const parts = [0, 1, 2].map((set) => {
      const own = items.map((item) => item[set]);
      const arms = [0, 1].map((arm) =>
        setScores(column(own.map(({ gold, said }) => ({ gold, predicted: said[arm] }))), 4),
      );
      return arms.map(bootstrap(arms, resamples, random));
    });
    const rows = ["micro_f1", "macro_f1"].flatMap((name) => {
      const [a, b] = [0, 1].map((arm) =>
        meanOf(
          parts.map((part) => part[arm][name]),
          "separate",
        ),
      );
      return [
        [`${name}, mean of data sets`, scoreInterval(a)],
        [`${name}, difference of means`, differenceInterval(differenceOf(a, b))],
      ];
    });
    return Object.fromEntries(rows);
  },
});

/** Texts of very unequal length. An arm errs on single entities, or on whole texts at once. */
const spans = (errs) => ({
  item(skill, random) {
    const count = Math.floor(-4 * Math.log(1 - random()));
    const gold = times(count, (i) => [10 * i, 10 * i + 5, pick([4, 1], random)]);
    const spoil = ([start, end, type]) =>
      [[], [[start, end + 1, type]], [[start, end, 1 - type]]][pick([1, 1, 1], random)];
    function answer(own) {
      const chance = errs === "texts" ? Number(random() < own) : own;
      return gold.flatMap((span) => (random() < chance ? [span] : spoil(span)));
    }
    return twoArms(answer, skill, random).map((said) => spanTerms(gold, said));
  },
  score(items, resamples, random) {
    const codes = Int32Array.from(items.keys());
    const arms = [0, 1].map((arm) => spanScores({ codes, values: items.map((item) => item[arm]) }, 2));
    const [a, b] = arms.map(bootstrap(arms, resamples, random));
    return {
      ...intervals(a, ["typed_f1", "typed_precision", "typed_recall", "span_f1", "overlap_f1"]),
      "a type's f1": scoreInterval(a["f1 1"]),
      "typed_f1, difference": differenceInterval(differenceOf(a.typed_f1, b.typed_f1)),
    };
  },
});

/**
 * The horizon is at 1, and a patient's risk is how early their event comes. An arm sees it through noise, or else sees
 * it well in most patients and not at all in the rest.
 */
const cohort = ({ incidence, censoring, errs }) => ({
  item(skill, random, isPopulation) {
    const rank = random();
    const time = Math.log(1 - rank) / Math.log(1 - incidence);
    const leaves = censoring > 0 ? Math.min(3, -Math.log(1 - random()) / censoring) : 3;
    const odds = (own) => Math.log((1 - own) / own) - Math.log((1 - incidence) / incidence);
    function answer(own) {
      const seen =
        errs === "noise" ? odds(rank) + 6 * (1 - own) * normal(random) : odds(random() < own ? rank : random());
      const chance = 1 / (1 + Math.exp(-2 * seen));
      return { risk: seen > 0 ? "high" : "low", score: seen, chance: { all: chance, complete: chance } };
    }
    const followed = { time: Math.min(time, leaves), status: Number(time <= leaves) };
    return { followed, outcome: isPopulation ? { time, status: 1 } : followed, calls: twoArms(answer, skill, random) };
  },
  score(members, resamples, random) {
    const scorer = scorerOf(members, 1, "weight", { seed: random(), place: 0, resamples });
    const kind = censoring > 0 ? "weighted" : "complete";
    const differences = ["auc", "balanced_accuracy"].map((name) => [
      `${name}, difference`,
      scorer.difference(name, 0, 1).difference,
    ]);
    const rows = [...Object.entries(scorer.scores(0)), ...differences].map(([name, own]) => [`${name}, ${kind}`, own]);
    const [outcomes, risks] = [members.map(({ followed }) => followed), members.map(({ calls }) => calls[0].score)];
    return { ...Object.fromEntries(rows), c_index: concordanceIndex(outcomes, risks) };
  },
});

export const designs = {
  "two labels": oneLabel([1, 1]),
  "two labels, one rare": oneLabel([9, 1]),
  "four labels": oneLabel([4, 3, 2, 1]),
  "ten labels, most rare": oneLabel(times(10, (i) => (i + 1) ** -1.5)),
  "several labels an item": manyLabels([0.5, 0.3, 0.3, 0.2, 0.1]),
  "three data sets": dataSets(oneLabel([4, 3, 2, 1])),
  "spans, erring singly": spans("entities"),
  "spans, erring by text": spans("texts"),
  "many events": cohort({ incidence: 0.4, censoring: 0, errs: "noise" }),
  "few events, some missed": cohort({ incidence: 0.15, censoring: 0, errs: "patients" }),
  "many events, some missed, censored": cohort({ incidence: 0.4, censoring: 0.7, errs: "patients" }),
  "few events, censored": cohort({ incidence: 0.15, censoring: 0.4, errs: "noise" }),
};

/**
 * How often each score's interval holds its true value, which is the score of a large uncensored population. Studies
 * that give a score no interval, as when nobody has the event, are left out of its count.
 */
export function simulate(name, { skill, sizes, studies, population, resamples = 200 }) {
  const { item, score } = designs[name];
  const random = seededRandom("coverage", name, skill);
  const everyone = times(population, () => item(skill, random, true));
  const truths = Object.entries(score(everyone, 2, random));
  return sizes.flatMap((n) => {
    const results = times(studies, () =>
      score(
        times(n, () => item(skill, random)),
        resamples,
        random,
      ),
    );
    return truths
      .filter(([, { value }]) => value <= HIGHEST + 0.002)
      .map(([metric, { value: truth }]) => {
        const given = results.map((result) => result[metric]).filter(({ low }) => low !== undefined);
        const held = given.filter(({ low, high }) => low <= truth && truth <= high).length;
        const width = given.reduce((sum, { low, high }) => sum + high - low, 0) / given.length;
        return { design: name, metric, n, truth, coverage: held / given.length, width };
      });
  });
}
