// Several documents for one patient make one item.
import { at } from "../../core/at.ts";
import { digestOf } from "../../core/hash.ts";
import type { Document } from "../../data/corpus/documents.ts";
import { isMissing } from "../../data/table/values.ts";
import type { Dated } from "./timeline.ts";
import type { Input } from "./types.ts";

const BETWEEN = "\n\n";

export interface Patient extends Document {
  readonly members: readonly Dated[];
}

/** A cell that differs between a patient's rows lists its values. */
export function patientOf(members: readonly Dated[], column: number): Patient {
  const { number, cells, group } = at(members, 0);
  const valuesIn = (place: number): string[] =>
    [...new Set(members.map((own) => own.cells[place] ?? ""))].filter((cell) => !isMissing(cell));
  const id = cells[column] ?? "";
  return {
    number,
    id,
    group,
    cells: cells.map((_, place) => (place === column ? id : valuesIn(place).join("; "))),
    text: members.map(({ text }) => text).join(BETWEEN),
    source: sourceOf(members),
    members,
  };
}

function sourceOf(members: readonly Document[]): Document["source"] {
  const times = members.flatMap(({ source }) => source?.changed ?? []);
  const digest = digestOf(members.map(({ source, text }) => source?.digest ?? text));
  return times.length > 0 ? { digest, changed: Math.max(...times) } : undefined;
}

export function inputOf({ text, members }: Patient): Input {
  let end = -BETWEEN.length;
  const documents = members.map(({ id, text: own, amends }) => {
    end += BETWEEN.length + own.length;
    return { id, start: end - own.length, end, amends: amends && members.findIndex((other) => other.id === amends.id) };
  });
  return { text, documents };
}
