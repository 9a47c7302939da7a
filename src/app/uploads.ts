// The files that are dropped on the page. They wait apart until all have come, and never take another file's place.

import { createWriteStream, existsSync, mkdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { fileNameOf } from "../core/file-name.ts";
import { digestOfFile } from "../core/hash.ts";
import { move, remove } from "../core/held-files.ts";
import { listed } from "../core/words.ts";
import { stemOf } from "../data/options.ts";
import { readRiskModel } from "../tasks/prognose/reading/apply-model.ts";
import { changeTask } from "./change-task.ts";
import { readingOf } from "./data-files.ts";
import { holdsDictionary, useDictionary } from "./form-edits.ts";
import { checkedInside, type Project, stateFile } from "./projects.ts";
import { recordOf } from "./rows.ts";

const UPLOADS = "data";
const LARGEST_UPLOAD = 1e9;

/** The page can't tell who may read a dropped file, so only the user may read the copy. */
const PRIVATE = 0o600;

/** Each of these is one item, so they are read as a folder. */
const ONE_ITEM = /\.(pdf|docx|md|txt|ann|a1|a2)$/i;

export class TooLarge extends InputError {
  constructor(name: string) {
    super(
      `${name} is over 1 GB, which is the most that the page takes. Split it, or name it in the study's study.yaml.`,
    );
  }
}

const waiting = (project: Project, file: string): string => stateFile(project, join("dropped", file));
const pathIn = (project: Project, path: string): string => checkedInside(project, join(project.folder, path));

export async function receive(
  project: Project,
  name: string,
  size: number,
  bytes: AsyncIterable<Uint8Array>,
): Promise<void> {
  if (size > LARGEST_UPLOAD) throw new TooLarge(name);
  if (/\.ya?ml$/i.test(name)) throw new InputError(`${name} holds settings, and not data.`);
  async function* capped(): AsyncIterable<Uint8Array> {
    let total = 0;
    for await (const chunk of bytes) {
      total += chunk.length;
      if (total > LARGEST_UPLOAD) throw new TooLarge(name);
      yield chunk;
    }
  }
  for (const folder of [pathIn(project, UPLOADS), waiting(project, "")]) mkdirSync(folder, { recursive: true });
  const part = stateFile(project, `${crypto.randomUUID()}.upload`);
  try {
    await pipeline(capped, createWriteStream(part, { mode: PRIVATE }));
    move(part, waiting(project, fileNameOf(name)));
  } finally {
    remove(part);
  }
}

export type Role = "added" | "replacing" | "joined" | "features";

/** A REDCap dictionary among them becomes the form. A drop that can't be read changes nothing. */
export async function useUploads(project: Project, names: readonly string[], role: Role): Promise<void> {
  const data: string[] = [];
  for (const name of names) {
    const file = waiting(project, fileNameOf(name));
    if (role === "features") await attach(project, fileNameOf(name));
    else if (await holdsDictionary(file)) await useDictionary(project, file).finally(() => remove(file));
    else data.push(name);
  }
  if (data.length > 0)
    await (role === "joined" ? joinUpload(project, data) : useAsData(project, data, role === "replacing"));
}

async function attach(project: Project, file: string): Promise<void> {
  if (/\.json$/i.test(file)) {
    const model = await readRiskModel(waiting(project, file), project.folder).finally(() =>
      remove(waiting(project, file)),
    );
    changeTask(project, "prognose");
    project.draft.set("risk-model", model);
  } else {
    const { paths } = await placeUploads(project, [file], []);
    project.draft.set("feature-sets", {
      ...recordOf(project.draft.get("feature-sets")),
      [stemOf({ file })]: { file: at(paths, 0) },
    });
  }
  project.draft.save();
}

async function joinUpload(project: Project, names: readonly string[]): Promise<void> {
  if (names.length > 1) throw new InputError("Drop one table to join.");
  const { paths, made } = await placeUploads(project, names.map(fileNameOf), []);
  project.draft.set("data.join", at(paths, 0));
  const { fault, columns } = await readingOf(project);
  if (columns.length > 0) return project.draft.save();
  for (const path of made) remove(pathIn(project, path));
  throw new InputError(`${names[0]} can't be joined, so the study is as it was. ${fault}`);
}

async function useAsData(project: Project, names: readonly string[], replaces: boolean): Promise<void> {
  const { draft } = project;
  const isRead = (await readingOf(project)).columns.length > 0;
  const earlier = isRead && !replaces ? draft.list("data.file").map(String) : [];
  const { paths, made } = await placeUploads(project, names.map(fileNameOf), earlier);
  const file = paths.length === 1 ? at(paths, 0) : paths;
  const stated = draft.get("data");
  draft.set("data.file", file);
  let { fault, columns } = await readingOf(project);
  // A gold file is joined by id, and the new texts may have the old ones' ids.
  if (earlier.length === 0 && (fault !== undefined || draft.get("data.gold-file") !== undefined)) {
    draft.set("data", { file });
    ({ fault, columns } = await readingOf(project));
  }
  if (isRead && columns.length === 0) {
    draft.set("data", stated);
    for (const path of made) remove(pathIn(project, path));
    throw new InputError(
      `${listed(names, 3)} can't be ${replaces ? "used" : "added"}, so the study is as it was. ${fault}`,
    );
  }
  draft.save();
}

/** The study's paths with these files among them, and what was made for that. */
async function placeUploads(
  project: Project,
  files: readonly string[],
  earlier: readonly string[],
): Promise<{ paths: string[]; made: string[] }> {
  const twice = files.find((file, i) => files.indexOf(file) < i);
  if (twice) throw new InputError(`Two of the files are named ${twice}. Rename one, and drop them again.`);
  const lacking = files.find((file) => !existsSync(waiting(project, file)));
  if (lacking) throw new InputError(`${lacking} did not arrive. Drop it again.`);

  const areItems = files.every((file) => ONE_ITEM.test(file));
  const isOurFolder = (path: string): boolean =>
    posix.dirname(path) === UPLOADS && statSync(pathIn(project, path)).isDirectory();
  let folder = areItems ? earlier.find(isOurFolder) : undefined;
  const made: string[] = [];
  if (areItems && folder === undefined && files.length > 1) {
    const stem = `${UPLOADS}/${stemOf({ file: [...files] })}`;
    folder = stem;
    for (let number = 2; existsSync(pathIn(project, folder)); number++) folder = `${stem}-${number}`;
    mkdirSync(pathIn(project, folder));
    made.push(folder);
  }
  const placed: string[] = [];
  for (const file of files) {
    const path = await freePlace(project, folder ?? UPLOADS, file);
    if (existsSync(pathIn(project, path))) remove(waiting(project, file));
    else {
      move(waiting(project, file), pathIn(project, path));
      made.push(path);
    }
    placed.push(path);
  }
  return { paths: [...new Set([...earlier, ...(folder === undefined ? placed : [folder])])], made };
}

/** A name that no other file has. The very same file keeps the place that it has. */
async function freePlace(project: Project, folder: string, file: string): Promise<string> {
  for (let number = 1; ; number++) {
    const path = `${folder}/${number === 1 ? file : file.replace(/(\.\w+)?(\.gz)?$/, `-${number}$&`)}`;
    const found = statSync(pathIn(project, path), { throwIfNoEntry: false });
    if (found === undefined) return path;
    if (found.isFile() && (await digestOfFile(pathIn(project, path))) === (await digestOfFile(waiting(project, file))))
      return path;
  }
}
