// A sheet of values to confirm or correct, on its way back. Its record says which text and value each row is for.
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { counted, fold, listed, quoted, withoutStop } from "../core/words.ts";
import { findColumns } from "../data/table/table.ts";
import type { Field, Value } from "../fields/field.ts";
import { isBlank, parserOf, questionOf, wantedFor, wordsFor } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import type { GoldReading } from "./gold-cells.ts";
import type { CheckSheet } from "./gold-file.ts";
import { fieldsAsAsked, type Intake } from "./intake.ts";
import { type Draft, type Judgement, keyOfEntry, wordingOf } from "./judgement.ts";
import { nameFollower, plainNotation, reword } from "./rewording.ts";
import { CHECK_COLUMNS, CONFIRM } from "./sheet-record.ts";

/** Not "right" or "yes", which may be values. */
const CONFIRMATIONS = [CONFIRM, "okay", "confirm", "confirmed", "✓", "✔"];

export async function openCheckIntake(sheet: CheckSheet, reading: GoldReading): Promise<Intake> {
  const { path, table, record } = sheet;
  const { log, warnings } = reading;
  const [map, fields, key] = [reading.rules.data.map ?? {}, fieldsAsAsked(record, reading), keyOfEntry(record)];
  const wording = wordingOf(fields, map);
  const reworded = reword(record.wording ?? wording, fields, map);
  const notation = plainNotation(nameFollower(record.wording?.map ?? {}, map));
  const earlier = log.judgements.filter(({ origin }) => origin?.sheet === key && origin.file === path);
  const by = log.personNamed(sheet.named ?? earlier.at(-1)?.by ?? sheet.person);
  const lastWords = grouped(
    log.judgements.filter((own) => own.origin?.sheet === key && own.by === by),
    ({ origin }) => origin?.row,
  );
  const asked = new Map(
    record.checks.values.map((own, i) => [
      JSON.stringify([record.offered[i], own.field]),
      { ...own, digest: record.digests?.[i] ?? "" },
    ]),
  );
  const places = findColumns(table, ["id", CHECK_COLUMNS.field, CHECK_COLUMNS.value, CHECK_COLUMNS.answer]);
  const [drafts, faults] = [[] as Omit<Judgement, "at">[], [] as string[]];

  /** A value that is typed over the model's counts as an answer too. */
  function answerIn(
    field: Field,
    shown: Value | undefined,
    [was, is, answer]: readonly [string, string, string],
  ): Value | undefined | Error {
    const confirms =
      CONFIRMATIONS.includes(withoutStop(fold(answer))) &&
      !field.choices.some(({ name }) => fold(name) === fold(answer));
    if (confirms && fold(is) === fold(was))
      return shown === undefined ? new Error("there is no value to confirm. Type one") : shown;
    const typed = answer && !confirms ? answer : fold(is) === fold(was) ? "" : is;
    if (isBlank(field, typed)) return undefined;
    const value = parserOf(field, notation)(typed);
    return value !== undefined
      ? value
      : new Error(
          `${quoted(typed)} is not "${CONFIRM}", "not stated" or ${wantedFor(field)}. ${questionOf(field).howToType ?? ""}`,
        );
  }

  for await (const { number, cells } of table.rows(warnings)) {
    const [id = "", name = "", is = "", answer = ""] = places.map((place) => cells[place]);
    const row = JSON.stringify([id, name]);
    const [own, now, place] = [asked.get(row), reworded.get(name), `${table.unit} ${number}`];
    if (own === undefined || now === undefined) {
      if (answer)
        faults.push(
          `${place}: ${own ? "the study no longer has the field" : `the sheet was not made with the id ${quoted(id)} and the field`} ${quoted(name)}.`,
        );
      continue;
    }
    const was = own.value === undefined ? "" : wordsFor(now.field, own.value).join("; ");
    const value = answerIn(now.field, own.value === undefined ? undefined : now.follow(own.value), [was, is, answer]);
    if (value instanceof Error) {
      faults.push(`${place}: ${withoutStop(value.message.trim())}.`);
      continue;
    }
    const last = lastWords.get(row)?.findLast(({ isSetAside }) => !isSetAside || reading.isHandedIn);
    const said =
      last?.value === undefined
        ? undefined
        : (reword(log.wording(last.wording), fields, map).get(last.field)?.follow(last.value) ?? last.value);
    if (said === undefined || value === undefined ? said === value : keyOf(said) === keyOf(value)) continue;
    const how = {
      by,
      sawModel: true,
      via: record.checks.via,
      seen: record.seen,
      origin: { file: path, row, sheet: key },
    };
    drafts.push({
      kind: "judgement",
      item: id,
      digest: own.digest,
      field: now.field.name,
      wording: keyOfEntry(wording),
      value,
      ...how,
    });
  }
  if (faults.length > 0)
    throw new InputError(
      `${table.name} has ${counted(faults.length, "answer")} that can't be used:\n  ${listed(faults, 20).replaceAll("., ", ".\n  ")}`,
    );

  function finish(): Draft[] {
    warnings.add(
      drafts.length > 0
        ? `${table.name} has ${counted(drafts.length, "value")} that ${by} checked.`
        : `${table.name} has nothing new.`,
    );
    return drafts.length > 0 ? [wording, ...drafts] : [];
  }
  return { several: false, take() {}, finish };
}
