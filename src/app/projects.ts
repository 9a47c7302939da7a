// A project is a folder with a study.yaml: the app's own folder, or one directly inside it.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError } from "../core/errors.ts";
import { fileNameOf } from "../core/file-name.ts";
import { replaceFile } from "../core/replace-file.ts";
import { quoted } from "../core/words.ts";
import { isRecord } from "../data/formats/records.ts";
import { copyExample } from "../tools/copy-example.ts";
import { StudyDraft } from "./study-draft.ts";

export const STUDY = "study.yaml";

/** The id of the app's own folder. The others go by their folders' names, and none of those is hidden. */
const HERE = ".here";

export interface Project {
  readonly id: string;
  readonly folder: string;
  /** The app's folder, outside which nothing is shown. */
  readonly root: string;
  readonly draft: StudyDraft;
  /** The run's folder, which is where `coldread run study.yaml` has it. */
  readonly out: string;
}

/** Where the app keeps a project's passing state. Nothing there is a user's work. */
export const stateFile = ({ folder }: Pick<Project, "folder">, name: string): string => join(folder, ".app", name);

export const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

/** Links are followed. */
function isInside(root: string, path: string): boolean {
  const way = relative(realPath(root), realPath(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export function checkedInside({ root }: Pick<Project, "root">, path: string): string {
  if (isInside(root, path)) return path;
  throw new InputError(
    `${basename(path)} is outside the folder that the app was opened in, so the page doesn't show it.`,
  );
}

/** The keys of a study that may name files whose contents would reach the page. */
const INPUTS = new Set([
  "file",
  "data",
  "gold-file",
  "join",
  "risk-model",
  "criteria",
  "known",
  "labels",
  "types",
  "form",
  "exclude",
  "dictionary",
  "index",
  "indexes",
  "feature-sets",
  "scans",
]);

function pathsIn(value: unknown, key = ""): string[] {
  if (typeof value === "string") return INPUTS.has(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((member) => pathsIn(member, key));
  return isRecord(value)
    ? Object.entries(value).flatMap(([own, member]) =>
        pathsIn(member, ["indexes", "feature-sets"].includes(key) ? key : own),
      )
    : [];
}

/** `keys` are the study's, or some of them. A folder may hold links to anywhere. */
export function checkInputsInside(project: Project, keys: unknown): void {
  const paths = pathsIn(keys).map((path) => resolve(project.folder, path));
  for (const path of paths.filter((path) => existsSync(path))) {
    checkedInside(project, path);
    if (!statSync(path).isDirectory()) continue;
    for (const name of readdirSync(path, { recursive: true, encoding: "utf8" }))
      checkedInside(project, join(path, name));
  }
}

const folderOf = (root: string, id: string): string => (id === HERE ? root : join(root, id));

export function projectIds(root: string): string[] {
  const ids = [HERE, ...readdirSync(root).filter((name) => !name.startsWith("."))];
  return ids.filter(
    (id) => existsSync(join(folderOf(root, id), STUDY)) && isInside(root, join(folderOf(root, id), STUDY)),
  );
}

export function folderOfProject(root: string, id: string): string {
  if (projectIds(root).includes(id)) return folderOf(root, id);
  throw new InputError(`There is no study ${quoted(id)} in this folder.`);
}

export function openProject(root: string, id: string): Project {
  const folder = folderOfProject(root, id);
  const draft = new StudyDraft(join(folder, STUDY));
  const out = checkedInside({ root }, resolve(folder, draft.text("out") ?? "study-results"));
  return { id, folder, root, draft, out };
}

function freeName(root: string, wanted: string): string {
  let name = fileNameOf(wanted);
  for (let number = 2; existsSync(join(root, name)); number++) name = fileNameOf(`${wanted} ${number}`);
  return name;
}

export function createProject(root: string, title: string): string {
  const id = freeName(root, title);
  mkdirSync(join(root, id));
  replaceFile(join(root, id, STUDY), [`title: ${JSON.stringify(title)}\n`]);
  return id;
}

export function createFromExample(root: string, example: string): string {
  const id = freeName(root, `${example} example`);
  copyExample(example, id, { folder: root });
  return id;
}
