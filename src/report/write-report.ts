import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Resvg } from "@resvg/resvg-js";
import { h } from "preact";
import { render } from "preact-render-to-string";
import type { Block, Evaluation, Section } from "../core/evaluation.ts";
import { removeDrafts, replaceFile } from "../core/replace-file.ts";
import { BlockView } from "./blocks.tsx";
import { draw } from "./figures/draw.ts";
import { renderPage } from "./page.tsx";

export interface ReportPart {
  readonly name: string;
  readonly evaluation: Evaluation;
  /** Which rows were read. */
  readonly intake: Section;
}

export interface Report {
  readonly title: string;
  /** What is said of all the parts together. It opens a report of several. */
  readonly opening: readonly Section[];
  readonly parts: readonly ReportPart[];
  readonly closing: readonly Section[];
}

const MOST_BYTES = 9_000_000;
const LARGEST_PNG = 4000;

/** Writes `report.html` and `figures/`, and returns the page's path. */
export function writeReport(out: string, { title, opening, parts, closing }: Report): string {
  const whole = (section: Section): Section & { part: undefined } => ({ ...section, part: undefined });
  const sections = [
    ...(parts.length > 1 ? opening.map(whole) : []),
    ...parts.flatMap(({ name, evaluation, intake }) => {
      const verdict: Section = { title: "Verdict", blocks: evaluation.verdict.map((text) => ({ kind: "text", text })) };
      const part = parts.length > 1 ? name : undefined;
      return [verdict, ...evaluation.sections, ...(parts.length > 1 ? [] : opening), intake, evaluation.items].map(
        (section) => ({
          ...section,
          part,
          isVerdict: section === verdict,
        }),
      );
    }),
    ...closing.map(whole),
  ].filter(({ blocks }) => blocks.length > 0);

  const figures = new Map<string, string>();
  const html = new Map<Block, string>();
  for (const { blocks, part } of sections) {
    for (const block of blocks) {
      const svg = "name" in block ? draw(block) : undefined;
      if (svg !== undefined && "name" in block) {
        const stem = [part, block.name]
          .filter(Boolean)
          .join("-")
          .replace(/[^\w.-]+/g, "-")
          .replace(/^[.-]+/, "")
          .slice(0, 120)
          .toLowerCase();
        figures.set(figures.has(stem) ? `${stem}-${figures.size}` : stem, svg);
      }
      html.set(block, render(h(BlockView, { block, svg })));
    }
  }
  dropLargest(html);
  writeFigures(join(out, "figures"), figures);
  const page = renderPage(
    title,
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

/** The last run's figures go, since they would pass for this run's. A list tells them from files that a user added. */
function writeFigures(folder: string, figures: ReadonlyMap<string, string>): void {
  mkdirSync(folder, { recursive: true });
  removeDrafts(folder);
  const list = join(folder, "..", ".figures");
  const old = existsSync(list) ? readFileSync(list, "utf8").split("\n") : [];
  for (const stem of old.filter((stem) => /^\w[\w.-]*$/.test(stem) && !figures.has(stem))) {
    for (const ending of ["svg", "png"]) rmSync(join(folder, `${stem}.${ending}`), { force: true });
  }
  replaceFile(list, [[...figures.keys()].join("\n")]);
  for (const [stem, svg] of figures) {
    const [, width = 0, height = 0] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg)?.map(Number) ?? [];
    const fitTo = { mode: "zoom", value: Math.min(2.5, LARGEST_PNG / Math.max(width, height)) } as const;
    replaceFile(join(folder, `${stem}.svg`), [svg]);
    replaceFile(join(folder, `${stem}.png`), [
      new Resvg(svg, { background: "white", fitTo, logLevel: "off" }).render().asPng(),
    ]);
  }
}
