import * as Plot from "@observablehq/plot";
import type { CurvesBlock } from "../../core/blocks.ts";
import { INK, printable, shown, widthOf } from "./labels.ts";
import { LINE_HEIGHT, legend, lineStyle, SPIKE, strokeOf } from "./legend.ts";
import { scaleOf } from "./lines.ts";

/** A curve of more steps than this is thinned to one for each half pixel or so. */
const MOST_STEPS = 1000;

const FRAME = 564;

export function curves({ series, ticks, end, horizon, start, notes, banded, x, y }: CurvesBlock): Plot.PlotOptions {
  const styled = series.map((own, i) => ({ ...own, ...strokeOf(own.style ?? i) }));
  const marks = styled.flatMap(({ label, steps, atRisk, ...style }, i) => {
    const { stroke } = style;
    const slot = (time = Number.POSITIVE_INFINITY): number => Math.floor((time / end) * MOST_STEPS);
    const kept =
      steps.length > MOST_STEPS ? steps.filter(({ time }, j) => slot(time) !== slot(steps[j + 1]?.time)) : steps;
    const points = steps.length > 0 ? [{ time: 0, value: start, low: start, high: start, censored: 0 }, ...kept] : [];
    // A band has no bounds where its curve ends at 0.
    const band = points.map((point) =>
      Number.isNaN(point.low + point.high) ? { ...point, low: point.value, high: point.value } : point,
    );
    const row = { frameAnchor: "bottom", dy: 84 + LINE_HEIGHT * i } as const;
    const at = { x: "time", y: "value" };
    return [
      !banded
        ? null
        : Plot.areaY(band, { x: "time", y1: "low", y2: "high", curve: "step-after", fill: stroke, fillOpacity: 0.13 }),
      Plot.line(points, { ...at, curve: "step-after", ...lineStyle(style) }),
      Plot.vector(
        points.filter(({ censored }) => censored > 0),
        { ...at, ...SPIKE, length: 9, anchor: "middle", stroke, strokeWidth: 1 },
      ),
      Plot.text([shown(label)], { ...row, frameAnchor: "bottom-left", dx: -24, textAnchor: "end", fill: stroke }),
      Plot.text(ticks, { ...row, x: (tick: number) => tick, text: (_: number, j: number) => String(atRisk[j]) }),
    ];
  });
  const key = legend(styled, FRAME);
  const marginLeft = Math.max(92, widthOf(series.map(({ label }) => label)) + 30);
  return {
    width: marginLeft + FRAME + 24,
    height: 402 + key.height + LINE_HEIGHT * series.length,
    marginLeft,
    marginRight: 24,
    marginTop: 20 + key.height,
    marginBottom: 78 + LINE_HEIGHT * series.length,
    x: { domain: [0, end] },
    y: { ...scaleOf({ label: y, domain: [0, 1], percent: true }), labelOffset: 56 },
    marks: [
      Plot.axisX(ticks, {
        label: printable(x),
        labelAnchor: "center",
        labelArrow: "none",
        labelOffset: 42,
        tickFormat: String,
      }),
      Plot.ruleY([0]),
      Plot.ruleX([horizon], { stroke: INK, strokeOpacity: 0.5, strokeDasharray: "1,3" }),
      ...marks,
      ...key.marks,
      Plot.text(["Number at risk"], { frameAnchor: "bottom-left", dx: -76, dy: 84 - LINE_HEIGHT, fontWeight: "bold" }),
      Plot.text([notes.join("\n")], {
        frameAnchor: start === 1 ? "bottom-left" : "top-left",
        dx: 12,
        dy: start === 1 ? -12 : 6,
        lineHeight: 1.35,
      }),
    ],
  };
}
