import * as Plot from "@observablehq/plot";
import { type CalibrationBlock, type CurvesBlock, decimal } from "../../core/evaluation.ts";
import { INK, printable } from "./labels.ts";

/** Okabe and Ito's vermilion and blue. The second line is dashed too, for print in grey. */
const STROKES = [{ stroke: "#d55e00" }, { stroke: "#0072b2", strokeDasharray: "7,3" }] as const;
/** A curve of more steps than this is thinned to one for each half pixel or so. */
const MOST_STEPS = 1000;
const LINE = 18;
/** A bare stroke. */
const SPIKE = { shape: "spike", r: 0, fill: "none", strokeLinecap: "butt", strokeLinejoin: "bevel" } as const;

const SHARE = {
  domain: [0, 1],
  ticks: 5,
  line: true,
  labelAnchor: "center",
  labelArrow: "none",
  tickFormat: (tick: number) => decimal(tick, 1),
} as const;

export function curves({ series, ticks, end, horizon, start, notes, x, y }: CurvesBlock): Plot.PlotOptions {
  const marks = series.flatMap(({ label, steps, atRisk }, i) => {
    const { stroke, ...dashes } = STROKES[i % STROKES.length] ?? STROKES[0];
    const slot = (time = Number.POSITIVE_INFINITY): number => Math.floor((time / end) * MOST_STEPS);
    const kept =
      steps.length > MOST_STEPS ? steps.filter(({ time }, j) => slot(time) !== slot(steps[j + 1]?.time)) : steps;
    const points = steps.length > 0 ? [{ time: 0, value: start, low: start, high: start, censored: 0 }, ...kept] : [];
    // A band has no bounds where its curve ends at 0.
    const band = points.map((point) =>
      Number.isNaN(point.low + point.high) ? { ...point, low: point.value, high: point.value } : point,
    );
    const row = { frameAnchor: "bottom", dy: 84 + LINE * i } as const;
    const key = { frameAnchor: "top-left", dx: 120 * i, dy: -24 } as const;
    return [
      Plot.areaY(band, { x: "time", y1: "low", y2: "high", curve: "step-after", fill: stroke, fillOpacity: 0.13 }),
      Plot.line(points, {
        x: "time",
        y: "value",
        curve: "step-after",
        stroke,
        strokeWidth: 2,
        strokeLinecap: "butt",
        ...dashes,
      }),
      Plot.vector(
        points.filter(({ censored }) => censored > 0),
        {
          x: "time",
          y: "value",
          ...SPIKE,
          length: 9,
          anchor: "middle",
          stroke,
          strokeWidth: 1,
        },
      ),
      ...("strokeDasharray" in dashes ? [0, 9, 18] : [0, 6, 12, 18]).map((from) =>
        Plot.vector([0], {
          ...key,
          ...SPIKE,
          dx: key.dx + from,
          length: 6,
          rotate: 90,
          anchor: "start",
          stroke,
          strokeWidth: 2,
        }),
      ),
      Plot.text([label], { ...key, dx: key.dx + 30, textAnchor: "start", lineAnchor: "middle" }),
      Plot.text([label], { ...row, frameAnchor: "bottom-left", dx: -24, textAnchor: "end", fill: stroke }),
      Plot.text(ticks, { ...row, x: (tick: number) => tick, text: (_: number, j: number) => String(atRisk[j]) }),
    ];
  });
  return {
    width: 680,
    height: 420 + LINE * series.length,
    marginLeft: 92,
    marginRight: 24,
    marginTop: 38,
    marginBottom: 78 + LINE * series.length,
    x: { domain: [0, end] },
    y: { ...SHARE, label: printable(y), labelOffset: 52 },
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
      Plot.text(["Number at risk"], { frameAnchor: "bottom-left", dx: -76, dy: 84 - LINE, fontWeight: "bold" }),
      Plot.text([notes.join("\n")], {
        frameAnchor: start === 1 ? "bottom-left" : "top-left",
        dx: 12,
        dy: start === 1 ? -12 : 6,
        lineHeight: 1.35,
      }),
    ],
  };
}

export function calibration({ points, x, y }: CalibrationBlock): Plot.PlotOptions {
  const { stroke } = STROKES[1];
  const at = { x: "predicted", y: "value" };
  return {
    width: 400,
    height: 390,
    marginLeft: 56,
    marginBottom: 48,
    x: { ...SHARE, label: x },
    y: { ...SHARE, label: y },
    marks: [
      Plot.line([0, 1], {
        x: Plot.identity,
        y: Plot.identity,
        stroke: INK,
        strokeOpacity: 0.5,
        strokeWidth: 1,
        strokeDasharray: "4,4",
      }),
      Plot.ruleX(
        points.filter(({ low }) => low !== undefined),
        { x: "predicted", y1: "low", y2: "high", stroke },
      ),
      Plot.line(points, { ...at, stroke }),
      Plot.dot(points, { ...at, fill: stroke, r: 4 }),
    ],
  };
}
