import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { Tinypool } from "tinypool";
import { messageOf, OutsideError } from "../core/errors.ts";
import { digestOf, digestOfFile } from "../core/hash.ts";
import type { Answer } from "../core/item.ts";
import type { CallContext } from "../core/listener.ts";
import { packageFile, version } from "../core/package.ts";
import { inSlots } from "../core/slots.ts";
import { escapeRegExp } from "../core/words.ts";
import { withoutRoiName } from "../imaging/choose-roi.ts";
import { holdsDicom } from "../imaging/dicom/holds-dicom.ts";
import { filesOf } from "../imaging/files-of.ts";
import type { MeasuredScan, ScanFiles, ScanJob } from "../imaging/measure-scan.ts";
import { outgrowsCrop } from "../imaging/resample.ts";
import type { Settings } from "../imaging/settings.ts";
import { isIn, type Shard } from "../store/shard.ts";
import type { Store, StoredAnswer } from "../store/store.ts";
import { DICOM_MASKS, putScan, type ScanRecord, scanKey, WIDE_RINGS } from "./scan-store.ts";
import type { ScanRow } from "./scan-table.ts";

/** Each holds a scan or two in memory. */
const MOST_THREADS = 6;

export interface Measuring {
  readonly settings: Settings;
  readonly register: boolean;
  readonly threads: number | undefined;
  readonly shard: Shard | undefined;
}

/**
 * Measures the scans that the folder's store lacks, on worker threads, and commits each as it ends. It then stores
 * every row's outcome. Returns how many scans were measured.
 */
export async function measureCohort(
  all: readonly ScanRow[],
  { settings, register, threads = Math.min(MOST_THREADS, availableParallelism()), shard }: Measuring,
  { listener, signal }: CallContext,
  store: Store,
): Promise<number> {
  const rows = all.filter(({ id }) => isIn(shard, id));
  const pool = new Tinypool({
    filename: pathToFileURL(packageFile("dist/imaging/worker.js")).href,
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: 60_000,
  });
  const outcomes = new Map<ScanRow, string | Answer<never>>();
  let [computed, done] = [0, 0];

  async function settle(row: ScanRow): Promise<string | Answer<never>> {
    const { files } = row;
    if (typeof files === "string") return { status: "failed", reason: files };
    const first = row.planning?.files;
    const wanted = typeof first === "object" && first.mask !== undefined && (register || files.mask === undefined);
    const job: ScanJob = {
      ...files,
      planning: wanted ? { ...first, mask: first.mask ?? "" } : undefined,
      settings,
      picture: true,
    };
    const key = digestOf([
      await contentOf(files, store),
      job.planning && (await contentOf(job.planning, store)),
      settings,
      ...(outgrowsCrop(settings) ? [WIDE_RINGS] : []),
    ]);
    if (store.has(scanKey(key))) return key;
    const start = performance.now();
    const answer: Answer<MeasuredScan> = await pool.run(job);
    computed += 1;
    if (answer.status !== "ok") return answer;
    const notices = answer.value.notices.map(withoutRoiName);
    for (const notice of answer.value.notices.filter((said) => !notices.includes(said)))
      listener.notice(`${row.id}, ${row.timepoint}: ${notice}`);
    const saved = { ...answer, value: { ...answer.value, notices } };
    store.putAnswer(scanKey(key), stored(saved, (performance.now() - start) / 1000));
    return key;
  }

  const step = { name: "Radiomics", unit: "items", total: rows.length } as const;
  async function measure(row: ScanRow): Promise<void> {
    signal?.throwIfAborted();
    // A file that can't be opened, or a thread that runs out of memory, fails its row alone.
    const outcome = await settle(row).catch((error: unknown): Answer<never> => {
      if (error instanceof OutsideError) throw error;
      return { status: "failed", reason: `The scan can't be measured: ${messageOf(error)}` };
    });
    const failed = typeof outcome !== "string" && outcome.status === "failed";
    if (failed) listener.notice(`${row.id}, ${row.timepoint}: ${outcome.reason}`);
    outcomes.set(row, failed ? { ...outcome, reason: anonymous(outcome.reason, row) } : outcome);
    listener.progress({ ...step, done: ++done });
  }
  try {
    listener.progress({ ...step, done });
    await inSlots(rows, threads, measure);
    signal?.throwIfAborted();
    await store.atomically(async () => {
      store.clearItems();
      for (const [position, row] of all.entries()) {
        const { id, timepoint, planning } = row;
        const outcome = outcomes.get(row);
        if (outcome !== undefined)
          putScan(store, position, { id, timepoint, planning: planning && { timepoint: planning.timepoint }, outcome });
      }
      // Other shards' images are too large to read, so their sizes stand for them.
      const table = [];
      for (const { id, timepoint, files } of shard ? all : []) {
        const own = typeof files === "object" && [
          await contentOf({ ...files, image: "" }, store).catch(() => "unreadable"),
          filesOf(files.image).map((file) => statSync(file).size),
        ];
        table.push([id, timepoint, own]);
      }
      store.writeRun({
        settings,
        shard: shard && { ...shard, whole: digestOf([version, settings, register, table]) },
      } satisfies ScanRecord);
    });
    return computed;
  } finally {
    await pool.destroy();
  }
}

function stored(answer: Answer, seconds: number): StoredAnswer {
  return {
    answer,
    seconds,
    tokens: { read: 0, written: 0 },
    finished: new Date().toISOString(),
    engine: `coldread ${version}`,
  };
}

/** A scan by what its files hold, not by where they are. Their digests are stored too, until a file is touched. */
async function contentOf({ image, mask, roi, label, series }: ScanFiles, store: Store): Promise<unknown> {
  async function digest(path: string): Promise<unknown> {
    const files = filesOf(path);
    const states = files
      .map((file) => statSync(file))
      .map(({ size, ino, mtimeMs, ctimeMs }) => [size, ino, mtimeMs, ctimeMs]);
    const key = ["files", digestOf([files, states])] as const;
    const known = store.answer(key)?.answer;
    if (known?.status === "ok") return known.value;
    const digests: string[] = [];
    for (const file of files) digests.push(await digestOfFile(file));
    store.putAnswer(key, stored({ status: "ok", value: digestOf(digests) }, 0));
    return digestOf(digests);
  }
  const revision = mask && holdsDicom(mask) ? [DICOM_MASKS] : [];
  return [await digest(image), mask && (await digest(mask)), roi, label, series, ...revision];
}

/** Files and folders are often named after patients, and UIDs identify them, so a saved reason has neither. */
function anonymous(reason: string, { files, planning }: ScanRow): string {
  const roles = [files, planning?.files].flatMap((own, i) =>
    typeof own !== "object"
      ? []
      : [[own.image, i ? "planning image" : "image"] as const, [own.mask, i ? "planning mask" : "mask"] as const],
  );
  const names = new Map<string, string>();
  for (const [path, role] of roles.toReversed()) {
    if (path === undefined) continue;
    for (const file of filesOf(path)) names.set(file, "[a file]").set(basename(file), "[a file]");
    names.set(path, `[the ${role}]`).set(basename(path), `[the ${role}]`);
  }
  // A name such as "3" or "mask" tells nothing, and may be a part of the message.
  const telling = [...names.keys()].filter(
    (name) => !/^(\d{1,4}|ct|image|mask|dicom|seg|rtstruct|series|scan|planning)$/i.test(name),
  );
  const pattern = [
    ...telling.sort((a, b) => b.length - a.length).map(escapeRegExp),
    "\\d+(\\.\\d+){3,}",
    "/[^\\s:]+/[^:]*",
  ].join("|");
  // So may the names of structures.
  return reason
    .replace(/( Did you mean .*| Its ROIs: .*|(?<=with .label.): .*)$/s, "")
    .replace(
      new RegExp(`(?<![\\p{L}\\p{N}])(${pattern})(?![\\p{L}\\p{N}])`, "gu"),
      (name) => names.get(name) ?? (name.startsWith("/") ? "[a file]" : "[a UID]"),
    );
}
