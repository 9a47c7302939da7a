// Which document each row of a gold file is about. A row that is known to be of one text never goes to another.
import { InputError } from "../core/errors.ts";
import { counted, listed, quoted } from "../core/words.ts";
import type { Identified, Texts } from "../data/corpus/documents.ts";
import { joinKey, pairRespeltIds, respeltNotice } from "../data/table/ids.ts";
import type { Row, Table } from "../data/table/table.ts";
import { Warnings } from "../data/warnings.ts";
import { digestOfText, type Judgement, NO_TEXT } from "./judgement.ts";
import type { Log } from "./log.ts";

/** What a file has under one id. */
export interface FileItem {
  readonly key: string;
  readonly number: number;
  /** Empty where the file has none. */
  readonly text: string;
  /** By the person that the row names, or by "". Undefined where that person's rows differ. */
  readonly rows: ReadonlyMap<string, Row | undefined>;
  /** Whether nothing but an earlier reading of the file ties it to its text, whose id has changed since. */
  readonly isAdrift?: boolean;
}

interface File {
  readonly table: Table;
  readonly items: ReadonlyMap<string, FileItem>;
  /** By key: the digest that a sheet records, and the last judgement that was taken from such a row. */
  readonly recorded: ReadonlyMap<string, string>;
  readonly judged: ReadonlyMap<string, Judgement>;
}

const LISTED_IDS = 10;

/** What is left of a text after a spreadsheet has saved it in any encoding. */
function lettersOf(text: string): string {
  const plain = text.replace(/[^a-z\d]/gi, "");
  return 2 * plain.length > text.length ? plain : text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** How a row's text compares with that of the document under its id. */
type Likeness = "same" | "part" | "other";

function likenessOf(cell: string, text: string): Likeness {
  const [own, whole] = [lettersOf(cell.replace(/ \[cut short\]$/, "")), lettersOf(text)];
  return own === whole ? "same" : whole.includes(own) ? "part" : "other";
}

export async function joinRows(
  file: File,
  corpus: Texts,
  log: Log,
  warnings: Warnings,
): Promise<(document: Identified) => FileItem | undefined> {
  const { table, items, recorded, judged } = file;
  const digestsOf = ({ key, text }: FileItem): string[] => {
    const earlier = text === "" ? judged.get(key) : undefined;
    const known = [text && digestOfText(text), recorded.get(key)].flatMap((own) =>
      own ? log.readingsOf(key, own) : [],
    );
    return known.length > 0 || !earlier ? known : log.readingsOf(earlier.item, earlier.digest);
  };
  const wanted = new Map([...items.values()].map((item) => [item, digestsOf(item)]));
  const holders = new Map([...wanted.values()].flat().map((digest) => [digest, new Set<string>()]));
  const keyOf = await keysOfIds(file, corpus, warnings);
  const byId = new Map<FileItem, { id: string; likeness: Likeness }>();
  for await (const { id, text, duplicate } of corpus.documents(new Warnings())) {
    const item = duplicate ? undefined : items.get(keyOf(id));
    if (!duplicate && holders.size > 0 && text.trim() !== "") holders.get(digestOfText(text))?.add(id);
    if (item) byId.set(item, { id, likeness: item.text && text ? likenessOf(item.text, text) : "same" });
  }

  const joined = new Map<string, FileItem>();
  const left = new Set(items.values());
  /** Joins each row that is left to the document that `find` gives, if that is free. */
  function join(find: (item: FileItem) => string | undefined, notice?: string): void {
    for (const item of left) {
      const id = find(item);
      if (id === undefined || joined.has(id)) continue;
      const isAdrift = item.text === "" && !recorded.has(item.key) && keyOf(id) !== item.key;
      joined.set(id, { ...item, isAdrift });
      left.delete(item);
      if (notice) warnings.add(notice, `${quoted(item.key)} is now ${quoted(id)}`);
    }
  }
  const holdersOf = (item: FileItem): string[] =>
    (wanted.get(item) ?? []).flatMap((own) => [...(holders.get(own) ?? [])]);
  join((item) => holdersOf(item).find((id) => id === byId.get(item)?.id));
  // A column of whole texts may have been retyped. One of openings or titles can't tell numbered rows apart.
  const hasWholeTexts = [...joined.values()].filter(({ text }) => text).length > left.size;
  const moved = `${table.name} has texts that ${corpus.table.name} has under other ids. Each value stays with its text.`;
  join((item) => holdersOf(item).find((id) => !joined.has(id)), moved);
  join((item) => {
    const { id, likeness } = byId.get(item) ?? {};
    if ((recorded.get(item.key) ?? NO_TEXT) !== NO_TEXT && (likeness !== "same" || item.text === "")) return undefined;
    if (item.text === "")
      return corpus.id === undefined && (judged.get(item.key)?.digest ?? NO_TEXT) !== NO_TEXT ? undefined : id;
    return likeness === "same" || (likeness === "part" && !hasWholeTexts && corpus.id !== undefined) ? id : undefined;
  });

  // What is in the log already is safe there, with its own text.
  const strays = [...left].filter((item) => byId.has(item) && !judged.has(item.key));
  if (strays.length > 0) {
    const places = strays.map(({ key, number }) => `${quoted(key)} (${table.unit} ${number})`);
    throw new InputError(
      `${table.name} has another text than ${corpus.table.name} under ${counted(strays.length, "id")}: ${listed(places, LISTED_IDS)}. ` +
        "Delete those rows if the texts have changed. If they are the same items, give the ids and values alone, as a CSV file.",
    );
  }
  await reportUnjoined(
    table,
    joined,
    [...left].filter((item) => !judged.has(item.key)),
    corpus,
    warnings,
  );
  return ({ id }) => joined.get(id);
}

async function reportUnjoined(
  { name }: Table,
  joined: ReadonlyMap<string, FileItem>,
  unused: readonly FileItem[],
  corpus: Texts,
  warnings: Warnings,
): Promise<void> {
  const [other, keys, lacking] = [corpus.table.name, unused.map(({ key }) => key), [] as string[]];
  let count = 0;
  for await (const { id, duplicate } of corpus.documents(new Warnings()))
    if (!duplicate && !joined.has(id) && ++count <= LISTED_IDS) lacking.push(id);
  if (joined.size === 0 && keys.length > 0)
    throw new InputError(
      `No id of ${name} (${listed(keys, 3)}) is in ${other} (${listed(lacking, 3, count)}). Name the id columns with \`id\` and \`gold-id\`.`,
    );
  if (keys.length > 0)
    warnings.add(`${name} has ${counted(keys.length, "id")} that ${other} lacks: ${listed(keys, LISTED_IDS)}.`);
  // A sample leaves out many, and only a few look like a slip.
  if (count > 0 && (count <= LISTED_IDS || keys.length > 0))
    warnings.add(`${other} has ${counted(count, "id")} that ${name} lacks: ${listed(lacking, LISTED_IDS, count)}.`);
}

/** A row may be under an id that has lost its zeros, or under that of a duplicate which was left out. */
async function keysOfIds({ table, items }: File, corpus: Texts, warnings: Warnings): Promise<(id: string) => string> {
  const unused = new Set(items.keys());
  for await (const { id, duplicate } of corpus.documents(new Warnings())) if (!duplicate) unused.delete(joinKey(id));
  const lacking = new Map<string, number | undefined>();
  const keysOfCopies = new Map<number | undefined, string>();
  for await (const { id, number, duplicate } of unused.size > 0 ? corpus.documents(new Warnings()) : []) {
    if (duplicate && unused.has(joinKey(id))) keysOfCopies.set(duplicate.of, joinKey(id));
    else if (!duplicate && !items.has(joinKey(id))) lacking.set(id, number);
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
  return (id) => pairs.get(id) ?? joinKey(id);
}
