import { offsetsOf, unitsOf } from "../../core/units.ts";
import { quoted } from "../../core/words.ts";
import type { GoldEntity } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";

/** An entity with the text that its file says it covers. The parts of a discontinuous one are joined by a space. */
export interface Mention extends GoldEntity {
  readonly stated?: string | undefined;
}

const SURROGATE = /[\ud800-\udbff]/;

/**
 * A file's mentions, with offsets in code points. Each is checked against its text. One that doesn't match is kept at
 * its offsets, and reported.
 */
export function checkedMentions(
  source: string,
  { id, text }: { id: string; text: string },
  written: readonly Mention[],
  warnings: Warnings,
): readonly Mention[] {
  const mentions = inCodePoints(text, written);
  if (mentions !== written) {
    warnings.add(
      `${source} has offsets that fit their words only if an emoji or a rare character counts as two (UTF-16 units), so they are read that way.`,
      quoted(id),
    );
  }
  for (const { mention, found } of mismatches(text, mentions)) {
    const place = `${id} at ${mention.spans.map((span) => span.join("-")).join(";")}`;
    const detail = found === undefined ? "outside the text" : `${quoted(mention.stated ?? "")} over ${quoted(found)}`;
    warnings.add(`${source} has spans that don't match the text at their offsets.`, `${place} (${detail})`);
  }
  return mentions;
}

/** How many mentions miss their words, whichever unit their offsets are in. */
export function misfits(text: string, mentions: readonly Mention[]): number {
  return mismatches(text, inCodePoints(text, mentions)).length;
}

export function moved(mentions: readonly Mention[], move: (offset: number) => number): Mention[] {
  return mentions.map((mention) => ({
    ...mention,
    spans: mention.spans.map(([start, end]) => [move(start), move(end)]),
  }));
}

/** Tools that run in a browser or in Java count UTF-16 units. The stated words show that, or else the words' edges. */
function inCodePoints(text: string, mentions: readonly Mention[]): readonly Mention[] {
  if (!SURROGATE.test(text)) return mentions;
  const converted = moved(mentions, offsetsOf(text).toPoints);
  const gain = mismatches(text, mentions).length - mismatches(text, converted).length;
  if (gain !== 0) return gain > 0 ? converted : mentions;
  const isUnstated = mentions.every(({ stated }) => stated === undefined);
  return isUnstated && onEdges(text, converted) && !onEdges(text, mentions) ? converted : mentions;
}

function onEdges(text: string, mentions: readonly Mention[]): boolean {
  const { toUtf16 } = offsetsOf(text);
  const units = unitsOf(text);
  const [starts, ends] = [new Set(units.map(({ start }) => start)), new Set(units.map(({ end }) => end))];
  return mentions.every(({ spans }) =>
    spans.every(([start, end]) => starts.has(toUtf16(start)) && ends.has(toUtf16(end))),
  );
}

export function mismatches(text: string, mentions: readonly Mention[]): { mention: Mention; found?: string }[] {
  const points = SURROGATE.test(text) ? Array.from(text) : undefined;
  const slice = (start: number, end: number): string => points?.slice(start, end).join("") ?? text.slice(start, end);
  const oneLine = (value: string): string => value.replace(/\r\n|\s/g, " ");
  return mentions.flatMap((mention) => {
    const inside = mention.spans.every(([start, end]) => start >= 0 && start < end && end <= (points ?? text).length);
    if (!inside || mention.spans.length === 0) return [{ mention }];
    const found = mention.spans.map((span) => slice(...span)).join(" ");
    return mention.stated === undefined || oneLine(found) === oneLine(mention.stated) ? [] : [{ mention, found }];
  });
}
