import { at } from "../../../core/at.ts";
import type { Block, Section, TableBlock } from "../../../core/blocks.ts";
import { decimal } from "../../../core/estimate.ts";
import { counted } from "../../../core/words.ts";
import { differenceSection, FEWEST_SHOWN, groupSection } from "../../../scoring/blocks.ts";
import { type Comparison, contenders } from "../../../scoring/comparison.ts";
import { bestArm } from "../../../scoring/verdict.ts";
import type { CodedSpans, Design } from "../evaluation/coded-spans.ts";

export function scoreTable({ systems, estimate, n }: Comparison): TableBlock {
  const metrics = ["typed_f1", "typed_precision", "typed_recall", "span_f1", "overlap_f1"];
  return {
    kind: "table",
    title: `Scores on ${counted(n, "text")}, with 95% intervals`,
    head: ["Model", "Typed F1", "Precision", "Recall", "Span F1", "Overlap F1"],
    rows: systems.map(({ name }) => [name, ...metrics.map((metric) => estimate(name, metric))]),
  };
}

export function countTable(design: Design, coded: CodedSpans, scored: boolean): TableBlock {
  const arms = contenders(design);
  return {
    kind: "table",
    title: "Entities of each type",
    head: ["Type", ...(scored ? ["Expert"] : []), ...arms.map((i) => at(design.systems, i).name)],
    rows: design.types.map((name, type) => [
      name,
      ...(scored ? [at(coded.gold, type)] : []),
      ...arms.map((i) => at(at(coded.found, i), type)),
    ]),
  };
}

export function scoreSections(comparison: Comparison, design: Design, coded: CodedSpans): Section[] {
  const arms = design.systems.map(({ name }) => name);
  const guide =
    "F1 runs from 0 to 1, and is high only if a model finds the expert's entities (recall) and adds few others (precision). " +
    "Typed F1 needs the very same words and type, span F1 the same words, and overlap F1 the same type on words that overlap. " +
    "A baseline shows what can be had with no model: by marking words at random, or by looking them up in a dictionary.";
  return [
    { title: "All the scores", blocks: [scoreTable(comparison), { kind: "text", text: guide }] },
    differenceSection(comparison),
    { title: "Scores by type", blocks: design.types.length > 1 ? typeBlocks(comparison, design, coded) : [] },
    groupSection(comparison, { column: design.options.data.group, values: coded.groups.keys(), arms }),
  ];
}

function typeBlocks(comparison: Comparison, { systems, types }: Design, coded: CodedSpans): Block[] {
  const { estimate } = comparison;
  const best = bestArm(comparison);
  const common = types
    .map((label, type) => ({ label, count: at(coded.gold, type) }))
    .filter(({ count }) => count >= FEWEST_SHOWN);
  if (common.length === 0) return [];
  const map: Block = {
    kind: "heat-map",
    name: "types",
    title: "Each type's F1",
    caption: `Brackets hold the number of the expert's entities. A type with under ${FEWEST_SHOWN} is left to metrics.csv.`,
    rows: common.map(({ label, count }) => `${label} (${count})`),
    columns: systems.map(({ name }) => name),
    cells: common.map(({ label }) =>
      systems.map(({ name }) => {
        const f1 = estimate(name, "f1", { label });
        return f1.defined ? { shade: f1.value, text: decimal(f1.value) } : undefined;
      }),
    ),
  };
  const tables = contenders(comparison).map((i): Block => {
    const { name } = at(systems, i);
    return {
      kind: "table",
      title: `${name}: each type, with 95% intervals`,
      folded: i !== best,
      head: ["Type", "Expert's entities", "F1", "Precision", "Recall"],
      rows: common.map(({ label, count }) => [
        label,
        count,
        ...["f1", "precision", "recall"].map((metric) => estimate(name, metric, { label })),
      ]),
    };
  });
  return [map, ...tables];
}
