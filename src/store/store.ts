import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { InUseError } from "../core/errors.ts";
import type { Answer, Exclusion, Item, PredictionRecord } from "../core/item.ts";
import type { Tokens } from "../core/model.ts";
import { asPrivateAs } from "../core/privacy.ts";
import { type Access, type Layout, Sqlite } from "../core/sqlite.ts";
import type { Draft } from "../review/judgement.ts";
import { appendTo, type Log, readLog } from "../review/log.ts";
import { type CarryOver, carryOver } from "./migrations/carry-over.ts";
import { FORMAT, isStillOld, migrateStore, type Pending } from "./migrations/migrate-store.ts";

export const STORE = "run.db";
const PAGE = 500;

const LAYOUT: Layout = {
  noun: "store",
  application: Buffer.from("CLDR").readInt32BE(),
  format: FORMAT,
  schema: `
    CREATE TABLE run (record TEXT NOT NULL);
    CREATE TABLE items (
      dataset INTEGER, position INTEGER, item TEXT NOT NULL, questions TEXT NOT NULL, PRIMARY KEY (dataset, position)
    );
    CREATE TABLE excluded (dataset INTEGER, position INTEGER, exclusion TEXT NOT NULL, PRIMARY KEY (dataset, position));
    CREATE TABLE cells (dataset INTEGER, position INTEGER, cells TEXT NOT NULL, PRIMARY KEY (dataset, position));
    CREATE TABLE kept (
      dataset INTEGER, position INTEGER, arm TEXT, record TEXT NOT NULL, PRIMARY KEY (dataset, position, arm)
    );
    CREATE TABLE answers (
      model TEXT, question TEXT, ok INTEGER NOT NULL, answer TEXT NOT NULL, read INTEGER NOT NULL,
      written INTEGER NOT NULL, seconds REAL NOT NULL, finished TEXT NOT NULL, engine TEXT NOT NULL, version TEXT,
      PRIMARY KEY (model, question)
    );`,
};

export interface StoredItem {
  readonly position: number;
  readonly item: Item;
  /** For each arm, the digest of each question that it is asked. */
  readonly questions: readonly (readonly string[])[];
}

/** An answer's key is the digest of the model and that of the question. */
export type AnswerKey = readonly [model: string, question: string];

export interface StoredAnswer {
  readonly answer: Answer;
  readonly tokens: Readonly<Tokens>;
  readonly seconds: number;
  /** An ISO date and time. */
  readonly finished: string;
  readonly engine: string;
}

/** An empty file beside the store, which its one writer holds. */
const LOCK: Layout = { noun: "lock", application: Buffer.from("CLDL").readInt32BE(), format: 1, schema: "" };

const takeLock = (folder: string): Sqlite => new Sqlite(join(folder, ".lock"), LOCK, "own");

/** Whether a live process is writing the folder's store. */
export function isBeingWritten(folder: string): boolean {
  // The lock has a log while it is held, and after a kill. Taking it at other times could turn a new writer away.
  if (!existsSync(join(folder, ".lock-wal"))) return false;
  try {
    takeLock(folder).close();
    return false;
  } catch (error) {
    return error instanceof InUseError;
  }
}

/** An input row as the user had it, and why it was left out if it was. */
export interface SourceRow {
  readonly cells: readonly string[];
  readonly reason: string | undefined;
}

/** A run's SQLite file. */
export class Store {
  readonly folder: string;
  readonly #path: string;
  readonly #file: Sqlite;
  readonly #lock: Sqlite | undefined;
  #pending: Pending | undefined;

  constructor(path: string, access: Exclude<Access, "read">) {
    this.#path = path;
    this.folder = dirname(path);
    this.#lock = access === "write" ? takeLock(this.folder) : undefined;
    let file: Sqlite | undefined;
    try {
      file = new Sqlite(path, LAYOUT, access);
      this.#file = file;
      this.#pending = asPrivateAs([path], () => migrateStore(this.#file, this.folder, access === "watch"));
    } catch (error) {
      file?.close();
      this.#lock?.close();
      throw error;
    }
  }

  /** Closes the store once `use` has ended. What that writes is as private as the store. */
  async using<T>(use: (store: Store) => T | Promise<T>): Promise<T> {
    try {
      return await asPrivateAs([this.#path], () => use(this));
    } finally {
      this.close();
    }
  }

  atomically<T>(change: () => Promise<T>): Promise<T> {
    return this.#file.atomically(change);
  }

  /** The study and all else that the items and answers don't hold, or undefined in a new store. */
  readRun<Run>(): Run | undefined {
    if (this.#pending && !isStillOld(this.#file)) this.#pending = undefined;
    const [row] = this.#file.all("SELECT record FROM run");
    return row && JSON.parse(String(row[0]));
  }

  writeRun(run: unknown): void {
    this.#file.run("INSERT OR REPLACE INTO run (rowid, record) VALUES (1, ?)", JSON.stringify(run));
  }

  /** What people have said of the run. It has a file of its own, which a watcher may add to as well. */
  readLog(): Log {
    return readLog(this.folder).with(this.#pending?.entries() ?? []);
  }

  appendToLog(drafts: readonly Draft[] | ((log: Log) => readonly Draft[])): void {
    asPrivateAs([this.#path], () => {
      appendTo(this.folder, this.#pending?.entries() ?? []);
      appendTo(this.folder, drafts);
    });
  }

  carryOver(): CarryOver {
    return carryOver(this.#file);
  }

  /** Answers stay, so that any study which asks the same again finds them. */
  clearItems(): void {
    for (const table of ["items", "excluded", "cells", "kept"]) this.#file.run(`DELETE FROM ${table}`);
  }

  putCells(dataset: number, position: number, cells: readonly string[]): void {
    this.#file.run("INSERT INTO cells VALUES (?, ?, ?)", dataset, position, JSON.stringify(cells));
  }

  /** Only for a data set whose record has `columns`. */
  *sourceRows(dataset: number): Iterable<SourceRow> {
    const selection = "cells, exclusion FROM cells LEFT JOIN excluded USING (dataset, position)";
    for (const [, cells, exclusion] of this.#pages(selection, dataset))
      yield {
        cells: JSON.parse(String(cells)),
        reason: exclusion === null ? undefined : JSON.parse(String(exclusion)).reason,
      };
  }

  putItem(dataset: number, { position, item, questions }: StoredItem): void {
    const texts = [JSON.stringify(item), JSON.stringify(questions)];
    this.#file.run("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)", dataset, position, ...texts);
  }

  putExclusion(dataset: number, position: number, exclusion: Exclusion): void {
    this.#file.run("INSERT INTO excluded VALUES (?, ?, ?)", dataset, position, JSON.stringify(exclusion));
  }

  *items(dataset: number): Iterable<StoredItem> {
    for (const [position, item, questions] of this.#pages("item, questions FROM items", dataset)) {
      const stored = JSON.parse(String(item));
      yield {
        position: Number(position),
        item: this.#pending?.item(dataset, stored) ?? stored,
        questions: JSON.parse(String(questions)),
      };
    }
  }

  /** An arm's finished prediction, where its method has since been replaced. */
  kept(dataset: number, position: number, arm: string): PredictionRecord | undefined {
    const sql = "SELECT record FROM kept WHERE dataset = ? AND position = ? AND arm = ?";
    const row = this.#file.one(sql, dataset, position, arm);
    return row && JSON.parse(String(row[0]));
  }

  *exclusions(dataset: number): Iterable<Exclusion> {
    for (const [, exclusion] of this.#pages("exclusion FROM excluded", dataset)) yield JSON.parse(String(exclusion));
  }

  /** Adds the items, exclusions and cells to another store, in their places. */
  copyRowsTo(other: Store): void {
    for (const [table, columns] of Object.entries({
      items: "item, questions",
      excluded: "exclusion",
      cells: "cells",
    })) {
      const sql = `INSERT INTO ${table} VALUES (?, ?, ${columns.replace(/\w+/g, "?")})`;
      for (const dataset of this.#file.all(`SELECT DISTINCT dataset FROM ${table}`).map(Number))
        for (const [position, ...texts] of this.#pages(`${columns} FROM ${table}`, dataset))
          other.#file.run(sql, dataset, Number(position), ...texts.map(String));
    }
  }

  /** A failed answer counts as missing. */
  has(key: AnswerKey): boolean {
    return this.#file.one("SELECT ok FROM answers WHERE model = ? AND question = ?", ...key)?.[0] === 1;
  }

  answer(key: AnswerKey): StoredAnswer | undefined {
    const row = this.#file.one(
      "SELECT answer, seconds, finished, engine, read, written, version FROM answers WHERE model = ? AND question = ?",
      ...key,
    );
    if (row === undefined) return undefined;
    const [answer, seconds, finished, engine, read, written, version] = row;
    const tokens = {
      read: Number(read),
      written: Number(written),
      version: version === null ? undefined : String(version),
    };
    return {
      answer: JSON.parse(String(answer)),
      seconds: Number(seconds),
      finished: String(finished),
      engine: String(engine),
      tokens,
    };
  }

  /** Commits at once. */
  putAnswer(key: AnswerKey, { answer, tokens, seconds, finished, engine }: StoredAnswer): void {
    const ok = Number(answer.status !== "failed");
    const made = [tokens.read, tokens.written, seconds, finished, engine, tokens.version ?? null];
    const sql = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    this.#file.run(sql, ...key, ok, JSON.stringify(answer), ...made);
  }

  close(): void {
    this.#file.close();
    this.#lock?.close();
  }

  *#pages(selection: string, dataset: number): Iterable<unknown[]> {
    const sql = `SELECT position, ${selection} WHERE dataset = ? AND position > ? ORDER BY position LIMIT ${PAGE}`;
    for (
      let page = this.#file.all(sql, dataset, -1);
      page.length > 0;
      page = this.#file.all(sql, dataset, Number(page.at(-1)?.[0]))
    )
      yield* page;
  }
}
