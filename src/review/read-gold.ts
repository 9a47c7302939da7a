// Gold on its way in. The data's own columns stay with the items, and what gold files say becomes judgements.
import { basename } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { listed, quoted } from "../core/words.ts";
import type { Corpus, Identified, Texts } from "../data/corpus/documents.ts";
import type { DataOptions } from "../data/options.ts";
import type { Row, Table } from "../data/table/table.ts";
import type { Warnings } from "../data/warnings.ts";
import type { Field } from "../fields/field.ts";
import { isLabels } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import { openCheckIntake } from "./check-sheet-intake.ts";
import { handedBack, likestSample } from "./draws.ts";
import { type CellReader, type GoldReading, readersOf, Strays } from "./gold-cells.ts";
import { columnsInData, type GoldColumns } from "./gold-columns.ts";
import { type CheckSheet, type GoldFile, openGoldFiles } from "./gold-file.ts";
import { type Intake, openIntake } from "./intake.ts";
import type { Draft } from "./judgement.ts";
import type { Log } from "./log.ts";
import { nameFollower } from "./rewording.ts";
import type { Given } from "./standing.ts";

/** The gold files if there are any, or else the data. Finding the columns takes no more than the fields' names. */
export type GoldTable = GoldFile | CheckSheet | { readonly table: Table; readonly columns: readonly GoldColumns[] };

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

export async function readGold(tables: readonly GoldTable[], stated: Omit<GoldReading, "strays">): Promise<GoldReader> {
  const reading = { ...stated, strays: new Strays() };
  const inData: (CellReader & { by: string })[] = [];
  const intakes: Intake[] = [];
  for (const own of tables) {
    if ("path" in own) intakes.push(await ("itemOf" in own ? openIntake(own, reading) : openCheckIntake(own, reading)));
    else
      for (const reader of await readersOf(own, reading)) {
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
      const inFiles = intakes.flatMap((intake) => intake.finish());
      checkOneWordEach(inFiles);
      return [...inOwnTable, ...inFiles];
    },
  };
}

/** One person can't say two things at once, and no file wins by its order. */
function checkOneWordEach(drafts: readonly Draft[]): void {
  const judgements = drafts.filter((draft) => draft.kind === "judgement").filter(({ value }) => value !== undefined);
  for (const own of grouped(judgements, ({ item, field, by, via }) =>
    JSON.stringify([item, field, by, via]),
  ).values()) {
    if (new Set(own.map(({ value }) => keyOf(value ?? null))).size === 1) continue;
    const { by, item } = at(own, 0);
    throw new InputError(
      `${listed(own.map(({ origin }) => basename(origin?.file ?? "")))} are all by ${by}, and differ on ${quoted(item)}. Name each file's person with \`gold-by\`, or give the later file afterwards.`,
    );
  }
}
