import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Resvg } from "@resvg/resvg-js";
import { h } from "preact";
import { render } from "preact-render-to-string";
import type { Block } from "../core/blocks.ts";
import { removeDrafts, replaceFile } from "../core/replace-file.ts";
import { BlockView } from "./blocks.tsx";
import { draw } from "./figures/draw.ts";
import { layOut, type Report } from "./lay-out.ts";
import { Ledger } from "./ledger.ts";
import { renderPage } from "./page.tsx";

const MOST_BYTES = 9_000_000;
const LARGEST_PNG = 4000;

/** Writes `report.html` and `figures/`, and returns the page's path. */
export function writeReport(out: string, report: Report): string {
  const sections = layOut(report);
  mkdirSync(join(out, "figures"), { recursive: true });
  removeDrafts(join(out, "figures"));
  const figures = new Ledger(out, ".figures");
  const html = new Map<Block, string>();
  for (const { blocks, part } of sections) {
    for (const block of blocks) {
      const svg = "name" in block ? draw(block) : undefined;
      if (svg !== undefined && "name" in block) writeFigure(figures, [part, block.name].filter(Boolean).join("-"), svg);
      html.set(block, render(h(BlockView, { block, svg })));
    }
  }
  figures.finish();
  dropLargest(html);
  const page = renderPage(
    report.title,
    sections.map((section) => ({ ...section, html: section.blocks.map((block) => html.get(block)).join("") })),
  );
  replaceFile(join(out, "report.html"), [page]);
  return join(out, "report.html");
}

/** Keeps the page small enough to mail, whatever the run. */
function dropLargest(html: Map<Block, string>): void {
  const sizes = [...html]
    .map(([block, text]) => ({ block, bytes: Buffer.byteLength(text) }))
    .sort((a, b) => b.bytes - a.bytes);
  let total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { block, bytes } of sizes) {
    if (total <= MOST_BYTES) return;
    const text = `${"title" in block ? `"${block.title}"` : "A paragraph"} is left out to keep this page small. The files beside the page have it all.`;
    const note = render(h(BlockView, { block: { kind: "text", text }, svg: undefined }));
    html.set(block, note);
    total -= bytes - Buffer.byteLength(note);
  }
}

function writeFigure(figures: Ledger, name: string, svg: string): void {
  const stem = name
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[.-]+/, "")
    .slice(0, 120);
  const [, width = 0, height = 0] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg)?.map(Number) ?? [];
  const fitTo = { mode: "zoom", value: Math.min(2.5, LARGEST_PNG / Math.max(width, height)) } as const;
  const png = new Resvg(svg, { background: "white", fitTo, logLevel: "off" }).render().asPng();
  figures.write(`figures/${stem.toLowerCase()}`, { svg, png }, name);
}
