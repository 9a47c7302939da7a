// How the text of a flag becomes its key's value, where that is more than a word or a number.
import { basename, resolve } from "node:path";
import { InvalidArgumentError } from "commander";

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const commaList = (value: string): string[] =>
  value
    .split(",")
    .map((member) => member.trim())
    .filter(Boolean);
export const repeatedList = (value: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...commaList(value),
];

export function number(value: string): number {
  if (value.trim() === "" || !Number.isFinite(Number(value))) throw new InvalidArgumentError("It must be a number.");
  return Number(value);
}

function pair(value: string): [string, string] {
  const cut = value.indexOf("=");
  if (cut < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return [value.slice(0, cut).trim(), value.slice(cut + 1).trim()];
}

/** Gathers repeats of `NAME=VALUE` into a list for each name. */
function pairs(
  split: (value: string) => string[],
): (value: string, earlier?: Record<string, string[]>) => Record<string, string[]> {
  return (value, earlier = {}) => {
    const [name, rest] = pair(value);
    return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? (earlier[name] ?? []) : []), ...split(rest)] };
  };
}

export const valuesByName = pairs((value) => [value]);
export const listsByName = pairs(commaList);

type Conditions = Record<string, string[] | Record<string, string | string[]>>;

/** Gathers repeats of `--where`. What stands before the first `=` is the column, so `PSA>10=yes` is no comparison. */
export function conditions(text: string, earlier: Conditions = {}): Conditions {
  const [, name = "", sign = "", value = ""] =
    /^([^=]+?)([!<>]?=)(.*)$/s.exec(text) ?? /^([^<>]+)([<>])(.*)$/s.exec(text) ?? [];
  if (sign === "")
    throw new InvalidArgumentError(
      'Write it as COLUMN=VALUE, or in quotes with !=, <, <=, > or >=, such as "Age>=65".',
    );
  const column = name.trim();
  const before = Object.hasOwn(earlier, column) ? earlier[column] : undefined;
  const bySign = Array.isArray(before) ? { "=": before } : (before ?? {});
  const takesList = sign === "=" || sign === "!=";
  if (!takesList && sign in bySign) throw new InvalidArgumentError(`${column} has two bounds with ${sign}. Keep one.`);
  const all = { ...bySign, [sign]: takesList ? [bySign[sign] ?? [], value.trim()].flat() : value.trim() };
  const isPlain = Object.keys(all).length === 1 && sign === "=";
  return { ...earlier, [column]: isPlain ? Object.values(all).flat() : all };
}

/** Takes `a=x`, `a,b=x` and `a=x,b=y`. */
export function renamings(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const parts = value.split("=").length > 2 ? value.split(/(?<==[^,]*),/) : [value];
  const all = [...Object.entries(earlier), ...parts.map(pair)];
  const renamed = new Map<string, string>();
  for (const [names, to] of all) {
    for (const name of commaList(names)) {
      if ((renamed.get(name) ?? to) !== to) throw new InvalidArgumentError(`${name} is given two new names.`);
      renamed.set(name, to);
    }
  }
  return Object.fromEntries(all);
}

/** Gathers repeats of `NAME=VALUE`, each name once. A path alone is named after itself. */
export function named(text: string, earlier: Record<string, string | null> = {}): Record<string, string | null> {
  const [name, value] = text.includes("=") ? pair(text) : [basename(resolve(text)), text];
  return withNewName(earlier, name, value);
}

function withNewName<Value>(earlier: Record<string, Value>, name: string, value: Value): Record<string, Value> {
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`Two are named ${name}.`);
  return { ...earlier, [name]: value };
}

/** Takes `NAME=EVENT:TIME`, or a name alone for an endpoint with no outcomes. */
export const endpoints = (value: string, earlier: Record<string, string | null> = {}): Record<string, string | null> =>
  value.includes("=") ? named(value, earlier) : withNewName(earlier, value, null);
