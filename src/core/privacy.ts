// What is made of patients' texts is open to nobody whom their files are closed to.
import { AsyncLocalStorage } from "node:async_hooks";
import { chmodSync, readdirSync, realpathSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const OWNER = 0o600;
const GROUP = 0o060;
const OTHERS = 0o006;
const ANYONE = OWNER | GROUP | OTHERS;

const current = new AsyncLocalStorage<number>();

/** The permissions for a new file, before the user's own mask narrows them. */
export const fileMode = (): number => current.getStore() ?? ANYONE;

/** Whoever may read a folder may enter it. */
export const folderMode = (): number => fileMode() | ((fileMode() & 0o444) >> 2);

/** For a file that a library will open: makes it empty, or narrows the one that is there. */
export function keepPrivate(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) writeFileSync(path, "", { flag: "a", mode: fileMode() });
  else if (stats.uid === process.getuid?.() && stats.mode & ANYONE & ~fileMode())
    chmodSync(path, stats.mode & fileMode());
}

/** `permission` is 4 to read, and 1 to enter. Another group than the user's own may not be that of the new files. */
function allowedBy({ mode, gid }: Stats, permission: number): number {
  if (mode & permission) return ANYONE;
  return mode & (permission << 3) && gid === process.getgid?.() ? OWNER | GROUP : OWNER;
}

function whoMayRead(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return OWNER;
  let mode = allowedBy(stats, 4);
  for (let inner = realpathSync(path); dirname(inner) !== inner; inner = dirname(inner))
    mode &= allowedBy(statSync(dirname(inner)), 1);
  for (const name of stats.isDirectory() ? readdirSync(path, { recursive: true, encoding: "utf8" }) : []) {
    const own = statSync(join(path, name), { throwIfNoEntry: false });
    if (own) mode &= allowedBy(own, 4);
  }
  return mode;
}

/** Files that `write` makes get no wider permissions than the narrowest of the sources. Standard input counts as private. */
export const asPrivateAs = <T>(sources: readonly string[], write: () => T): T =>
  current.run(
    sources.reduce((mode, source) => mode & whoMayRead(source), fileMode()),
    write,
  );

/** For what holds nothing of the sources, such as a model in a cache that several users share. */
export const asShared = <T>(write: () => T): T => current.run(ANYONE, write);
