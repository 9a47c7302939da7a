import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import { type Layout, Sqlite } from "../core/sqlite.ts";

const PASSAGES = "index.db";
export const VECTORS = "vectors.usearch";

const LAYOUT: Layout = {
  noun: "index",
  application: Buffer.from("CLDI").readInt32BE(),
  format: 1,
  // A vector waits in `unsaved` from when it is computed until the file of vectors holds it.
  schema: `
    CREATE TABLE about (record TEXT NOT NULL);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, source TEXT NOT NULL);
    CREATE TABLE passages (id INTEGER PRIMARY KEY, document INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX passages_of_document ON passages (document);
    CREATE TABLE unsaved (passage INTEGER PRIMARY KEY, vector BLOB NOT NULL);`,
};

export interface IndexEncoder {
  /** As it was named, so that a study can fetch it. */
  readonly name: string;
  readonly origin: string;
  readonly digest: string;
  /** What it reads before a search and before a passage. An index keeps those that it was begun with. */
  readonly prefixes?: { readonly query: string; readonly passage: string } | undefined;
  /** Its vector for a fixed sentence. */
  readonly probe: readonly number[];
}

export interface IndexRecord {
  readonly encoder: IndexEncoder;
  readonly documents: number;
  readonly passages: number;
  /** Of the encoder and of every document, in the order in which they were added. */
  readonly digest: string;
  /** False from when a document is added until the command that added it ends. */
  readonly finished: boolean;
}

export function openIndexFile(
  folder: string,
  access: "own" | "read",
): { file: Sqlite; record: IndexRecord | undefined } {
  const file = new Sqlite(join(folder, PASSAGES), LAYOUT, access);
  const row = file.one("SELECT record FROM about");
  return { file, record: row && JSON.parse(String(row[0])) };
}

/** Opens an index that is ready to be searched. */
export function openFinished(folder: string): { file: Sqlite; record: IndexRecord } {
  if (!existsSync(join(folder, PASSAGES)))
    throw new InputError(`${folder} holds no index. Build one there with coldread index.`);
  const { file, record } = openIndexFile(folder, "read");
  if (record?.finished && existsSync(join(folder, VECTORS))) return { file, record };
  file.close();
  throw new InputError(`The index in ${folder} is not finished. Run its coldread index command again.`);
}

export function describeIndex(folder: string): IndexRecord {
  const { file, record } = openFinished(folder);
  file.close();
  return record;
}

/** The name of the encoder that an index, finished or not, was begun with. */
export function encoderOfIndex(folder: string): string | undefined {
  if (!existsSync(join(folder, PASSAGES))) return undefined;
  const { file, record } = openIndexFile(folder, "own");
  file.close();
  return record?.encoder.name;
}
