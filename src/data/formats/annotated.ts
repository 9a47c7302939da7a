import { quoted } from "../../core/words.ts";
import type { About, GoldEntity, Row, Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";

export interface AnnotatedText {
  readonly number: number;
  readonly id: string;
  readonly text: string;
  readonly mentions: readonly Mention[];
}

/** An entity with the text that its file says it covers. The parts of a discontinuous one are joined by a space. */
export interface Mention extends GoldEntity {
  readonly stated?: string | undefined;
}

/** Every gold span is checked against its text. One that doesn't match is kept at its offsets, and reported. */
export function annotatedTable(about: About, read: (warnings: Warnings) => AsyncIterable<AnnotatedText>): Table {
  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for await (const { number, id, text, mentions } of read(warnings)) {
      reportMismatches(about.name, { id, text }, mentions, warnings);
      yield { number, cells: [id, text], entities: mentions.map(({ type, spans }) => ({ type, spans })) };
    }
  }
  return { ...about, columns: ["id", "text"], roles: { id: "id", text: ["text"] }, rows };
}

export function reportMismatches(
  source: string,
  { id, text }: { id: string; text: string },
  mentions: readonly Mention[],
  warnings: Warnings,
): void {
  for (const { mention, found } of mismatches(text, mentions)) {
    const place = `${id} at ${mention.spans.map((span) => span.join("-")).join(";")}`;
    const detail = found === undefined ? "outside the text" : `${quoted(mention.stated ?? "")} over ${quoted(found)}`;
    warnings.add(`${source} has spans that don't match the text at their offsets.`, `${place} (${detail})`);
  }
}

export function mismatches(text: string, mentions: readonly Mention[]): { mention: Mention; found?: string }[] {
  const points = /[\ud800-\udbff]/.test(text) ? Array.from(text) : undefined;
  const slice = (start: number, end: number): string => points?.slice(start, end).join("") ?? text.slice(start, end);
  const oneLine = (value: string): string => value.replace(/\r\n|\s/g, " ");
  return mentions.flatMap((mention) => {
    const inside = mention.spans.every(([start, end]) => start >= 0 && start < end && end <= (points ?? text).length);
    if (!inside || mention.spans.length === 0) return [{ mention }];
    const found = mention.spans.map((span) => slice(...span)).join(" ");
    return mention.stated === undefined || oneLine(found) === oneLine(mention.stated) ? [] : [{ mention, found }];
  });
}

const LONGEST_GAP = 10_000;

/**
 * One text from passages that say where they start. Real corpora misstate those starts, so the passages are also
 * tried one space apart, and the layout that puts more mentions on their words is taken.
 */
export function joinPassages(
  passages: readonly { start: number; text: string }[],
  mentions: readonly Mention[],
): string {
  let placed = "";
  let length = 0;
  for (const { start, text } of passages) {
    const gap = start >= length && start - length <= LONGEST_GAP ? start - length : 1;
    placed += " ".repeat(gap) + text;
    length += gap + Array.from(text).length;
  }
  const spaced = passages.map(({ text }) => text).join(" ");
  return mismatches(spaced, mentions).length < mismatches(placed, mentions).length ? spaced : placed;
}
