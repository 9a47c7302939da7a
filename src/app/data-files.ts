// A project's data: the files that are dropped on the page, and how they are read.
import { createWriteStream, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { at } from "../core/at.ts";
import { checked } from "../core/checked.ts";
import { InputError } from "../core/errors.ts";
import { fileNameOf } from "../core/file-name.ts";
import { clipped } from "../core/words.ts";
import { openData } from "../data/corpus/open-data.ts";
import { anchorData, dataSchema, stemOf } from "../data/options.ts";
import { sampleRows } from "../data/table/choose-columns.ts";
import { inspect } from "../tools/inspect.ts";
import { checkedInside, type Project, stateFile } from "./projects.ts";
import { worded, wordedFault } from "./wording.ts";

const UPLOADS = "data";
const LARGEST_UPLOAD = 1e9;
const [SHOWN_ROWS, SHOWN_CHARACTERS] = [4, 140];

/** Each of these is one item, so they are read as a folder. */
const ONE_ITEM = /\.(pdf|docx|md|txt|ann|a1|a2)$/i;

export class TooLarge extends InputError {
  constructor(name: string) {
    super(
      `${name} is over 1 GB, which is the most that the page takes. Split it, or name it in the study's study.yaml.`,
    );
  }
}

const uploadsOf = (project: Project): string => checkedInside(project, join(project.folder, UPLOADS));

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
  for (const folder of [uploadsOf(project), stateFile(project, "")]) mkdirSync(folder, { recursive: true });
  const part = stateFile(project, `${crypto.randomUUID()}.upload`);
  try {
    await pipeline(capped, createWriteStream(part));
    renameSync(part, join(uploadsOf(project), fileNameOf(name)));
  } finally {
    rmSync(part, { force: true });
  }
}

/** Makes these uploads the study's data. The choices of columns stay, if they fit. No file is deleted. */
export async function useUploads(project: Project, names: readonly string[]): Promise<void> {
  const file = placeUploads(project, names.map(fileNameOf));
  project.draft.set("data.file", file);
  // A gold file is joined by id, and the new texts may have the old ones' ids.
  const hadGoldFile = project.draft.get("data.gold-file") !== undefined;
  if (hadGoldFile || (await readingOf(project)).fault !== undefined) project.draft.set("data", { file });
  project.draft.save();
}

function placeUploads(project: Project, files: readonly string[]): string | string[] {
  const twice = files.find((file, i) => files.indexOf(file) < i);
  if (twice) throw new InputError(`Two of the files are named ${twice}. Rename one, and drop them again.`);
  const present = existsSync(uploadsOf(project)) ? readdirSync(uploadsOf(project)) : [];
  const lacking = files.find((file) => !present.includes(file));
  if (lacking) throw new InputError(`${lacking} did not arrive. Drop it again.`);
  if (files.length > 1 && files.every((file) => ONE_ITEM.test(file))) {
    const stem = stemOf({ file: [...files] });
    const earlier = present.filter((name) => name.startsWith(stem)).length;
    const folder = `${UPLOADS}/${stem}${earlier > 0 ? `-${earlier + 1}` : ""}`;
    mkdirSync(join(project.folder, folder));
    for (const file of files) renameSync(join(uploadsOf(project), file), join(project.folder, folder, file));
    return folder;
  }
  const paths = files.map((file) => `${UPLOADS}/${file}`);
  return paths.length === 1 ? at(paths, 0) : paths;
}

export interface Reading {
  readonly files: readonly string[];
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly sheets: readonly string[];
  /** What was taken for each role, and how many items that gives, with their mean length. */
  readonly understood?: {
    readonly id: string | null;
    readonly text: readonly string[];
    readonly items: number;
    readonly characters: number;
  };
  readonly notices: readonly string[];
  readonly fault?: string;
}

/** A fault comes with as much as could be read, since the columns are needed to mend it. */
export async function readingOf(project: Project): Promise<Reading> {
  const paths = project.draft.list("data.file").map(String);
  let reading: Reading = { files: paths.map((path) => basename(path)), columns: [], rows: [], sheets: [], notices: [] };
  if (paths.length === 0) return reading;
  try {
    for (const path of paths) checkedInside(project, resolve(project.folder, path));
    const stated = checked(dataSchema, project.draft.get("data"));
    const data = anchorData(
      stated["gold-file"] ? { ...stated, "gold-file": undefined, gold: undefined, experts: undefined } : stated,
      project.folder,
    );
    const table = await openData(data);
    const sample = await sampleRows(table);
    const rows = sample.slice(0, SHOWN_ROWS).map(({ cells }) => cells.map((cell) => clipped(cell, SHOWN_CHARACTERS)));
    reading = { ...reading, columns: table.columns, sheets: table.sheets ?? [], rows };
    const { chosen, items, warnings } = await inspect({ data });
    const places = chosen.text.map((name) => table.columns.indexOf(name));
    const characters =
      sample.flatMap(({ cells }) => places.map((place) => cells[place])).join("").length / sample.length;
    const notices = warnings.filter((notice) => !/: (the id|the text|items are numbered) /.test(notice));
    return {
      ...reading,
      understood: { ...chosen, items, characters },
      notices: notices.map((notice) => worded(notice, project)),
    };
  } catch (error) {
    return { ...reading, fault: wordedFault(error, project) };
  }
}
