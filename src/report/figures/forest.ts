// Ratios with their intervals on a logarithmic axis, each beside its name and its figures.
import * as Plot from "@observablehq/plot";
import type { ForestBlock } from "../../core/blocks.ts";
import { ratioText } from "../../core/estimate.ts";
import { INK, shown, widthOf } from "./labels.ts";

const TICKS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10, 30, 100];

export function forest({ rows: stated }: ForestBlock): Plot.PlotOptions {
  const ends = stated.flatMap(({ ratio }) => (ratio?.defined ? [ratio.low ?? 1, ratio.high ?? 1] : []));
  const least = TICKS.findLast((tick) => tick <= Math.min(0.5, ...ends)) ?? Math.min(...TICKS);
  const most = TICKS.find((tick) => tick >= Math.max(2, ...ends)) ?? Math.max(...TICKS);
  const rows = stated.map(({ heading, label, ratio }, row) => ({
    row,
    heading: shown(heading),
    label: shown(label),
    text: ratio ? ratioText(ratio) : "1 (reference)",
    ...(ratio?.defined ? ratio : { value: 1, low: undefined, high: undefined }),
    fill: ratio ? INK : "white",
  }));
  const [headings, labels] = [
    1.05 * widthOf(rows.map((own) => own.heading)) + 12,
    widthOf(rows.map((own) => own.label)) + 16,
  ];
  const marginRight = widthOf(rows.map(({ text }) => text)) + 20;
  const beside = { y: "row", frameAnchor: "left", textAnchor: "start" } as const;
  return {
    width: headings + labels + 280 + marginRight,
    height: 24 * rows.length + 56,
    marginLeft: headings + labels,
    marginRight,
    marginTop: 10,
    marginBottom: 46,
    x: {
      type: "log",
      clamp: true,
      domain: [least, most],
      ticks: TICKS.filter((tick) => tick >= least && tick <= most),
      tickFormat: String,
      label: "Hazard ratio",
      labelAnchor: "center",
      labelArrow: "none",
      line: true,
    },
    y: { type: "band", axis: null },
    color: { type: "identity" },
    marks: [
      Plot.ruleX([1], { strokeOpacity: 0.4, strokeDasharray: "3,3" }),
      Plot.ruleY(rows, { y: "row", x1: "low", x2: "high", strokeWidth: 1.5 }),
      Plot.dot(rows, { y: "row", x: "value", symbol: "square", r: 3.5, fill: "fill", stroke: INK, strokeWidth: 1 }),
      Plot.text(rows, { ...beside, text: "heading", dx: 4 - headings - labels, fontWeight: "bold" }),
      Plot.text(rows, { ...beside, text: "label", dx: 4 - labels }),
      Plot.text(rows, { ...beside, text: "text", frameAnchor: "right", dx: 14 }),
    ],
  };
}
