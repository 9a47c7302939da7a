/** Gives the label that a piece of text names, if it names one. */
export type FindLabel = (text: string) => string | undefined;

/** The members of a JSON or Python list, set or tuple, or undefined if the cell is not one. */
export function parseList(cell: string): string[] | undefined {
  const inner = /^\[(.*)\]$|^[({](\s*['"].*)[)}]$/s.exec(cell);
  if (inner === null) return undefined;
  const body = inner[1] ?? inner[2] ?? "";
  // NumPy prints its arrays with no commas.
  const member = /\s*(?:"((?:[^"\\]|\\.)*)"|u?'((?:[^'\\]|\\.)*)'|([^,'"\s][^,]*))\s*,?\s*/sy;
  const members: string[] = [];
  while (body.slice(member.lastIndex).trim() !== "") {
    const match = member.exec(body);
    if (match === null) return undefined;
    members.push((match[3] ?? unescaped(match[1] ?? match[2] ?? "")).trim());
  }
  return members.filter((text) => text !== "");
}

function unescaped(text: string): string {
  return text.replace(/\\(u[0-9a-f]{4}|x[0-9a-f]{2}|.)/gis, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : "nrt".includes(code) ? " " : code,
  );
}

const LONGEST_LABEL_PIECES = 12;

/**
 * The entries of a cell, as written. A known label is kept whole whatever separators it holds. The rest is cut at
 * semicolons, bars and line ends, and at commas if `commas` is set.
 */
export function splitLabels(cell: string, find: FindLabel, commas: boolean): string[] {
  if (find(cell) !== undefined) return [cell];
  const list = parseList(cell);
  if (list !== undefined) return list;
  // Pieces are at the even places, and their separators between them.
  const parts = cell.split(commas ? /([;|\n,])/ : /([;|\n])/);
  const entries: string[] = [];
  for (let start = 0; start < parts.length; ) {
    let end = Math.min(parts.length, start + 2 * LONGEST_LABEL_PIECES - 1);
    while (end > start + 1 && find(parts.slice(start, end).join("")) === undefined) end -= 2;
    entries.push(parts.slice(start, end).join("").trim());
    start = end + 1;
  }
  return entries.filter((entry) => entry !== "");
}
