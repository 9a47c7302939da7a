import { fold } from "../../core/words.ts";

/** What is left of an id after a spreadsheet or pandas has taken it for a number, or someone has retyped it. */
const plainId = (id: string): string => fold(id).replace(/^0*(\d+)(\.0+)?$/, "$1");

/** Each plain id with its spelling, or with null if it has several. */
function spellings(ids: Iterable<string>): Map<string, string | null> {
  const found = new Map<string, string | null>();
  for (const id of new Set(ids)) found.set(plainId(id), found.has(plainId(id)) ? null : id);
  return found;
}

/**
 * Pairs the ids that are left over on each side of an exact join and differ only in leading zeros, a final `.0` or
 * case, as 007 and 7 do. An id that could be either of two is not paired.
 */
export function pairRespeltIds(lacking: Iterable<string>, unused: Iterable<string>): Map<string, string> {
  const others = spellings(unused);
  const pairs = new Map<string, string>();
  for (const [plain, id] of spellings(lacking)) {
    const other = others.get(plain);
    if (id && other) pairs.set(id, other);
  }
  return pairs;
}

/** The notice for such pairs. */
export const respeltNotice = (file: string): string =>
  `${file} has ids that differ only in leading zeros or case, as when a spreadsheet has saved it. They are joined.`;

/** pandas writes 111 as 111.0 in a column that has a blank. */
export const joinKey = (id: string): string => id.replace(/^(\d+)\.0$/, "$1");
