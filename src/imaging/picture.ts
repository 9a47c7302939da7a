import { crc32, deflateSync } from "node:zlib";
import { Resvg } from "@resvg/resvg-js";
import { quantile } from "../core/quantile.ts";
import { AXES, type Axis, type Grid, pointOf, type Region, subgrid, type Triple, triple, type Volume } from "./grid.ts";
import { eachRun } from "./region.ts";
import { fill, linear, nearest } from "./sample.ts";

const SIDE = 560;
const FOOT = 52;
/** In millimetres: how much anatomy shows around the regions. */
const CONTEXT = 30;
const SOFT_TISSUE = [-160, 240] as const;
const COLOURS = { tumour: "#ffa500", around: "#56b4e9" };

/** The axial slice with the most tumour, seen from the feet, with the voxels that were measured outlined. */
export function pictureOf(scan: Volume, tumour: Region, around: Region | undefined, caption: string): Buffer {
  const { grid } = tumour;
  const nearestTo = (patientAxis: Axis, others: readonly Axis[]): Axis =>
    others.reduce((best, axis) =>
      Math.abs(grid.axes[axis][patientAxis]) > Math.abs(grid.axes[best][patientAxis]) ? axis : best,
    );
  const through = nearestTo(2, AXES);
  const inPlane = AXES.filter((axis) => axis !== through);
  const across = nearestTo(0, inPlane);
  const remaining = AXES.filter((axis) => axis !== through && axis !== across);
  const down = nearestTo(1, remaining);

  const areas = new Float64Array(grid.size[through]);
  eachRun(tumour, (first, last, y, z) => {
    for (let x = first; x <= last; x++) {
      const slice = ([x, y, z] as const)[through];
      areas[slice] = (areas[slice] ?? 0) + 1;
    }
  });
  const centre = pointOf(
    grid,
    triple((axis) => (axis === through ? areas.indexOf(Math.max(...areas)) : (grid.size[axis] - 1) / 2)),
  );
  const pixel =
    (Math.max(grid.size[across] * grid.spacing[across], grid.size[down] * grid.spacing[down]) + 2 * CONTEXT) / SIDE;
  const toward = (axis: Axis, patientAxis: Axis): Triple =>
    triple((i) => grid.axes[axis][i] * (grid.axes[axis][patientAxis] < 0 ? -1 : 1));
  const axes = [toward(across, 0), toward(down, 1), grid.axes[through]] as const;
  const origin = triple((i) => centre[i] - ((axes[0][i] + axes[1][i]) * pixel * (SIDE - 1)) / 2);
  const view: Grid = { size: [SIDE, SIDE, 1], spacing: [pixel, pixel, 1], origin, axes };

  const values = new Float64Array(SIDE * SIDE);
  fill({ grid: view, voxels: values }, scan.grid, linear(scan, Number.NaN));
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  // Only a CT has values below zero.
  const [black, white] = quantile(sorted, 0.01) < -20 ? SOFT_TISSUE : [quantile(sorted, 0.01), quantile(sorted, 0.99)];
  const grey = Uint8ClampedArray.from(values, (value) => (255 * (value - black)) / (white - black || 1));

  function outline(region: Region | undefined, colour: string): string {
    if (region === undefined) return "";
    const inside = new Uint8Array(SIDE * SIDE);
    fill(
      { grid: view, voxels: inside },
      grid,
      nearest({ grid: subgrid(grid, region.box), voxels: region.inside }, region.box.low),
    );
    let path = "";
    for (let i = SIDE; i < inside.length; i++) {
      const corner = `M${i % SIDE} ${Math.floor(i / SIDE)}`;
      if (inside[i] !== inside[i - 1]) path += `${corner}v1`;
      if (inside[i] !== inside[i - SIDE]) path += `${corner}h1`;
    }
    return `<path d="${path}" stroke="${colour}" stroke-width="2" stroke-linecap="square" fill="none"/>`;
  }
  const text = (x: number, y: number, words: string, colour = "white"): string =>
    `<text x="${x}" y="${y}" fill="${colour}" stroke="black" stroke-width="3" paint-order="stroke">${words}</text>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE + FOOT}" font-size="14" font-family="Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans'">
    <image width="${SIDE}" height="${SIDE}" href="data:image/png;base64,${greyPng(grey).toString("base64")}"/>
    ${outline(around, COLOURS.around)}${outline(tumour, COLOURS.tumour)}
    ${text(6, SIDE / 2, "R")}${text(SIDE - 16, SIDE / 2, "L")}${text(SIDE / 2, 16, "A")}
    ${text(10, SIDE + 20, "Tumour", COLOURS.tumour)}${around ? text(80, SIDE + 20, "Peritumoral", COLOURS.around) : ""}
    <path d="M${SIDE - 62} ${SIDE + 15}h${-20 / pixel}" stroke="white" stroke-width="2"/>${text(SIDE - 54, SIDE + 20, "20 mm")}
    ${text(10, SIDE + 42, `z = ${centre[2].toFixed(1)} mm. Shown from ${Math.round(black)} to ${Math.round(white)}. ${caption}`)}
  </svg>`;
  return new Resvg(svg, { background: "black", logLevel: "off" }).render().asPng();
}

function greyPng(grey: Uint8ClampedArray): Buffer {
  const number = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, ...parts: Uint8Array[]): Buffer[] => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [number(body.length - 4), body, number(crc32(body))];
  };
  const rows = Buffer.alloc(SIDE * (SIDE + 1));
  for (let y = 0; y < SIDE; y++) rows.set(grey.subarray(y * SIDE, (y + 1) * SIDE), y * (SIDE + 1) + 1);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", number(SIDE), number(SIDE), Buffer.from([8, 0, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(rows, { level: 1 })),
    ...chunk("IEND"),
  ]);
}
