// What a gold file adds to the log. A cell counts where it differs from what the same file said before, so giving a
// file twice changes nothing.
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { counted, fold, listed, quoted } from "../core/words.ts";
import type { Identified } from "../data/corpus/documents.ts";
import type { Field, Value } from "../fields/field.ts";
import { isLabels } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import { handedBack, likestSample } from "./draws.ts";
import { type GoldReading, readersOf } from "./gold-cells.ts";
import type { GoldFile } from "./gold-file.ts";
import { type Draft, digestOfText, type Judgement, keyOfEntry, wordingOf } from "./judgement.ts";
import { type Reworded, reword } from "./rewording.ts";

export interface Intake {
  /** Whether any item has several labels. */
  readonly several: boolean;
  take(document: Identified): void;
  /** To be called after the last item. */
  finish(): Draft[];
}

/** One person's cell, beside what the file said there before. */
interface Cell {
  readonly now: Omit<Judgement, "at">;
  /** The last word of each person who has had this cell. */
  readonly before: ReadonlyMap<string, Judgement>;
  readonly place: string;
  /** Whether the file or the study names its person. */
  readonly isNamed: boolean;
  readonly isAdrift: boolean;
  readonly hasUnit: boolean;
}

/** A bare number on a sheet is in the unit that the sheet asked for. */
export function fieldsAsAsked(record: GoldFile["record"], { fields, rules }: GoldReading): Field[] {
  const asked = record?.wording ? reword(record.wording, fields, rules.data.map ?? {}) : new Map<string, Reworded>();
  return fields.map((field) => {
    const then = record?.wording?.fields.find(({ name }) => asked.get(name)?.field === field);
    return field.unit && then?.unit ? { ...field, unit: then.unit } : field;
  });
}

export async function openIntake(file: GoldFile, reading: GoldReading): Promise<Intake> {
  const { log, warnings } = reading;
  const { path, table, record } = file;
  const [map, fields] = [reading.rules.data.map ?? {}, fieldsAsAsked(record, reading)];
  const readers = await readersOf(file, { ...reading, fields });
  const wording = wordingOf(fields, map);
  const [wordingKey, sheet] = [keyOfEntry(wording), record && keyOfEntry(record)];
  const keys = new Set(file.earlier.map((judgement) => judgement.wording));
  const rewordings = new Map([...keys].map((key) => [key, reword(log.wording(key), fields, map)]));
  const rewordedOf = ({ wording, field }: Judgement): Reworded | undefined => rewordings.get(wording)?.get(field);
  // Its own path's word comes last, so that two files of one name don't undo each other.
  const isOwn = ({ origin }: Judgement): number => Number(origin?.file === path);
  const earlierByRow = grouped(
    file.earlier.toSorted((a, b) => isOwn(a) - isOwn(b)),
    ({ origin }) => origin?.row,
  );
  const columns = readers.flatMap(({ places }) => places.map((place) => table.columns[place] ?? ""));
  const [people, cells] = [new Map<string, string>(), [] as Cell[]];

  function personOf(name: string): string {
    const person = people.get(fold(name)) ?? log.personNamed(name);
    people.set(fold(name), person);
    return person;
  }

  function take(document: Identified): void {
    const item = file.itemOf(document);
    if (item === undefined) return;
    const digest = digestOfText(document.text);
    const ofText = (earlierByRow.get(item.key) ?? []).filter((own) =>
      log.readingsOf(own.item, own.digest).includes(digest),
    );
    const origin = { file: path, row: item.key, columns, sheet };
    for (const [named, row] of item.rows)
      for (const { field, places, by: expert, settles, read } of readers) {
        const [by, value] = [personOf(expert ?? (named || file.person)), row && read(row)];
        const before = ofText.filter((own) => rewordedOf(own)?.field.name === field);
        if (value === undefined && before.length === 0) continue;
        const how = {
          sawModel: false,
          via: settles || file.settles ? "settling" : "file",
          seen: record?.seen,
          note: row?.cells[file.note] || undefined,
        } as const;
        cells.push({
          now: { kind: "judgement", item: document.id, digest, field, wording: wordingKey, value, by, origin, ...how },
          before: new Map(before.map((own) => [own.by, own])),
          place: `${table.name}, ${table.unit} ${item.number},`,
          isNamed: Boolean(expert ?? named),
          isAdrift: item.isAdrift ?? false,
          hasUnit: places.some((place) => /\p{L}/u.test(row?.cells[place] ?? "")),
        });
      }
  }

  const meaningOf = (earlier: Judgement, value: Value): Value => rewordedOf(earlier)?.follow(value) ?? value;
  /** A number that stands as it did is no new one, though the field's unit may have changed. */
  const says = (earlier: Judgement | undefined, value: Value | undefined): boolean =>
    earlier?.value === undefined || value === undefined
      ? earlier?.value === value
      : (typeof value === "number" && value === earlier.value) ||
        keyOf(value) === keyOf(meaningOf(earlier, earlier.value));
  const lastOf = ({ now, before }: Cell): Judgement | undefined => before.get(now.by);

  function isNews(cell: Cell): boolean {
    const [{ value }, last] = [cell.now, lastOf(cell)];
    // A cell is cleared only on the sheet that had it filled.
    const isOtherSheet = sheet && last?.origin?.sheet && last.origin.sheet !== sheet && !record?.extends;
    const isNewNote = value !== undefined && cell.now.note !== last?.note;
    return (isNewNote || !says(last, value)) && !(value === undefined && isOtherSheet);
  }

  function check(news: readonly Cell[]): void {
    const adrift = news.find(({ isAdrift }) => isAdrift);
    if (adrift)
      throw new InputError(
        `${adrift.place} has changed, and so has the text under its id ${quoted(adrift.now.origin?.row ?? "")}. Add a column "text", to say which text each value is for.`,
      );
    const overruled = news.find((cell) => file.isPresumed && !cell.isNamed && lastOf(cell)?.value !== undefined);
    if (overruled)
      throw new InputError(
        `${overruled.place} differs from an earlier file of that name, ${lastOf(overruled)?.origin?.file}. Say whose it is with \`gold-by\`: ${quoted(overruled.now.by)} if it is the same person's later word, or else another name.`,
      );
    const isInOldUnit = (cell: Cell): boolean => {
      const [{ value }, last] = [cell.now, lastOf(cell)];
      return typeof value === "number" && last?.value === value && meaningOf(last, value) !== value;
    };
    const stale = new Set(cells.filter(isInOldUnit).map(({ now }) => now.field));
    const bare = news.find(({ now, hasUnit }) => stale.has(now.field) && typeof now.value === "number" && !hasUnit);
    if (bare)
      throw new InputError(
        `${bare.place} has a new number for ${quoted(bare.now.field)}, whose unit has changed since the rest of that column was written. Write the unit after it, or convert the whole column.`,
      );
  }

  /** The cells of a person who is no longer in the file, if they are all there under a new name. */
  function renamed(news: readonly Cell[]): Omit<Judgement, "at">[] {
    const gone = cells.flatMap((cell) =>
      [...cell.before.values()]
        .filter(
          (own) =>
            isOwn(own) &&
            own.value !== undefined &&
            own.origin?.sheet === sheet &&
            String(own.origin?.columns) === String(columns),
        )
        .flatMap((own) => (people.has(fold(own.by)) ? [] : { cell, own })),
    );
    const isNew = new Set(news);
    return [...grouped(gone, ({ own }) => own.by)].flatMap(([name, theirs]) => {
      const repeated = theirs.filter(({ cell, own }) => isNew.has(cell) && says(own, cell.now.value));
      const isAll = new Set(repeated.map(({ own }) => own)).size === new Set(theirs.map(({ own }) => own)).size;
      if (news.length > 0)
        warnings.add(
          isAll
            ? `${table.name} was ${name}'s with the same values, so they are no longer counted under that name.`
            : `${table.name} was ${name}'s before. If that is the same person, set the old name aside with \`withdraw\`.`,
        );
      return isAll ? repeated.map(({ cell }) => ({ ...cell.now, value: undefined, by: name })) : [];
    });
  }

  function tell(news: readonly Cell[]): void {
    // Another file, or the page, may have the same person's earlier word.
    const placeOf = ({ by, item, field, via }: Cell["now"]): string =>
      JSON.stringify([by, item, field, via === "settling"]);
    const said = new Map(log.judgements.map((own) => [placeOf(own), own.value]));
    const isChanged = (cell: Cell): boolean => {
      const earlier = said.get(placeOf(cell.now));
      return (
        lastOf(cell)?.value !== undefined || (earlier !== undefined && !isDeepStrictEqual(earlier, cell.now.value))
      );
    };
    const kinds = grouped(news, (cell) =>
      cell.now.value === undefined ? "withdrawn" : isChanged(cell) ? "changed" : "new",
    );
    const counts = ["new", "changed", "withdrawn"].flatMap((kind) =>
      [...kinds].flatMap(([own, { length }]) => (own === kind ? `${length} ${kind}` : [])),
    );
    const isEdited = kinds.has("changed") || kinds.has("withdrawn");
    const hint = isEdited ? " If the file is another person's, give both again with `gold-by`." : "";
    const what = counted(news.length, file.settles ? "settlement" : "judgement");
    warnings.add(
      news.length > 0
        ? `${table.name} has ${what} by ${listed([...people.values()])}: ${counts.join(", ")}.${hint}`
        : `${table.name} has nothing new.`,
    );
    if (file.otherColumns.length > 0 && !fields.some(isLabels))
      warnings.add(
        `${table.name} has columns that no field is named after, so they are not scored: ${listed(file.otherColumns.map(quoted))}.`,
      );
  }

  function finish(): Draft[] {
    const setAside = new Set(
      cells.flatMap((cell) => (lastOf(cell)?.isSetAside && !reading.isHandedIn ? cell.now.by : [])),
    );
    for (const name of setAside)
      warnings.add(
        `The judgements of ${name} stay withdrawn. To use them again, give ${basename(path)} to the command "report".`,
      );
    const news = cells.filter((cell) => isNews(cell) && !setAside.has(cell.now.by));
    check(news);
    tell(news);
    const drafts = [...news.map(({ now }) => now), ...renamed(news)];
    const labelled = new Set(cells.flatMap(({ now }) => (now.value === undefined ? [] : now.item)));
    // A sheet that has lost its record is known by its items.
    const drawn = file.settles ? undefined : (record ?? likestSample(log.samples, labelled));
    return [...(drafts.length > 0 ? [wording] : []), ...drafts, ...handedBack(drawn, [...people.values()])];
  }
  return { several: readers.some(({ several }) => several), take, finish };
}
