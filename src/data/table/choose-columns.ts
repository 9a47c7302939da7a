import { InputError, NoRowsError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { Warnings } from "../warnings.ts";
import { columnKey, findColumn, findColumns, type Row, type Table } from "./table.ts";
import { isPatientId, usualColumns } from "./usual-columns.ts";
import { isMissing } from "./values.ts";

const SAMPLE_ROWS = 500;

export async function sampleRows(table: Table): Promise<Row[]> {
  const sample: Row[] = [];
  for await (const row of table.rows(new Warnings())) if (sample.push(row) >= SAMPLE_ROWS) break;
  if (sample.length === 0) throw new NoRowsError(`${table.name} has no rows of data.`);
  return sample;
}

/** The columns that go by one of these names, the likeliest first. */
export function columnsNamed(table: Table, names: readonly string[]): number[] {
  const keys = table.columns.map(columnKey);
  return names.map((name) => keys.indexOf(name)).filter((index) => index >= 0);
}

/** Among the usual id columns, the first that is filled in and distinct in nearly every row. */
export function chooseId(table: Table, sample: readonly Row[], stated: string | undefined): number | undefined {
  const named = stated ?? table.roles?.id;
  if (named !== undefined) return findColumn(table, named);
  const values = (column: number): string[] =>
    sample.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissing(cell));
  // In Web of Science's tags, ID holds keywords.
  const isTagged = columnsNamed(table, ["pt", "ut"]).length === 2;
  const candidates = columnsNamed(table, isTagged ? ["ut"] : usualColumns.id);
  return (
    candidates.find((column) => new Set(values(column)).size >= sample.length * 0.95) ??
    candidates.find((column) => values(column).length >= sample.length / 2)
  );
}

/** A column that says who the patient is, where each row has another. */
export function choosePatientId(table: Table, sample: readonly Row[]): number | undefined {
  const isDistinct = (column: number): boolean =>
    new Set(sample.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissing(cell))).size === sample.length;
  return [...table.columns.keys()].find((column) => isPatientId(table.columns[column] ?? "") && isDistinct(column));
}

/** `taken` are the columns with another role, such as gold, which a model must never be given. */
export function chooseText(
  table: Table,
  sample: readonly Row[],
  stated: readonly string[] | undefined,
  taken: readonly number[],
): { columns: number[]; notices: string[] } {
  const name = (column: number): string => quoted(table.columns[column] ?? "");
  const lengths = table.columns.map((_, column) =>
    sample.reduce((sum, { cells }) => sum + (isMissing(cells[column] ?? "") ? 0 : (cells[column]?.length ?? 0)), 0),
  );
  const length = (column: number): number => lengths[column] ?? 0;
  const usual = (names: readonly string[]): number[] =>
    columnsNamed(table, names).filter((column) => !taken.includes(column));
  const [title] = usual(usualColumns.title);
  const titlesOnly =
    `${table.name} has titles but no abstracts, so only the titles are read. PubMed's CSV export has none: save in ` +
    "its PubMed format instead. If another column holds the text, name it with `text`.";

  const named = stated ?? table.roles?.text;
  if (named !== undefined) {
    const columns = findColumns(table, named);
    const bare =
      stated === undefined &&
      title !== undefined &&
      columns.every((column) => column === title || length(column) === 0);
    return { columns, notices: bare ? [titlesOnly] : [] };
  }

  // "Notes" beside a title is a reference manager's field, not the text.
  const aside = (column: number): boolean =>
    title !== undefined && /^notes?$/.test(columnKey(table.columns[column] ?? ""));
  const [body, ...rivals] = usual([...usualColumns.abstract, ...usualColumns.text]).filter(
    (column) => length(column) > 0 && !aside(column),
  );
  const notText = new Set([...taken, ...columnsNamed(table, usualColumns.gold)]);
  const byLength = [...table.columns.keys()]
    .filter((column) => !notText.has(column))
    .sort((a, b) => length(b) - length(a));
  if (body !== undefined) {
    const longer = title === undefined ? byLength.filter((column) => length(column) > length(body)) : [];
    const others = [...new Set([...rivals.filter((column) => length(column) > length(body) / 3), ...longer])];
    const notice = `${table.name}: ${others.slice(0, 10).map(name).join(" or ")} could also be the text. ${name(body)} is read; \`text\` chooses.`;
    return { columns: title === undefined ? [body] : [title, body], notices: others.length > 0 ? [notice] : [] };
  }
  if (title !== undefined) return { columns: [title], notices: [titlesOnly] };
  const [longest, second] = byLength;
  if (longest === undefined || length(longest) === 0)
    throw new InputError(`${table.name} has no column with text in it.`);
  if (second !== undefined && length(second) * 2 > length(longest)) {
    throw new InputError(
      `${table.name}: the text could be in ${name(longest)} or ${name(second)}. Name it with \`text\`.`,
    );
  }
  return { columns: [longest], notices: [] };
}
