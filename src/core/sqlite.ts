import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Database from "libsql";
import { codeOf, EmptyFileError, InputError, InUseError, messageOf, OutsideError } from "./errors.ts";
import { keepPrivate } from "./privacy.ts";
import { systemFault } from "./system-fault.ts";

/** A kind of SQLite file that coldread keeps. */
export interface Layout {
  /** For messages: `store`, `index`. */
  readonly noun: string;
  /** Four letters in the file's header. */
  readonly application: number;
  readonly format: number;
  readonly schema: string;
}

type Value = string | number | Uint8Array | null;

/**
 * How a file is held, until `close` or until the process is killed.
 * - `own`: nobody else opens it. This needs no shared memory, so it works on a network file system.
 * - `write`: others may `watch` it. The caller has to keep a second writer out.
 * - `read`: others may read it, and nobody can write it.
 * - `watch`: it is read as it changes, and nobody is kept out.
 * - `append`: writers take turns, each for a moment. Between their turns the file is whole by itself, with no log beside
 *   it and no shared memory, so it can lie in a shared or synced folder.
 */
export type Access = "own" | "write" | "read" | "watch" | "append";

/** In milliseconds. A watcher and a writer wait out each other's brief locks. */
const PATIENCE = 20_000;

/** It is the first binary that any study loads. */
function loadDriver(): typeof Database {
  try {
    return createRequire(import.meta.url)("libsql");
  } catch (error) {
    const advice = systemFault() ?? "Install coldread again here, with its optional packages.";
    throw new OutsideError(`The built-in database can't start (${messageOf(error).split("\n")[0]}). ${advice}`, {
      cause: error,
    });
  }
}

/** Keep users' text as JSON, since the driver cuts a string at a NUL. */
export class Sqlite {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #writes: boolean;
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string, layout: Layout, access: Access) {
    this.#path = path;
    this.#layout = layout;
    this.#writes = access !== "read" && access !== "watch";
    const keepsOthersOut = access === "own" || access === "read";
    this.#database = this.#guard(() => {
      if (this.#writes) keepPrivate(path);
      return new (loadDriver())(path, { timeout: keepsOthersOut ? 0 : PATIENCE });
    });
    try {
      this.#guard(() => this.#open(keepsOthersOut, access === "append"));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #open(keepsOthersOut: boolean, isShared: boolean): void {
    const { noun, application, format, schema } = this.#layout;
    if (keepsOthersOut) this.#database.exec("PRAGMA locking_mode = EXCLUSIVE");
    if (this.#writes) this.#database.exec("BEGIN EXCLUSIVE; COMMIT");
    // In one statement, since a writer may be making the file just now.
    const [stated, owner, tables] =
      this.all(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id",
      )[0] ?? [];
    if (owner !== application && tables !== 0)
      throw new InputError(`${this.#path} is not a coldread ${noun}. Choose another folder.`);
    if (owner !== application && !this.#writes)
      throw new EmptyFileError(`${this.#path} is empty. Run the command that makes the ${noun}, or wait for it.`);
    if (Number(stated) > format) {
      throw new InputError(
        `${this.#path} is in format ${stated}, from a newer coldread; this one reads up to ${format}. Update coldread.`,
      );
    }
    if (!this.#writes) return;
    this.#database.exec(
      isShared ? "PRAGMA synchronous = EXTRA" : "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
    );
    if (tables === 0)
      this.#database.exec(
        `BEGIN IMMEDIATE; ${schema} PRAGMA application_id = ${application}; PRAGMA user_version = ${format}; COMMIT`,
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
      if (this.#database.inTransaction) this.#database.exec("ROLLBACK");
      if (this.#writes)
        this.#database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE");
      this.#database.exec("PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_schema");
    } catch {
      // A watcher still has the write-ahead log open. Committed work is safe in it, and the next opening reads it.
    }
    this.#statements.clear();
    this.#database.close();
  }

  #statement(sql: string): Database.Statement {
    const statement =
      this.#statements.get(sql) ??
      (/^(SELECT|PRAGMA \w+$)/.test(sql) ? this.#database.prepare(sql).raw() : this.#database.prepare(sql));
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof InputError || error instanceof OutsideError) throw error;
      const code = codeOf(error);
      const [path, about] = [this.#path, { cause: error }];
      if (code.startsWith("SQLITE_BUSY"))
        throw new InUseError(
          `${dirname(path)} is in use by another coldread process. Wait for it to end, or choose another folder.`,
          about,
        );
      if (/^SQLITE_(NOTADB|CORRUPT)/.test(code))
        throw new InputError(
          `${path} is damaged, or is not a coldread ${this.#layout.noun}. Choose another folder.`,
          about,
        );
      const fault =
        code === "SQLITE_FULL" ? `The disk that holds ${path} is full` : `Can't use ${path}: ${messageOf(error)}`;
      throw new OutsideError(`${fault}. All that was finished is kept; check the disk and run again.`, about);
    }
  }
}
