import { at } from "../../../core/at.ts";
import { type Block, decimal, type HeatMapBlock, type Section, type TableBlock } from "../../../core/evaluation.ts";
import { contenders } from "../../comparison/comparison.ts";
import { bestArm } from "../../comparison/verdict.ts";
import { BLANK, firstOf } from "../evaluation/coded-labels.ts";
import type { Findings } from "../evaluation/findings.ts";

const MOST_IN_FIGURE = 25;
const MOST_IN_TABLE = 300;
const MOST_CONFUSIONS = 12;
const OTHERS = "(other labels)";

/** The gold if there is any, and each arm. */
function ratersOf({ design, n }: Findings): string[] {
  return [...(n > 0 ? ["gold"] : []), ...contenders(design).map((i) => at(design.systems, i).name)];
}

function timesGiven({ find }: Findings, rater: string, label: string): number {
  const share = find(rater, "label_share", { label });
  return share?.estimate.defined ? Math.round(share.estimate.value * share.n) : 0;
}

/** At most `most` labels: all in their own order if they fit, or else the commonest, with a sentence that says so. */
function commonest(findings: Findings, most: number): { labels: readonly string[]; cut: string } {
  const { labels } = findings.design;
  if (labels.length <= most) return { labels, cut: "" };
  const raters = ratersOf(findings).slice(0, findings.n > 0 ? 1 : undefined);
  const counts = labels.map((label) => ({
    label,
    count: raters.reduce((sum, rater) => sum + timesGiven(findings, rater, label), 0),
  }));
  return {
    labels: counts
      .sort((a, b) => b.count - a.count)
      .slice(0, most)
      .map(({ label }) => label),
    cut: ` The ${most} commonest of ${labels.length} labels are shown.`,
  };
}

export function countTable(findings: Findings, most = MOST_IN_FIGURE): TableBlock {
  const { labels, cut } = commonest(findings, most);
  const raters = ratersOf(findings);
  const rows = labels.map((label) => [label, ...raters.map((rater) => timesGiven(findings, rater, label))]);
  return { kind: "table", title: "Items given each label", caption: cut.trim(), head: ["Label", ...raters], rows };
}

export function labelSections(findings: Findings): Section[] {
  const { labels, cut } = commonest(findings, MOST_IN_FIGURE);
  const raters = ratersOf(findings);
  const counts = labels.map((label) => raters.map((rater) => timesGiven(findings, rater, label)));
  const largest = Math.max(1, ...counts.flat());
  const countMap: HeatMapBlock = {
    kind: "heat-map",
    name: "label-counts",
    title: "Items given each label",
    caption: `An arm that gives one label far more often than the others do is leaning on it.${cut}`,
    rows: labels,
    columns: raters,
    cells: counts.map((row) => row.map((count) => ({ shade: count / largest, text: String(count) }))),
  };
  return [
    {
      title: "Label counts",
      blocks: [countMap, { ...countTable(findings, MOST_IN_TABLE), title: "The counts as a table", folded: true }],
    },
    ...(findings.n === 0
      ? []
      : [{ title: "Scores by label", blocks: [...perLabel(findings), ...confusions(findings)] }]),
    { title: "Invalid answers and failures", blocks: faults(findings) },
  ];
}

function perLabel(findings: Findings): Block[] {
  const { design, estimate, find } = findings;
  const arms = design.systems
    .filter((system) => system.role !== "baseline" || system.rule === "tfidf" || system.rule === "words")
    .map(({ name }) => name);
  const figure = commonest(findings, MOST_IN_FIGURE);
  const table = commonest(findings, MOST_IN_TABLE);
  const best = at(design.systems, bestArm(findings)).name;
  const cells = figure.labels.map((label) =>
    arms.map((arm) => {
      const f1 = estimate(arm, "f1", { label });
      return f1.defined && f1.low !== undefined ? { shade: f1.value, text: decimal(f1.value) } : undefined;
    }),
  );
  return [
    {
      kind: "heat-map",
      name: "f1-by-label",
      title: "F1 of each label",
      caption: `A blank is a label that neither the arm nor the expert used. metrics.csv has the intervals.${figure.cut}`,
      rows: figure.labels,
      columns: arms,
      cells,
    },
    {
      kind: "table",
      title: `Each label under ${best}`,
      caption: `Precision is the share of the arm's uses of a label that are right. Recall is the share of the expert's uses that it finds.${table.cut}`,
      head: ["Label", "Gold items", "F1", "Precision", "Recall"],
      rows: table.labels.map((label) => [
        label,
        find(best, "f1", { label })?.n ?? 0,
        ...["f1", "precision", "recall"].map((metric) => estimate(best, metric, { label })),
      ]),
      folded: table.labels.length > MOST_IN_FIGURE,
    },
  ];
}

function confusions(findings: Findings): HeatMapBlock[] {
  const { design, coded } = findings;
  const { labels, cut } = commonest(findings, 15);
  const nameOf = (code: number): string => {
    const first = firstOf(coded, code, design.labels.length);
    const label = first === null ? "(invalid)" : (design.labels[first] ?? "(no label)");
    return first === null || first === design.labels.length || labels.includes(label) ? label : OTHERS;
  };
  const best = bestArm(findings);
  const arms = contenders(design);
  return (arms.length > MOST_CONFUSIONS ? [best] : [best, ...arms.filter((i) => i !== best)]).map((i) => {
    const counts = new Map<string, Map<string, number>>(labels.map((label) => [label, new Map()]));
    const columns = new Set(labels);
    for (const [item, gold] of coded.gold.entries()) {
      if (gold === BLANK) continue;
      const said = nameOf(at(at(coded.systems, i), item));
      // That cell would mix right answers with wrong ones.
      if (said === OTHERS && nameOf(gold) === OTHERS) continue;
      const row = counts.get(nameOf(gold)) ?? new Map();
      counts.set(nameOf(gold), row.set(said, (row.get(said) ?? 0) + 1));
      columns.add(said);
    }
    const cells = [...counts.values()].map((row) => {
      const total = [...row.values()].reduce((sum, count) => sum + count, 0);
      return [...columns].map((label) =>
        row.has(label) ? { shade: (row.get(label) ?? 0) / total, text: String(row.get(label)) } : undefined,
      );
    });
    const { name } = at(design.systems, i);
    const caption = `Rows are the expert's first label and columns the arm's. Shade is the share of the row.${cut && `${cut} Items on which both gave one of the others are left out.`}`;
    return {
      kind: "heat-map",
      name: `confusions-${name}`,
      title: `Confusions of ${name}`,
      caption,
      rows: [...counts.keys()],
      columns: [...columns],
      cells,
      folded: i !== best,
    };
  });
}

function faults({ design, coded, estimate }: Findings): Block[] {
  const arms = contenders(design).map((i) => ({
    name: at(design.systems, i).name,
    seen: [...at(coded.faults, i)].sort((a, b) => b[1] - a[1]),
  }));
  if (arms.every(({ seen }) => seen.length === 0))
    return [{ kind: "text", text: "Every answer is made of labels from the list, and no item failed." }];
  return [
    {
      kind: "table",
      title: "Share of items",
      caption:
        "An answer is invalid if it names anything outside the label set, or nothing. An item failed if the model gave no answer.",
      head: ["Arm", "Invalid", "Failed"],
      rows: arms.map(({ name }) => [name, estimate(name, "invalid_rate"), estimate(name, "failed_rate")]),
    },
    {
      kind: "table",
      title: "The commonest, up to five an arm",
      caption: "predictions.csv has every one.",
      head: ["Arm", "What it said, or why it failed", "Items"],
      rows: arms.flatMap(({ name, seen }) =>
        seen.slice(0, 5).map(([text, count]) => [name, { text, tone: "long" } as const, count]),
      ),
    },
  ];
}
