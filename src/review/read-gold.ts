// Gold on its way in. The data's own columns stay with the items, and what gold files say becomes judgements.
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { counted, fold, listed, quoted } from "../core/words.ts";
import type { Corpus, Identified, Texts } from "../data/corpus/documents.ts";
import { type DataOptions, stemOf } from "../data/options.ts";
import type { Row, Table } from "../data/table/table.ts";
import type { Warnings } from "../data/warnings.ts";
import type { Field, Value } from "../fields/field.ts";
import { isLabels } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import { likestSample } from "./draws.ts";
import { type CellReader, type CellRules, openCells, Strays } from "./gold-cells.ts";
import { columnsInData, type GoldColumns } from "./gold-columns.ts";
import { type GoldFile, openGoldFiles } from "./gold-file.ts";
import {
  type Draft,
  digestOfText,
  type Judgement,
  keyOfEntry,
  type RecordedSample,
  type Wording,
  wordingOf,
} from "./judgement.ts";
import type { Log } from "./log.ts";
import { nameFollower, type Reworded, reword } from "./rewording.ts";
import type { Given } from "./standing.ts";

/** The gold files if there are any, or else the data. Finding the columns takes no more than the fields' names. */
export type GoldTable = GoldFile | { readonly table: Table; readonly columns: readonly GoldColumns[] };

export async function openGoldTables(
  corpus: Corpus | Texts,
  fields: readonly Field[],
  data: DataOptions,
  { log, warnings }: { log: Log; warnings: Warnings },
): Promise<GoldTable[]> {
  if (data["gold-file"] !== undefined || !("text" in corpus))
    return openGoldFiles(data, { corpus, fields, log, warnings });
  const { table } = corpus;
  const columns = columnsInData(corpus, fields, data, nameFollower({}, data.map ?? {}));
  const names = columns.flatMap(({ places }) => places.map((place) => quoted(table.columns[place] ?? "")));
  if (names.length > 0 && !fields.some(isLabels))
    warnings.add(`${table.name}: the expert's values are in ${listed(names)}.`);
  const lacking = fields.find(({ name, gold }) => gold !== undefined && !columns.some(({ field }) => field === name));
  if (lacking && !log.judgements.some(({ field }) => [lacking.gold, lacking.name].includes(field)))
    throw new InputError(
      `No column ${quoted(lacking.gold ?? "")} in ${table.name}. Its columns: ${listed(table.columns.map(quoted), 30)}.`,
    );
  return names.length > 0 ? [{ table, columns }] : [];
}

export interface GoldReader {
  readonly givers: readonly Pick<Given, "by" | "settles">[];
  /** Whether any item has several labels. */
  readonly several: boolean;
  /** What the data's own columns say of a row. */
  givenIn(row: Row & { readonly id: string }): Given[] | undefined;
  /** Notes what the files say of an item. */
  take(document: Identified): void;
  /** To be called after the last item. Gives what is new to the log, and throws if a cell was no value. */
  finish(): Draft[];
}

interface Reading {
  readonly fields: readonly Field[];
  readonly rules: CellRules;
  readonly log: Log;
  readonly strays: Strays;
  readonly warnings: Warnings;
}

async function readersOf({ table, columns }: GoldTable, reading: Reading, map: Wording["map"]): Promise<CellReader[]> {
  const rules = { ...reading.rules, namesFor: nameFollower(map, reading.rules.data.map ?? {}) };
  const readers: CellReader[] = [];
  for (const own of columns)
    for (const field of reading.fields.filter(({ name }) => name === own.field))
      readers.push(await openCells(table, own, field, rules, reading));
  return readers;
}

export async function readGold(tables: readonly GoldTable[], stated: Omit<Reading, "strays">): Promise<GoldReader> {
  const reading = { ...stated, strays: new Strays() };
  const inData: (CellReader & { by: string })[] = [];
  const intakes: Intake[] = [];
  for (const own of tables) {
    if ("path" in own) intakes.push(await openIntake(own, reading));
    else
      for (const reader of await readersOf(own, reading, {})) {
        const heading = stated.fields.some(isLabels)
          ? reader.places.map((place) => own.table.columns[place]).join()
          : "data";
        inData.push({ ...reader, by: reader.by ?? heading });
      }
  }
  const givers = [...new Map(inData.map(({ by, settles }) => [by, { by, settles: settles || undefined }])).values()];
  const labelled = new Set<string>();
  return {
    givers,
    several: [...inData, ...intakes].some(({ several }) => several),
    givenIn(row) {
      const given = inData.flatMap(({ by, field, settles, read }) => {
        const value = read(row);
        return value === undefined ? [] : { by, field, value, settles: settles || undefined };
      });
      if (given.length > 0 && stated.log.samples.length > 0) labelled.add(row.id);
      return given.length > 0 ? given : undefined;
    },
    take(document) {
      for (const intake of intakes) intake.take(document);
    },
    finish() {
      reading.strays.check();
      const inOwnTable = handedBack(
        likestSample(stated.log.samples, labelled),
        givers.map(({ by }) => by),
      );
      return [...inOwnTable, ...intakes.flatMap((intake) => intake.finish())];
    },
  };
}

function handedBack(sample: RecordedSample | undefined, people: readonly string[]): Draft[] {
  if (sample === undefined) return [];
  const { offered, draws, digests, frame } = sample;
  return people.map((by) => ({ kind: "sample", offered, draws, digests, frame, by }));
}

type Intake = Pick<GoldReader, "several" | "take" | "finish">;

/** A cell counts where it differs from what the same file said before. So giving a file twice changes nothing. */
async function openIntake(file: GoldFile, reading: Reading): Promise<Intake> {
  const { log, warnings } = reading;
  const { path, table, record } = file;
  const map = reading.rules.data.map ?? {};
  // A bare number on a sheet is in the unit that the sheet asked for.
  const asked = record?.wording ? reword(record.wording, reading.fields, map) : new Map<string, Reworded>();
  const fields = reading.fields.map((field) => {
    const then = record?.wording?.fields.find(({ name }) => asked.get(name)?.field === field);
    return field.unit && then?.unit ? { ...field, unit: then.unit } : field;
  });
  const readers = await readersOf(file, { ...reading, fields }, record?.wording?.map ?? {});
  const wording = wordingOf(fields, map);
  const wordingKey = keyOfEntry(wording);
  const keys = new Set(file.earlier.map((judgement) => judgement.wording));
  const rewordings = new Map([...keys].map((key) => [key, reword(log.wording(key), fields, map)]));
  const earlierByRow = grouped(file.earlier, ({ origin }) => origin?.row);
  const columns = readers.flatMap(({ places }) => places.map((place) => table.columns[place] ?? ""));
  const people = new Map<string, string>();
  function personOf(name: string): string {
    const person = people.get(fold(name)) ?? log.personNamed(name);
    people.set(fold(name), person);
    return person;
  }
  const [drafts, labelled, tally] = [
    [] as Omit<Judgement, "at">[],
    new Set<string>(),
    { new: 0, changed: 0, withdrawn: 0 },
  ];

  const rewordedOf = ({ wording, field }: Judgement): Reworded | undefined => rewordings.get(wording)?.get(field);
  /** A number that stands as it did is no new one, though the field's unit may have changed. */
  const says = (earlier: Judgement | undefined, value: Value | undefined): boolean =>
    earlier?.value === undefined || value === undefined
      ? earlier?.value === value
      : (typeof value === "number" && value === earlier.value) ||
        keyOf(value) === keyOf(rewordedOf(earlier)?.follow(earlier.value) ?? earlier.value);

  function take(document: Identified): void {
    const item = file.itemOf(document);
    if (item === undefined) return;
    const digest = digestOfText(document.text);
    const before = (earlierByRow.get(item.key) ?? []).filter((own) =>
      log.readingsOf(own.item, own.digest).includes(digest),
    );
    for (const [named, row] of item.rows)
      for (const { field, by: expert, settles, read } of readers) {
        const [by, value] = [personOf(expert ?? (named || file.person)), row && read(row)];
        const lastBy = (person: string): Judgement | undefined =>
          before.findLast((own) => own.by === person && rewordedOf(own)?.field.name === field);
        if (value !== undefined) labelled.add(document.id);
        if (says(lastBy(by), value)) continue;
        if (item.isAdrift)
          throw new InputError(
            `${table.name}, ${table.unit} ${item.number}, has changed, and so has the text under its id ${quoted(item.key)}. Add a column "text", to say which text each value is for.`,
          );
        tally[value === undefined ? "withdrawn" : lastBy(by)?.value === undefined ? "new" : "changed"] += 1;
        const via = settles || file.settles ? "settling" : "file";
        const common = { kind: "judgement", item: document.id, digest, field, wording: wordingKey } as const;
        const how = {
          sawModel: false,
          via,
          seen: record?.seen,
          origin: { file: path, row: item.key, columns },
        } as const;
        drafts.push({ ...common, value, by, ...how });
        // A file that went by its own name has now been given its person's.
        const unnamed = lastBy(stemOf({ file: path }));
        if (
          unnamed?.origin?.file === path &&
          unnamed.by !== by &&
          value !== undefined &&
          says(unnamed, value) &&
          !expert
        )
          drafts.push({ ...common, by: unnamed.by, ...how });
      }
  }

  function finish(): Draft[] {
    const names = [...people.values()];
    const counts = Object.entries(tally).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []));
    const hint =
      tally.changed + tally.withdrawn > 0 ? " If the file is another person's, give both again with `gold-by`." : "";
    warnings.add(
      drafts.length > 0
        ? `${table.name} has ${counted(drafts.length, "judgement")} by ${listed(names)}: ${counts.join(", ")}.${hint}`
        : `${table.name} has nothing new.`,
    );
    if (file.otherColumns.length > 0 && !fields.some(isLabels))
      warnings.add(
        `${table.name} has columns that no field is named after, so they are not scored: ${listed(file.otherColumns.map(quoted))}.`,
      );
    // A sheet that has lost its record is known by its items.
    const drawn = file.settles ? undefined : (record ?? likestSample(log.samples, labelled));
    return [...(drafts.length > 0 ? [wording] : []), ...drafts, ...handedBack(drawn, names)];
  }
  return { several: readers.some(({ several }) => several), take, finish };
}
