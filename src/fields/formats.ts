// How a value has to be written, under the names that REDCap gives its kinds of validation.
import type { Field, Value } from "./field.ts";

const [DAY, HOUR, SIXTY] = [String.raw`\d{4}-\d\d-\d\d`, String.raw`(?:[01]?\d|2[0-3])`, String.raw`[0-5]\d`];

/** A kind's name, the shape of its values, and one of them. */
const SHAPES: readonly (readonly [name: string, shape: string, example: string])[] = [
  ["integer", String.raw`-?\d+`, "12"],
  ["alpha_only", "[a-z]+", "abc"],
  ["email", String.raw`[^\s@]+@[^\s@]+\.[a-z]{2,}`, "a@example.org"],
  ["datetime_seconds_[dmy]+", `${DAY} ${HOUR}:${SIXTY}:${SIXTY}`, "2024-12-31 13:30:00"],
  ["datetime_[dmy]+", `${DAY} ${HOUR}:${SIXTY}`, "2024-12-31 13:30"],
  ["time", `${HOUR}:${SIXTY}`, "13:30"],
  ["time_hh_mm_ss", `${HOUR}:${SIXTY}:${SIXTY}`, "13:30:00"],
  ["time_mm_ss", `${SIXTY}:${SIXTY}`, "05:30"],
  ["phone", String.raw`\(?[2-9]\d\d\)?[ .-]*[2-9]\d\d[ .-]*\d{4}`, "(202) 555-0100"],
  ["phone_australia", String.raw`\(?0[2-8]\)?(?: ?\d){8}`, "02 5550 1234"],
  ["ssn", String.raw`\d{3}-\d\d-\d{4}`, "000-00-0000"],
  ["mrn_10d", String.raw`\d{10}`, "0123456789"],
  ["mrn_generic", String.raw`[\w-]+`, "A-123"],
  ["vmrn", String.raw`\d{4,9}`, "012345678"],
  ["zipcode", String.raw`\d{5}(?:-\d{4})?`, "12345"],
  ["postalcode_australia", String.raw`\d{4}`, "2000"],
  ["postalcode_canada", String.raw`[a-z]\d[a-z] ?\d[a-z]\d`, "K1A 0B1"],
  ["postalcode_(?:french|germany)", String.raw`\d{5}`, "75001"],
];

const FORMATS = SHAPES.map(([name, shape, example]) => ({
  name: new RegExp(`^${name}$`),
  shape: new RegExp(`^${shape}$`, "i"),
  example,
}));

export const isNumberFormat = (format: string): boolean =>
  /^(integer|float|number(_\ddp)?(_comma_decimal)?)$/.test(format);

export const isKnownFormat = (format: string): boolean =>
  isNumberFormat(format) || FORMATS.some(({ name }) => name.test(format));

/** Why a value doesn't have its field's format, if it doesn't. */
export function formatFault({ format }: Field, value: NonNullable<Value>): string | undefined {
  const own = format === undefined ? undefined : FORMATS.find(({ name }) => name.test(format));
  if (own === undefined || own.shape.test(String(value))) return undefined;
  return format === "integer" ? "It has to be a whole number." : `It has to be written as ${own.example} is.`;
}

/** With the decimals and the decimal sign that its format asks for. */
export function formattedNumber({ format = "" }: Field, value: number): string {
  const places = /(\d)dp/.exec(format)?.[1];
  const digits = places ? { minimumFractionDigits: Number(places), maximumFractionDigits: Number(places) } : {};
  const written = value.toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 20, ...digits });
  return format.endsWith("comma_decimal") ? written.replace(".", ",") : written;
}
