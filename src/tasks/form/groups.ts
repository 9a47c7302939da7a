// A repeating group, such as one row for each lesion. It becomes a count, and a numbered field for each row's values.
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { fold, quoted } from "../../core/words.ts";
import type { GroupRow, Place, Query } from "../../fields/field.ts";
import { BY_PATTERN, compilePattern, matchAll, patterns, plainSpaced } from "../../fields/pattern.ts";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");

const groupSchema = z.strictObject({
  fields: z.record(z.string(), z.unknown()),
  most: z.coerce.number().int().min(1).max(ORDINALS.length).default(4),
  question: z.string().trim().min(1).optional(),
  starts: patterns.optional(),
});

/** A field as it is written, and what its group adds to that. */
export interface Written {
  readonly name: string;
  readonly keys: unknown;
  readonly row?: GroupRow | undefined;
  /** For a group's count and its rows' fields, the words with which each row's passage starts. */
  readonly starts?: RegExp | undefined;
  readonly counts?: string | undefined;
}

export const countOf = (group: string): string => `${group}_count`;
const nounOf = (group: string): string => group.replaceAll("_", " ").replace(/(?<![sui])s$/, "");

export function unrolled(group: string, written: unknown): Written[] {
  const { data, error } = groupSchema.safeParse(written);
  if (data === undefined)
    throw new InputError(
      `The group ${quoted(group)} needs its fields under "fields:", and may have most (up to ${ORDINALS.length}), question and starts. ${error.issues[0]?.message}.`,
    );
  const { fields, most, question = `How many ${nounOf(group)}s does the document describe?` } = data;
  const starts = compilePattern(data.starts);
  const keys = { question, type: "number", format: "integer", min: 0, max: most, take: "highest" };
  const rows = Array.from({ length: most }, (_, i) =>
    Object.entries(fields).map(([name, keys]) => ({
      name: `${group}_${i + 1}_${name}`,
      keys,
      row: { group, number: i + 1, name },
      starts,
    })),
  );
  return [{ name: countOf(group), keys, starts, counts: group }, ...rows.flat()];
}

/** A row is there if the count reaches it. With no count, the first may be. */
export const rowCondition = ({ group, number }: GroupRow): string =>
  `[${countOf(group)}] >= ${number}${number === 1 ? ` or [${countOf(group)}] = ""` : ""}`;

export const rowQuestion = ({ group, number }: GroupRow, question: string): string =>
  `For the ${ORDINALS[number - 1]} ${nounOf(group)} that the document describes: ${question}`;

/** Each row's passages, which run from one start to the next. Starts whose first group is the same are one row's. */
function passagesIn(text: string, starts: RegExp | undefined): (Place & { readonly opening: Place })[][] {
  const found = starts ? matchAll(starts, plainSpaced(text)).filter(([whole]) => whole !== "") : [];
  const passages = found.map((match, i) => ({
    start: match.index,
    end: found[i + 1]?.index ?? text.length,
    opening: { start: match.index, end: match.index + match[0].length },
    label: fold(match.slice(1).find(Boolean) ?? "") || i,
  }));
  const rows = [...grouped(passages, ({ label }) => label)];
  const numbers = rows.map(([label]) => numberOf(String(label)));
  if (rows.some(([label]) => typeof label === "number") || numbers.includes(0)) return rows.map(([, own]) => own);
  // "Lesion 2" is the second in every document, an addendum too.
  return Array.from({ length: Math.max(0, ...numbers) }, (_, i) =>
    rows.flatMap(([, own], row) => (numbers[row] === i + 1 ? own : [])),
  );
}

/** For 1 to 12 and A to H. Any other label has 0. */
const numberOf = (label: string): number =>
  /^\d+$/.test(label) ? (Number(label) <= ORDINALS.length ? Number(label) : 0) : 1 + [..."abcdefgh"].indexOf(label);

/** All else becomes spaces, so that offsets stay. */
function keeping(text: string, places: readonly Place[]): string {
  const kept = places.reduce((done, { start, end }) => done.padEnd(start) + text.slice(start, end), "");
  return kept.padEnd(text.length);
}

export const countQuery = (query: Query, starts: RegExp | undefined): Query => ({
  ...query,
  find: (text) =>
    passagesIn(text, starts).flatMap((own, _, rows) =>
      own.slice(0, 1).map(({ opening }) => ({ ...opening, ...BY_PATTERN, value: rows.length })),
    ),
});

/** Where a document marks its rows, a row is read from its own passages. Elsewhere only a model can tell them apart. */
export function rowQuery(plain: Query, row: GroupRow, starts: RegExp | undefined): Query {
  const ofWhole = { ...plain, question: rowQuestion(row, plain.question), find: () => [] };
  return {
    ...ofWhole,
    narrow(text) {
      const rows = passagesIn(text, starts);
      return rows.length > 0
        ? { query: plain, text: keeping(text, rows[row.number - 1] ?? []) }
        : { query: ofWhole, text };
    },
  };
}
