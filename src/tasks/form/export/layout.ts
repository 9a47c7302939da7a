// The final values as tables: one with a row for each item, and one for each repeating group.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { Field } from "../../../fields/field.ts";
import { applies, type FinalValue } from "../../../review/final-data.ts";
import { countOf } from "../groups.ts";

export interface DataTable {
  readonly group: string | undefined;
  /** Under their own names and questions, without the row's number. */
  readonly fields: readonly Field[];
  readonly rows: readonly {
    readonly id: string;
    readonly number?: number | undefined;
    readonly values: readonly FinalValue[];
  }[];
}

export function dataTables(fields: readonly Field[], items: readonly (readonly FinalValue[])[]): DataTable[] {
  const groups = new Set([undefined, ...fields.map(({ row }) => row?.group)]);
  return Array.from(groups, (group) => ({
    group,
    fields: fields
      .filter(({ row }) => row?.group === group && (row?.number ?? 1) === 1)
      .map((field) => ({
        ...field,
        name: field.row?.name ?? field.name,
        question: field.row?.question ?? field.question,
      })),
    rows: items.flatMap((all) => {
      const [{ id }, own] = [at(all, 0), all.filter(({ field }) => field.row?.group === group)];
      if (group === undefined) return [{ id, values: own }];
      const isCounted = all.some(({ field, given }) => field.name === countOf(group) && typeof given === "number");
      const rows = Array.from(
        grouped(own, ({ field }) => field.row?.number),
        ([number, values]) => ({ id, number, values }),
      );
      return rows.filter(({ values }) => values.some((value) => (isCounted ? applies(value) : value.value !== null)));
    }),
  }));
}
