import { atKey, InputError } from "../../core/errors.ts";
import { type Item, textIn } from "../../core/item.ts";
import { fold, quoted } from "../../core/words.ts";
import { looksLikeEntities } from "../gold/entity-cells.ts";
import { parseList } from "../gold/split-labels.ts";
import type { DataOptions } from "../options.ts";
import { chooseId, choosePatientId, chooseText, columnsNamed, sampleRows } from "../table/choose-columns.ts";
import { columnKey, findColumns, type GoldEntity, type Row, type Table } from "../table/table.ts";
import { isMissing } from "../table/values.ts";
import type { Warnings } from "../warnings.ts";
import { type Duplicate, settleDuplicates } from "./duplicates.ts";
import { openGrouping } from "./groups.ts";
import { openData } from "./open-data.ts";
import { SeenIds } from "./seen-ids.ts";
import type { CorpusRow } from "./stack.ts";

export interface Document extends Row {
  /** Unique in its corpus, but for a duplicate's. */
  readonly id: string;
  /** Empty if the row has none. */
  readonly text: string;
  readonly group: string | undefined;
  readonly duplicate?: Duplicate | undefined;
}

/** All that gold from another file needs of a document. Gold from the document's own row needs that row too. */
export type Identified = Pick<Document, "id" | "text" | "duplicate"> & Partial<Row>;

/** Texts that gold can be joined to: a corpus, or the items of a stored run. */
export interface Texts {
  readonly table: Pick<Table, "name" | "columns">;
  /** The id's column. */
  readonly id: string | undefined;
  /** As stated, or as the format defines it, or a column named `gold`. */
  readonly gold: readonly string[] | undefined;
  documents(warnings: Warnings): AsyncIterable<Identified> | Iterable<Identified>;
}

/** A table whose id and text columns are settled. */
export interface Corpus extends Texts {
  readonly table: Table;
  readonly text: readonly string[];
  readonly notices: readonly string[];
  /** Whether duplicates are marked, to be left out. */
  readonly dropsDuplicates: boolean;
  documents(warnings: Warnings): AsyncIterable<Document>;
}

export interface CorpusNeeds {
  /** Further columns that hold answers, and so are never text. */
  readonly answers?: readonly string[] | undefined;
  /** Other columns that are named, which help to find the header. */
  readonly hints?: readonly string[];
  /** False where there need be no text, as when scoring answers made elsewhere. */
  readonly text?: boolean;
  /** For entities, a text of one column is kept character for character, and no column of labels is taken for gold. */
  readonly entities?: boolean;
  /** Whether the patient may serve as the id. */
  readonly patients?: boolean;
  /** Whether people have judged a text. Of a paper's records, that one is kept. */
  readonly isJudged?: ((text: string) => boolean) | undefined;
}

const joinedText = (parts: readonly string[]): string => parts.filter((part) => !isMissing(part.trim())).join("\n\n");

export async function openCorpus(options: DataOptions, needs: CorpusNeeds = {}): Promise<Corpus> {
  const joined = options["gold-file"] !== undefined;
  const raters = joined ? [] : [...(options.gold ?? []), ...Object.values(options.experts ?? {}).flat()];
  const hints = [
    options.id,
    options.text,
    options.group,
    raters,
    needs.answers,
    needs.hints,
    Object.keys(options.where ?? {}),
  ];
  const table = await openData({ ...options, verbatim: needs.entities, hints: hints.flatMap((hint) => hint ?? []) });
  const sample = await sampleRows(table);
  const nameOf = (column: number): string => table.columns[column] ?? "";

  const suits = (column: number): boolean =>
    !needs.entities || sample.some(({ cells }) => looksLikeEntities(cells[column] ?? ""));
  const usualGold =
    (needs.entities ? undefined : table.roles?.gold) ?? columnsNamed(table, ["gold"]).filter(suits).map(nameOf);
  const gold = joined || options.experts || usualGold.length === 0 ? options.gold : (options.gold ?? usualGold);
  const columnsAt = (key: readonly string[], names: readonly string[] = []): Promise<number[]> =>
    atKey(key, () => findColumns(table, names));
  const answers = [
    ...(await columnsAt(["data", "gold"], joined ? [] : gold)),
    ...(await columnsAt(["data", "experts"], raters)),
    ...(await columnsAt(["pred"], needs.answers)),
  ];
  const entityColumns = needs.entities ? [...table.columns.keys()].filter(suits) : [];
  const joinedBy = table.columns.find((column) => columnKey(column) === columnKey(options["gold-id"] ?? ""));
  const id =
    (await atKey(["data", "id"], () => chooseId(table, sample, options.id ?? joinedBy))) ??
    (needs.patients ? choosePatientId(table, sample) : undefined);
  const grouping = await atKey(["data", "group"], () => openGrouping(table, sample, options));
  // The first rows of several exports don't show whether the rest have abstracts.
  const knownText = table.joinsExports ? table.roles?.text : undefined;
  const text =
    needs.text === false && options.text === undefined
      ? { columns: [], notices: [] }
      : await atKey(["data", "text"], () =>
          chooseText(table, sample, options.text ?? knownText, [
            ...answers,
            ...entityColumns,
            id ?? -1,
            grouping?.column ?? -1,
          ]),
        );
  const leak = text.columns.find((column) => answers.includes(column));
  if (leak !== undefined) {
    throw new InputError(
      `${table.name}: ${quoted(nameOf(leak))} is named as both text and gold, so a model would see the answer.`,
    );
  }

  const guesses = [
    options.id === undefined &&
      (id === undefined ? "items are numbered from 1, as there is no id column" : `the id is ${quoted(nameOf(id))}`),
    options.text === undefined &&
      text.columns.length > 0 &&
      `the text is ${text.columns.map(nameOf).map(quoted).join(" + ")}`,
    gold !== options.gold && `the gold is ${gold?.map(quoted).join(", ")}`,
  ].filter(Boolean);

  const { duplicates, notices } = await settleDuplicates(table, options.duplicates, {
    id,
    gold: answers,
    isJudged: (cells) => needs.isJudged?.(joinedText(text.columns.map((column) => cells[column] ?? ""))) ?? false,
  });
  const rename = renamer(options.map);
  async function* documents(warnings: Warnings): AsyncIterable<Document> {
    const seen = new SeenIds();
    const groupOf = grouping?.reader(warnings);
    let count = 0;
    const placeOf = ({ number, place }: CorpusRow): string => place ?? `${table.unit} ${number}`;
    function idOf(row: CorpusRow): string {
      const { cells, number } = row;
      if (id === undefined) return String(count);
      const given = cells[id] ?? "";
      if (duplicates?.has(count)) return given || placeOf(row);
      if (given === "") warnings.add(`${table.name} has items with no id, named by their place instead.`, placeOf(row));
      else if (/^\d[.,]\d+E\+\d+$/.test(given)) {
        warnings.add(`${table.name} has ids that a spreadsheet has rounded. Export that column as text.`, placeOf(row));
      }
      let name = given || placeOf(row);
      for (let earlier = seen.add(name, number); earlier !== undefined; earlier = seen.add(name, number)) {
        const message = `${table.name} repeats ids. Each repeat is kept, with its place added to its id; \`id\` names another column.`;
        warnings.add(message, `${quoted(name)} (${table.unit}s ${earlier} and ${number})`);
        name = name === given ? `${given} (${placeOf(row)})` : `${given} (item ${count})`;
      }
      return name;
    }
    /** A list of sentences is one text. A list of records is none, and may well hold the gold. */
    function proseOf(cell: string, place: string): string {
      if (/^\[\{".*\}\]$/s.test(cell)) {
        throw new InputError(
          `${table.name}, ${place}: the text is a list of records. Name a field that holds plain text with \`text\`; for BioC, use its XML form.`,
        );
      }
      return /^\[(".*")?\]$/s.test(cell) ? (parseList(cell)?.join(" ") ?? cell) : cell;
    }
    for await (const row of table.rows(warnings)) {
      count += 1;
      const parts = text.columns
        .map(
          (column) =>
            (needs.entities && text.columns.length === 1 && row.verbatim?.[column]) || (row.cells[column] ?? ""),
        )
        .map((cell) => (row.entities ? cell : proseOf(cell, placeOf(row))));
      yield {
        number: row.number,
        cells: row.cells,
        fault: row.fault,
        tags: row.tags,
        source: row.source,
        isHidden: row.isHidden,
        entities: row.entities?.map((entity): GoldEntity => ({ ...entity, type: rename(entity.type) })),
        id: idOf(row),
        text: row.entities ? parts.join("") : joinedText(parts),
        group: groupOf?.(row, placeOf(row)),
        duplicate: duplicates?.get(count),
      };
    }
  }

  return {
    table,
    id: id === undefined ? undefined : nameOf(id),
    text: text.columns.map(nameOf),
    gold,
    notices: [
      ...table.notices,
      ...(guesses.length > 0 ? [`${table.name}: ${guesses.join("; ")}.`] : []),
      ...text.notices,
      ...(grouping?.notices ?? []),
      ...notices,
    ],
    dropsDuplicates: duplicates !== undefined,
    documents,
  };
}

export function storedTexts(items: () => Iterable<Item>, id: string | undefined): Texts {
  function* documents(): Iterable<Identified> {
    for (const { id, input } of items()) yield { id, text: textIn(input) };
  }
  return { table: { name: "the run", columns: [] }, id, gold: undefined, documents };
}

/** Applies `map`. Several old names may share one key, as a comma list. */
export function renamer(map: DataOptions["map"] = {}): (name: string) => string {
  const pairs = Object.entries(map).flatMap(([from, to]) =>
    [...from.split(","), from].map((old) => [fold(old), to] as const),
  );
  const renamed = new Map(pairs);
  return (name) => (renamed.size === 0 ? name : (renamed.get(fold(name)) ?? name));
}
