import { at } from "../../../core/at.ts";
import type { LinesBlock } from "../../../core/blocks.ts";
import { estimateText } from "../../../core/estimate.ts";
import { capital, counted } from "../../../core/words.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../../stats/intervals.ts";
import type { Findings } from "../evaluation/findings.ts";

export function learningFigure({ curves, metricName, n }: Findings): LinesBlock[] {
  const sizes = curves[0]?.points.map(({ labelled }) => labelled);
  if (sizes === undefined) return [];
  return [
    {
      kind: "lines",
      name: "learning-curve",
      title: "Would more labelling pay?",
      caption: `Each point is scored on the same ${n} items, none by a fit that saw its label. Lines are 95% intervals. Where the curve has flattened, more labels will narrow the shares' intervals, but hardly improve the labels.`,
      x: { label: "Expert's labels learnt from", domain: [0, Math.max(...sizes)], ticks: sizes },
      y: { label: capital(metricName), domain: [0, 1] },
      series: curves.map(({ arm, points }) => ({
        label: arm,
        dotted: true,
        points: points.flatMap(({ labelled, estimate }) => (estimate.defined ? [{ x: labelled, ...estimate }] : [])),
      })),
    },
  ];
}

export function learningVerdict({ curves, metricName, n }: Findings): string[] {
  return curves.slice(0, 1).map(({ arm, points, lastGain }) => {
    const [before, all] = [at(points, points.length - 2).labelled, at(points, points.length - 1).labelled];
    const learnt = `${arm} learnt from the expert's labels for ${counted(all, "item")}, and no item was scored by a fit that had seen its label.`;
    if (n < FEWEST_FOR_BOOTSTRAP || !lastGain.defined) return learnt;
    const outlook =
      (lastGain.low ?? 0) > 0 ? "so more labels are likely to pay" : "so more labels are not shown to improve it";
    return `${learnt} Going from ${before} labels to ${all} changed its ${metricName} by ${estimateText(lastGain)}, ${outlook}.`;
  });
}
