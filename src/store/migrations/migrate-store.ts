import type { Sqlite } from "../../core/sqlite.ts";
import { keepPredictions, type OldRun } from "./keep-predictions.ts";

/**
 * Brings a store to today's format, all at once or not at all. A watcher may not write, so it gets the same as
 * temporary tables, which hide the file's own.
 */
export function migrateStore(file: Sqlite, folder: string, isWatcher: boolean): void {
  if (file.one("PRAGMA user_version")?.[0] !== 1) return;
  const table = isWatcher ? "TEMP TABLE" : "TABLE";
  file.run("BEGIN");
  const [stored] = file.one("SELECT record FROM run") ?? [];
  if (file.one("SELECT 1 FROM sqlite_schema WHERE name = 'cells'") === undefined)
    file.run(
      `CREATE ${table} cells (dataset INTEGER, position INTEGER, cells TEXT NOT NULL, PRIMARY KEY (dataset, position))`,
    );
  file.run(
    `CREATE ${table} kept (dataset INTEGER, position INTEGER, arm TEXT, record TEXT NOT NULL, PRIMARY KEY (dataset, position, arm))`,
  );
  const before: OldRun = JSON.parse(String(stored ?? "{}"));
  const after = keepPredictions(file, folder, before);
  if (after !== before) {
    file.run(isWatcher ? "CREATE TEMP TABLE run (record TEXT NOT NULL)" : "DELETE FROM run");
    file.run("INSERT INTO run VALUES (?)", JSON.stringify(after));
  }
  if (!isWatcher) file.run("PRAGMA user_version = 2");
  file.run("COMMIT");
}

/** Once a writer has migrated the file, a watcher's own tables would hide what that writer does next. */
export function dropOutdatedTables(file: Sqlite): void {
  const temporary = file.all("SELECT name FROM sqlite_temp_schema WHERE type = 'table'");
  if (temporary.length === 0 || file.one("PRAGMA user_version")?.[0] === 1) return;
  for (const [name] of temporary) file.run(`DROP TABLE temp.${name}`);
}
