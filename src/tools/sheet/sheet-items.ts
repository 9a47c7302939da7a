import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { textIn } from "../../core/item.ts";
import { listed, quoted } from "../../core/words.ts";
import { type Corpus, type Document, openCorpus } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { anchorData, type DataOptions, pathsOf, stemOf } from "../../data/options.ts";
import { Warnings } from "../../data/warnings.ts";
import { watchRun } from "../../results/stored-run.ts";
import { primaryPair } from "../../scoring/comparison.ts";
import { STORE } from "../../store/store.ts";
import type { Study } from "../../study/schema.ts";
import { withStudyFile } from "../../study/study-file.ts";
import type { ClassifyOptions } from "../../tasks/classify/options.ts";
import { leadOf, systemsOf } from "../../tasks/classify/systems.ts";
import { goldLabels, type PredictedRow } from "../../tasks/classify/types.ts";
import type { FillOptions } from "../../tasks/form/options.ts";
import { openItems } from "../../tasks/form/prepare.ts";
import type { ScreenOptions } from "../../tasks/screen/options.ts";

type Labelling = ClassifyOptions | FillOptions | ScreenOptions;

/** The items that a sheet is drawn from, and the study that they are of, if they are of one. */
export interface SheetSource {
  readonly corpus: Corpus;
  readonly stem: string;
  readonly study?: { readonly options: Labelling; readonly seed: number; readonly folder: string };
  /** For a run, its folder, and what its leading model and its expert have said. */
  readonly run?: { readonly out: string; readonly index: number; readonly dataset: string | undefined };
  readonly labelled?: (() => Labelled[]) | undefined;
}

export interface Labelled {
  readonly id: string;
  readonly said: readonly string[];
  readonly gold: readonly string[] | undefined;
}

/** `data` names texts, a study file or a run's folder. `name` chooses among a study's data sets. */
export async function openSheetSource(
  data: DataOptions,
  name: string | undefined,
  isForm: boolean,
): Promise<SheetSource> {
  const [path = "", ...more] = pathsOf(data.file);
  const isRun = existsSync(join(path, STORE));
  if (more.length > 0 || !(isRun || /\.ya?ml$/i.test(path)))
    return { corpus: await openCorpus(data, { patients: isForm }), stem: stemOf(data) };
  const [stray] =
    Object.entries(data).find(([key, value]) => value !== undefined && key !== "file" && key !== "where") ?? [];
  if (stray !== undefined)
    throw new InputError(
      `\`${stray}\` is for a data file. A ${isRun ? "run" : "study"} says itself how its data are read.`,
    );
  return isRun ? itemsOfRun(path, name) : withStudyFile(path, (study, folder) => itemsOfStudy(study, folder, name));
}

function chosenDataset(
  { datasets }: Study,
  name: string | undefined,
): { options: Labelling; index: number; stem: string } {
  const names = datasets.map((dataset) => dataset.name ?? stemOf(dataset.data));
  const index = name === undefined && names.length === 1 ? 0 : names.indexOf(name ?? "");
  const options = datasets[index];
  if (options === undefined) throw new InputError(`Choose the data set with \`name\`: ${listed(names.map(quoted))}.`);
  if (options.task === "extract" || options.task === "prognose" || options.task === "fit")
    throw new InputError(
      `A sheet is for labelling texts or filling in forms, and this study's task is ${options.task}.`,
    );
  return { options, index, stem: (names[index] ?? "").replace(/[/\\]/g, "-") };
}

async function itemsOfStudy(study: Study, folder: string, name: string | undefined): Promise<SheetSource> {
  const { options, stem } = chosenDataset(study, name);
  const { seed } = study;
  const data = anchorData(options.data, folder);
  const whole = await openCorpus(
    data,
    options.task === "fill" ? { patients: true } : { answers: "pred" in options ? options.pred : [] },
  );
  const selected =
    options.task === "fill"
      ? await openItems(whole, { ...options, data }, { seed, folder }, new Warnings())
      : await selectDocuments(whole, { ...options, data }, { seed, folder });
  async function* documents(warnings: Warnings): AsyncIterable<Document> {
    for await (const { document, left } of selected.documents(warnings)) if (!left) yield document;
  }
  return { corpus: { ...whole, documents }, stem, study: { options, seed, folder } };
}

/** The store has the texts, so the data file isn't needed, and the run may still be going on. */
function itemsOfRun(out: string, name: string | undefined): SheetSource {
  return watchRun(out, (opened) => {
    const { store, record: run } = opened;
    const { options, index, stem } = chosenDataset(run.study, name);
    const groupColumn = options.data.group === undefined ? [] : [options.data.group];
    const stored = Array.from(store.items(index), ({ position, item: { id, group, input } }): Document => {
      const text = textIn(input);
      return { number: position + 1, cells: [id, text, group ?? ""], id, text, group };
    });
    if (stored.every(({ text }) => text === ""))
      throw new InputError("This run has no texts for an expert to read. Run it again with `text`.");
    async function* documents(): AsyncIterable<Document> {
      yield* stored;
    }
    const about = { name: "the run", format: "run", facts: {}, unit: "record", notices: [] } as const;
    const table = { ...about, columns: ["id", "text", ...groupColumn], rows: documents };
    const corpus = { table, id: "id", text: ["text"], gold: undefined, notices: [], dropsDuplicates: false, documents };
    return {
      corpus,
      stem,
      study: { options, seed: run.study.seed, folder: out },
      run: { out, index, dataset: opened.asking(index).dataset },
      labelled: options.task === "classify" ? () => labelledIn(out, index) : undefined,
    };
  });
}

function labelledIn(out: string, index: number): Labelled[] {
  return watchRun(out, (run) => {
    const { arms, decided, people } = at(run.datasets({ soFar: false }), index);
    const options = at(run.record.study.datasets, index) as ClassifyOptions;
    const systems = systemsOf(options, arms, people.isScored);
    const lead = leadOf(systems, people.isScored ? primaryPair(options.primary, systems) : undefined);
    return Array.from(decided() as Iterable<PredictedRow>, ({ item, arms }) => {
      const said = at(arms, lead);
      return { id: item.id, said: said.status === "ok" ? said.labels : [], gold: goldLabels(item) };
    });
  });
}
