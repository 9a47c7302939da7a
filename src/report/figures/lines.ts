import * as Plot from "@observablehq/plot";
import type { Axis, LinesBlock } from "../../core/blocks.ts";
import { decimal, percent } from "../../core/estimate.ts";
import { INK, printable } from "./labels.ts";
import { GREY_STROKE, legend, lineStyle, strokeOf } from "./legend.ts";

export function scaleOf({ label, domain, ticks, percent: isShare }: Axis): Plot.ScaleOptions {
  const digits = domain[1] > 1 ? 0 : domain[1] - domain[0] < 1 ? 2 : 1;
  return {
    domain,
    label: printable(label),
    ticks: ticks ?? 5,
    line: true,
    labelAnchor: "center",
    labelArrow: "none",
    tickFormat: (tick: number) => (isShare ? percent(tick) : decimal(tick, digits)),
  };
}

export function lines({ series, x, y, diagonal }: LinesBlock): Plot.PlotOptions {
  const width = diagonal ? 420 : 560;
  const styled = series.map((own, i) => ({ ...own, ...strokeOf(i), ...(own.quiet && { stroke: GREY_STROKE }) }));
  const key = legend(series.length > 1 ? styled : [], width - 76);
  const at = { x: "x", y: "value" };
  const chance = { x: Plot.identity, y: Plot.identity, stroke: INK, strokeOpacity: 0.4, strokeWidth: 1 };
  return {
    width,
    height: (diagonal ? 408 : 320) + key.height,
    marginLeft: 56,
    marginRight: 20,
    marginTop: 16 + key.height,
    marginBottom: 48,
    x: scaleOf(x),
    y: { ...scaleOf(y), grid: !diagonal },
    marks: [
      diagonal ? Plot.line([0, 1], chance) : null,
      ...styled.flatMap(({ points, dotted, ...style }) => [
        Plot.ruleX(
          points.filter(({ low }) => low !== undefined),
          { x: "x", y1: "low", y2: "high", stroke: style.stroke },
        ),
        Plot.line(
          points.map(({ x, value }) => ({ x, value: Math.max(y.domain[0], value) })),
          { ...at, ...lineStyle(style) },
        ),
        dotted ? Plot.dot(points, { ...at, fill: style.stroke, r: 4 }) : null,
      ]),
      ...key.marks,
    ],
  };
}
