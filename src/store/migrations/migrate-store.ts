import { statSync } from "node:fs";
import { join } from "node:path";
import { at } from "../../core/at.ts";
import type { Item } from "../../core/item.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import type { Draft } from "../../review/judgement.ts";
import { appendTo } from "../../review/log.ts";
import { noteOldTexts } from "./carry-over.ts";
import { keepPredictions, type OldRun } from "./keep-predictions.ts";
import { entriesOf, givenIn, giversIn, type OldDataset } from "./people-work.ts";

export const FORMAT = 3;

/** What a watcher of an old store has to do for itself, as it may not write. */
export interface Pending {
  item(dataset: number, stored: Item): Item;
  /** What the log will have once the store is migrated. */
  entries(): Draft[];
}

const formatOf = (file: Sqlite): number => Number(file.one("PRAGMA user_version")?.[0]);

/**
 * Brings a store to today's format, all at once or not at all. A watcher gets the same as temporary tables, which hide
 * the file's own.
 */
export function migrateStore(file: Sqlite, folder: string, isWatcher: boolean): Pending | undefined {
  if (formatOf(file) === FORMAT) return undefined;
  const table = isWatcher ? "TEMP TABLE" : "TABLE";
  file.run("BEGIN");
  const [stored] = file.one("SELECT record FROM run") ?? [];
  let run: OldRun = JSON.parse(String(stored ?? "{}"));
  if (formatOf(file) === 1) {
    if (file.one("SELECT 1 FROM sqlite_schema WHERE name = 'cells'") === undefined)
      file.run(
        `CREATE ${table} cells (dataset INTEGER, position INTEGER, cells TEXT NOT NULL, PRIMARY KEY (dataset, position))`,
      );
    file.run(
      `CREATE ${table} kept (dataset INTEGER, position INTEGER, arm TEXT, record TEXT NOT NULL, PRIMARY KEY (dataset, position, arm))`,
    );
    run = keepPredictions(file, folder, run);
  }
  const datasets = datasetsIn(file, run);
  if (datasets.length > 0) {
    file.run(isWatcher ? "CREATE TEMP TABLE run (record TEXT NOT NULL)" : "DELETE FROM run");
    file.run("INSERT INTO run VALUES (?)", JSON.stringify(withState(run, datasets, folder)));
  }
  const pending: Pending = {
    item: (dataset, item) => (datasets[dataset] ? withGiven(datasets[dataset], item) : item),
    entries: () => datasets.flatMap((old, i) => entriesOf(old, i === 0 ? folder : undefined)),
  };
  if (!isWatcher) {
    // The log goes first. After a kill, the same entries are added again, which changes nothing.
    appendTo(folder, pending.entries());
    const ofFolders = datasets.filter((_, i) => run.datasets?.[i]?.columns?.slice(0, 3).join() === "id,text,folder");
    noteOldTexts(
      file,
      ofFolders.flatMap(({ items }) => [...items()]),
      run.started ?? "",
    );
    for (const [dataset, position, item] of file.all(
      "SELECT dataset, position, item FROM items WHERE item LIKE '%\"gold\":%'",
    )) {
      const migrated = JSON.stringify(pending.item(Number(dataset), JSON.parse(String(item))));
      file.run(
        "UPDATE items SET item = ? WHERE dataset = ? AND position = ?",
        migrated,
        Number(dataset),
        Number(position),
      );
    }
    file.run(`PRAGMA user_version = ${FORMAT}`);
  }
  file.run("COMMIT");
  return isWatcher ? pending : undefined;
}

function datasetsIn(file: Sqlite, { study, datasets = [], started = "" }: OldRun): OldDataset[] {
  return (study?.datasets ?? []).map((options, index) => ({
    options,
    dataset: datasets.length > 1 ? at(datasets, index).name : undefined,
    isJoined: at(datasets, index).goldNotices !== undefined,
    seed: study?.seed ?? 0,
    started,
    items: () =>
      file
        .all("SELECT item FROM items WHERE dataset = ? ORDER BY position", index)
        .map(([item]) => JSON.parse(String(item))),
    hasGold: file.one("SELECT 1 FROM items WHERE dataset = ? AND item LIKE '%\"gold\":%'", index) !== undefined,
  }));
}

/** An item keeps only the gold that the data's own columns gave. */
function withGiven({ options, isJoined }: OldDataset, { gold, ...item }: Item): Item {
  if (options.task === "prognose" || options.task === "extract") return isJoined ? item : { ...item, gold };
  return options.data["gold-file"] === undefined && gold !== undefined
    ? { ...item, gold: givenIn(options, gold) }
    : item;
}

/** A run was finished if its report was newer than its start. */
function withState(run: OldRun, olds: readonly OldDataset[], folder: string): object {
  const { started = "", datasets = [] } = run;
  const report = statSync(join(folder, "report.html"), { throwIfNoEntry: false })?.mtime.toISOString();
  return {
    ...run,
    datasets: datasets.map(({ goldNotices = [], notices, ...record }, i) => {
      const { options, hasGold } = at(olds, i);
      const givers = options.data["gold-file"] === undefined ? giversIn(options, hasGold) : [];
      return { ...record, notices: [...notices, ...goldNotices], givers };
    }),
    learns: datasets.some(({ arms }) => arms.some(({ method }) => method === "learned")),
    written: report && { started: report >= started ? started : "", at: report, judged: 0 },
  };
}

/** Once a writer has migrated the file, a watcher's own tables would hide what that writer does next. */
export function isStillOld(file: Sqlite): boolean {
  if (formatOf(file) < FORMAT) return true;
  for (const [name] of file.all("SELECT name FROM sqlite_temp_schema WHERE type = 'table'"))
    file.run(`DROP TABLE temp.${name}`);
  return false;
}
