// A table with the columns of another beside its own, such as a cohort with its follow-up.
import { InputError } from "../../core/errors.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { Warnings } from "../warnings.ts";
import { chooseId, sampleRows } from "./choose-columns.ts";
import { joinKey, pairRespeltIds, respeltNotice } from "./ids.ts";
import { columnKey, findColumn, type Row, type Table } from "./table.ts";
import { isPatientId } from "./usual-columns.ts";

const LISTED_IDS = 30;

async function idColumnOf(table: Table, named: string | undefined, key: string): Promise<number> {
  const column = chooseId(table, await sampleRows(table), named) ?? table.columns.findIndex(isPatientId);
  if (column >= 0) return column;
  throw new InputError(`${table.name} has no id column to join by. Name it with \`${key}\`.`);
}

async function rowsById(table: Table, column: number, warnings: Warnings): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  for await (const row of table.rows(warnings)) {
    const id = joinKey(row.cells[column] ?? "");
    const earlier = rows.get(id);
    if (row.isHidden || id === "")
      warnings.add(
        `${table.name} has rows that are hidden or have no id, and are not joined.`,
        `${table.unit} ${row.number}`,
      );
    else if (earlier && String(earlier.cells) !== String(row.cells))
      throw new InputError(
        `${table.name} has the id ${quoted(id)} in ${table.unit}s ${earlier.number} and ${row.number}. Keep one row for each.`,
      );
    else rows.set(id, row);
  }
  return rows;
}

/** The other's id goes to the column of the same name, or else to the table's id. A row with no partner gets blanks. */
export async function joined<T extends Table>(
  table: T,
  other: Table,
  ids: Record<"own" | "other", string | undefined>,
): Promise<T> {
  const namesake = (own: Table, name = ""): string | undefined =>
    own.columns.find((column) => columnKey(column) === columnKey(name));
  const theirs = await idColumnOf(other, ids.other ?? namesake(other, ids.own), "join-id");
  const shared = namesake(table, other.columns[theirs]);
  const ours = shared === undefined ? await idColumnOf(table, ids.own, "id") : findColumn(table, shared);
  const warnings = new Warnings();
  const [rows, present] = [await rowsById(other, theirs, warnings), new Set<string>()];
  for await (const { cells } of table.rows(new Warnings())) present.add(joinKey(cells[ours] ?? ""));
  present.delete("");

  const unused = new Set([...rows.keys()].filter((id) => !present.has(id)));
  const respelt = pairRespeltIds(
    [...present].filter((id) => !rows.has(id)),
    unused,
  );
  for (const [id, key] of respelt) {
    warnings.add(respeltNotice(other.name), `${quoted(key)} for ${quoted(id)}`);
    unused.delete(key);
  }
  const rowOf = (id: string): Row | undefined => rows.get(respelt.get(id) ?? id);
  const lacking = [...present].filter((id) => !rowOf(id));
  if (lacking.length === present.size)
    throw new InputError(
      `No id of ${other.name} (${listed([...unused], 3)}) is in ${table.name} (${listed(lacking, 3)}). Name the id columns with \`id\` and \`join-id\`.`,
    );
  warnings.add(
    `${quoted(other.columns[theirs] ?? "")} of ${other.name} is joined to ${quoted(table.columns[ours] ?? "")} of ${table.name}.`,
  );
  for (const [own, without, alone] of [
    [table, other, lacking],
    [other, table, [...unused]],
  ] as const)
    if (alone.length > 0)
      warnings.add(
        `${own.name} has ${counted(alone.length, "id")} that ${without.name} lacks: ${listed(alone, LISTED_IDS)}.`,
      );

  const added = [...other.columns.entries()].filter(([place]) => place !== theirs);
  const names = added.map(([, name]) => {
    if (namesake(table, name) === undefined) return name;
    warnings.add(`Both tables have these columns, so those of ${other.name} end in _joined.`, quoted(name));
    return `${name}_joined`;
  });
  return {
    ...table,
    name: `${table.name} with ${other.name}`,
    columns: [...table.columns, ...names],
    notices: [...table.notices, ...other.notices, ...warnings.messages],
    async *rows(own: Warnings) {
      for await (const row of table.rows(own)) {
        const partner = rowOf(joinKey(row.cells[ours] ?? ""));
        const cells = [
          ...table.columns.map((_, place) => row.cells[place] ?? ""),
          ...added.map(([place]) => partner?.cells[place] ?? ""),
        ];
        yield { ...row, cells };
      }
    },
  };
}
