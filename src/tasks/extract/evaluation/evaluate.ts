import { at } from "../../../core/at.ts";
import {
  type Block,
  decimal,
  type Evaluation,
  type Metric,
  type Section,
  type TableBlock,
} from "../../../core/evaluation.ts";
import { counted, listed, quoted } from "../../../core/words.ts";
import { differenceSection, groupSection, scoreBars } from "../../contest/blocks.ts";
import { type Contest, contenders, lookUp } from "../../contest/contest.ts";
import { bestArm, caveats, countsOf, scoredVerdict } from "../../contest/verdict.ts";
import { metricNames } from "../options.ts";
import type { PredictedRow } from "../types.ts";
import { MarkedTexts } from "./cards.ts";
import { measure } from "./measure.ts";
import { methodsOf } from "./methods.ts";
import { type Design, type Tally, tallyRows } from "./tally.ts";

export function evaluate(rows: Iterable<PredictedRow>, design: Design): Evaluation {
  const { systems, types } = design;
  const texts = new MarkedTexts(design);
  const tally = tallyRows(rows, design, (row) => texts.add(row));
  const total = at(tally.codes, 0).length;
  const whole = measure(tally, design, [...at(tally.codes, 0).keys()], "in this data set");
  const metrics = [
    ...whole.metrics,
    ...contenders(design).flatMap((i) =>
      types.map((label, type): Metric => {
        const estimate = { defined: true, value: at(at(tally.found, i), type) } as const;
        return { arm: at(systems, i).name, label, metric: "count", estimate, n: total };
      }),
    ),
    ...[...tally.groups].flatMap(([group, members]) =>
      measure(tally, design, members, `in the group ${quoted(group)}`).metrics.map((metric) => ({ ...metric, group })),
    ),
  ];
  const { n, comparisons } = whole;
  const contest: Contest = { ...design, n, total, comparisons, ...lookUp(metrics) };
  const looped = countsOf(contest, "looped_rate");
  const counts = countTable(design, tally, n > 0);
  return {
    headlines: (n > 0 ? (["span_f1", "typed_f1"] as const) : []).map((metric) => ({
      metric,
      title: `Entities, ${metricNames[metric]}`,
      n,
      scores: new Map(
        systems.flatMap(({ name }, i) =>
          [whole.scores[i]?.[metric] ?? []].flat().map((score) => [name, score] as const),
        ),
      ),
    })),
    tags: { types: types.length > 1 ? "several" : "one" },
    metrics,
    verdict: [
      ...(n > 0
        ? scoredVerdict(contest)
        : ["No text has an expert's entities, so nothing here says how often the answers are right."]),
      ...caveats(contest, "entity"),
      ...(looped.length > 0
        ? [`Stopped for repeating itself, with the entities up to there kept: ${listed(looped, 6)}.`]
        : []),
    ],
    summary: n > 0 ? scoreTable(contest) : counts,
    sections: [...(n > 0 ? scoreSections(contest, design, tally) : []), { title: "What was found", blocks: [counts] }],
    items: texts.section(),
    methods: methodsOf(contest, design),
  };
}

function scoreTable({ systems, estimate, n }: Contest): TableBlock {
  const metrics = ["typed_f1", "typed_precision", "typed_recall", "span_f1", "overlap_f1"];
  return {
    kind: "table",
    title: `Scores on ${counted(n, "text")}, with 95% intervals`,
    head: ["Arm", "Typed F1", "Precision", "Recall", "Span F1", "Overlap F1"],
    rows: systems.map(({ name }) => [name, ...metrics.map((metric) => estimate(name, metric))]),
  };
}

function countTable(design: Design, tally: Tally, scored: boolean): TableBlock {
  const arms = contenders(design);
  return {
    kind: "table",
    title: "Entities of each type",
    head: ["Type", ...(scored ? ["Gold"] : []), ...arms.map((i) => at(design.systems, i).name)],
    rows: design.types.map((name, type) => [
      name,
      ...(scored ? [at(tally.gold, type)] : []),
      ...arms.map((i) => at(at(tally.found, i), type)),
    ]),
  };
}

function scoreSections(contest: Contest, design: Design, tally: Tally): Section[] {
  const arms = design.systems.map(({ name }) => name);
  const guide =
    "F1 runs from 0 to 1, and is high only if an arm finds the expert's entities (recall) and adds few others (precision). " +
    "Typed F1 needs the very same words and type, span F1 the same words, and overlap F1 the same type on words that overlap. " +
    "A baseline shows what can be had with no model: by marking words at random, or by looking them up in a dictionary.";
  return [
    { title: "Scores", blocks: [scoreBars(contest), { kind: "text", text: guide }, scoreTable(contest)] },
    differenceSection(contest),
    { title: "Scores by type", blocks: design.types.length > 1 ? typeBlocks(contest, design, tally) : [] },
    groupSection(contest, { column: design.options.data.group, values: tally.groups.keys(), arms }),
  ];
}

function typeBlocks(contest: Contest, { systems, types }: Design, tally: Tally): Block[] {
  const { estimate } = contest;
  const best = bestArm(contest);
  const map: Block = {
    kind: "heat-map",
    name: "types",
    title: "Each type's F1",
    caption:
      "Brackets hold the number of gold entities. A cell is blank where neither the arm nor the gold has the type.",
    rows: types.map((name, type) => `${name} (${tally.gold[type]})`),
    columns: systems.map(({ name }) => name),
    cells: types.map((label, type) =>
      systems.map(({ name }, i) => {
        const f1 = estimate(name, "f1", { label });
        return f1.defined && (tally.gold[type] || tally.found[i]?.[type])
          ? { shade: f1.value, text: decimal(f1.value) }
          : undefined;
      }),
    ),
  };
  const tables = contenders(contest).map((i): Block => {
    const { name } = at(systems, i);
    return {
      kind: "table",
      title: `${name}: each type, with 95% intervals`,
      folded: i !== best,
      head: ["Type", "Gold", "F1", "Precision", "Recall"],
      rows: types.map((label, type) => [
        label,
        at(tally.gold, type),
        ...["f1", "precision", "recall"].map((metric) => estimate(name, metric, { label })),
      ]),
    };
  });
  return [map, ...tables];
}
