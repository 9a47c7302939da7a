import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { type CallContext, type CallOptions, callContext } from "../core/listener.ts";
import { stemOf } from "../data/options.ts";
import { Warnings } from "../data/warnings.ts";
import type { Features } from "../imaging/features/names.ts";
import type { Registration } from "../imaging/register/register.ts";
import { type Settings, settingsOf } from "../imaging/settings.ts";
import { checkOwnFolder, parseShard, shardFolder } from "../store/shard.ts";
import { Store } from "../store/store.ts";
import { checked } from "../study/parse-study.ts";
import type { MeasuredScans } from "../tasks/task.ts";
import { type CohortInput, type CohortOptions, cohortSchema, type ScanInput, scanSchema } from "./options.ts";
import { copyScans, SCAN_STORE, type ScanRecord, scansIn } from "./scan-store.ts";
import { readScanTable, type ScanRow } from "./scan-table.ts";
import { claimFeatureFolder, FEATURES, regionsOf, writeFeatures } from "./write-features.ts";

export interface ScanResult {
  /** Null for a region that can't be measured, and then `reasons` says why. The ring is also null with a margin of 0. */
  readonly intratumoral: Features | null;
  readonly peritumoral: Features | null;
  readonly reasons: { readonly intratumoral?: string; readonly peritumoral?: string };
  /** Whether the mask was drawn on this scan, or carried from the planning scan. */
  readonly contour: "own" | "carried";
  readonly registration?: Registration | undefined;
  readonly settings: Settings;
}

/** Computes one scan's features. A file that can't be used throws; a region that can't be measured is null. */
export async function radiomics(input: ScanInput, call: CallOptions = {}): Promise<ScanResult> {
  const { folder, listener } = callContext(call);
  const { measureScan } = await import("../imaging/measure-scan.ts");
  const options = checked(scanSchema, input);
  const { roi, label, series } = options;
  const settings = settingsOf(options);
  const out = options.out === undefined ? undefined : resolve(folder, options.out);
  if (out !== undefined && existsSync(join(out, SCAN_STORE)))
    throw new InputError(
      `${out} holds a cohort's results, and this scan's would replace them. Choose another \`out\`.`,
    );
  if (out !== undefined) claimFeatureFolder(out);
  const drawn = { mask: resolve(folder, options.mask), roi, label };
  const scan = await measureScan({
    image: resolve(folder, options.image),
    series,
    ...(options.planning === undefined
      ? drawn
      : { planning: { image: resolve(folder, options.planning), series: options["planning-series"], ...drawn } }),
    settings,
    picture: out !== undefined,
  });
  for (const notice of scan.notices) listener.notice(notice);
  const row = { id: "scan", timepoint: scan.contour === "own" ? "pre" : "mid", planning: { timepoint: "pre" } };
  if (out !== undefined) writeFeatures(out, [[row, { status: "ok", value: scan }]], settings);
  const { intratumoral, peritumoral, contour, registration } = scan;
  return {
    intratumoral: intratumoral.status === "ok" ? intratumoral.features : null,
    peritumoral: peritumoral?.status === "ok" ? peritumoral.features : null,
    reasons: {
      ...(intratumoral.status === "failed" && { intratumoral: intratumoral.reason }),
      ...(peritumoral?.status === "failed" && { peritumoral: peritumoral.reason }),
    },
    contour,
    registration,
    settings,
  };
}

export interface CohortResult {
  /** The output folder, and the table of features in it. */
  readonly out: string;
  readonly table: string;
  /** How many scans there are, and how many of them this call measured. The rest were in the store. */
  readonly scans: number;
  readonly computed: number;
  /** For each set, such as `pre-intratumoral`, how many patients have its features and how many don't. */
  readonly sets: Readonly<Record<string, { readonly measured: number; readonly failed: number }>>;
  readonly failed: number;
}

async function scanRows(
  options: CohortOptions,
  { folder, listener }: CallContext,
  ids?: ReadonlySet<string>,
): Promise<ScanRow[]> {
  const warnings = new Warnings();
  const rows = await readScanTable(options, folder, warnings);
  for (const notice of warnings.messages) listener.notice(notice);
  const wanted = rows.filter(({ id }) => ids?.has(id) ?? true);
  if (ids && wanted.length === 0) throw new InputError(`No id of ${options.cohort} is a patient's.`);
  return wanted;
}

/** The sets that a study's scans give, and their table of features. With no `out`, nothing is measured. */
export async function studyScans(
  input: CohortInput,
  context: CallContext,
  ids: ReadonlySet<string>,
): Promise<MeasuredScans> {
  if (input.out !== undefined) {
    const { sets, table } = await cohortRadiomics(input, context, ids);
    return { sets: Object.keys(sets), table };
  }
  const options = checked(cohortSchema, input);
  const rows = await scanRows(options, context, ids);
  return {
    sets: [
      ...new Set(
        rows.flatMap(({ timepoint }) => regionsOf(settingsOf(options)).map((region) => `${timepoint}-${region}`)),
      ),
    ],
  };
}

/** Computes the features of a table of scans, and writes them to a folder. Scans already there are not measured again. */
export function radiomicsOfCohort(input: CohortInput, call: CallOptions = {}): Promise<CohortResult> {
  return cohortRadiomics(input, callContext(call));
}

/** `ids` limits it to those patients. */
async function cohortRadiomics(
  input: CohortInput,
  context: CallContext,
  ids?: ReadonlySet<string>,
): Promise<CohortResult> {
  const options = checked(cohortSchema, input);
  const settings = settingsOf(options);
  const rows = await scanRows(options, context, ids);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const out = resolve(
    context.folder,
    options.out ?? join(`${stemOf({ file: options.cohort })}-radiomics`, shard ? shardFolder(shard) : ""),
  );
  const { measureCohort } = await import("./measure-cohort.ts");
  return writeCohort(out, settings, (store) => {
    checkOwnFolder(out, shard, store.readRun<ScanRecord>());
    const measuring = { settings, register: options.register, threads: options.threads, shard };
    return measureCohort(rows, measuring, context, store);
  });
}

/** `eachShard` calls its argument with every shard's store. */
export function mergeScans(
  out: string,
  record: ScanRecord,
  eachShard: (copy: (from: Store) => void) => Promise<void>,
): Promise<CohortResult> {
  return writeCohort(out, record.settings, (store) =>
    store.atomically(async () => {
      store.clearItems();
      await eachShard((from) => copyScans(from, store));
      store.writeRun(record);
      return 0;
    }),
  );
}

/** Has `fill` put the scans in the folder's store and say how many it measured, and then writes the outputs. */
async function writeCohort(
  out: string,
  settings: Settings,
  fill: (store: Store) => Promise<number>,
): Promise<CohortResult> {
  claimFeatureFolder(out);
  return new Store(join(out, SCAN_STORE), "own").using(async (store) => {
    const computed = await fill(store);
    const sets = writeFeatures(out, scansIn(store), settings);
    const total = (part: "measured" | "failed"): number => Object.values(sets).reduce((sum, set) => sum + set[part], 0);
    const scans = (total("measured") + total("failed")) / regionsOf(settings).length;
    return { out, table: join(out, FEATURES), scans, computed, sets, failed: total("failed") };
  });
}
