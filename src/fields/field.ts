import type { ExpertQuestion } from "../core/review.ts";
import type { DateOrder } from "../data/table/values.ts";

export const NOT_STATED = "not stated";
export const DOESNT_APPLY = "doesn't apply";
/** In a field of several choices, the text denies them all. */
export const NONE = "none";
/** What an expert, or a table, says where no label applies. */
export const NO_LABEL = "(none)";

/** Null is "not stated", and no choices at all is "none". A date is `YYYY-MM-DD`. */
export type Value = string | number | readonly string[] | null;

export interface Choice {
  readonly name: string;
  readonly description?: string | undefined;
  readonly aliases: readonly string[];
}

export const UNSTATED: Choice = { name: NOT_STATED, description: "The text doesn't say.", aliases: [] };

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly question: string;
  /** The start of a sentence that the answer ends. */
  readonly lead?: string | undefined;
  /** Those of a yes-no field are yes and no, with the phrases that say so as their aliases. */
  readonly choices: readonly Choice[];
  readonly unit?: string | undefined;
  /** How far a number or a date, in days, may be from the expert's and still be right. */
  readonly tolerance: number;
  readonly pattern?: RegExp | undefined;
  /** The column of the expert's values, where that is not the field's name. */
  readonly gold?: string | undefined;
  /** For labels, how many an item gets. */
  readonly count?: { readonly most: number; readonly mayBeNone: boolean };
  /** The least and the most that a number or a date may be, and how a value has to be written. */
  readonly min?: number | string | undefined;
  readonly max?: number | string | undefined;
  readonly format?: string | undefined;
  /** When the field applies, and what has to hold between it and others. */
  readonly onlyIf?: Condition | undefined;
  readonly check?: Condition | undefined;
  /** What a database stores for each choice, and perhaps for "not stated". */
  readonly codes?: Readonly<Record<string, string>> | undefined;
  readonly row?: GroupRow | undefined;
  /** The heading under which a person may say why. */
  readonly noteColumn?: string;
}

export const codeFor = ({ codes = {} }: Pick<Field, "codes">, choice: string): string | undefined =>
  Object.hasOwn(codes, choice) ? codes[choice] : undefined;

/** REDCap's column for one choice of a field that takes several. */
export const boxColumn = (field: string, code: string): string =>
  `${field}___${code.toLowerCase().replace(/\W/g, "_")}`;

export interface Condition {
  readonly text: string;
  /** The fields that it rests on. */
  readonly names: readonly string[];
  holds(lookUp: (field: string) => Value | undefined): boolean;
}

/** The place of a field in a repeating group. `number` counts from 1, and the name and the question are as written. */
export interface GroupRow {
  readonly group: string;
  readonly number: number;
  readonly name: string;
  readonly question?: string;
}

/** In UTF-16 offsets of one text. */
export interface Place {
  readonly start: number;
  readonly end: number;
}

export const overlap = (a: Place, b: Place): boolean => a.start < b.end && b.start < a.end;

/** Words that give a value. */
export interface Mention extends Place {
  /** Null for a date that can be read two ways. */
  readonly value: string | number | null;
  /** How surely they answer the question; about 1 for a plain mention. A number that merely occurs has 0. */
  readonly weight: number;
  /** Whether the user asked for these words: by a pattern, an alias, a phrase, or a code such as pT2. */
  readonly isWritten?: boolean;
  /** Whether their sentence says more, which may turn them round: "her mother has", "has resolved". */
  readonly isLoose?: boolean;
  /** As a model would say it, where that is not the value. */
  readonly option?: string;
  /** Why the value may not be what the words mean. */
  readonly doubt?: string | undefined;
}

export type Finder = (text: string) => Mention[];

/** What a model may say, beside "not stated". */
export type AnswerForm =
  | { readonly kind: "choice"; readonly choices: readonly Choice[] }
  /** One of the values that `candidates` finds in the text. A count may also be 0, or a sum of them. */
  | { readonly kind: "figure"; readonly noun: string; readonly candidates: Finder; readonly isCount: boolean }
  | { readonly kind: "words" };

/** One thing that is asked of a text. */
export interface Query {
  readonly question: string;
  readonly answer: AnswerForm;
  /** What the form's own words find, with no model. */
  readonly find: Finder;
  /** Where only a part of a text is about it: what is asked of that, and the text with all else blank. */
  narrow?(text: string): { readonly query: Query; readonly text: string };
}

/** How a person writes values. Only a whole column shows that, as with 1,500 or 3/4/2020. */
export interface Notation {
  numbers(): (typed: string) => number | undefined;
  dates(): (typed: string) => string | undefined;
  /** What a choice's name may stand for now, the likeliest first. */
  namesFor(typed: string): readonly string[];
}

/** What differs between types of value. */
export interface FieldType {
  /** Those keys of a form that only some types take. */
  readonly keys: readonly string[];
  readonly control: ExpertQuestion["kind"];
  /** Reads what a person has typed. That gives undefined where it is no value of the field. */
  parser(field: Field, notation: Notation): (typed: string) => Value | undefined;
  /** What a person may answer beside the choices, where that is not just "not stated". The last goes with no other. */
  otherAnswers?(field: Field): readonly Choice[];
  /** The word for a list with nothing in it, where that is not "none". */
  readonly empty?: string;
  /** For an expert's sheet, where the value is not picked from a list. */
  howToType?(field: Field): string;
  queries(field: Field, dateOrder: DateOrder | undefined): Query[];
  /** The field's value from those of its queries, where it has several. */
  combine?(answers: readonly Value[], field: Field): Value;
  /** How far apart two values are, where that can be told. */
  distance?(a: Value, b: Value): number;
  /** The form in which values are compared, where that is not as they are. */
  normalize?(value: Value): string;
}
