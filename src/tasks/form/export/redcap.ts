// The final values as REDCap imports them.
import { at } from "../../../core/at.ts";
import type { DataFile } from "../../../core/evaluation.ts";
import { counted, listed } from "../../../core/words.ts";
import { boxColumn, codeFor, type Field, NOT_STATED } from "../../../fields/field.ts";
import { formatFault, formattedNumber } from "../../../fields/formats.ts";
import type { FinalValue } from "../../../review/final-data.ts";
import type { TableCell } from "../../task.ts";
import { countOf } from "../groups.ts";
import type { DataTable } from "./layout.ts";

/** A field that was added to the dictionary's form may have no codes. */
const codeOf = (field: Field, choice: string): string =>
  codeFor(field, choice) ?? (field.type === "yes-no" ? String(Number(choice === "yes")) : choice);

const columnsOf = (field: Field): string[] =>
  field.type === "choices" ? field.choices.map(({ name }) => boxColumn(field.name, codeOf(field, name))) : [field.name];

/** REDCap refuses a whole file for one value that lacks its format. */
const isRefused = ({ field, value }: FinalValue): boolean => value !== null && formatFault(field, value) !== undefined;

const isRounded = ({ field, value }: FinalValue): boolean =>
  typeof value === "number" && Number(formattedNumber(field, value).replace(",", ".")) !== value;

function cellsOf(own: FinalValue): TableCell[] {
  const { field, value, blank } = own;
  if (field.type === "choices") return field.choices.map(({ name }) => Number([value].flat().includes(name)));
  if (value === null || isRefused(own)) return [blank === NOT_STATED ? codeFor(field, NOT_STATED) : undefined];
  if (typeof value === "number") return [formattedNumber(field, value)];
  return [field.choices.length > 0 ? codeOf(field, String(value)) : String(value)];
}

/** A repeating group is the repeating instrument of its name. */
export function redcapFile(idField: string, tables: readonly DataTable[]): DataFile {
  const repeats = tables.length > 1 ? ["redcap_repeat_instrument", "redcap_repeat_instance"] : [];
  const counts = new Set(tables.map(({ group }) => group && countOf(group)));
  const placesIn = ({ fields }: DataTable): number[] => fields.flatMap(({ name }, i) => (counts.has(name) ? [] : i));
  const headOf = (table: DataTable): string[] => placesIn(table).flatMap((i) => columnsOf(at(table.fields, i)));
  const heads = tables.map(headOf);
  const rows = tables.flatMap((table, place) => {
    const places = placesIn(table);
    return table.rows.map(({ id, number, values }) => [
      id,
      ...[table.group, number].slice(0, repeats.length),
      ...heads.flatMap((head, i) =>
        i === place ? places.flatMap((own) => cellsOf(at(values, own))) : head.map(() => undefined),
      ),
    ]);
  });
  const values = tables.flatMap((table) => table.rows.flatMap((row) => row.values));
  const noticeOf = (own: readonly FinalValue[], what: string): string[] =>
    own.length > 0
      ? [
          `redcap.csv ${what.replace("N", counted(own.length, "value"))}: ${listed(own.map(({ id, field }) => `${field.name} of ${id}`))}.`,
        ]
      : [];
  const notices = [
    ...noticeOf(values.filter(isRefused), "leaves N blank that REDCap would refuse for the format"),
    ...noticeOf(values.filter(isRounded), "rounds N to the decimals that REDCap takes"),
  ];
  return { name: "redcap", rows: [[idField, ...repeats, ...heads.flat()], ...rows], notice: notices.join(" ") };
}
