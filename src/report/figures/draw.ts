import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { BarsBlock, FigureBlock, HeatMapBlock } from "../../core/blocks.ts";
import { decimal, estimateText, percent, shareText } from "../../core/estimate.ts";
import { curves } from "./curves.ts";
import { flow } from "./flow.ts";
import { forest } from "./forest.ts";
import { FONT_SIZE, INK, shown, widthOf } from "./labels.ts";
import { lines } from "./lines.ts";
import { panels } from "./panels.ts";

/** Okabe and Ito's colours, which stay apart under every common kind of colour blindness. */
const SERIES = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442"];
const GREY = "#c4c7cc";

/** A figure as a standalone SVG document. */
export function draw(block: FigureBlock): string {
  const { document } = parseHTML("<html><body></body></html>");
  const svg = Plot.plot({ document, ...optionsOf(block) });
  svg.querySelector("style")?.remove();
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    "font-family": "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif",
    "font-size": String(FONT_SIZE),
    color: INK,
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  // Plot names its marks "bar" or "rule", which a screen reader would read out. The figure has its own name.
  for (const mark of svg.querySelectorAll("[aria-label]")) mark.removeAttribute("aria-label");
  return svg.outerHTML;
}

function optionsOf(block: FigureBlock): Plot.PlotOptions {
  if (block.kind === "bars") return bars(block);
  if (block.kind === "forest") return forest(block);
  if (block.kind === "flow") return flow(block);
  if (block.kind === "heat-map") return heatMap(block);
  if (block.kind === "panels") return panels(block);
  return block.kind === "curves" ? curves(block) : lines(block);
}

function bars({ bars, axis, percent: isShare }: BarsBlock): Plot.PlotOptions {
  const rows = bars.map(({ estimate, series, ring }, row) => ({
    row,
    ring,
    ...(estimate.defined ? estimate : { value: 0, low: undefined, high: undefined }),
    text: (isShare ? shareText : estimateText)(estimate),
    fill: series === undefined ? GREY : SERIES[series % SERIES.length],
  }));
  const least = Math.floor(Math.min(0, ...rows.map((row) => row.low ?? row.value)) * 10) / 10;
  const greatest = Math.max(0.05, ...rows.flatMap(({ value, high = 0, ring = 0 }) => [value, high, ring]));
  const marginLeft = widthOf(bars.map(({ label }) => label)) + 14;
  return {
    width: marginLeft + 400 + 160,
    height: 26 * rows.length + 56,
    marginLeft,
    marginRight: 160,
    marginTop: 10,
    marginBottom: 46,
    x: {
      domain: [least, isShare ? greatest : 1],
      nice: isShare === true,
      label: axis,
      labelAnchor: "center",
      labelArrow: "none",
      grid: true,
      ticks: 5,
      tickFormat: (tick: number) => (isShare ? percent(tick) : decimal(tick, 1)),
    },
    y: {
      type: "band",
      label: null,
      tickSize: 0,
      padding: 0.25,
      tickFormat: (row: number) => shown(bars[row]?.label ?? ""),
    },
    color: { type: "identity" },
    marks: [
      Plot.barX(rows, { y: "row", x: "value", fill: "fill" }),
      Plot.ruleX([0]),
      Plot.ruleY(
        rows.filter(({ low, high }) => low !== high),
        { y: "row", x1: "low", x2: "high", strokeWidth: 1.5, marker: "tick" },
      ),
      Plot.dot(rows, { y: "row", x: "ring", r: 4, fill: "white", stroke: INK, strokeWidth: 1.2 }),
      Plot.text(rows, { y: "row", text: "text", frameAnchor: "right", textAnchor: "start", dx: 10 }),
    ],
  };
}

function heatMap({ rows, columns, cells }: HeatMapBlock): Plot.PlotOptions {
  const grid = rows.flatMap((_, row) =>
    columns.map((_, column) => ({ row, column, ...(cells[row]?.[column] ?? { shade: 0, text: "" }) })),
  );
  const cell = Math.max(columns.length > 8 ? 38 : 60, widthOf(grid.map(({ text }) => text)) + 10);
  const slant = widthOf(columns) > cell - 4 ? Math.ceil(widthOf(columns) * Math.SQRT1_2) : 0;
  const margins = {
    marginLeft: widthOf(rows) + 14,
    marginTop: slant + 24,
    marginRight: Math.max(8, slant - cell / 2 + 12),
    marginBottom: 8,
  };
  return {
    ...margins,
    width: margins.marginLeft + cell * columns.length + margins.marginRight,
    height: margins.marginTop + 27 * rows.length + margins.marginBottom,
    padding: 0.06,
    x: {
      type: "band",
      axis: "top",
      label: null,
      tickSize: 0,
      tickRotate: slant ? -45 : 0,
      tickFormat: (column: number) => shown(columns[column] ?? ""),
    },
    y: { type: "band", label: null, tickSize: 0, tickFormat: (row: number) => shown(rows[row] ?? "") },
    // One hue from light to dark reads the same in grey, and stays light enough for dark numbers.
    color: { type: "linear", domain: [0, 1], range: ["#f3f6fa", "#4a98d9"] },
    marks: [
      Plot.cell(grid, { x: "column", y: "row", fill: "white", stroke: "#e6e9ee" }),
      Plot.cell(
        grid.filter(({ text }) => text !== ""),
        { x: "column", y: "row", fill: "shade" },
      ),
      Plot.text(grid, { x: "column", y: "row", text: "text" }),
    ],
  };
}
