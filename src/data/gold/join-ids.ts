import { InputError } from "../../core/errors.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import type { Texts } from "../corpus/documents.ts";
import { pairRespeltIds, respeltNotice } from "../table/ids.ts";
import type { Row, Table } from "../table/table.ts";
import { Warnings } from "../warnings.ts";

/** A gold file's row, with the start of its text if the file has texts. */
export interface KeyedRow extends Row {
  readonly opening: string;
}

type Rows = ReadonlyMap<string, KeyedRow>;

const LISTED_IDS = 10;

/** pandas writes 111 as 111.0 in a column that has a blank. */
export function joinKey(id: string): string {
  return id.replace(/^(\d+)\.0$/, "$1");
}

const lettersOf = (text: string): string => text.slice(0, 2000).replace(/[^\p{L}\p{N}]/gu, "");
export const openingOf = (text: string): string => lettersOf(text).slice(0, 60);

/** Gives the key of each document's row, and reports the ids that are on one side only. */
export async function joinIds(
  table: Table,
  rows: Rows,
  corpus: Texts,
  warnings: Warnings,
  { hasTrueTexts = false } = {},
): Promise<(id: string) => string> {
  const exact = await survey(rows, corpus, joinKey);
  const hasLeftovers = exact.unused.size > 0 && exact.lackingCount > 0;
  const pairs = hasLeftovers
    ? await pairLeftovers(table, rows, exact.unused, corpus, warnings)
    : new Map<string, string>();
  const keyOf = (id: string): string => pairs.get(id) ?? joinKey(id);
  const { unused, lacking, lackingCount, otherTexts } = pairs.size > 0 ? await survey(rows, corpus, keyOf) : exact;

  const [name, other] = [table.name, corpus.table.name];
  for (const { id, number } of otherTexts) {
    warnings.add(`${name} has other texts than ${other} under the same ids.`, quoted(id));
    if (hasTrueTexts)
      throw new InputError(`${name} labels another text than the one that now has the id ${quoted(id)}.`);
    // An id that is only a row's number goes wrong when the rows are sorted, and the text shows it.
    if (corpus.id === undefined) {
      throw new InputError(
        `${name}, ${table.unit} ${number}, has another text than item ${id} of ${other}. ` +
          "That file has no id column, so its rows must stay in the order that the sheet was made from.",
      );
    }
  }
  if (unused.size === rows.size) {
    throw new InputError(
      `No id of ${name} (${listed([...unused], 3)}) is in ${other} (${listed(lacking, 3, lackingCount)}). ` +
        "Name the id columns with `id` and `gold-id`.",
    );
  }
  if (unused.size > 0)
    warnings.add(`${name} has ${counted(unused.size, "id")} that ${other} lacks: ${listed([...unused], LISTED_IDS)}.`);
  // A sample leaves out many, and only a few look like a slip.
  if (lackingCount > 0 && (lackingCount <= LISTED_IDS || unused.size > 0))
    warnings.add(
      `${other} has ${counted(lackingCount, "id")} that ${name} lacks: ${listed(lacking, LISTED_IDS, lackingCount)}.`,
    );
  return keyOf;
}

async function survey(rows: Rows, corpus: Texts, keyOf: (id: string) => string) {
  const unused = new Set(rows.keys());
  const lacking: string[] = [];
  const otherTexts: { id: string; number: number }[] = [];
  let lackingCount = 0;
  for await (const { id, text, duplicate } of corpus.documents(new Warnings())) {
    if (duplicate) continue;
    const row = rows.get(keyOf(id));
    unused.delete(keyOf(id));
    if (row === undefined && ++lackingCount <= LISTED_IDS) lacking.push(id);
    if (row?.opening && text && !lettersOf(text).includes(row.opening)) otherTexts.push({ id, number: row.number });
  }
  return { unused, lacking, lackingCount, otherTexts };
}

/** A row may be under an id that has lost its zeros, or under that of a duplicate which was left out. */
async function pairLeftovers(
  table: Table,
  rows: Rows,
  unused: ReadonlySet<string>,
  corpus: Texts,
  warnings: Warnings,
): Promise<Map<string, string>> {
  const lacking = new Map<string, number | undefined>();
  const keysOfCopies = new Map<number | undefined, string>();
  for await (const { id, number, duplicate } of corpus.documents(new Warnings())) {
    if (duplicate && unused.has(joinKey(id))) keysOfCopies.set(duplicate.of, joinKey(id));
    else if (!duplicate && !rows.has(joinKey(id))) lacking.set(id, number);
  }
  const pairs = pairRespeltIds(lacking.keys(), unused);
  for (const [id, key] of pairs) warnings.add(respeltNotice(table.name), `${quoted(key)} for ${quoted(id)}`);
  for (const [id, number] of lacking) {
    const key = keysOfCopies.get(number);
    if (key === undefined || pairs.has(id)) continue;
    pairs.set(id, key);
    warnings.add(
      `${table.name} has gold for duplicates, which goes to the record that is kept.`,
      `${quoted(key)} for ${quoted(id)}`,
    );
  }
  return pairs;
}
