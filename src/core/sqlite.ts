import Database from "libsql";
import { codeOf, InputError, messageOf, OutsideError } from "./errors.ts";

/** A kind of SQLite file that coldread keeps. */
export interface Layout {
  /** For messages: `store`, `index`. */
  readonly noun: string;
  /** Four letters in the file's header. */
  readonly application: number;
  readonly format: number;
  readonly schema: string;
}

type Value = string | number | Buffer | null;

/**
 * A SQLite file that one process writes, or that any number read. It is held until `close`, and the system frees it if
 * the process is killed. Keep users' text as JSON, since the driver cuts a string at a NUL.
 */
export class Sqlite {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #access: "write" | "read";
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string, layout: Layout, access: "write" | "read" = "write") {
    this.#path = path;
    this.#layout = layout;
    this.#access = access;
    this.#database = this.#guard(() => new Database(path, { timeout: 0 }));
    try {
      this.#guard(() => this.#open());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #open(): void {
    const { noun, application, format, schema } = this.#layout;
    this.#database.exec("PRAGMA locking_mode = EXCLUSIVE");
    if (this.#access === "write") this.#database.exec("BEGIN EXCLUSIVE; COMMIT");
    const [stated, owner, tables] = [
      "PRAGMA user_version",
      "PRAGMA application_id",
      "SELECT count(*) FROM sqlite_schema",
    ].map((sql) => this.all(sql)[0]?.[0]);
    if ((tables !== 0 || this.#access === "read") && owner !== application)
      throw new InputError(`${this.#path} is not a coldread ${noun}. Choose another folder.`);
    if (Number(stated) > format) {
      throw new InputError(
        `${this.#path} is in format ${stated}, from a newer coldread; this one reads up to ${format}. Update coldread.`,
      );
    }
    if (this.#access === "read") return;
    this.#database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    if (tables === 0)
      this.#database.exec(
        `BEGIN; ${schema} PRAGMA application_id = ${application}; PRAGMA user_version = ${format}; COMMIT`,
      );
  }

  /** Keeps all that `change` writes, or none of it. */
  async atomically<T>(change: () => T | Promise<T>): Promise<T> {
    this.#guard(() => this.#database.exec("BEGIN"));
    try {
      const result = await change();
      this.#guard(() => this.#database.exec("COMMIT"));
      return result;
    } finally {
      if (this.#database.inTransaction) this.#guard(() => this.#database.exec("ROLLBACK"));
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.#guard(() => this.#statement(sql).run(values));
  }

  one(sql: string, ...values: Value[]): unknown[] | undefined {
    return this.#guard(() => this.#statement(sql).get(values) as unknown[] | undefined);
  }

  all(sql: string, ...values: Value[]): unknown[][] {
    return this.#guard(() => this.#statement(sql).all(values) as unknown[][]);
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

  #statement(sql: string): Database.Statement {
    const statement =
      this.#statements.get(sql) ??
      (/^(SELECT|PRAGMA)/.test(sql) ? this.#database.prepare(sql).raw() : this.#database.prepare(sql));
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof InputError || error instanceof OutsideError) throw error;
      const code = codeOf(error);
      if (code.startsWith("SQLITE_BUSY")) {
        throw new InputError(
          `${this.#path} is in use by another coldread process. Wait for it to end, or choose another folder.`,
        );
      }
      if (/^SQLITE_(NOTADB|CORRUPT)/.test(code))
        throw new InputError(
          `${this.#path} is damaged, or is not a coldread ${this.#layout.noun}. Choose another folder.`,
        );
      if (code === "SQLITE_FULL")
        throw new OutsideError(
          `The disk that holds ${this.#path} is full. All that was finished is kept; make room and run again.`,
        );
      throw new OutsideError(
        `Can't use ${this.#path}: ${messageOf(error)}. All that was finished is kept; check the disk and run again.`,
      );
    }
  }
}
