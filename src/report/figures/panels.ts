import * as Plot from "@observablehq/plot";
import { at } from "../../core/at.ts";
import type { PanelsBlock } from "../../core/blocks.ts";
import { percent } from "../../core/estimate.ts";
import { clipped } from "../../core/words.ts";
import { printable, shown, widthOf } from "./labels.ts";
import { GREY_STROKE, legend, lineStyle, strokeOf } from "./legend.ts";

const [WIDTH, MARGIN] = [860, 48];

/** A small plot for each label, all on one scale. */
export function panels({ panels, groups, overTime, keys }: PanelsBlock): Plot.PlotOptions {
  const columns = panels.length <= 2 ? panels.length : panels.length === 4 ? 2 : 3;
  const rows = Math.ceil(panels.length / columns);
  const placed = panels.map((panel, i) => ({ ...panel, fx: i % columns, fy: Math.floor(i / columns) }));
  const spans = groups.map((group, i) => {
    const [from = i, to = from] = overTime ? group.split("–").map(Number) : [];
    return { from, to, x: (from + to) / 2 };
  });
  const all = placed.flatMap(({ fx, fy, points }) =>
    points.map(({ estimate, ring }, i) => ({
      fx,
      fy,
      ...at(spans, i),
      ring,
      ...(estimate.defined ? estimate : { value: undefined, high: undefined }),
    })),
  );
  const highest = Math.max(0.05, ...all.flatMap(({ value = 0, high = 0, ring = 0 }) => [value, high, ring]));
  const [first, last] = [at(spans, 0).from, at(spans, spans.length - 1).to];
  const step = overTime ? ([1, 2, 5, 10, 20].find((size) => (last - first) / size <= 16 / columns) ?? 50) : 1;
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => first + i).filter((tick) => tick % step === 0);
  const slant = overTime ? 0 : Math.ceil(widthOf(groups) * Math.SQRT1_2);
  const [own, model] = [strokeOf(0), { stroke: GREY_STROKE, dashes: [4, 3] } as const];
  const key = legend(
    keys.map((label, i) => ({ label, ...(i === 0 ? own : model) })),
    WIDTH,
    22,
  );
  const facet = { fx: "fx", fy: "fy" };
  const [estimates, rings] = [
    { ...facet, x: "x", y: "value" },
    { ...facet, x: "x", y: "ring" },
  ];
  return {
    width: WIDTH,
    height: (columns < 3 ? 250 : 190) * rows + 60 + slant,
    marginLeft: Math.max(MARGIN, slant - 10),
    marginTop: 30 + key.height,
    marginBottom: 30 + slant,
    fx: { axis: null, paddingInner: 0.07 },
    fy: { axis: null, paddingInner: overTime ? 0.28 : 0.2 },
    x: { domain: [first - 0.5, last + 0.5] },
    y: { domain: [0, highest], nice: true, ticks: 4, label: null, tickFormat: percent, tickSize: 0, grid: true },
    marks: [
      Plot.ruleY(placed, { ...facet, y: 0 }),
      Plot.axisX(ticks, {
        label: null,
        tickRotate: overTime ? 0 : -45,
        tickFormat: (tick: number) => (overTime ? String(tick) : shown(groups[tick] ?? "")),
      }),
      overTime ? Plot.line(all, { ...rings, ...lineStyle(model), strokeWidth: 1.5 }) : null,
      Plot.dot(all, { ...rings, stroke: model.stroke, fill: "white", r: 2.5 }),
      Plot.ruleX(
        all.filter(({ high }) => high !== undefined),
        { ...facet, x: "x", y1: "low", y2: "high", stroke: own.stroke, strokeOpacity: 0.55, strokeWidth: 1.5 },
      ),
      Plot.ruleY(
        all.filter(({ from, to }) => from < to),
        { ...facet, y: "value", x1: "from", x2: "to", stroke: own.stroke, strokeOpacity: 0.55, strokeWidth: 1.5 },
      ),
      overTime ? Plot.line(all, { ...estimates, ...lineStyle(own), strokeWidth: 1.5 }) : null,
      Plot.dot(all, { ...estimates, fill: own.stroke, r: 3.5 }),
      Plot.text(placed, {
        ...facet,
        text: ({ title }: { title: string }) => clipped(printable(title), Math.floor(110 / columns)),
        frameAnchor: "top-left",
        dy: -18,
        fontWeight: "bold",
      }),
      ...key.marks,
    ],
  };
}
