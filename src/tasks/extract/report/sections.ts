import { at } from "../../../core/at.ts";
import { type Block, decimal, type Section, type TableBlock } from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { differenceSection, groupSection, scoreBars } from "../../comparison/blocks.ts";
import { type Comparison, contenders } from "../../comparison/comparison.ts";
import { bestArm } from "../../comparison/verdict.ts";
import type { CodedSpans, Design } from "../evaluation/coded-spans.ts";

export function scoreTable({ systems, estimate, n }: Comparison): TableBlock {
  const metrics = ["typed_f1", "typed_precision", "typed_recall", "span_f1", "overlap_f1"];
  return {
    kind: "table",
    title: `Scores on ${counted(n, "text")}, with 95% intervals`,
    head: ["Arm", "Typed F1", "Precision", "Recall", "Span F1", "Overlap F1"],
    rows: systems.map(({ name }) => [name, ...metrics.map((metric) => estimate(name, metric))]),
  };
}

export function countTable(design: Design, coded: CodedSpans, scored: boolean): TableBlock {
  const arms = contenders(design);
  return {
    kind: "table",
    title: "Entities of each type",
    head: ["Type", ...(scored ? ["Gold"] : []), ...arms.map((i) => at(design.systems, i).name)],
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
    "F1 runs from 0 to 1, and is high only if an arm finds the expert's entities (recall) and adds few others (precision). " +
    "Typed F1 needs the very same words and type, span F1 the same words, and overlap F1 the same type on words that overlap. " +
    "A baseline shows what can be had with no model: by marking words at random, or by looking them up in a dictionary.";
  return [
    { title: "Scores", blocks: [scoreBars(comparison), { kind: "text", text: guide }, scoreTable(comparison)] },
    differenceSection(comparison),
    { title: "Scores by type", blocks: design.types.length > 1 ? typeBlocks(comparison, design, coded) : [] },
    groupSection(comparison, { column: design.options.data.group, values: coded.groups.keys(), arms }),
  ];
}

function typeBlocks(comparison: Comparison, { systems, types }: Design, coded: CodedSpans): Block[] {
  const { estimate } = comparison;
  const best = bestArm(comparison);
  const map: Block = {
    kind: "heat-map",
    name: "types",
    title: "Each type's F1",
    caption:
      "Brackets hold the number of gold entities. A cell is blank where neither the arm nor the gold has the type.",
    rows: types.map((name, type) => `${name} (${coded.gold[type]})`),
    columns: systems.map(({ name }) => name),
    cells: types.map((label, type) =>
      systems.map(({ name }, i) => {
        const f1 = estimate(name, "f1", { label });
        return f1.defined && (coded.gold[type] || coded.found[i]?.[type])
          ? { shade: f1.value, text: decimal(f1.value) }
          : undefined;
      }),
    ),
  };
  const tables = contenders(comparison).map((i): Block => {
    const { name } = at(systems, i);
    return {
      kind: "table",
      title: `${name}: each type, with 95% intervals`,
      folded: i !== best,
      head: ["Type", "Gold", "F1", "Precision", "Recall"],
      rows: types.map((label, type) => [
        label,
        at(coded.gold, type),
        ...["f1", "precision", "recall"].map((metric) => estimate(name, metric, { label })),
      ]),
    };
  });
  return [map, ...tables];
}
