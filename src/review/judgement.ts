// What people have said, as it is stored. An entry is never changed: all else is worked out from the list of them.
import { digestOf } from "../core/hash.ts";
import { oneLine } from "../core/words.ts";
import type { Field, Place, Value } from "../fields/field.ts";

export interface Judgement {
  readonly kind: "judgement";
  /** Where the run had several. */
  readonly dataset?: string | undefined;
  /** The item's id at the time, and the digest of the whole text that the person saw. */
  readonly item: string;
  readonly digest: string;
  /** The field's name at the time, and the key of the wording that it was asked under. */
  readonly field: string;
  readonly wording: string;
  /** With none, the person skipped the item or took their word back. */
  readonly value?: Value | undefined;
  readonly isSkip?: true | undefined;
  /** Whether it was taken back for them, with all the rest of theirs. */
  readonly isSetAside?: true | undefined;
  readonly by: string;
  readonly at: string;
  /** If so, it goes into the final values, and is no gold. */
  readonly sawModel: boolean;
  readonly via: "file" | "queue" | "table" | "settling" | "checking" | "audit";
  readonly note?: string | undefined;
  /** The words of the text that the person picked for it. */
  readonly evidence?: Place | undefined;
  /** Whether it takes back the person's last verdict on this value, and puts back what they had said before. */
  readonly isUndo?: true | undefined;
  /** The time of the last correction or settlement that the person was shown. Theirs replaces those up to then. */
  readonly seen?: string | undefined;
  readonly origin?: Origin | undefined;
  /** From the queue, its seed and the frame of the items that it drew from. */
  readonly draw?: { readonly seed: number; readonly frame: string } | undefined;
}

/** Where in a gold file it stood. */
export interface Origin {
  readonly file: string;
  readonly row: string;
  readonly columns?: readonly string[] | undefined;
  /** The key of the sheet's record, which tells two sheets of one name apart. */
  readonly sheet?: string | undefined;
}

/** The questions as they stood when people answered them, with the study's `map` of that time. */
export interface Wording {
  readonly kind: "wording";
  readonly fields: readonly (Pick<Field, "name" | "type" | "question" | "unit" | "codes"> & {
    readonly choices: readonly string[];
  })[];
  readonly map: Readonly<Record<string, string>>;
}

/** A draw takes the items with the lowest lots, up to `bound`. */
export interface Draw {
  readonly seed: number;
  readonly bound: number;
  /** Where only the model's positives took part, their ids. */
  readonly among?: readonly string[] | undefined;
}

/** The ids on a sheet, and the draws that put them there. */
export interface RecordedSample {
  readonly offered: readonly string[];
  readonly draws: readonly Draw[];
  /** The digests of the offered texts, in their order, and the frame of all that were drawn from. */
  readonly digests?: readonly string[] | undefined;
  readonly frame?: string | undefined;
  /** For a batch of records to screen, whose it is. */
  readonly reviewer?: string | undefined;
}

export interface Sample extends RecordedSample {
  readonly kind: "sample";
  readonly dataset?: string | undefined;
  /** Who has handed it back, if anyone has. */
  readonly by?: string | undefined;
}

/** A PDF or Word file was once read as this text. So judgements stay with a file when it comes to be read better. */
export interface Reading {
  readonly kind: "reading";
  readonly item: string;
  readonly digest: string;
  readonly file: string;
}

/** An audit is of the data as they stood after the judgement that has the time `begun`. Its last entry has its target. */
export interface AuditRound {
  readonly kind: "audit";
  readonly dataset?: string | undefined;
  readonly begun: string;
  /** The frame of those data's values. */
  readonly frame: string;
  readonly target: number;
  /** Its place among the data set's entries of this kind. */
  readonly turn: number;
}

export type Entry = Judgement | Wording | Sample | Reading | AuditRound;

/** A judgement that the log has yet to give its time. */
export type Draft = Exclude<Entry, Judgement> | (Omit<Judgement, "at"> & { readonly at?: string });

export const byTime = (a: Pick<Judgement, "at">, b: Pick<Judgement, "at">): number =>
  Number(a.at > b.at) - Number(a.at < b.at);

export const keyOfEntry = (entry: object): string => digestOf(entry).slice(0, 32);

/** Line ends and spacing don't count, since a spreadsheet changes them. */
export const digestOfText = (text: string): string =>
  digestOf(oneLine(text.normalize("NFC").replace(/\p{Cc}/gu, " "))).slice(0, 32);

/** An item that has no text is known by its id alone. */
export const NO_TEXT = digestOfText("");

export const wordingOf = (fields: readonly Field[], map: Wording["map"] = {}): Wording => ({
  kind: "wording",
  fields: fields.map(({ name, type, question, unit, codes, choices }) => ({
    name,
    type,
    question,
    unit,
    codes,
    choices: choices.map((choice) => choice.name),
  })),
  map,
});
