import { resolve } from "node:path";
import { at } from "../../../core/at.ts";
import { atKey, InputError } from "../../../core/errors.ts";
import type { Entry } from "../../../core/item.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { selectDocuments } from "../../../data/corpus/select.ts";
import { anchorData, pathsOf } from "../../../data/options.ts";
import { unitsBeside } from "../../../data/table/codebook.ts";
import { generalMarks } from "../../../data/table/stated-marks.ts";
import { findColumns } from "../../../data/table/table.ts";
import { isMissing } from "../../../data/table/values.ts";
import { Warnings } from "../../../data/warnings.ts";
import { paperFeatures } from "../../../imaging/features/names.ts";
import { withParameterFile } from "../../../imaging/parameter-file.ts";
import { settingsOf } from "../../../imaging/settings.ts";
import type { PrepareContext, Prepared } from "../../task.ts";
import { readTemplates } from "../../templates.ts";
import { giveaways } from "../giveaways.ts";
import { placeholdersOf } from "../methods/prompts.ts";
import { hasOutcomes, isDescriptive, NOTHING_TO_READ, type PrognoseOptions } from "../options.ts";
import { horizonOf, isValidation, modelledEndpoint } from "../plan.ts";
import { RISK_MODEL } from "../risk-model.ts";
import type { Gold, Input, Patient } from "../types.ts";
import { applyModel, readRiskModel } from "./apply-model.ts";
import type { Cohort } from "./cohort.ts";
import { settleEndpoints } from "./endpoints.ts";
import { type ReadSet, readFeatureSets } from "./feature-sets.ts";
import { readGroups } from "./group-levels.ts";
import { checkLeaks } from "./leaks.ts";
import { checkScanSettings } from "./like-the-fit.ts";
import { readOutcomes } from "./outcomes.ts";
import { checkIds, openCohort } from "./patient-ids.ts";
import { readBaseline, readGiven } from "./risk-columns.ts";
import { scanSets } from "./scan-sets.ts";
import { readVariables } from "./variables.ts";

export async function prepare(
  written: PrognoseOptions,
  context: PrepareContext,
  { isPrompted = !isValidation(written) } = {},
): Promise<Prepared<PrognoseOptions, Input, Gold>> {
  const warnings = new Warnings();
  const { prompt: own } = written;
  const prompt = own && (await atKey(["prompt"], () => readTemplates(own, context.folder, placeholdersOf(written))));
  const known = await unitsBeside(resolve(context.folder, at(pathsOf(written.data.file), 0)));
  const units = written.units ?? (Object.keys(known).length > 0 ? known : undefined);
  const modelFile = written["risk-model"];
  const model = modelFile ? await atKey([RISK_MODEL], () => readRiskModel(modelFile, context.folder)) : undefined;
  const stated = settle(
    { ...written, units, "risk-model": model, prompt: prompt || undefined },
    context.folder,
    warnings,
  );
  if (model && stated.scans) checkScanSettings(model, settingsOf(stated.scans));
  const horizon = horizonOf(stated.time.horizon);
  const named = namedColumns(stated);
  const corpus = await openCohort(
    { ...stated.data, text: stated.notes.length > 0 ? stated.notes : undefined },
    { text: false, hints: [...named.inputs, ...named.others] },
    named.inputs,
  );
  const selected = await selectDocuments(corpus, stated, { ...context, needsText: false });
  const all = [];
  for await (const entry of selected.documents(warnings)) all.push(entry);
  const kept = all.flatMap(({ document, left }) => (left ? [] : [document]));
  const cohort: Cohort = { table: corpus.table, rows: all.map(({ document }) => document), kept, warnings };
  const exclusions = all.map(
    ({ document: { number: row, id, group, cells }, left }): Entry<Input, Gold> | undefined =>
      left && { row, id, group, cells, ...left },
  );
  const result = {
    columns: corpus.table.columns,
    stages: selected.stages,
    notices: () => [...corpus.notices, ...warnings.messages],
  };
  if (kept.length === 0)
    return { ...result, options: stated, entries: () => streamed(exclusions.flatMap((left) => left ?? [])) };

  const id = checkIds(cohort, corpus.id, stated.data.id !== undefined);
  const outcomes = readOutcomes(cohort, stated, horizon);
  const variables = readVariables(cohort, stated.variables, "variables", stated);
  const covariates = readVariables(cohort, stated.adjust, "adjust", stated);
  const notes = findColumns(corpus.table, stated.notes);
  const groupOf = readGroups(cohort, stated);
  const given = readGiven(cohort, stated);
  const baseline = stated.baseline && readBaseline(cohort, stated.baseline);
  const nameOf = (column: number): string => corpus.table.columns[column] ?? "";
  const inputs = {
    variables: variables.map(({ column }) => column),
    notes,
    adjust: covariates.map(({ column }) => column),
    baseline: baseline?.columns ?? [],
  };
  checkLeaks(cohort, { ...inputs, pred: given.flatMap(({ columns }) => columns) }, id, outcomes.columns);

  const joining = { cohort, id: corpus.id ?? "", outcomes: outcomes.columns.map(nameOf), isPrompted };
  if (id === undefined && (stated.scans || Object.keys(stated["feature-sets"]).length > 0))
    throw new InputError("Features are joined by id. Name the cohort's id column with `id`.", ["data"]);
  const tables: ReadSet[] = [];
  for (const [name, source] of Object.entries(stated["feature-sets"]))
    tables.push(...(await atKey(["feature-sets", name], () => readFeatureSets(name, source, joining))));
  const scanned = await atKey(["scans"], () => scanSets(stated, joining, context));
  const sets = [...tables, ...scanned];
  const twice = sets.find(({ name }, i) => sets.findIndex((set) => set.name === name) < i);
  if (twice)
    throw new InputError(
      `Two feature sets are named ${twice.name}. Give each table's sets their own names, with where.`,
      ["feature-sets"],
    );
  if (variables.length + notes.length + sets.length + given.length === 0 && !model && !isDescriptive(stated))
    throw new InputError(NOTHING_TO_READ, ["variables"]);

  const modelled = model && applyModel(cohort, model, sets, horizon);
  if (modelled) checkLeaks(cohort, { [RISK_MODEL]: modelled.columns }, id, outcomes.columns);
  if (model) modelledEndpoint(stated);

  const options: PrognoseOptions = {
    ...stated,
    data: { ...stated.data, id: corpus.id },
    exclude: selected.exclude,
    variables: variables.map(({ variable }) => variable),
    notes: notes.map(nameOf),
    adjust: covariates.map(({ variable }) => variable),
    time: { ...stated.time, unit: outcomes.unit },
    "feature-sets": Object.fromEntries(tables.map(({ name, source }) => [name, source])),
    scans: stated.scans && { ...stated.scans, sets: scanned.map(({ name }) => name), shown: scanned[0]?.source.shown },
    cox: stated.cox ?? (sets.some(({ source }) => (source.columns?.length ?? 0) > paperFeatures.length) || undefined),
    baseline: baseline?.stated,
    pred: given.map((column) => column.stated),
  };
  // An object puts a name such as 2020 before the others.
  const ordered = [...Object.keys(options["feature-sets"]), ...(options.scans?.sets ?? [])].flatMap((name) =>
    sets.filter((set) => set.name === name),
  );
  const { rationales } = stated;
  const explained = new Set(kept.slice(0, rationales === true ? undefined : Number(rationales)));
  const patientOf = (row: Document): Patient => ({
    id: row.id,
    group: groupOf(row),
    input: {
      values: variables.map(({ of }) => of(row)),
      written: variables.some(({ written }) => written(row)) ? variables.map(({ written }) => written(row)) : undefined,
      notes: notes.map((column) => row.cells[column] ?? "").map((note) => (isMissing(note) ? "" : note)),
      sets: ordered.map(({ of }) => of(row.id)),
      rationale: explained.has(row),
      covariates: covariates.map(({ of }) => of(row)),
      given: given.map(({ of }) => of(row)),
      baseline: baseline?.of(row),
      modelled: modelled?.of(row),
    },
    gold: { row: row.number, endpoints: outcomes.byRow.get(row) ?? [] },
  });
  // The report warns of these too, but by then a model may have spent hours on them.
  for (const warning of giveaways(options, kept.map(patientOf))) warnings.add(warning);
  const entries = all.map(({ document }, i) => exclusions[i] ?? { ...patientOf(document), cells: document.cells });
  // A shard has only its own patients' scans.
  const alikeInShards = (item: Patient): Patient => ({
    ...item,
    input: { ...item.input, sets: item.input.sets.slice(0, tables.length) },
  });
  return { ...result, options, entries: () => streamed(entries), alikeInShards };
}

async function* streamed<T>(entries: readonly T[]): AsyncIterable<T> {
  yield* entries;
}

/** Puts each key that is short for another in its place, and makes paths absolute. */
function settle(written: PrognoseOptions, folder: string, warnings: Warnings): PrognoseOptions {
  const foreign = (
    ["gold", "gold-file", "experts", ...(written.data.group ? [] : ["map" as const]), "text"] as const
  ).find((key) => written.data[key] !== undefined);
  if (foreign)
    throw new InputError(`${foreign} is not for prognosis, which has variables, notes and endpoints instead.`, [
      "data",
      foreign,
    ]);
  const {
    horizon,
    "time-unit": unit,
    "feature-where": where,
    "feature-id": id,
    "shown-features": shown,
    ...longForms
  } = written;
  const { events, competing, including, censoring, ...rest } = longForms;
  const endpoints = settleEndpoints(written, warnings);
  if (written.pred.length > 0 && !Object.values(endpoints).some(hasOutcomes))
    throw new InputError(
      "Risk calls are scored against outcomes. Give `endpoints: {NAME: EVENT_COLUMN:TIME_COLUMN}`.",
      ["endpoints"],
    );
  const { time, scans } = rest;
  return {
    ...rest,
    data: anchorData(rest.data, folder),
    endpoints,
    time: { ...time, horizon: horizon ?? time.horizon ?? "5y", unit: unit ?? time.unit },
    "feature-sets": Object.fromEntries(
      Object.entries(rest["feature-sets"]).map(([name, set]) => [
        name,
        {
          ...set,
          file: resolve(folder, set.file),
          id: set.id ?? id,
          where: set.where ?? where,
          shown: set.shown ?? shown,
          missing: set.missing ?? generalMarks(rest.data.missing),
        },
      ]),
    ),
    scans: scans && {
      ...withParameterFile(scans, folder),
      file: resolve(folder, scans.file),
      shown: scans.shown ?? shown,
    },
  };
}

/** The columns that the study names as inputs, and as all else. */
function namedColumns(stated: PrognoseOptions): { inputs: string[]; others: string[] } {
  const { variables, pred, adjust, baseline, notes, score, time, endpoints = {} } = stated;
  const inputs = [...variables, ...pred, ...adjust, ...(baseline ? [baseline] : [])].map(({ column }) => column);
  const outcomes = Object.values(endpoints).flatMap(({ event, time, "first-of": firstOf = {} }) => [
    event,
    time,
    ...Object.entries(firstOf).flat(),
  ]);
  return {
    inputs: [...inputs, ...notes, ...score].flatMap((names) => [names, ...names.split(",")]),
    others: [...outcomes, time.start, time.last].flatMap((name) => name ?? []),
  };
}
