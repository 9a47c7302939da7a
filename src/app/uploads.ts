// The files that are dropped on the page. They wait apart until all have come, and never take another file's place.

import { createWriteStream, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { fileNameOf } from "../core/file-name.ts";
import { digestOfFile } from "../core/hash.ts";
import { move, remove } from "../core/held-files.ts";
import { listed } from "../core/words.ts";
import { openData } from "../data/corpus/open-data.ts";
import { stemOf } from "../data/options.ts";
import { sampleRows } from "../data/table/choose-columns.ts";
import { readRiskModel } from "../tasks/prognose/reading/apply-model.ts";
import type { RiskModel } from "../tasks/prognose/risk-model.ts";
import { changeTask } from "./change-task.ts";
import { readingOf } from "./data-files.ts";
import { holdsDictionary, useDictionary } from "./form-edits.ts";
import { readState, writeState } from "./jobs.ts";
import { checkedInside, checkInputsInside, type Project, stateFile } from "./projects.ts";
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
    if (size > LARGEST_UPLOAD) throw new TooLarge(name);
    if (/\.ya?ml$/i.test(name)) throw new InputError(`${name} holds settings, and not data.`);
    await pipeline(capped, createWriteStream(part, { mode: PRIVATE }));
    move(part, waiting(project, fileNameOf(name)));
  } catch (error) {
    remove(waiting(project, ""));
    throw error;
  } finally {
    remove(part);
  }
}

export type Role = "added" | "replacing" | "joined" | "features";

/** A REDCap dictionary among them becomes the form. A drop that is refused changes nothing, and leaves no copy. */
export async function useUploads(project: Project, names: readonly string[], role: Role): Promise<void> {
  const [made, files] = [[] as string[], names.map(fileNameOf)];
  const place: Place = (own, earlier = []) => placeUploads(project, own, earlier, made);
  try {
    if (role === "features") for (const file of files) await attach(project, file, place);
    else {
      const areForms = await Promise.all(files.map((file) => holdsDictionary(waiting(project, file))));
      const [forms = [], data = []] = [true, false].map((wanted) => files.filter((_, i) => areForms[i] === wanted));
      if (data.length > 0 && role === "joined") await joinUpload(project, data, place);
      else if (data.length > 0) await useAsData(project, data, { place, made }, role === "replacing");
      for (const file of forms) await useDictionary(project, waiting(project, file));
    }
    project.draft.save();
  } catch (error) {
    for (const path of made) remove(pathIn(project, path));
    throw error;
  } finally {
    for (const file of files) remove(waiting(project, file));
  }
}

/** Gives the study's paths with these files among them. */
type Place = (files: readonly string[], earlier?: readonly string[]) => Promise<string[]>;

async function attach(project: Project, file: string, place: Place): Promise<void> {
  const { draft, folder } = project;
  if (/\.json$/i.test(file)) {
    const model = await readRiskModel(waiting(project, file), folder);
    changeTask(project, "prognose");
    return draft.set("risk-model", model);
  }
  const path = at(await place([file]), 0);
  await sampleRows(await openData({ file: pathIn(project, path) }));
  const sets = recordOf(draft.get("feature-sets"));
  draft.set("feature-sets", { ...sets, [(await onlySetOf(project)) ?? stemOf({ file })]: { file: path } });
}

/** A risk model asks for its features under the name that they had in the fit, and the page has no box for a name. */
async function onlySetOf(project: Project): Promise<string | undefined> {
  const stated = project.draft.get("risk-model") as string | RiskModel | undefined;
  if (stated === undefined) return undefined;
  checkInputsInside(project, { "risk-model": stated });
  const names = new Set((await readRiskModel(stated, project.folder)).features.map(({ set }) => set));
  return names.size === 1 ? [...names][0] : undefined;
}

async function joinUpload(project: Project, files: readonly string[], place: Place): Promise<void> {
  if (files.length > 1) throw new InputError("Drop one table to join.");
  project.draft.set("data.join", at(await place(files), 0));
  const { fault, columns } = await readingOf(project);
  if (columns.length === 0) throw new InputError(`${files[0]} can't be joined, so the study is as it was. ${fault}`);
}

async function useAsData(
  project: Project,
  files: readonly string[],
  { place, made }: { place: Place; made: readonly string[] },
  replaces: boolean,
): Promise<void> {
  const [{ draft }, before] = [project, await readingOf(project)];
  const [isRead, stated] = [before.columns.length > 0, draft.list("data.file").map(String)];
  const earlier = isRead && !replaces ? stated : [];
  const paths = await place(files, earlier);
  const file = paths.length === 1 ? at(paths, 0) : paths;
  draft.set("data.file", file);
  let reading = await readingOf(project);
  // A gold file is joined by id, and the new texts may have the old ones' ids.
  if (earlier.length === 0 && (reading.fault !== undefined || draft.get("data.gold-file") !== undefined)) {
    draft.set("data", { file });
    reading = await readingOf(project);
  }
  const { columns, isMendable, understood, notices } = reading;
  const isEmpty = understood?.items === 0;
  const fault = isEmpty ? notices.join(" ") : reading.fault;
  const spoilsData = earlier.length > 0 && fault !== undefined && before.fault === undefined;
  if (isEmpty || spoilsData || (columns.length === 0 && (isRead || !isMendable))) {
    const outcome = isRead ? ", so the study is as it was" : "";
    throw new InputError(`${listed(files, 3)} can't be ${earlier.length > 0 ? "added" : "used"}${outcome}. ${fault}`);
  }
  // Copies that were kept only so that the way to read them could be corrected.
  const unread = isRead ? [] : (readState<string[]>(project, "unread") ?? []);
  for (const path of unread.filter((own) => !paths.includes(own))) remove(pathIn(project, path));
  writeState(project, "unread", columns.length > 0 ? [] : paths.filter((path) => made.includes(path)));
}

/** Takes one of several files out of the data, or else all that was added to a cohort. */
export function detach({ draft }: Project, file: string | undefined): void {
  const rest = draft.list("data.file").filter((path) => basename(String(path)) !== file);
  if (file === undefined) for (const key of ["feature-sets", "risk-model", "data.join"]) draft.set(key, undefined);
  else if (rest.length > 0) draft.set("data.file", rest.length === 1 ? rest[0] : rest);
  draft.save();
}

/** Adds to `made` each file and folder that it makes. */
async function placeUploads(
  project: Project,
  files: readonly string[],
  earlier: readonly string[],
  made: string[],
): Promise<string[]> {
  const twice = files.find((file, i) => files.indexOf(file) < i);
  if (twice) throw new InputError(`Two of the files are named ${twice}. Rename one, and drop them again.`);
  const lacking = files.find((file) => !existsSync(waiting(project, file)));
  if (lacking) throw new InputError(`${lacking} did not arrive. Drop it again.`);

  const areItems = files.every((file) => ONE_ITEM.test(file));
  const isOurFolder = (path: string): boolean =>
    posix.dirname(path) === UPLOADS && statSync(pathIn(project, path)).isDirectory();
  let folder = areItems ? earlier.find(isOurFolder) : undefined;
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
    if (!existsSync(pathIn(project, path))) {
      move(waiting(project, file), pathIn(project, path));
      made.push(path);
    }
    placed.push(path);
  }
  return [...new Set([...earlier, ...(folder === undefined ? placed : [folder])])];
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
