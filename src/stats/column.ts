/** A value for each item, held as a code into the few distinct values. */
export interface Column<Value> {
  readonly codes: Int32Array;
  readonly values: readonly Value[];
}

/** Codes `length` items. Items with one key share one value, which is made once. */
export function columnOf<Value>(
  length: number,
  keyOf: (item: number) => number | string,
  make: (item: number) => Value,
): Column<Value> {
  const codes = new Int32Array(length);
  const known = new Map<number | string, number>();
  const values: Value[] = [];
  for (let item = 0; item < length; item++) {
    const key = keyOf(item);
    const code = known.get(key) ?? values.push(make(item)) - 1;
    known.set(key, code);
    codes[item] = code;
  }
  return { codes, values };
}

export function mapColumn<From, To>({ codes, values }: Column<From>, change: (value: From) => To): Column<To> {
  return { codes, values: values.map(change) };
}

/** Each distinct value with the number of items that have it. */
export function tabulate<Value>({ codes, values }: Column<Value>): [value: Value, count: number][] {
  const counts = new Float64Array(values.length);
  for (const code of codes) counts[code] = (counts[code] ?? 0) + 1;
  return values.map((value, code) => [value, counts[code] ?? 0]);
}

export function countWhere<Value>(column: Column<Value>, test: (value: Value) => boolean): number {
  return tabulate(column).reduce((sum, [value, count]) => sum + (test(value) ? count : 0), 0);
}
