import { at } from "../../core/at.ts";
import { shareText } from "../../core/estimate.ts";
import type { Evaluation, Metric } from "../../core/evaluation.ts";
import { quoted } from "../../core/words.ts";
import { FEWEST_SHOWN, scoreBars } from "../../scoring/blocks.ts";
import { type Comparison, contenders, lookUp } from "../../scoring/comparison.ts";
import { caveatsOf } from "../../scoring/standing.ts";
import { bestArm, caveats, countsOf, scoredVerdict } from "../../scoring/verdict.ts";
import { codeRows, type Design } from "./evaluation/coded-spans.ts";
import { measure } from "./evaluation/measure.ts";
import { metricNames } from "./options.ts";
import { alarmsOf } from "./report/alarms.ts";
import { MarkedTexts } from "./report/cards.ts";
import { CommonestTerms } from "./report/commonest-terms.ts";
import { methodsOf } from "./report/methods-text.ts";
import { countTable, scoreSections, scoreTable } from "./report/sections.ts";
import type { PredictedRow } from "./types.ts";

export function evaluate(rows: Iterable<PredictedRow>, design: Design): Evaluation {
  const { systems, types } = design;
  const texts = new MarkedTexts(design);
  const terms = new CommonestTerms(design);
  const coded = codeRows(rows, design, (row) => {
    texts.add(row);
    terms.add(row);
  });
  const total = at(coded.codes, 0).length;
  const whole = measure(coded, design, [...at(coded.codes, 0).keys()], "in this data set");
  const metrics = [
    ...whole.metrics,
    ...contenders(design).flatMap((i) =>
      types.map((label, type): Metric => {
        const estimate = { defined: true, value: at(at(coded.found, i), type) } as const;
        return { arm: at(systems, i).name, label, metric: "count", estimate, n: total };
      }),
    ),
    ...[...coded.groups].flatMap(([group, members]) =>
      measure(coded, design, members, `in the group ${quoted(group)}`).metrics.map((metric) => ({ ...metric, group })),
    ),
  ];
  const { n, pairs } = whole;
  const comparison: Comparison = { ...design, n, total, pairs, ...lookUp(metrics) };
  const looped = countsOf(comparison, "looped_rate");
  const counts = countTable(design, coded, n > 0);
  const best = bestArm(comparison);
  const { sentences, figure } = terms.found(best, coded);
  const isShown = n >= FEWEST_SHOWN;
  const [recall, precision] = ["typed_recall", "typed_precision"].map((metric) =>
    comparison.estimate(at(systems, best).name, metric),
  );
  const agreement =
    recall?.defined && precision?.defined
      ? [
          `${at(systems, best).name} found ${shareText(recall)} of the expert's entities, and ${shareText(precision)} of its own were right, to the very word and type.`,
        ]
      : [];
  return {
    found: sentences,
    figure,
    evidence: isShown ? [scoreBars(comparison)] : [],
    headlines: (n > 0 ? (["span_f1", "typed_f1"] as const) : []).map((metric) => ({
      metric,
      title: `Entities, ${metricNames[metric]}`,
      floor: 0,
      n,
      scores: new Map(
        systems.flatMap(({ name }, i) =>
          [whole.scores[i]?.[metric] ?? []].flat().map((score) => [name, score] as const),
        ),
      ),
    })),
    tags: { types: types.length > 1 ? "several" : "one" },
    metrics,
    alarms: alarmsOf(coded, design),
    verdict: [
      ...(n > 0
        ? [...agreement, ...scoredVerdict(comparison)]
        : ["No text has an expert's entities, so nothing here says how often the answers are right."]),
      ...caveats(comparison, "entity"),
      ...caveatsOf([["Stopped for repeating itself, with the entities up to there kept", looped]]),
    ],
    summary: n > 0 ? scoreTable(comparison) : counts,
    sections: [...(isShown ? scoreSections(comparison, design, coded) : []), { title: "Counts", blocks: [counts] }],
    items: texts.section(),
    methods: methodsOf(comparison, design),
  };
}
