// The PRISMA 2020 flow diagram, as far as screening titles and abstracts goes.
import type { FlowBlock } from "../../core/blocks.ts";
import { grouped } from "../../core/grouped.ts";
import { clipped, fold } from "../../core/words.ts";
import { WITHOUT_DUPLICATES } from "../../data/corpus/select.ts";
import type { Flow } from "../task.ts";
import { outcomeOf, reasonsOf } from "./outcome.ts";
import type { ScreenedRow } from "./types.ts";

const MOST_REASONS = 6;

export function countsOf(items: readonly ScreenedRow["item"][], { sources, removed }: Flow) {
  const sum = (pairs: Flow["sources"]): number => pairs.reduce((total, [, count]) => total + count, 0);
  const outcomes = grouped(items, outcomeOf);
  const [included = 0, maybe = 0, excluded = 0, conflicts = 0, unscreened = 0] = (
    ["include", "maybe", "exclude", "in conflict", "not screened"] as const
  ).map((outcome) => outcomes.get(outcome)?.length);
  const duplicates = sum(removed.filter(([stage]) => stage === WITHOUT_DUPLICATES));
  const screened = items.length - unscreened;
  return {
    identified: sum(sources),
    duplicates,
    removed: sum(removed) - duplicates,
    unscreened,
    screened,
    excluded,
    conflicts,
    included,
    maybe,
  };
}

const counting = (what: string, count: number | ""): string =>
  `${what} (n = ${count.toLocaleString("en-US") || "   "})`;

/** Each record counts under its first reason. */
function reasonLines(items: readonly ScreenedRow["item"][]): string[] {
  const reasons = items.filter((item) => outcomeOf(item) === "exclude").map((item) => reasonsOf(item)[0] ?? "");
  const commonest = [...grouped(reasons.filter(Boolean), fold).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_REASONS);
  const rest = reasons.length - commonest.flat().length;
  const lines = commonest.map(([reason = "", ...more]) => counting(clipped(reason, 60), 1 + more.length));
  return lines.length > 0 && rest > 0 ? [...lines, counting("Another reason, or none given", rest)] : lines;
}

export function prismaDiagram(items: readonly ScreenedRow["item"][], flow: Flow): FlowBlock {
  const counts = countsOf(items, flow);
  const some = (what: string, count: number): string[] => (count > 0 ? [counting(what, count)] : []);
  const known = items.filter(({ input }) => input.isKnown).length;
  return {
    kind: "flow",
    name: "prisma",
    title: "PRISMA 2020 flow diagram",
    caption: "The dashed boxes are for the full texts. Fill them in, in the SVG file.",
    steps: [
      {
        phase: "Identification",
        box: [
          counting("Records identified", counts.identified),
          ...flow.sources.map(([name, count]) => counting(name, count)),
        ],
        aside: [
          "Records removed before screening",
          counting("Duplicate records", counts.duplicates),
          ...some("For other reasons", counts.removed),
        ],
      },
      {
        phase: "Screening",
        box: [counting("Records to screen", items.length)],
        aside: [counting("Records not screened", counts.unscreened)],
      },
      {
        phase: "Screening",
        box: [counting("Records screened", counts.screened), ...some("Known beforehand to be included", known)],
        aside: [counting("Records excluded", counts.excluded), ...reasonLines(items)],
        besides: some("Conflicts not yet settled", counts.conflicts),
      },
      {
        phase: "Screening",
        box: [
          counting("Reports sought for retrieval", counts.included + counts.maybe),
          ...some("Of those, marked maybe", counts.maybe),
        ],
        aside: [counting("Reports not retrieved", "")],
      },
      {
        phase: "Screening",
        box: [counting("Reports assessed for eligibility", "")],
        aside: [counting("Reports excluded", "")],
      },
      { phase: "Included", box: [counting("Studies included in review", "")], aside: [] },
    ],
  };
}
