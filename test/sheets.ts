import readExcel from "read-excel-file/node";
import writeExcel from "write-excel-file/node";

/** A sheet's rows, by their columns' names. */
export async function rowsOf(path, sheet = 0) {
  const [head, ...rows] = (await readExcel(path))[sheet].data;
  return rows.map((row) => Object.fromEntries(head.map((name, i) => [name, row[i]])));
}

/** Fills in a sheet as an expert would, and keeps the workbook's other sheets. */
export async function fillSheet(path, answerOf) {
  const [items, ...others] = await readExcel(path);
  const [head, ...rows] = items.data;
  const filled = rows.map(([id, text]) => [id, text, ...[answerOf(id, text)].flat()]);
  await writeExcel([{ ...items, data: [head, ...filled] }, ...others]).toFile(path);
  return path;
}

/** Changes the cells that `edit` gives for each row, by their columns' names. */
export async function editSheet(path, edit) {
  const [items, ...others] = await readExcel(path);
  const rows = (await rowsOf(path)).map((row) => Object.values({ ...row, ...edit(row) }).map((cell) => cell ?? null));
  await writeExcel([{ ...items, data: [items.data[0], ...rows] }, ...others]).toFile(path);
  return path;
}
