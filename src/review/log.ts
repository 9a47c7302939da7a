// judgements.db: the one home of people's work. It is only ever added to.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { EmptyFileError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { type Layout, Sqlite } from "../core/sqlite.ts";
import { fold } from "../core/words.ts";
import {
  type AuditRound,
  byTime,
  type Draft,
  type Entry,
  type Judgement,
  keyOfEntry,
  type Reading,
  type Sample,
  type Wording,
} from "./judgement.ts";

const JUDGEMENTS = "judgements.db";

const LAYOUT: Layout = {
  noun: "file of judgements",
  application: Buffer.from("CLDJ").readInt32BE(),
  format: 1,
  schema: "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, entry TEXT NOT NULL);",
};

type Keyed = readonly [key: string, entry: Entry];

/** All that has been said in a run's folder, at one moment. */
export class Log {
  /** The earliest first. */
  readonly judgements: readonly Judgement[];
  readonly samples: readonly Sample[];
  readonly audits: readonly AuditRound[];
  readonly #entries: ReadonlyMap<string, Entry>;
  readonly #readings: Readonly<Record<"ofText" | "ofFile", ReadonlyMap<string, Reading[]>>>;

  constructor(entries: Iterable<Keyed> = []) {
    this.#entries = new Map([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
    const all = [...this.#entries.values()];
    this.judgements = all.filter((entry) => entry.kind === "judgement").sort(byTime);
    this.samples = all.filter((entry) => entry.kind === "sample");
    this.audits = all.filter((entry) => entry.kind === "audit").sort((a, b) => a.turn - b.turn);
    const readings = all.filter((entry) => entry.kind === "reading");
    this.#readings = {
      ofText: grouped(readings, ({ item, digest }) => digest + item),
      ofFile: grouped(readings, ({ file }) => file),
    };
  }

  /** The log as it would be after those are appended. */
  with(drafts: readonly Draft[]): Log {
    return drafts.length > 0 ? new Log([...this.#entries, ...this.stamped(drafts)]) : this;
  }

  only(isWanted: (entry: Judgement | Sample | AuditRound) => boolean): Log {
    return new Log(
      [...this.#entries].filter(([, own]) => own.kind === "wording" || own.kind === "reading" || isWanted(own)),
    );
  }

  /** They all get one time, which is after the last judgement's even if a clock is behind. */
  stamped(drafts: readonly Draft[]): Keyed[] {
    const last = Date.parse(this.judgements.at(-1)?.at ?? "") || 0;
    const at = new Date(Math.max(Date.now(), last + 1)).toISOString();
    return drafts
      .map((draft): Entry => (draft.kind === "judgement" ? { ...draft, at: draft.at ?? at } : draft))
      .map((entry) => [keyOfEntry(entry), entry]);
  }

  get size(): number {
    return this.#entries.size;
  }

  entries(): Iterable<Entry> {
    return this.#entries.values();
  }

  wording(key: string): Wording {
    return this.#entries.get(key) as Wording;
  }

  /** The digest, and those of the other texts that the item's file has been read as. */
  readingsOf(item: string, digest: string): string[] {
    const files = this.#readings.ofText.get(digest + item) ?? [];
    const others = files.flatMap(({ file }) => this.#readings.ofFile.get(file) ?? []);
    return [...new Set([digest, ...others.map((reading) => reading.digest)])];
  }

  /** As it was first spelt: "ann" is Ann. */
  personNamed(name: string): string {
    return this.judgements.find(({ by }) => fold(by) === fold(name))?.by ?? name;
  }
}

let lastRead: { path: string; entries: Keyed[] } | undefined;

/** The file only grows, so the page need parse just its new entries. One that has been replaced is read anew. */
function entriesIn(file: Sqlite, path: string): Keyed[] {
  const from = (row: number): Keyed[] =>
    file
      .all("SELECT key, entry FROM entries WHERE rowid >= ? ORDER BY rowid", row)
      .map(([key, entry]) => [String(key), JSON.parse(String(entry))]);
  const known = lastRead?.path === path ? lastRead.entries : [];
  const [overlap, ...added] = known.length > 0 ? from(known.length) : [];
  lastRead = { path, entries: overlap && overlap[0] === known.at(-1)?.[0] ? known.concat(added) : from(0) };
  return lastRead.entries;
}

/** Where two machines have added to a synced file, the sync program keeps both, as in "judgements (2).db". */
function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => /^judgements\b.*\.db$/.test(name));
}

function readFrom<T>(path: string, read: (file: Sqlite, path: string) => T[]): T[] {
  let file: Sqlite | undefined;
  try {
    file = new Sqlite(path, LAYOUT, "watch");
    return read(file, path);
  } catch (error) {
    if (error instanceof EmptyFileError) return [];
    throw error;
  } finally {
    file?.close();
  }
}

export const readLog = (folder: string): Log =>
  new Log(filesIn(folder).flatMap((name) => readFrom(join(folder, name), entriesIn)));

/** It grows with each entry, and is quick to find. */
export function sizeOfLog(folder: string): number {
  const [first = [], ...copies] = filesIn(folder).map((name) => readFrom(join(folder, name), entriesIn));
  return copies.length > 0 ? new Map([first, ...copies].flat()).size : first.length;
}

/** Appends all or none. A function is given the log while no other process can add to it. */
export function appendTo(folder: string, drafts: readonly Draft[] | ((log: Log) => readonly Draft[])): void {
  if (typeof drafts !== "function" && drafts.length === 0) return;
  const copies = filesIn(folder).filter((name) => name !== JUDGEMENTS);
  const copied = copies.flatMap((name) => readFrom(join(folder, name), entriesIn));
  const file = new Sqlite(join(folder, JUDGEMENTS), LAYOUT, "append");
  try {
    file.run("BEGIN IMMEDIATE");
    const log = new Log([...entriesIn(file, join(folder, JUDGEMENTS)), ...copied]);
    for (const [key, entry] of [...copied, ...log.stamped(typeof drafts === "function" ? drafts(log) : drafts)])
      file.run("INSERT OR IGNORE INTO entries VALUES (?, ?)", key, JSON.stringify(entry));
    file.run("COMMIT");
  } finally {
    file.close();
  }
}
