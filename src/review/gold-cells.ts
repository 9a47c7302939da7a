// People's cells as values of their fields.
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { counted, listed, quoted, suggestion } from "../core/words.ts";
import { surveyRatings } from "../data/gold/ratings.ts";
import type { DataOptions } from "../data/options.ts";
import { dateReader, numberReader } from "../data/table/column-reader.ts";
import type { Row, Table } from "../data/table/table.ts";
import { Warnings } from "../data/warnings.ts";
import { choiceNamer } from "../fields/choice.ts";
import { type Field, NOT_STATED, type Notation, type Value } from "../fields/field.ts";
import { isBlank, isLabels, parserOf, wantedFor } from "../fields/types.ts";
import type { GoldColumns } from "./gold-columns.ts";
import type { Log } from "./log.ts";
import { boxReader, decoder } from "./redcap-cells.ts";
import { nameFollower } from "./rewording.ts";
import type { SheetRecord } from "./sheet-record.ts";

export interface CellRules {
  readonly data: DataOptions;
  /** Whether an item is expected to have several labels, and whether a blank cell says that it has none. */
  readonly several?: boolean;
  readonly isBlankNone?: boolean;
}

export interface CellReader extends GoldColumns {
  /** Whether any row has several labels. */
  readonly several: boolean;
  /** Undefined for a blank, and for what is no value, which `Strays` is told of. */
  read(row: Row): Value | undefined;
}

type Place = Readonly<Record<"file" | "place", string>>;

const LISTED = 20;

/** Gathers the cells that are no value of their field, so that one error names them all. */
export class Strays {
  readonly #found = new Map<Field, Map<string, Place[]>>();
  readonly #files = new Set<string>();

  add(field: Field, typed: string, file: string, place: string): void {
    this.#files.add(file);
    const own = this.#found.get(field) ?? new Map<string, Place[]>();
    this.#found.set(field, own.set(typed, own.get(typed) ?? []));
    own.get(typed)?.push({ file, place });
  }

  check(): void {
    const worded = ({ file, place }: Place): string => (this.#files.size > 1 ? `${file}, ${place}` : place);
    for (const [field, own] of this.#found) {
      const names = field.choices.map(({ name }) => name);
      const lines = [...own].map(
        ([typed, places]) => `  ${quoted(typed)}: ${listed(places.map(worded), LISTED)}.${suggestion(typed, names)}`,
      );
      const [what, remedy] = isLabels(field)
        ? [`${counted(own.size, "gold label")} outside the label set`, "add them to the labels"]
        : [
            `${counted(own.size, "value")} that ${quoted(field.name)} doesn't take`,
            `write "${NOT_STATED}". Name marks for unknown with \`missing\``,
          ];
      throw new InputError(
        `${[...this.#files].join(" or ")} has ${what}:\n${lines.slice(0, LISTED).join("\n")}\n` +
          `Each has to be ${wantedFor(field)}. Correct them, or ${remedy}. Or rename them with \`map: {OLD: NEW}\`.` +
          (isLabels(field) ? "" : " If the column is something else, rename the field."),
      );
    }
  }
}

export interface GoldReading {
  readonly fields: readonly Field[];
  readonly rules: CellRules;
  readonly log: Log;
  readonly strays: Strays;
  readonly warnings: Warnings;
  /** Whether the files are handed in, and not just listed in a study that runs again. */
  readonly isHandedIn?: boolean;
}

/** A sheet has the names that the study had when it was made. */
export async function readersOf(
  { table, columns, record }: { table: Table; columns: readonly GoldColumns[]; record?: SheetRecord | undefined },
  reading: GoldReading,
): Promise<CellReader[]> {
  const namesFor = nameFollower(record?.wording?.map ?? {}, reading.rules.data.map ?? {});
  const rules = {
    ...reading.rules,
    namesFor,
    isSheet: record !== undefined,
    others: columns.flatMap(({ places }) => places),
  };
  const readers: CellReader[] = [];
  for (const own of columns)
    for (const field of reading.fields.filter(({ name }) => name === own.field))
      readers.push(await openCells(table, own, field, rules, reading));
  return readers;
}

/** Sees all of the columns' cells first, since only the whole of a column shows how one is meant. */
async function openCells(
  table: Table,
  columns: GoldColumns,
  field: Field,
  {
    data,
    several = false,
    isBlankNone,
    namesFor,
    isSheet,
    others,
  }: CellRules & Pick<Notation, "namesFor"> & { isSheet: boolean; others: readonly number[] },
  { strays, warnings }: { strays: Strays; warnings: Warnings },
): Promise<CellReader> {
  const { places } = columns;
  const column = at(places, 0);
  const stray = (typed: string, { number }: Row): undefined =>
    void strays.add(field, typed, table.name, `${table.unit} ${number}`);
  if (isLabels(field)) {
    const find = choiceNamer(field.choices);
    const rename = (name: string): string =>
      namesFor(name).find((own) => own === "" || find(own)) ?? at(namesFor(name), 0);
    const ratings = await surveyRatings(table, places, { find, rename, several }, warnings);
    function read(row: Row): Value | undefined {
      const names = ratings.read(row.cells) ?? (isBlankNone ? [] : undefined);
      return names && [...new Set(names.flatMap((name) => find(name) ?? stray(name, row) ?? []))];
    }
    return { ...columns, several: ratings.several, read };
  }
  if (columns.areBoxes) return { ...columns, several: false, read: boxReader(field, places, others, stray) };
  const rows: Row[] = [];
  for await (const { number, cells } of table.rows(new Warnings()))
    rows.push({ number, cells: cells.map((cell, place) => (place === column ? cell : "")) });
  const parse = parserOf(field, {
    numbers: () => numberReader({ table, rows }, places).read,
    dates() {
      const dayOf = dateReader({ table, rows }, places, data["date-order"]);
      return (cell) =>
        [dayOf(cell) ?? []].flat().map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10))[0];
    },
    namesFor,
  });
  const decode = isSheet
    ? String
    : decoder(
        field,
        rows.map(({ cells }) => cells[column] ?? ""),
      );
  function read(row: Row): Value | undefined {
    const cell = decode(row.cells[column] ?? "");
    if (isBlank(field, cell) || isBlank(field, at(namesFor(cell), 0))) return undefined;
    const value = parse(cell);
    return value === undefined ? stray(cell, row) : value;
  }
  return { ...columns, several: false, read };
}
