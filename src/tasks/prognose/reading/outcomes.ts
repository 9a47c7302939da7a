import { at } from "../../../core/at.ts";
import { InputError } from "../../../core/errors.ts";
import { counted, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { placeOf } from "../../../data/table/column-reader.ts";
import { CENSORED, COMPETING, EVENT, type Outcome } from "../../../stats/survival/outcome.ts";
import { type Endpoint, hasOutcomes, type PrognoseOptions } from "../options.ts";
import type { Horizon } from "../plan.ts";
import type { Doubt, Observed } from "../types.ts";
import { type Clock, clockOf } from "./clock.ts";
import { type Cohort, columnOf, rowName } from "./cohort.ts";
import { eventReader } from "./events.ts";

export interface Outcomes {
  /** Every column that tells of an outcome. */
  readonly columns: readonly number[];
  readonly unit: Clock["unit"];
  readonly byRow: ReadonlyMap<Document, readonly Observed[]>;
}

const unknown = (detail: string): Observed => ({
  doubts: [{ kind: "the outcome is not known, so the patient is not scored", detail }],
});
const days = (time: number): string => `day ${Number(time.toFixed(1))}`;

export function readOutcomes(cohort: Cohort, options: PrognoseOptions, horizon: Horizon): Outcomes {
  const endpoints = Object.entries(options.endpoints ?? {});
  const pairs = endpoints.map(([name, { event, time, "first-of": firstOf }]) =>
    Object.entries(firstOf ?? (event === undefined ? {} : { [event]: time ?? "" })).map((names) => {
      const [flag = 0, when = 0] = names.map((column) => columnOf(cohort, column, "endpoints", name));
      return { flag, when };
    }),
  );
  const last = options.time.last === undefined ? undefined : columnOf(cohort, options.time.last, "time", "last");
  const times = [...pairs.flat().map(({ when }) => when), ...(last === undefined ? [] : [last])];
  const clock = clockOf(cohort, times, options, horizon);
  const readers = endpoints.map(([, endpoint], i) => endpointReader(cohort, endpoint, at(pairs, i), last, clock));

  const byRow = new Map(
    cohort.kept.map((row) => {
      const own = readers.map((read) => read(row));
      const observed = endpoints.map(([name, endpoint], i) => {
        const other = endpoint.competing ?? endpoint.including ?? endpoint.censoring;
        const death = own[endpoints.findIndex(([name]) => name === other)];
        const result = fromZero(
          death ? withDeath(at(own, i), death, endpoint, other ?? "") : at(own, i),
          options,
          `${placeOf(cohort, row)}: the time of ${name}`,
        );
        for (const { kind } of result.doubts) cohort.warnings.add(`For ${name}, ${kind}.`, rowName(cohort, row));
        return result;
      });
      return [row, observed];
    }),
  );
  for (const [i, [name, endpoint]] of endpoints.entries()) {
    const known = [...byRow.values()].flatMap((observed) => at(observed, i).outcome ?? []);
    if (hasOutcomes(endpoint) && known.length === 0)
      throw new InputError(
        `No patient has an outcome for ${name}. ${at(at([...byRow.values()], 0), i).doubts[0]?.detail ?? ""}`,
        ["endpoints", name],
      );
    const edge = known.filter(
      ({ time, status }) => status === CENSORED && time <= horizon.days && time > 0.99 * horizon.days,
    ).length;
    if (edge > known.length / 20)
      cohort.warnings.add(
        `For ${name}, follow-up ends at the horizon or just before it for ${counted(edge, "patient")}, whose class is then not known. If it was cut there, take a horizon that is earlier than that.`,
      );
  }
  return { columns: [...pairs.flat().map(({ flag }) => flag), ...times], unit: clock.unit, byRow };
}

function endpointReader(
  cohort: Cohort,
  endpoint: Endpoint,
  pairs: readonly { flag: number; when: number }[],
  last: number | undefined,
  clock: Clock,
): (row: Document) => Observed {
  const dated = endpoint["first-of"] !== undefined;
  const sources = pairs.map(({ flag, when }) => ({
    flag,
    when,
    happened: eventReader(cohort, flag, endpoint.events, dated),
  }));
  const named = (column: number | undefined): string => quoted(cohort.table.columns[column ?? -1] ?? "");
  const [first] = sources;
  if (first === undefined) return () => ({ doubts: [] });
  const spared = cohort.kept.filter((row) => first.happened(row) === false);
  // Where those without the event mostly have no time, the column is of the event alone, and not of follow-up.
  const ofEvents =
    dated ||
    spared.filter((row) => clock.timeOf(row, first.when) === undefined).length >= Math.max(1, spared.length / 2);
  if (ofEvents && last === undefined)
    throw new InputError(
      `Patients without the event have no time under ${named(first.when)}. Name the column of their last follow-up with \`time.last\`.`,
    );
  const [blanks, events] = [undefined, true].map(
    (state) => cohort.kept.filter((row) => first.happened(row) === state).length,
  );
  if (blanks && events && blanks > spared.length && blanks >= cohort.kept.length / 3)
    throw new InputError(
      `${named(first.flag)} is blank for ${counted(blanks, "patient")}, who would not be scored. If a blank means no event, list it among \`events.no\`, as in "no,". If not, leave those rows out.`,
    );
  return (row) => {
    const gaps: string[] = [];
    const doubts: Doubt[] = [];
    const times: number[] = [];
    for (const { flag, when, happened } of sources) {
      const [event, time] = [happened(row), clock.timeOf(row, when)];
      if (event === undefined) gaps.push(`${named(flag)} has no value.`);
      if (event && time === undefined) return unknown(`The event has no time: ${clock.lack(row, when)}`);
      if (event && time !== undefined) times.push(time);
      else if (ofEvents && time !== undefined && when !== last)
        doubts.push({
          kind: "an event has a date but is not marked as having happened, and doesn't count",
          detail: `${named(when)} is ${days(time)}, and ${named(flag)} is ${quoted(row.cells[flag] ?? "")}.`,
        });
    }
    const seen = last === undefined ? undefined : clock.timeOf(row, last);
    if (gaps[0] !== undefined && times.length === 0) return unknown(gaps[0]);
    for (const detail of gaps)
      doubts.push({ kind: "one of the events is not known, and the first of the others counts", detail });
    if (times.length > 0) {
      const time = Math.min(...times);
      if (seen !== undefined && time > seen)
        doubts.push({
          kind: "the event is after the last follow-up, and counts",
          detail: `It is on ${days(time)}, and ${named(last)} is ${days(seen)}.`,
        });
      return { outcome: { time, status: EVENT }, doubts };
    }
    const time = (ofEvents ? undefined : clock.timeOf(row, first.when)) ?? seen;
    if (time === undefined)
      return unknown(`Follow-up has no end: ${clock.lack(row, (ofEvents ? last : undefined) ?? first.when)}`);
    return { outcome: { time, status: CENSORED }, doubts };
  };
}

function withDeath(
  own: Observed,
  { outcome: death }: Observed,
  { competing, censoring }: Endpoint,
  name: string,
): Observed {
  const { outcome, doubts } = own;
  if (outcome === undefined || death?.status === CENSORED) return own;
  if (death === undefined)
    return outcome.status === EVENT || censoring !== undefined ? own : unknown(`Nothing is known of ${name}.`);
  const detail = `It is on ${days(outcome.time)}, and ${name} on ${days(death.time)}.`;
  const doubted = (kind: string, result: Outcome): Observed => ({
    outcome: result,
    doubts: [...doubts, { kind, detail }],
  });
  if (outcome.status === EVENT)
    return outcome.time > death.time
      ? doubted(`the event is after ${name}, and counts as on that day`, { ...outcome, time: death.time })
      : own;
  const status = censoring !== undefined ? CENSORED : competing === undefined ? EVENT : COMPETING;
  const result = { time: death.time, status };
  if (outcome.time > death.time) return doubted(`follow-up goes on after ${name}, and is cut there`, result);
  if (censoring !== undefined) return own;
  // Censoring these patients instead would hide deaths that are known.
  return outcome.time < death.time
    ? doubted(`follow-up ended before ${name}, and the patient counts as free of the event until then`, result)
    : { doubts, outcome: result };
}

function fromZero(observed: Observed, { time: { nonpositive } }: PrognoseOptions, subject: string): Observed {
  const { outcome, doubts } = observed;
  if (outcome === undefined || outcome.time > 0) return observed;
  const detail = `It is ${days(outcome.time)}.`;
  if (nonpositive === "error") throw new InputError(`${subject} is zero or less. ${detail}`);
  return nonpositive === "zero"
    ? {
        outcome: { ...outcome, time: 0 },
        doubts: [...doubts, { kind: "the time is zero or less, and counts as zero", detail }],
      }
    : { doubts: [...doubts, { kind: "the time is zero or less, so the patient is not scored", detail }] };
}
