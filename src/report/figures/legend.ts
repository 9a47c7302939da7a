import * as Plot from "@observablehq/plot";
import { shown, widthOf } from "./labels.ts";

export interface Stroke {
  readonly stroke: string;
  /** The lengths of a dash and of a gap. */
  readonly dashes?: readonly [number, number] | undefined;
}

/** Okabe and Ito's colours, which stay apart under colour blindness. Each has its own dashes too, for print in grey. */
const STROKES: readonly Stroke[] = [
  { stroke: "#0072b2" },
  { stroke: "#d55e00", dashes: [7, 3] },
  { stroke: "#009e73", dashes: [2, 2] },
  { stroke: "#b8548c", dashes: [12, 3] },
  { stroke: "#b87a00", dashes: [4, 4] },
  { stroke: "#3a9bd0", dashes: [9, 6] },
  { stroke: "#1c2026", dashes: [1, 3] },
  { stroke: "#6a3d9a", dashes: [5, 2] },
];

export const GREY_STROKE = "#7b828c";

export const strokeOf = (series: number): Stroke => STROKES[series % STROKES.length] ?? { stroke: GREY_STROKE };

export const lineStyle = ({ stroke, dashes }: Stroke) =>
  ({ stroke, strokeWidth: 2, strokeLinecap: "butt", strokeDasharray: dashes?.join() }) as const;

/** A bare stroke. */
export const SPIKE = { shape: "spike", r: 0, fill: "none", strokeLinecap: "butt", strokeLinejoin: "bevel" } as const;

export const LINE_HEIGHT = 18;
const SAMPLE = 24;

/** A key above the frame, in as many lines as `width` needs. It is made of marks, so that the figure stays one SVG. */
export function legend(
  entries: readonly (Stroke & { readonly label: string })[],
  width: number,
  above = 2,
): { marks: Plot.Markish[]; height: number } {
  let [dx, line] = [0, 0];
  const placed = entries.map((entry) => {
    const length = SAMPLE + 6 + widthOf([entry.label]) + 12;
    if (dx > 0 && dx + length > width) [dx, line] = [0, line + 1];
    dx += length;
    return { ...entry, dx: dx - length, line };
  });
  const height = entries.length === 0 ? 0 : LINE_HEIGHT * (line + 1);
  const marks = placed.flatMap(({ label, stroke, dashes: [dash, gap] = [SAMPLE, 0], dx, line }) => {
    const place = { frameAnchor: "top-left", facet: "super", dy: LINE_HEIGHT * line - height - above } as const;
    const starts = Array.from({ length: Math.ceil(SAMPLE / (dash + gap)) }, (_, i) => i * (dash + gap));
    return [
      ...starts.map((from) =>
        Plot.vector([0], {
          ...place,
          ...SPIKE,
          dx: dx + from,
          length: Math.min(dash, SAMPLE - from),
          rotate: 90,
          anchor: "start",
          stroke,
          strokeWidth: 2,
        }),
      ),
      Plot.text([shown(label)], { ...place, dx: dx + SAMPLE + 6, textAnchor: "start", lineAnchor: "middle" }),
    ];
  });
  return { marks, height };
}
