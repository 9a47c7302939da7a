import { piecesOf, sentenceStarts } from "../../core/sentences.ts";
import { type Unit, unitsOf, WORD } from "../../core/units.ts";

/** A stretch of a text that a model reads at once. Offsets are UTF-16. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
  /** The entities that start in here are this chunk's. The chunks' cores cover the text, and don't overlap. */
  readonly core: readonly [start: number, end: number];
}

/** How many more characters a chunk takes in, to reach the border of a sentence. */
const REACH = 200;

/**
 * Each core is shown with the longest entity's length of text on either side. So an entity is whole in the chunk that
 * it belongs to, and the stump of it that a neighbour sees belongs to no chunk.
 */
export function chunksOf(text: string, size: number, longest: number): Chunk[] {
  const cores = piecesOf(text, size);
  const units = cores.length > 1 ? unitsOf(text) : [];
  /** The unit that lies one longest entity away from the one at `from`, in the direction of `step`. */
  function beyond(from: number, step: 1 | -1): Unit | undefined {
    let [place, length] = [from, units[from]?.size ?? 0];
    while (length < WORD * longest && units[place] !== undefined) {
      place += step;
      length += units[place]?.size ?? 0;
    }
    return units[place];
  }
  let next = 0;
  return cores.map((core): Chunk => {
    const first = next;
    while ((units[next]?.start ?? core[1]) < core[1]) next += 1;
    const start = beyond(first - 1, -1)?.start ?? 0;
    const end = beyond(next, 1)?.end ?? text.length;
    const opening = Math.max(0, start - REACH);
    const before = sentenceStarts(text, opening, start + 20).findLast((border) => border <= start);
    const after = sentenceStarts(text, Math.max(0, end - 20), end + REACH).find((border) => border >= end);
    return {
      start: before ?? (opening === 0 ? 0 : start),
      end: after ?? (end + REACH >= text.length ? text.length : end),
      core,
    };
  });
}
