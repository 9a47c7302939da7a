import { at } from "../../core/at.ts";
import type { Evaluation } from "../../core/evaluation.ts";
import { grouped } from "../../core/grouped.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { agreementTable, expertsAgreement } from "../../scoring/agreement.ts";
import { differenceSection, FEWEST_SHOWN, groupSection } from "../../scoring/blocks.ts";
import { contenders, lookUp } from "../../scoring/comparison.ts";
import { caveats, comparisonMethods, intervalMethods, scoredVerdict } from "../../scoring/verdict.ts";
import { type Design, type Kept, measure } from "./evaluation/measure.ts";
import { Cards } from "./report/cards.ts";
import {
  checkingVerdict,
  coverageFigure,
  detailTable,
  type Findings,
  scoreTable,
  shownFields,
} from "./report/scores.ts";
import { doubtsOf, nounOf, sourceTable, statedBars, valuesFound, valueTable } from "./report/values.ts";
import type { PredictedRow } from "./types.ts";

export function evaluate(rows: Iterable<PredictedRow>, design: Design): Evaluation {
  const { systems, options, lead, lexical } = design;
  const cards = new Cards(design);
  const items = Array.from(rows, (row): Kept => {
    cards.add(row);
    return { group: row.item.group, gold: row.item.gold, said: row.arms };
  });
  const whole = measure(items, design, "in this data set");
  const groups = [...grouped(items, ({ group }) => group)].flatMap(([group, members]) =>
    group === undefined ? [] : { group, members },
  );
  const agreement = design.fields.flatMap((field) => expertsAgreement(items, field, design.context.judged.experts));
  const metrics = [
    ...whole.metrics,
    ...agreement,
    ...groups.flatMap(({ group, members }) =>
      measure(members, design, `in the group ${quoted(group)}`).metrics.map((row) => ({ ...row, group })),
    ),
  ];
  const { n, pairs } = whole;
  const findings: Findings = { ...design, n, pairs, total: items.length, ...lookUp(metrics) };
  const isShown = shownFields(findings).length > 0;
  const scores = new Map(whole.scores.map(({ accuracy }, i) => [at(systems, i).name, accuracy]));
  const byGroup = {
    column: options.data.group,
    values: groups.map(({ group }) => group),
    arms: systems.map(({ name }) => name),
  };
  return {
    headlines: n > 0 ? [{ metric: "accuracy", title: "Accuracy", floor: 0, n, scores }] : [],
    tags: {},
    metrics,
    found: valuesFound(items, design),
    figure: statedBars(items, design),
    verdict: [
      ...(n > 0
        ? [...scoredVerdict(findings), ...checkingVerdict(findings)]
        : [
            "No expert has filled in the form without seeing the answers, so nothing here says how often the model is right. Have one do so for a sample (“Label a sample” in the app, or coldread sheet).",
          ]),
      ...doubtsOf(items, design),
      ...caveats(findings, "value"),
    ],
    evidence: isShown ? [scoreTable(findings, [lead, lexical]), coverageFigure(items, findings)] : [],
    summary: n > 0 ? scoreTable(findings, [...contenders(design), lexical], 1) : sourceTable(items, design),
    sections: [
      { title: "The values", blocks: [valueTable(items, design), sourceTable(items, design)] },
      { title: "All the scores", blocks: [detailTable(findings), ...agreementTable(agreement)] },
      ...(n >= FEWEST_SHOWN ? [differenceSection(findings), groupSection(findings, byGroup)] : []),
    ],
    items: cards.section(),
    methods: methodsOf(findings),
  };
}

function methodsOf(findings: Findings): string {
  const { fields, options, described, context, total, n } = findings;
  const rules = fields.flatMap(({ name, take, counts }) =>
    take && !counts ? `${take === "any" ? "any positive" : `the ${take}`} value of ${name}` : [],
  );
  const daysOf = (key: "days-before" | "days-after"): string =>
    options[key] === undefined ? "any time" : counted(options[key], "day");
  return [
    `A form of ${counted(fields.length, "field")} was filled in for ${counted(total, nounOf(findings))}.`,
    ...described,
    context.arms.some(({ kept }) => !kept) &&
      "The form's patterns, aliases and phrases were taken at their word, and its rules filled in what was not stated. Numbers and dates were parsed from exact slices of the text, with units converted.",
    options.by !== undefined &&
      "Where a patient's documents gave different values, that of an amended report or else that with the highest summed score was taken, and the conflict was flagged.",
    options.by !== undefined &&
      rules.length > 0 &&
      `But ${listed(rules, rules.length)} was taken, after amended reports had replaced their originals.`,
    options.around !== undefined &&
      `Only documents from ${daysOf("days-before")} before to ${daysOf("days-after")} after the date in ${quoted(options.around)} were read.`,
    n > 0 &&
      `Values were scored against an expert's for ${counted(n, nounOf(findings))}; a blank was not scored${context.judged.experts.length > 1 ? ", nor a value on which the experts disagreed unless that was settled" : ""}. Baselines were the form's matches alone, and the expert's commonest value.`,
    n > 0 && `${intervalMethods(context, `${nounOf(findings)}s`)} ${comparisonMethods(findings)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
