// How a project's data is read.
import { basename } from "node:path";
import { checked } from "../core/checked.ts";
import { messageOf } from "../core/errors.ts";
import { keysIn } from "../core/keys.ts";
import { clipped } from "../core/words.ts";
import { openData } from "../data/corpus/open-data.ts";
import { anchorData, dataSchema } from "../data/options.ts";
import { sampleRows } from "../data/table/choose-columns.ts";
import { inspect } from "../tools/inspect.ts";
import { checkInputsInside, type Project } from "./projects.ts";
import { worded, wordedFault } from "./wording.ts";

const [SHOWN_ROWS, SHOWN_CHARACTERS] = [4, 140];

const HOW_TO_READ = ["sheet", "header-row", "hidden-rows", "encoding", "separator", "quotes"];

export interface Reading {
  readonly files: readonly string[];
  /** The table that is joined to them, and what there is to say of the ids. */
  readonly joined?: { readonly file: string; readonly notices: readonly string[] } | undefined;
  /** A cohort's tables of features and of follow-up, and its risk model. */
  readonly attached: readonly string[];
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
  /** Whether the fault names a choice that is under “Is the file read wrongly?”. */
  readonly isMendable?: boolean;
}

/** A fault comes with as much as could be read, since the columns are needed to mend it. */
export async function readingOf(project: Project): Promise<Reading> {
  const paths = project.draft.list("data.file").map(String);
  const sets = Object.keys(project.draft.get("feature-sets") ?? {}).map((name) => `the features ${name}`);
  const others = { "risk-model": "a risk model to validate", "data.join": "a follow-up table" };
  const attached = [...sets, ...Object.entries(others).flatMap(([key, name]) => (project.draft.get(key) ? name : []))];
  let reading: Reading = {
    files: paths.map((path) => basename(path)),
    attached,
    columns: [],
    rows: [],
    sheets: [],
    notices: [],
  };
  if (paths.length === 0) return reading;
  try {
    checkInputsInside(project, project.draft.get("data"));
    const stated = checked(dataSchema, project.draft.get("data"));
    const data = anchorData(
      stated["gold-file"] ? { ...stated, "gold-file": undefined, gold: undefined, experts: undefined } : stated,
      project.folder,
    );
    const table = await openData(data);
    const sample = await sampleRows(table);
    const rows = sample.slice(0, SHOWN_ROWS).map(({ cells }) => cells.map((cell) => clipped(cell, SHOWN_CHARACTERS)));
    const joined = data.join
      ? { file: basename(data.join), notices: table.notices.filter((own) => / lacks: /.test(own)) }
      : undefined;
    reading = { ...reading, joined, columns: table.columns, sheets: table.sheets ?? [], rows };
    const { chosen, warnings, format, withoutText, items: all } = await inspect({ data });
    const items = format === "text" ? all - withoutText : all;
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
    const isMendable = keysIn(messageOf(error)).some((key) => HOW_TO_READ.includes(key));
    return { ...reading, fault: wordedFault(error, project), isMendable };
  }
}
