// It imports little, since for one scan starting up can take longer than the work.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { checked } from "../core/checked.ts";
import { InputError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { type Features, featureNamesOf, identifierOf } from "../imaging/features/names.ts";
import { measureScan } from "../imaging/measure-scan.ts";
import type { Registration } from "../imaging/register/register.ts";
import { type Settings, settingsOf } from "../imaging/settings.ts";
import { type ScanInput, scanSchema } from "./options.ts";
import { SCAN_STORE } from "./scan-store.ts";

export interface ScanResult {
  /** Null for a region that can't be measured, and then `reasons` says why. The ring is also null with a margin of 0. */
  readonly intratumoral: Features | null;
  readonly peritumoral: Features | null;
  readonly reasons: { readonly intratumoral?: string; readonly peritumoral?: string };
  /** Whether the mask was drawn on this scan, or carried from the planning scan. */
  readonly contour: "own" | "carried";
  readonly registration?: Registration | undefined;
  readonly settings: Settings;
  /** Each feature's IBSI identifier, where it has one. */
  readonly identifiers: Readonly<Record<string, string | null>>;
}

/** Computes one scan's features. A file that can't be used throws; a region that can't be measured is null. */
export async function radiomics(input: ScanInput, call: CallOptions = {}): Promise<ScanResult> {
  const { folder, listener } = callContext(call);
  const stated = checked(scanSchema, input);
  const options = stated.params
    ? checked(scanSchema, (await import("../imaging/parameter-file.ts")).withParameterFile(stated, folder))
    : stated;
  const { roi, label, series } = options;
  const settings = settingsOf(options);
  const out = options.out === undefined ? undefined : resolve(folder, options.out);
  if (out !== undefined && existsSync(join(out, SCAN_STORE)))
    throw new InputError(
      `${out} holds a cohort's results, and this scan's would replace them. Choose another \`out\`.`,
    );
  const writer = out === undefined ? undefined : await import("./write-features.ts");
  if (out !== undefined) writer?.claimFeatureFolder(out);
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
  if (out !== undefined) writer?.writeFeatures(out, [[row, { status: "ok", value: scan }]], settings);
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
    identifiers: Object.fromEntries(featureNamesOf(settings).map((name) => [name, identifierOf(name)])),
  };
}
