// People's values as REDCap exports them: a choice as its code, and a column of 0 or 1 for each check box.

import { joinKey } from "../data/table/ids.ts";
import type { Row } from "../data/table/table.ts";
import { choiceNamer } from "../fields/choice.ts";
import type { Field, Value } from "../fields/field.ts";

const plain = (cell: string): string => joinKey(cell.toLowerCase());

/** Turns codes into names. Where names are numbers too, only the whole column shows which it has. */
export function decoder({ codes = {}, choices }: Field, cells: readonly string[]): (cell: string) => string {
  const [names, named] = [
    new Map(Object.entries(codes).map(([name, code]) => [code.toLowerCase(), name])),
    choiceNamer(choices),
  ];
  const hasNames = cells.some((cell) => named(cell) !== undefined && !names.has(plain(cell)));
  return (cell) => (hasNames && named(cell) !== undefined ? cell : (names.get(plain(cell)) ?? cell));
}

const TICKS: ReadonlyMap<string, boolean> = new Map([
  ["1", true],
  ["checked", true],
  ["0", false],
  ["unchecked", false],
  ["", false],
]);

/** `places` follow the choices. A record that nobody has filled in has 0 in every box, and nothing under the `others`. */
export function boxReader(
  { choices }: Field,
  places: readonly number[],
  others: readonly number[],
  stray: (typed: string, row: Row) => undefined,
): (row: Row) => Value | undefined {
  return (row) => {
    const cells = places.map((place) => row.cells[place] ?? "");
    const odd = cells.find((cell) => !TICKS.has(plain(cell)));
    if (odd !== undefined) return stray(odd, row);
    const isFilledIn =
      cells.some(Boolean) && others.some((place) => TICKS.get(plain(row.cells[place] ?? "")) !== false);
    return isFilledIn ? choices.flatMap(({ name }, i) => (TICKS.get(plain(cells[i] ?? "")) ? name : [])) : undefined;
  };
}
