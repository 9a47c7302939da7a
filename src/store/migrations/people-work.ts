// To format 3. People's work lay in the items' gold, and in files beside the store. It becomes entries of the log.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseDocument } from "yaml";
import { InputError } from "../../core/errors.ts";
import { digestOf, lotOf } from "../../core/hash.ts";
import { type Item, textIn } from "../../core/item.ts";
import type { ExpertQuestion } from "../../core/review.ts";
import { type DataOptions, pathsOf, stemOf } from "../../data/options.ts";
import type { Value } from "../../fields/field.ts";
import { annotate } from "../../review/annotation.ts";
import type { Fate } from "../../review/draws.ts";
import { type Draft, digestOfText, type Judgement, keyOfEntry, type Wording } from "../../review/judgement.ts";
import { Frame } from "../../review/places.ts";
import { unpackRecord } from "../../review/sheet-record.ts";
import type { Given } from "../../review/standing.ts";

export interface OldOptions {
  readonly task: string;
  readonly data: DataOptions;
  readonly similarity?: unknown;
  readonly form?: { readonly fields: Readonly<Record<string, { readonly question: string; readonly unit?: string }>> };
}

export interface OldDataset {
  readonly options: OldOptions;
  readonly dataset: string | undefined;
  /** Whether its gold was given to the finished run, and whether it has any. */
  readonly isJoined: boolean;
  readonly hasGold: boolean;
  readonly seed: number;
  readonly started: string;
  items(): Iterable<Item>;
}

type Labels = readonly string[] | null;
type OldLabels = { labels: Labels; experts?: readonly Labels[]; fates?: readonly Fate[] };

export function giversIn({ task, data }: OldOptions, hasGold: boolean): Pick<Given, "by" | "settles">[] {
  const [file, experts] = [data["gold-file"], Object.keys(data.experts ?? {}).map((by) => ({ by }))];
  if (task === "fill") return hasGold ? [{ by: file ? stemOf({ file }) : "data" }] : [];
  const by = file ? stemOf({ file }) : (data.gold?.join() ?? "");
  return task === "classify" && data.gold ? [{ by, settles: experts.length > 0 || undefined }, ...experts] : experts;
}

export function givenIn(options: OldOptions, gold: unknown): Given[] {
  const givers = giversIn(options, true);
  if (options.task === "fill")
    return givers.flatMap(({ by }) => Object.entries(gold ?? {}).map(([field, value]) => ({ by, field, value })));
  const { labels = null, experts = [] } = (gold ?? {}) as OldLabels;
  const values = options.data.gold ? [labels, ...experts] : experts;
  return givers.flatMap((giver, i) => (values[i] ? { ...giver, field: "label", value: values[i] } : []));
}

function wordingIn(
  { task, form }: OldOptions,
  map: Wording["map"] = {},
  asked?: readonly Partial<ExpertQuestion>[],
): Wording {
  const fields =
    asked ?? Object.entries(form?.fields ?? { label: {} }).map(([name, keys]) => ({ ...keys, name, choices: [] }));
  const type = task === "classify" ? "labels" : "text";
  return {
    kind: "wording",
    fields: fields.map(({ name = "", question = "", unit, choices = [] }: Partial<ExpertQuestion>) => ({
      name,
      type,
      question,
      unit,
      choices: choices.map((own) => own.name),
    })),
    map,
  };
}

/** Only the first data set is given the `folder`, as the page and the sheets knew no other. */
export function entriesOf(old: OldDataset, folder: string | undefined): Draft[] {
  const files = pathsOf(old.options.data["gold-file"]);
  if (old.options.task === "extract") return old.isJoined ? annotationsOf(old, files[0] ?? "") : [];
  if (old.options.task === "prognose") return [];
  const pages = folder === undefined ? [] : expertsFiles(folder, files);
  const isOfPage = files.some((file) => pages.some((page) => basename(page) === basename(file)));
  const record = folder === undefined ? "" : join(folder, ".samples");
  const sheets = linesIn(record).map((line): Draft => ({ kind: "sample", ...unpackRecord(line, record) }));
  return [
    ...(isOfPage ? [] : [...(files.length > 0 ? goldOfFiles(old, files) : []), ...samplesOf(old)]),
    ...pages.flatMap((path) => answersIn(path, old)),
    ...(folder === undefined ? [] : correctionsIn(join(folder, "corrections.json"), old)),
    ...sheets,
  ];
}

const linesIn = (path: string): string[] =>
  (existsSync(path) ? readFileSync(path, "utf8").split("\n") : []).filter((line) => line.trim());

function parsed<T>(text: string, place: string): T {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(`${place} has been changed, and can't be read. Restore it from a copy, or move it.`, {
      cause,
    });
  }
}

function annotationsOf({ items, started }: OldDataset, file: string): Draft[] {
  return [...items()].flatMap(({ id, input, gold }) => {
    const spans = gold as { start: number; end: number; type: string }[] | undefined;
    const entities = spans?.map(({ start, end, type }) => ({ type, spans: [[start, end] as const] }));
    const drafts = entities ? annotate({ id, text: textIn(input) }, entities, { by: stemOf({ file }), file }) : [];
    return drafts.map((draft) => (draft.kind === "judgement" ? { ...draft, at: started } : draft));
  });
}

function goldOfFiles({ options, items, dataset, started: at }: OldDataset, files: readonly string[]): Draft[] {
  const wording = wordingIn(options, options.data.map);
  const common = { kind: "judgement", dataset, wording: keyOfEntry(wording), at, sawModel: false } as const;
  const experts = Object.keys(options.data.experts ?? {});
  const judgements = [...items()].flatMap(({ id, input, gold }) =>
    givenIn(options, gold).map(({ settles, ...said }): Judgement => {
      const origin = { file: files[experts.indexOf(said.by)] ?? files[0] ?? "", row: id };
      return {
        ...common,
        ...said,
        item: id,
        digest: digestOfText(textIn(input)),
        via: settles ? "settling" : "file",
        origin,
      };
    }),
  );
  return [wording, ...judgements];
}

/** Each item had its fate in each draw. The draw's own seed is gone, so a bound is known only where it was the study's. */
function samplesOf({ options, items, dataset, seed }: OldDataset): Draft[] {
  const [first] = items();
  const draws = [...((first?.gold as OldLabels | undefined)?.fates?.keys() ?? [])];
  if (options.task !== "classify" || draws.length === 0) return [];
  const all = Array.from(items(), ({ id, input, gold }) => ({
    id,
    digest: digestOfText(textIn(input)),
    fates: (gold as OldLabels | undefined)?.fates,
  }));
  const frame = new Frame();
  for (const { digest } of all) frame.add(digest);
  return draws.flatMap((draw) => {
    const having = (...wanted: Fate[]): typeof all =>
      all.filter(({ fates }) => wanted.includes(fates?.[draw] ?? "missed"));
    const drawn = having("drawn");
    const highest = having("drawn", "missed").reduce((most, { id }) => Math.max(most, lotOf(seed, id)), 0);
    const bound = having("passed").every(({ id }) => lotOf(seed, id) > highest) ? highest : 1;
    const among = having("outside").length > 0 ? having("drawn", "passed", "missed").map(({ id }) => id) : undefined;
    const sample = {
      offered: drawn.map(({ id }) => id),
      digests: drawn.map(({ digest }) => digest),
      draws: [{ seed, bound, among }],
      frame: having("missed").length > 0 ? undefined : String(frame),
    };
    return giversIn(options, true).map(({ by }): Draft => ({ kind: "sample", dataset, by, ...sample }));
  });
}

/** The page kept them in the folder of the study that led to this run. */
function expertsFiles(out: string, joined: readonly string[]): string[] {
  for (let home = out; dirname(home) !== home; home = dirname(home)) {
    const [study, experts] = [join(home, "study.yaml"), join(home, "experts")];
    if (!existsSync(study) || !existsSync(experts)) continue;
    const leadsHere =
      resolve(home, String(parseDocument(readFileSync(study, "utf8")).get("out") ?? "study-results")) === out;
    const names = readdirSync(experts).filter((name) => /^\p{L}.*\.jsonl$/u.test(name));
    if (leadsHere || joined.some((file) => dirname(file) === experts))
      return names.sort().map((name) => join(experts, name));
  }
  return [];
}

/** A line has the opening of its text, so it goes to the item under its id only if that opens so. */
function answersIn(path: string, { options, items, dataset, seed, started }: OldDataset): Draft[] {
  const by = basename(path, ".jsonl");
  const [questions] = linesIn(join(dirname(path), `.${by}.questions`));
  const wording = wordingIn(options, {}, questions === undefined ? undefined : parsed(questions, path));
  const texts = new Map(Array.from(items(), ({ id, input }) => [id, textIn(input)]));
  const judgements = linesIn(path).flatMap((line, i) => {
    const { id, text, undone, ...answers } = parsed<Record<"id" | "text" | "undone", string>>(
      line,
      `${path}, line ${i + 1},`,
    );
    const whole = texts.get(id) ?? "";
    const isSkip = Object.values<string>(answers).every(({ length }) => length === 0) || undefined;
    const common = {
      kind: "judgement",
      dataset,
      item: id,
      digest: digestOfText(whole.startsWith(text) ? whole : text),
      by,
    } as const;
    const how = {
      sawModel: false,
      via: "queue",
      isSkip,
      origin: { file: path, row: id },
      draw: { seed, frame: "" },
    } as const;
    // The order of the lines is all that is known of their times.
    const at = new Date(Date.parse(started) + i).toISOString();
    return Object.entries<Value>(undone ? {} : answers).map(
      ([field, value]): Judgement => ({
        ...common,
        field,
        wording: keyOfEntry(wording),
        value: value || undefined,
        at,
        ...how,
      }),
    );
  });
  return [wording, ...judgements];
}

type OldCorrection = Record<"id" | "text", string> & {
  answers: Record<string, string[]>;
  units?: Record<string, string>;
};

function correctionsIn(path: string, { options, items, dataset, started: at }: OldDataset): Draft[] {
  if (!existsSync(path)) return [];
  const texts = new Map(Array.from(items(), ({ input }) => [digestOf(textIn(input)), digestOfText(textIn(input))]));
  return parsed<OldCorrection[]>(readFileSync(path, "utf8"), path).flatMap(({ id, text, answers, units }) =>
    Object.entries(answers).flatMap(([field, values]): Draft[] => {
      const wording = wordingIn(options, options.data.map, [
        { name: field, question: options.form?.fields[field]?.question ?? "" },
      ]);
      const value = units?.[field] && /\d/.test(values.join()) ? `${values} ${units[field]}` : values;
      const about = {
        dataset,
        item: id,
        digest: texts.get(text) ?? text.slice(0, 32),
        field,
        wording: keyOfEntry(wording),
      };
      return [wording, { kind: "judgement", ...about, value, by: "unnamed", at, sawModel: true, via: "table" }];
    }),
  );
}
