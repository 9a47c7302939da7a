// A data set for a statistician: the final values alone, where each came from, and what each column means.
import { at } from "../../../core/at.ts";
import type { DataFile } from "../../../core/evaluation.ts";
import type { Field } from "../../../fields/field.ts";
import { isChecked, isCorrected } from "../../../review/checking.ts";
import type { FinalValue } from "../../../review/final-data.ts";
import type { TableCell } from "../../task.ts";
import type { DataTable } from "./layout.ts";

interface Column {
  readonly name: string;
  readonly field: Field;
  readonly place: number;
  /** For a field that takes several, the choice that the column is for. */
  readonly choice?: string;
}

const fileOf = ({ group }: DataTable): string => (group === undefined ? "dataset" : `dataset-${group}`);
const keysOf = ({ group }: DataTable): string[] => (group === undefined ? ["id"] : ["id", "row"]);

/** A choice's column has a name that R and SPSS take as it is. No two columns share a name. */
function columnsOf(table: DataTable): Column[] {
  const taken = new Set(keysOf(table));
  function free(wanted: string): string {
    let name = wanted;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}_${number}`;
    taken.add(name.toLowerCase());
    return name;
  }
  const plain = (choice: string): string =>
    choice
      .toLowerCase()
      .replace(/\+$/, " pos")
      .replace(/-$/, " neg")
      .match(/[\p{L}\d]+/gu)
      ?.join("_") ?? "";
  const names = table.fields.map(({ name, type }) => (type === "choices" ? name : free(name)));
  return table.fields.flatMap((field, place): Column[] =>
    field.type === "choices"
      ? field.choices.map(({ name: choice }) => ({
          name: free(`${field.name}_${plain(choice)}`),
          field,
          place,
          choice,
        }))
      : [{ name: at(names, place), field, place }],
  );
}

function cellOf({ choice }: Column, { value }: FinalValue): TableCell {
  if (value === null) return undefined;
  return typeof value === "object" ? Number(value.includes(choice ?? "")) : value;
}

function sourceRow(own: FinalValue, { name }: Field, number: number | undefined): TableCell[] {
  const { id, standing, blank, breach, proposal } = own;
  const people =
    standing && [standing.corrections, standing.settlements, standing.blind].find(({ length }) => length > 0);
  const how =
    standing?.final === undefined ? "" : !isChecked(own) ? "blind" : isCorrected(own) ? "corrected" : "confirmed";
  return [
    id,
    number,
    name,
    standing ? "person" : "model",
    how,
    people?.map(({ by }) => by).join("; "),
    blank,
    proposal.score,
    breach,
  ];
}

function codebookRows(table: DataTable): TableCell[][] {
  const file = `${fileOf(table)}.csv`;
  const keys = [
    ["id", "text", "The item's id. Read it as text, so that it keeps any leading zeros."],
    ["row", "number", `Which ${table.group} it is, from 1.`],
  ];
  return [
    ...keys
      .slice(0, keysOf(table).length)
      .map(([name, type, meaning]) => [name, "", meaning, type, "", "", "", "", "", file]),
    ...columnsOf(table).map(({ name, field, choice }) => {
      const { question, type, unit, choices, min, max, onlyIf, row } = field;
      const values = choice === undefined ? choices.map((own) => own.name).join("; ") : `1 = ${choice}; 0 = not that`;
      const kind = choice !== undefined ? "0 or 1" : type === "date" ? "date (YYYY-MM-DD)" : type;
      return [name, field.name, question, kind, unit, values, min, max, row ? "" : onlyIf?.text, file];
    }),
  ];
}

export function datasetFiles(tables: readonly DataTable[]): DataFile[] {
  const data = tables.map((table): DataFile => {
    const columns = columnsOf(table);
    const rows = table.rows.map(({ id, number, values }) => [
      id,
      ...(number ? [number] : []),
      ...columns.map((column) => cellOf(column, at(values, column.place))),
    ]);
    return { name: fileOf(table), rows: [[...keysOf(table), ...columns.map(({ name }) => name)], ...rows] };
  });
  const sources = tables.flatMap((table) =>
    table.rows.flatMap(({ number, values }) =>
      values.map((own, i) => [...sourceRow(own, at(table.fields, i), number), `${fileOf(table)}.csv`]),
    ),
  );
  const codebook = tables.flatMap(codebookRows);
  return [
    ...data,
    { name: "sources", rows: ["id row field source how by blank score breach file".split(" "), ...sources] },
    {
      name: "codebook",
      rows: ["column field question type unit values min max only_if file".split(" "), ...codebook],
      isForPeople: true,
    },
  ];
}
