import { NoRowsError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import type { OpenOptions } from "../options.ts";
import { columnKey, type Row } from "../table/table.ts";
import { usualColumns } from "../table/usual-columns.ts";
import { isMissing, parseDate, parseNumber } from "../table/values.ts";

/** How many of a row's cells are names that a column could be expected to have. */
export function knownNames(cells: readonly string[], hints: readonly string[] = []): number {
  const hinted = hints.flatMap((hint) => [hint, ...hint.split(",")]);
  const known = new Set([...Object.values(usualColumns).flat(), ...hinted.map(columnKey)]);
  return new Set(
    cells
      .filter((cell) => cell !== "" && cell.length < 200)
      .map(columnKey)
      .filter((key) => known.has(key)),
  ).size;
}

/** Finds the header among the first rows. `header` is its row number, or 0 if there is none. */
export function chooseHeader(
  name: string,
  sample: readonly Row[],
  options: OpenOptions,
): { header: number; names: readonly string[]; notices: string[] } {
  const [first] = sample;
  if (first === undefined)
    throw new NoRowsError(`${name} has no rows${options["header-row"] ? " from `header-row` on" : ""}.`);
  const stated = options.columns?.flatMap((names) => names.split(",")).map((column) => column.trim());
  const below = (row: Row): readonly Row[] => sample.slice(sample.indexOf(row) + 1);
  if (options["header-row"] !== undefined) {
    return { header: first.number, names: stated ?? namesIn(first, below(first)), notices: [] };
  }
  if (stated !== undefined) {
    const same = stated.every((column, i) => columnKey(column) === columnKey(first.cells[i] ?? ""));
    const doubt = `${name}, row ${first.number}, looks like a header but is read as data. To skip it, add \`header-row: ${first.number}\`.`;
    const notices = !same && knownNames(first.cells) > 0 ? [doubt] : [];
    return { header: same ? first.number : 0, names: stated, notices };
  }

  const known = (row: Row): number => knownNames(row.cells, options.hints);
  const fullest = sample.map(filled).sort((a, b) => a - b)[Math.floor(sample.length * 0.75)] ?? 1;
  // A title row is sparse, or stops short of the rows below it by more than the one column that R leaves unnamed.
  const isShort = (row: Row): boolean => {
    const [next, ...others] = below(row);
    return (
      next !== undefined &&
      others.length > 0 &&
      [next, ...others].every((other) => width(other) > width(row)) &&
      !isData(next, others)
    );
  };
  const isFull = (row: Row): boolean => filled(row) >= Math.min(fullest, Math.max(2, fullest * 0.6)) && !isShort(row);
  let header = belowComments(sample) ?? sample.find((row) => isFull(row) || known(row) > 1) ?? first;
  for (const row of below(header).slice(0, 20)) {
    // One known name could be a value, such as the label "abstract", so it has to be near the top and not come again.
    const underTitle =
      known(header) === 0 && sample.indexOf(row) < 4 && filled(row) === filled(header) && !isData(row, below(row));
    const better = known(row) > known(header) && (known(row) > 1 || filled(row) > filled(header) || underTitle);
    if (better && !row.cells.some(isValue)) header = row;
  }
  if (known(header) === 0 && isData(header, below(header))) {
    const names = Array.from({ length: Math.max(...sample.map(width)) }, () => "");
    const notice =
      `${name}, row ${header.number}, looks like data, so the file is read as having no header. ` +
      `Give \`header-row: ${header.number}\` if that row has the names. Or name its columns with \`columns\`.`;
    return { header: 0, names, notices: [notice] };
  }
  const notice = `${name}: the header is row ${header.number}, and the rows above it are skipped. \`header-row\` changes that.`;
  const names = namesIn(header, below(header));
  const unsure = `${name}: row ${header.number} is taken as the header (${listed(names.map(quoted), 4)}). If it is data, name the columns with \`columns\`.`;
  return {
    header: header.number,
    names,
    notices: [...(header === first ? [] : [notice]), ...(known(header) === 0 ? [unsure] : [])],
  };
}

/** cBioPortal describes its columns in rows that start with #, above their names. One such row may be the header. */
function belowComments(sample: readonly Row[]): Row | undefined {
  const place = sample.findIndex(({ cells }) => !cells[0]?.startsWith("#"));
  const [above, row] = [sample[place - 1], sample[place]];
  const isHeader = above && row && place > 1 && filled(row) >= filled(above) && !isData(row, sample.slice(place + 1));
  return isHeader ? row : undefined;
}

function namesIn(header: Row, rows: readonly Row[]): readonly string[] {
  const names = header.cells.slice(0, width(header));
  // R's write.table numbers the rows in a first column, and gives that column no name.
  const numbered = rows.every(
    (row) => row.cells.length === header.cells.length + 1 && /^\d+$/.test(row.cells[0] ?? ""),
  );
  const used = rows.some((row) => width(row) > names.length);
  // Under a first column named "id", those numbers are the ids, unless what follows them looks like ids too.
  const seconds = new Set(rows.map(({ cells }) => cells[1] ?? "").filter((cell) => /^\S*\d\S*$/.test(cell)));
  const areIds = usualColumns.id.includes(columnKey(names[0] ?? "")) && seconds.size < rows.length;
  return numbered && used && !areIds ? ["", ...names] : names;
}

function isValue(cell: string): boolean {
  return cell.length > 150 || parseNumber(cell, ".") !== undefined || parseDate(cell, "dmy") !== undefined;
}

/** A column's name is not a number, a sentence or a code like those below it, and doesn't come again among them. */
function isData(row: Row, below: readonly Row[]): boolean {
  const cells = row.cells.filter((cell) => cell !== "");
  const whole = row.cells.join();
  // A word above a column of figures is a name, and so a row that starts as this one does is the header again.
  const namesFigures = row.cells.some(
    (cell, i) =>
      /^\D{1,40}$/.test(cell) &&
      !isMissing(cell) &&
      below.filter(({ cells }) => /^\S*\d\S*$/.test(cells[i] ?? "")).length * 2 > below.length,
  );
  const others = below.filter(({ cells }) => cells.join() !== whole && !(namesFigures && cells[0] === row.cells[0]));
  const sentence = (cell: string): boolean => /(\S+\s+){3}\S+\.$/.test(cell.slice(-150));
  const recurs = row.cells.some((cell, i) => !isMissing(cell) && others.some((other) => other.cells[i] === cell));
  const shape = (cell = ""): string => cell.replace(/\d+/g, "0");
  const isCode = (cell: string, i: number): boolean =>
    /\d/.test(cell) && below.length > 0 && below.every(({ cells }) => shape(cells[i]) === shape(cell));
  return (
    recurs ||
    row.cells.some(isCode) ||
    cells.filter((cell) => isValue(cell) || sentence(cell)).length * 3 >= cells.length
  );
}

function filled(row: Row): number {
  return row.cells.filter((cell) => cell !== "").length;
}

export function width(row: Row): number {
  return row.cells.findLastIndex((cell) => cell !== "") + 1;
}
