// The order of a report's sections, and which of them are open.
import type { Block, Section } from "../core/blocks.ts";
import type { Evaluation } from "../core/evaluation.ts";
import type { Arm } from "../core/item.ts";
import type { PageSection } from "./page.tsx";
import { readableNames, renamed, renamerOf } from "./readable-names.ts";

export interface ReportPart {
  readonly name: string;
  readonly arms: readonly Arm[];
  readonly evaluation: Evaluation;
  /** Which rows were read. */
  readonly intake: Section;
}

export interface Report {
  readonly title: string;
  /** What is said of all the parts together. Its first section opens a report of several. */
  readonly opening: readonly Section[];
  readonly parts: readonly ReportPart[];
  readonly closing: readonly Section[];
}

/** `isRecord` marks those that say how the run was done, and hold no result. */
type Placed = Section & Pick<PageSection, "part" | "standing"> & { readonly isRecord?: true };

const sentencesOf = (texts: readonly string[] = []): Block[] => texts.map((text) => ({ kind: "text", text }));

/** What was found, how far to trust it, and then the details. */
function sectionsOf({ evaluation, intake }: ReportPart, between: readonly Section[]): Placed[] {
  const { alarms = [], found, figure, verdict, evidence, sections, items } = evaluation;
  const first: Block[] = [
    ...alarms.map((text): Block => ({ kind: "text", text, alarm: true })),
    ...sentencesOf(found),
    ...(figure ? [{ ...figure, folded: false }] : []),
  ];
  const second: Block[] = [
    { kind: "points", points: verdict },
    ...evidence.filter((block) => !("name" in block && block.name === figure?.name)),
  ];
  const shown = new Set([...first, ...second].flatMap((block) => ("name" in block ? block.name : [])));
  const isNew = (block: Block): boolean => !("name" in block && shown.has(block.name));
  return [
    { title: "What was found", blocks: first, standing: "lead" },
    { title: "How far to trust it", blocks: second, standing: "open" },
    ...[...sections, ...between, items, intake].map(
      ({ title, blocks }): Placed => ({ title, blocks: blocks.filter(isNew), standing: "folded" }),
    ),
  ];
}

function namesSection(names: ReadonlyMap<string, string>): Section {
  const rows = [...names].map(([name, shown]) => [shown, { text: name, tone: "long" } as const]);
  const table: Block = {
    kind: "table",
    title: "What the files and flags call each model and baseline",
    head: ["Here", "There"],
    rows,
  };
  return { title: "Names in the files", blocks: rows.length > 0 ? [table] : [] };
}

export function layOut({ opening, parts, closing }: Report): Placed[] {
  const isOne = parts.length === 1;
  const names = readableNames(
    parts.flatMap(({ evaluation }) => evaluation.metrics.flatMap(({ arm, versus }) => [arm, versus ?? arm])),
    parts.flatMap(({ arms }) => arms),
  );
  const rename = renamerOf(names);
  const placed: Placed[] = [
    ...(isOne ? [] : opening.map((section, i): Placed => ({ ...section, standing: i === 0 ? "open" : "folded" }))),
    ...parts.flatMap((own) =>
      sectionsOf(own, isOne ? opening : []).map((section) => ({ ...section, part: isOne ? undefined : own.name })),
    ),
    ...[...closing, namesSection(names)].map((section): Placed => ({ ...section, standing: "folded", isRecord: true })),
  ];
  return placed
    .map((section) => ({
      ...section,
      title: rename(section.title),
      blocks: section.blocks.filter(hasContent).map((block) => renamed(block, rename)),
    }))
    .filter(({ blocks }) => blocks.length > 0);
}

function hasContent(block: Block): boolean {
  if (block.kind === "bars") return block.bars.some(({ estimate }) => estimate.defined);
  if (block.kind === "table") return block.rows.length > 0;
  if (block.kind === "cards") return block.cards.length > 0;
  return block.kind !== "points" || block.points.length > 0;
}
