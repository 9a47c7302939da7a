// Boxes down a page, each with a box beside it for what leaves there.
import * as Plot from "@observablehq/plot";
import type { FlowBlock } from "../../core/blocks.ts";
import { grouped } from "../../core/grouped.ts";
import { INK, printable } from "./labels.ts";

const [WIDTH, GAP, LINE, PADDING, LEFT] = [300, 30, 17, 10, 46];
const [RIGHT, CHARACTERS] = [LEFT + WIDTH + 40, 42];

interface Box {
  readonly x: number;
  readonly top: number;
  readonly bottom: number;
  /** Each with its indent. */
  readonly lines: readonly (readonly [text: string, indent: number])[];
}

/** What follows the first line is a part of it. A count is never parted from its "n =". */
function boxAt(x: number, top: number, texts: readonly string[]): Box {
  const lines = texts.flatMap((text, i) => {
    const whole =
      printable(text.replace(/ \(n = .*/, "")) + (/ \(n = .*/.exec(text)?.[0].replace(/(?<=.) /g, "\u00a0") ?? "");
    const wrapped = whole.match(new RegExp(`[^ ].{0,${CHARACTERS}}(?= |$)|[^ ]{${CHARACTERS}}`, "gu")) ?? [];
    return wrapped.map((line) => [line, i > 0 ? 12 : 0] as const);
  });
  return { x, top, bottom: top + 2 * PADDING + LINE * lines.length, lines };
}

export function flow({ steps }: FlowBlock): Plot.PlotOptions {
  let top = 6;
  const rows = steps.map(({ phase, box, aside, besides = [] }) => {
    const [main, beside] = [boxAt(LEFT, top, box), boxAt(RIGHT, top, aside)];
    const sides = [beside, boxAt(RIGHT, beside.bottom + 8, besides)].filter(({ lines }) => lines.length > 0);
    const bottom = Math.max(main.bottom, ...sides.map((own) => own.bottom));
    const row = { phase, main: { ...main, bottom }, sides };
    top = bottom + GAP;
    return row;
  });
  const boxes = rows.flatMap(({ main, sides }) => [main, ...sides]);
  const arrows = rows.flatMap(({ main, sides }, i) => [
    ...sides.map((side) => [LEFT + WIDTH, side.top + PADDING + LINE / 2, RIGHT, side.top + PADDING + LINE / 2]),
    ...(i < rows.length - 1 ? [[LEFT + WIDTH / 2, main.bottom, LEFT + WIDTH / 2, main.bottom + GAP]] : []),
  ]);
  const phases = Array.from(
    grouped(rows, ({ phase }) => phase),
    ([phase, own]) => ({
      phase,
      top: Math.min(...own.map(({ main }) => main.top)) - 4,
      bottom: Math.max(...own.map(({ main }) => main.bottom)) + 14,
    }),
  );
  const texts = boxes.flatMap(({ x, top, lines }) =>
    lines.map(([text, indent], i) => ({ text, x: x + PADDING + indent, y: top + PADDING + LINE * (i + 0.5) })),
  );
  const isBlank = ({ lines }: Box): boolean => lines.some(([text]) => /=\s+\)$/.test(text));
  const frame = { x1: "x", x2: ({ x }: Box) => x + WIDTH, y1: "top", y2: "bottom", fill: "white", stroke: INK };
  return {
    width: RIGHT + WIDTH + 4,
    height: top - GAP + 18,
    margin: 0,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    marks: [
      Plot.rect(phases, { x1: () => 2, x2: () => 32, y1: "top", y2: "bottom", fill: "#cfe2f3", rx: 6 }),
      Plot.text(phases, {
        x: () => 17,
        y: ({ top, bottom }) => (top + bottom) / 2,
        text: "phase",
        rotate: -90,
        fontSize: 11,
      }),
      Plot.rect(
        boxes.filter((box) => !isBlank(box)),
        frame,
      ),
      Plot.rect(boxes.filter(isBlank), { ...frame, strokeDasharray: "4,3" }),
      Plot.arrow(arrows, { x1: "0", y1: "1", x2: "2", y2: "3", headLength: 10, insetEnd: 1 }),
      Plot.text(texts, { x: "x", y: "y", text: "text", textAnchor: "start" }),
    ],
  };
}
