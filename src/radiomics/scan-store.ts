import type { Answer } from "../core/item.ts";
import type { MeasuredScan } from "../imaging/measure-scan.ts";
import type { Settings } from "../imaging/settings.ts";
import type { StoredShard } from "../store/shard.ts";
import type { AnswerKey, Store } from "../store/store.ts";

export const SCAN_STORE = "scans.db";

/** Stands where an answer's key has its model. A change that alters any feature has to change it too. */
const ENGINE = "radiomics 1";

/** A part of the digest of a scan whose contour is DICOM. It changes when such contours are filled another way. */
export const DICOM_MASKS = "contours 2";

/** Likewise for a ring that reaches past PyRadiomics' own crop. It changes when such a scan is resampled another way. */
export const WIDE_RINGS = "resampling 2";

export const scanKey = (digest: string): AnswerKey => [ENGINE, digest];

/** It is written once every scan has ended. */
export interface ScanRecord {
  readonly settings: Settings;
  readonly shard?: StoredShard | undefined;
}

/** A row of the table of scans, with the digest that its features are stored under, or the reason that it has none. */
export interface StoredScan {
  readonly id: string;
  readonly timepoint: string;
  readonly planning?: { readonly timepoint: string } | undefined;
  readonly outcome: string | Answer<never>;
}

export function putScan(store: Store, position: number, scan: StoredScan): void {
  store.putItem(0, { position, item: { id: scan.id, input: scan }, questions: [] });
}

/** In the order of the table. */
export function* scansIn(store: Store): Iterable<[StoredScan, Answer<MeasuredScan>]> {
  for (const { item } of store.items(0)) {
    const scan = item.input as StoredScan;
    const { outcome } = scan;
    yield [
      scan,
      typeof outcome === "string" ? (store.answer(scanKey(outcome))?.answer as Answer<MeasuredScan>) : outcome,
    ];
  }
}

export function copyScans(from: Store, to: Store): void {
  from.copyRowsTo(to);
  for (const [{ outcome }] of scansIn(from)) {
    const stored = typeof outcome === "string" && from.answer(scanKey(outcome));
    if (stored) to.putAnswer(scanKey(outcome), stored);
  }
}
