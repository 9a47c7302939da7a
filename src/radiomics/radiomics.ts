import { join, resolve } from "node:path";
import { checked } from "../core/checked.ts";
import { InputError } from "../core/errors.ts";
import { type CallContext, type CallOptions, callContext } from "../core/listener.ts";
import { stemOf } from "../data/options.ts";
import { Warnings } from "../data/warnings.ts";
import { withParameterFile } from "../imaging/parameter-file.ts";
import { type Settings, settingsOf } from "../imaging/settings.ts";
import { checkOwnFolder, parseShard, shardFolder } from "../store/shard.ts";
import { Store } from "../store/store.ts";
import type { MeasuredScans } from "../tasks/task.ts";
import { type CohortInput, type CohortOptions, cohortSchema } from "./options.ts";
import { copyScans, SCAN_STORE, type ScanRecord, scansIn } from "./scan-store.ts";
import { readScanTable, type ScanRow } from "./scan-table.ts";
import { claimFeatureFolder, FEATURES, regionsOf, writeFeatures } from "./write-features.ts";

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

/**
 * The sets that a study's scans give, and their table of features. With no `out`, nothing is measured; with a `shard`,
 * only its own patients' scans are.
 */
export async function studyScans(
  input: CohortInput,
  context: CallContext,
  ids: ReadonlySet<string>,
): Promise<MeasuredScans> {
  const options = checked(cohortSchema, input);
  const rows = await scanRows(options, context, ids);
  const regions = regionsOf(settingsOf(options));
  const sets = [...new Set(rows.flatMap(({ timepoint }) => regions.map((region) => `${timepoint}-${region}`)))];
  if (options.out === undefined) return { sets };
  const { table, sets: measured } = await measureRows(options, rows, context, { isOfStudy: true });
  return { sets, table, part: options.shard ? { sets: Object.keys(measured) } : undefined };
}

/** Computes the features of a table of scans, and writes them to a folder. Scans already there are not measured again. */
export async function radiomicsOfCohort(input: CohortInput, call: CallOptions = {}): Promise<CohortResult> {
  const context = callContext(call);
  const options = checked(cohortSchema, withParameterFile(checked(cohortSchema, input), context.folder));
  return measureRows(options, await scanRows(options, context), context, { isOfStudy: false });
}

async function measureRows(
  options: CohortOptions,
  rows: readonly ScanRow[],
  context: CallContext,
  { isOfStudy }: { isOfStudy: boolean },
): Promise<CohortResult> {
  const settings = settingsOf(options);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const out = resolve(
    context.folder,
    options.out ?? join(`${stemOf({ file: options.cohort })}-radiomics`, shard ? shardFolder(shard) : ""),
  );
  const { measureCohort } = await import("./measure-cohort.ts");
  return writeCohort(out, settings, (store) => {
    // A study checks its own folder, which this one is in.
    if (!isOfStudy) checkOwnFolder(out, shard, store.readRun<ScanRecord>());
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
