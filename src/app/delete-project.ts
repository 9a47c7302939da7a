// Deleting a study's folder. People's judgements can't be made again, so the user has to have been told of each.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { move, releaseClosedStores, remove } from "../core/held-files.ts";
import { logIn } from "../results/stored-run.ts";
import { type Log, readLog } from "../review/log.ts";
import { isBeingWritten, STORE } from "../store/store.ts";
import { stopJob } from "./jobs.ts";
import { folderOfProject, openProject } from "./projects.ts";

export interface Loss {
  readonly folder: string;
  readonly judgements: number;
  readonly people: readonly string[];
}

/** A command may have put further runs into a study's folder. */
function runsIn(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const stores = files.filter((file) => basename(file) === STORE || /^judgements.*\.db$/.test(basename(file)));
  return [...new Set(stores.map((file) => join(folder, dirname(file))))];
}

/** A damaged store leaves the judgements whole. */
function logOf(out: string): Log {
  try {
    return logIn(out);
  } catch (error) {
    if (error instanceof InputError) return readLog(out);
    throw error;
  }
}

export function lossOf(root: string, id: string): Loss {
  const folder = folderOfProject(root, id);
  if (folder === root)
    throw new InputError("This study is the folder that the app was opened in, so the page can't delete it.");
  const judgements = runsIn(folder).flatMap((out) => logOf(out).judgements);
  return { folder, judgements: judgements.length, people: [...new Set(judgements.map(({ by }) => by))].sort() };
}

/** `judgements` is how many the user has agreed to lose. */
export async function deleteProject(root: string, id: string, judgements: number): Promise<void> {
  const checkedLoss = (): Loss => {
    const loss = lossOf(root, id);
    if (loss.judgements === judgements) return loss;
    throw new InputError(
      "The study has judgements that you haven't been asked about, so it was not deleted. Try again.",
    );
  };
  const { folder } = checkedLoss();
  await stopJob({ folder, out: outOf(root, id) });
  if (runsIn(folder).some(isBeingWritten))
    throw new InputError("This study is still running. Wait for that to end, or stop it where it was started.");
  checkedLoss();
  await releaseClosedStores();
  // Windows moves a folder whole or not at all, where deleting would stop halfway at a file that is open.
  const aside = join(root, `.deleted-${crypto.randomUUID()}`);
  move(folder, aside, `a file in ${basename(folder)}`);
  remove(aside);
}

/** A study whose file can't be read can be deleted too. */
function outOf(root: string, id: string): string {
  try {
    return openProject(root, id).out;
  } catch (error) {
    if (error instanceof InputError) return folderOfProject(root, id);
    throw error;
  }
}
