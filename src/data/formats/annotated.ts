import type { About, Row, Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { checkedMentions, type Mention, misfits, mismatches } from "./offsets.ts";

export interface AnnotatedText {
  readonly number: number;
  readonly id: string;
  readonly text: string;
  readonly mentions: readonly Mention[];
}

export function annotatedTable(about: About, read: (warnings: Warnings) => AsyncIterable<AnnotatedText>): Table {
  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for await (const { number, id, text, mentions } of read(warnings)) {
      const checked = checkedMentions(about.name, { id, text }, mentions, warnings);
      yield { number, cells: [id, text], entities: checked.map(({ type, spans }) => ({ type, spans })) };
    }
  }
  return { ...about, columns: ["id", "text"], roles: { id: "id", text: ["text"] }, rows };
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
  const gain =
    misfits(placed, mentions) - misfits(spaced, mentions) ||
    mismatches(placed, mentions).length - mismatches(spaced, mentions).length;
  return gain > 0 ? spaced : placed;
}
