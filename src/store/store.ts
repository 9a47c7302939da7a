import Database from "libsql";
import { codeOf, InputError, messageOf, OutsideError } from "../core/errors.ts";
import type { Answer, Exclusion, Item } from "../core/item.ts";

const FORMAT = 1;
/** "CLDR", in the header of the SQLite file. */
const APPLICATION = 0x434c4452;
const PAGE = 500;

// Users' text is held as JSON, since the driver cuts a string at a NUL.
const SCHEMA = `
  CREATE TABLE run (record TEXT NOT NULL);
  CREATE TABLE items (
    dataset INTEGER, position INTEGER, item TEXT NOT NULL, questions TEXT NOT NULL, PRIMARY KEY (dataset, position)
  );
  CREATE TABLE excluded (dataset INTEGER, position INTEGER, exclusion TEXT NOT NULL, PRIMARY KEY (dataset, position));
  CREATE TABLE answers (
    model TEXT, question TEXT, ok INTEGER NOT NULL, answer TEXT NOT NULL,
    seconds REAL NOT NULL, finished TEXT NOT NULL, engine TEXT NOT NULL, PRIMARY KEY (model, question)
  );
  PRAGMA application_id = ${APPLICATION};
  PRAGMA user_version = ${FORMAT};
`;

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
  readonly seconds: number;
  /** An ISO date and time. */
  readonly finished: string;
  readonly engine: string;
}

/** A run's SQLite file. One process holds it at a time; the system frees it if that process is killed. */
export class Store {
  readonly #path: string;
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.#path = path;
    this.#database = this.#guard(() => new Database(path, { timeout: 0 }));
    try {
      this.#guard(() => this.#open());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #open(): void {
    this.#database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    const [format, application, tables] = [
      "PRAGMA user_version",
      "PRAGMA application_id",
      "SELECT count(*) FROM sqlite_schema",
    ].map((sql) => this.#all(sql)[0]?.[0]);
    if (tables !== 0 && application !== APPLICATION)
      throw new InputError(`${this.#path} is not a coldread store. Choose another --out.`);
    if (Number(format) > FORMAT) {
      throw new InputError(
        `${this.#path} is in format ${format}, from a newer coldread; this one reads up to ${FORMAT}. Update coldread.`,
      );
    }
    this.#database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    if (tables === 0) this.#database.exec(`BEGIN; ${SCHEMA} COMMIT`);
  }

  /** Keeps all that `change` writes, or none of it. */
  async atomically<T>(change: () => Promise<T>): Promise<T> {
    this.#guard(() => this.#database.exec("BEGIN"));
    try {
      const result = await change();
      this.#guard(() => this.#database.exec("COMMIT"));
      return result;
    } finally {
      if (this.#database.inTransaction) this.#database.exec("ROLLBACK");
    }
  }

  /** The study and all else that the items and answers don't hold, or undefined in a new store. */
  readRun<Run>(): Run | undefined {
    const [row] = this.#all("SELECT record FROM run");
    return row && JSON.parse(String(row[0]));
  }

  writeRun(run: unknown): void {
    this.#run("DELETE FROM run");
    this.#run("INSERT INTO run VALUES (?)", JSON.stringify(run));
  }

  /** Answers stay, so that any study which asks the same again finds them. */
  clearItems(): void {
    this.#run("DELETE FROM items");
    this.#run("DELETE FROM excluded");
  }

  putItem(dataset: number, { position, item, questions }: StoredItem): void {
    this.#run(
      "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)",
      dataset,
      position,
      JSON.stringify(item),
      JSON.stringify(questions),
    );
  }

  putExclusion(dataset: number, position: number, exclusion: Exclusion): void {
    this.#run("INSERT INTO excluded VALUES (?, ?, ?)", dataset, position, JSON.stringify(exclusion));
  }

  *items(dataset: number): Iterable<StoredItem> {
    for (const [position, item, questions] of this.#pages("item, questions FROM items", dataset)) {
      yield { position: Number(position), item: JSON.parse(String(item)), questions: JSON.parse(String(questions)) };
    }
  }

  *exclusions(dataset: number): Iterable<Exclusion> {
    for (const [, exclusion] of this.#pages("exclusion FROM excluded", dataset)) yield JSON.parse(String(exclusion));
  }

  /** A failed answer counts as missing. */
  has(key: AnswerKey): boolean {
    return this.#one("SELECT ok FROM answers WHERE model = ? AND question = ?", ...key)?.[0] === 1;
  }

  answer(key: AnswerKey): StoredAnswer | undefined {
    const row = this.#one(
      "SELECT answer, seconds, finished, engine FROM answers WHERE model = ? AND question = ?",
      ...key,
    );
    return (
      row && {
        answer: JSON.parse(String(row[0])),
        seconds: Number(row[1]),
        finished: String(row[2]),
        engine: String(row[3]),
      }
    );
  }

  /** Commits at once. */
  putAnswer(key: AnswerKey, { answer, seconds, finished, engine }: StoredAnswer): void {
    const ok = Number(answer.status === "ok");
    this.#run(
      "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
      ...key,
      ok,
      JSON.stringify(answer),
      seconds,
      finished,
      engine,
    );
  }

  /** Leaves one file behind. The lock is given up by hand, since the driver closes only once it is garbage. */
  close(): void {
    try {
      this.#database.exec(
        "PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_schema",
      );
    } catch {
      // Committed work is safe in the write-ahead log, which the next opening reads.
    }
    this.#database.close();
  }

  *#pages(selection: string, dataset: number): Iterable<unknown[]> {
    const sql = `SELECT position, ${selection} WHERE dataset = ? AND position > ? ORDER BY position LIMIT ${PAGE}`;
    for (
      let page = this.#all(sql, dataset, -1);
      page.length > 0;
      page = this.#all(sql, dataset, Number(page.at(-1)?.[0]))
    )
      yield* page;
  }

  #statement(sql: string): Database.Statement {
    const statement =
      this.#statements.get(sql) ??
      (/^(SELECT|PRAGMA)/.test(sql) ? this.#database.prepare(sql).raw() : this.#database.prepare(sql));
    this.#statements.set(sql, statement);
    return statement;
  }

  #run(sql: string, ...values: (string | number)[]): void {
    this.#guard(() => this.#statement(sql).run(values));
  }

  #one(sql: string, ...values: (string | number)[]): unknown[] | undefined {
    return this.#guard(() => this.#statement(sql).get(values) as unknown[] | undefined);
  }

  #all(sql: string, ...values: (string | number)[]): unknown[][] {
    return this.#guard(() => this.#statement(sql).all(values) as unknown[][]);
  }

  #guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof InputError || error instanceof OutsideError) throw error;
      const code = codeOf(error);
      if (code.startsWith("SQLITE_BUSY")) {
        throw new InputError(
          `${this.#path} is in use by another coldread process. Wait for it to end, or choose another --out.`,
        );
      }
      if (/^SQLITE_(NOTADB|CORRUPT)/.test(code))
        throw new InputError(`${this.#path} is damaged, or is not a coldread store. Choose another --out.`);
      throw new OutsideError(
        `Can't use ${this.#path}: ${messageOf(error)}. Answers that were finished are kept; check the disk and run again.`,
      );
    }
  }
}
