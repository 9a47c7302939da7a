// Running heads and feet, which would part a sentence that goes on over the page.
import { at } from "../../core/at.ts";
import { areApart, type Line, lineText } from "./lines.ts";

export interface PageLines {
  readonly lines: readonly Line[];
  readonly height: number;
}

/** Shares of the page's height. What is as near as `sure` to its edge is no part of the body, whatever it says. */
const EDGE = { sure: 0.06, possible: 0.17 };
const MOST_LINES = 6;
const PAGE_NUMBER =
  /\b(?:page|seite|p[áa]gina|p\.) ?\d+(?: ?(?:of|von|de|sur|\/) ?\d+)?|^[-– ]*\d+(?: ?(?:of|\/) ?\d+)?[-– ]*$/gi;

export const withoutPageNumber = (line: Line): string => lineText(line).replace(PAGE_NUMBER, "").trim();

/** The lines at the top and at the bottom that stand apart from the body, each with its distance from its edge. */
function findEdges({ lines, height }: PageLines): { line: Line; distance: number }[] {
  const breaks = [...lines.keys(), lines.length].filter(
    (i) => i === 0 || i === lines.length || areApart(at(lines, i - 1), at(lines, i)),
  );
  const head = breaks.findLast((i) => i <= MOST_LINES && (lines[i - 1]?.y ?? 0) <= EDGE.possible * height) ?? 0;
  const foot = breaks.find(
    (i) => i >= lines.length - MOST_LINES && (lines[i]?.y ?? height) >= (1 - EDGE.possible) * height,
  );
  return [
    ...lines.slice(0, head).map((line) => ({ line, distance: line.y / height })),
    ...lines.slice(foot ?? lines.length).map((line) => ({ line, distance: 1 - line.y / height })),
  ];
}

/** A line at an edge is a head or foot if it has the page's number, is on another page too, or is very near the edge. */
export function findMargins(pages: readonly PageLines[]): Set<Line> {
  const edges = pages.map(findEdges);
  const keyOf = (line: Line): string => `${Math.round(line.y / 4)} ${withoutPageNumber(line)}`;
  const counts = new Map<string, number>();
  for (const { line } of edges.flat()) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
  const isMargin = ({ line, distance }: { line: Line; distance: number }): boolean =>
    distance <= EDGE.sure ||
    /\p{L}/u.test(lineText(line).match(PAGE_NUMBER)?.[0] ?? "") ||
    (withoutPageNumber(line) === "" && distance <= 2 * EDGE.sure) ||
    2 * (counts.get(keyOf(line)) ?? 0) > Math.max(2, pages.length - 1);
  return new Set(edges.flatMap((own) => own.filter(isMargin).map(({ line }) => line)));
}
