import { statSync } from "node:fs";
import { access } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { at } from "../../core/at.ts";
import { atKey, InputError, unreadable } from "../../core/errors.ts";
import { counted, listed } from "../../core/words.ts";
import { openSource } from "../files/source.ts";
import { openText } from "../files/text-source.ts";
import { filesIn, STANDOFF, TEXT } from "../formats/folder.ts";
import { formatOfText, openTable } from "../formats/open-table.ts";
import { type DataOptions, exportFormats, type OpenOptions, pathsOf } from "../options.ts";
import { joined } from "../table/joined.ts";
import { withStatedMarks } from "../table/stated-marks.ts";
import type { Table } from "../table/table.ts";
import { isExport } from "./citation-columns.ts";
import { type CorpusTable, stackTables } from "./stack.ts";

type Options = Omit<OpenOptions, "file">;

/** The endings under which databases save exports, other than .txt. */
const EXPORT = /\.(ris|nbib|medline|ciw|xml|csv|tsv|xlsx|txt(?=\.gz))(\.gz)?$/i;

/** Opens what a study names as its data: a file, a folder of texts, a folder of exports, or several of those. */
export async function openData(
  options: Options & Pick<DataOptions, "file" | "id" | "join" | "join-id">,
): Promise<CorpusTable> {
  const { join: file, id, "join-id": other, missing, hints = [] } = options;
  if (file === undefined) return openFiles(options);
  const added = await atKey(["data", "join"], () => openTable({ file, hints }));
  const table = await joined(await openFiles({ ...options, missing: undefined }), added, { own: id, other });
  return { ...table, rows: withStatedMarks(table, { missing, id }).rows };
}

async function openFiles(options: Options & Pick<DataOptions, "file">): Promise<CorpusTable> {
  const paths = pathsOf(options.file);
  const each = { ...options, missing: undefined };
  const tables: Table[] = [];
  const notices: string[] = [];
  let isSingle = paths.length === 1;
  for (const file of paths) {
    if (file !== "-")
      await atKey(["data", "file"], () =>
        access(file).catch((error: unknown) => Promise.reject(unreadable(file, error))),
      );
    const found = file !== "-" && statSync(file).isDirectory() ? await exportsIn(file, each) : undefined;
    if (found) isSingle = false;
    if (isSingle) return openTable({ ...options, file });
    tables.push(...(found?.tables ?? [await openNamed(file, nameAmong(file, paths), each)]));
    notices.push(...(found?.notices ?? []));
  }
  const stack = await stackTables(
    listed(
      paths.map((path) => nameAmong(path, paths)),
      3,
    ),
    tables,
  );
  return { ...stack, rows: withStatedMarks(stack, options).rows, notices: [...notices, ...stack.notices] };
}

async function openNamed(file: string, name: string, options: Options): Promise<Table> {
  return { ...(await openTable({ ...options, file })), name };
}

/** Databases give every export one name, so those in different folders are told apart by the folder. */
function nameAmong(path: string, paths: readonly string[]): string {
  const isShared = paths.some((other) => other !== path && basename(other) === basename(path));
  return isShared ? relative(dirname(dirname(path)), path) : basename(path);
}

/** Undefined for a folder of texts, which may well have a table or an export beside them. */
async function exportsIn(
  folder: string,
  options: Options,
): Promise<{ tables: Table[]; notices: string[] } | undefined> {
  const files = usersFiles(folder);
  if (options.format === "text" || options.format === "brat" || files.some((file) => STANDOFF.test(file)))
    return undefined;
  const textExports = new Set<string>();
  const prose: string[] = [];
  for (const file of files.filter((file) => TEXT.test(file))) {
    if (await startsLikeExport(join(folder, file), options)) textExports.add(file);
    else if (!/^(readme|licen[cs]e)\b/i.test(basename(file))) prose.push(file);
  }
  const candidates = files.filter((file) => textExports.has(file) || EXPORT.test(file));
  const tables: Table[] = [];
  const faults: InputError[] = [];
  for (const file of prose.length > candidates.length ? [] : candidates) {
    try {
      const table = await openNamed(join(folder, file), file, options);
      if (isExport(table)) tables.push(table);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
    }
  }
  if (tables.length === 0 || tables.length < prose.length) {
    if (textExports.size === 0) return undefined;
    throw (
      faults[0] ??
      new InputError(
        `${basename(folder)} holds both literature exports (${listed([...textExports], 3)}) and other texts (${listed(prose, 3)}). ` +
          "Name the exports themselves. Or give `format: text` to read each file as one item.",
      )
    );
  }
  if (faults.length > 0) throw at(faults, 0);
  const unread = files.filter((file) => !tables.some(({ name }) => name === file));
  const notice = `${basename(folder)}: ${counted(unread.length, "file")} not read, as not being an export that can be read: ${listed(unread)}.`;
  return { tables, notices: unread.length > 0 ? [notice] : [] };
}

/** In the order of their names, without the outputs of a run and the lock files of Excel. */
function usersFiles(folder: string): string[] {
  const files = filesIn(folder);
  const runs = files.filter((file) => basename(file) === "run.db" && dirname(file) !== ".").map(dirname);
  return files
    .filter((file) => !basename(file).startsWith("~$") && runs.every((run) => relative(run, file).startsWith("..")))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** Web of Science and RefWorks also save their tab-delimited tables as .txt. */
async function startsLikeExport(path: string, { encoding }: Options): Promise<boolean> {
  const { head } = await openText(await openSource(path), encoding);
  const format = formatOfText(head);
  return exportFormats.some((name) => name === format) || isExport({ columns: at(head.split("\n", 1), 0).split("\t") });
}
