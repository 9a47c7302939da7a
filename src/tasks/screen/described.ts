// What the reports of a review and of a replay share.
import type { LinesBlock } from "../../core/blocks.ts";
import { foundAfterEach } from "./replay.ts";

const MOST_POINTS = 300;

export const orderMethods = (encoder: string | undefined): string =>
  `Records were shown in the order of their likeness to the eligibility criteria until one was included and one excluded. From then on they were ordered by a linear support vector machine on the TF-IDF weights of the title and abstract${encoder ? ` and the title's embedding by ${encoder}` : ""}, which was trained again as the reviewer decided. No record was excluded by the software.`;

/** The includes that were found, against the records screened. */
export function foundPlot(
  curves: readonly { name: string; included: readonly boolean[]; left: number }[],
  caption = "",
): LinesBlock[] {
  const series = curves.flatMap(({ name, included }) => {
    const points = [0, ...foundAfterEach(included)].map((value, x) => ({ x, value }));
    const step = Math.ceil(points.length / MOST_POINTS);
    return included.length > 0
      ? { label: name, points: points.filter(({ x }) => x % step === 0 || x === included.length) }
      : [];
  });
  if (series.length === 0) return [];
  const most = Math.max(1, ...series.map(({ points }) => points.at(-1)?.value ?? 0));
  return [
    {
      kind: "lines",
      name: "includes-found",
      title: "Includes found",
      caption: `A maybe counts as an include. The line flattens as they run out. ${caption}`.trim(),
      x: {
        label: "Records screened",
        domain: [0, Math.max(...curves.map(({ included, left }) => included.length + left))],
      },
      y: { label: "Includes found", domain: [0, Math.ceil(1.05 * most)] },
      series,
    },
  ];
}
