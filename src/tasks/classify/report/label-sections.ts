import { at } from "../../../core/at.ts";
import type { Block, HeatMapBlock, Section, TableBlock } from "../../../core/blocks.ts";
import { decimal, percent } from "../../../core/estimate.ts";
import { listed } from "../../../core/words.ts";
import { FEWEST_SHOWN } from "../../../scoring/blocks.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { bestArm } from "../../../scoring/verdict.ts";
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

const headingOf = ({ n, total }: Findings, rater: string): string =>
  rater === "gold" ? `Expert (of ${n})` : n > 0 ? `${rater} (of ${total})` : rater;

function timesGiven({ find }: Findings, rater: string, label: string): number {
  const share = find(rater, "label_share", { label });
  return share?.estimate.defined ? Math.round(share.estimate.value * share.n) : 0;
}

interface Shown {
  readonly labels: readonly string[];
  readonly cut: string;
}

/** At most `most` labels: all in their own order if they fit, or else the commonest, with a sentence that says so. */
function commonest(findings: Findings, most: number): Shown {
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
  return {
    kind: "table",
    title: "Items given each label",
    caption: cut.trim(),
    head: ["Label", ...raters.map((rater) => headingOf(findings, rater))],
    rows,
  };
}

export function labelSections(findings: Findings): Section[] {
  const isShown = findings.n >= FEWEST_SHOWN;
  return [
    { title: "Scores by label", blocks: isShown ? [...perLabel(findings), ...confusions(findings)] : [] },
    { title: "Label counts", blocks: [countTable(findings, MOST_IN_TABLE), ...shareMap(findings)] },
    { title: "Invalid answers and failures", blocks: faults(findings) },
  ];
}

/** In shares, since the expert may have seen far fewer items than the models. */
function shareMap(findings: Findings): HeatMapBlock[] {
  const { labels, cut } = commonest(findings, MOST_IN_FIGURE);
  const raters = ratersOf(findings);
  const shares = labels.map((label) =>
    raters
      .map((rater) => findings.estimate(rater, "label_share", { label }))
      .map((share) => (share.defined ? share.value : 0)),
  );
  const largest = Math.max(0.01, ...shares.flat());
  const map: HeatMapBlock = {
    kind: "heat-map",
    name: "label-counts",
    title: "The share of items given each label",
    caption: `A model that gives one label far more often than the others do is leaning on it.${cut}`,
    rows: labels,
    columns: raters.map((rater) => headingOf(findings, rater)),
    cells: shares.map((row) => row.map((share) => ({ shade: share / largest, text: percent(share) }))),
  };
  return raters.length > 1 ? [map] : [];
}

function perLabel(findings: Findings): Block[] {
  const { design, estimate, find } = findings;
  const arms = design.systems
    .filter((system) => system.role !== "baseline" || system.rule === "tfidf" || system.rule === "words")
    .map(({ name }) => name);
  const best = at(design.systems, bestArm(findings)).name;
  const isCommon = (label: string): boolean => (find(best, "f1", { label })?.n ?? 0) >= FEWEST_SHOWN;
  function shown(most: number): Shown {
    const { labels, cut } = commonest(findings, most);
    return { labels: labels.filter(isCommon), cut };
  }
  const [figure, table] = [shown(MOST_IN_FIGURE), shown(MOST_IN_TABLE)];
  const rare = design.labels.filter((label) => !isCommon(label));
  const tooRare: Block[] =
    rare.length > 0
      ? [
          {
            kind: "text",
            text: `The expert gave these to under ${FEWEST_SHOWN} items, too few to score: ${listed(rare)}.`,
          },
        ]
      : [];
  if (figure.labels.length === 0) return tooRare;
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
      caption: `metrics.csv has the intervals.${figure.cut}`,
      rows: figure.labels,
      columns: arms,
      cells,
    },
    {
      kind: "table",
      title: `Each label under ${best}`,
      caption: `Precision is the share of the model's uses of a label that are right. Recall is the share of the expert's uses that it finds.${table.cut}`,
      head: ["Label", "Expert's items", "F1", "Precision", "Recall"],
      rows: table.labels.map((label) => [
        label,
        find(best, "f1", { label })?.n ?? 0,
        ...["f1", "precision", "recall"].map((metric) => estimate(best, metric, { label })),
      ]),
      folded: table.labels.length > MOST_IN_FIGURE,
    },
    ...tooRare,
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
    const caption = `Rows are the expert's first label and columns the model's. Shade is the share of the row.${cut && `${cut} Items on which both gave one of the others are left out.`}`;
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
  if (arms.every(({ seen }) => seen.length === 0)) return [];
  return [
    {
      kind: "table",
      title: "Share of items",
      caption:
        "An answer is invalid if it names anything outside the label set, or nothing. An item failed if the model gave no answer.",
      head: ["Model", "Invalid", "Failed"],
      rows: arms.map(({ name }) => [name, estimate(name, "invalid_rate"), estimate(name, "failed_rate")]),
    },
    {
      kind: "table",
      title: "The commonest, up to five a model",
      caption: "predictions.csv has every one.",
      head: ["Model", "What it said, or why it failed", "Items"],
      rows: arms.flatMap(({ name, seen }) =>
        seen.slice(0, 5).map(([text, count]) => [name, { text, tone: "long" } as const, count]),
      ),
    },
  ];
}
