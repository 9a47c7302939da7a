import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { fileNameOf } from "../core/file-name.ts";
import type { Answer } from "../core/item.ts";
import { version } from "../core/package.ts";
import { replaceFile } from "../core/replace-file.ts";
import { withoutRoiName } from "../imaging/choose-roi.ts";
import { featureNamesOf, identifierOf } from "../imaging/features/names.ts";
import type { MeasuredScan } from "../imaging/measure-scan.ts";
import { transformText } from "../imaging/register/register.ts";
import type { Settings } from "../imaging/settings.ts";
import { claimFolder } from "../report/claim-folder.ts";
import { BYTE_ORDER_MARK, csvLine } from "../report/csv.ts";
import { Ledger } from "../report/ledger.ts";
import type { ScanRow } from "./scan-table.ts";

export const FEATURES = "features.csv";
const SETTINGS = "settings.yaml";
const ABOUT = ["id", "timepoint", "region", "set", "status", "reason", "contour", "registration_correlation"];
const CHECKS = ["voxels", "voxels_in_range", "picture", "transform", "notes"];
const LEDGER = ".radiomics";

export function claimFeatureFolder(out: string): void {
  claimFolder(out, { marker: LEDGER, outputs: [FEATURES, SETTINGS, "pictures", "transforms"] });
  appendFileSync(join(out, LEDGER), "");
}

export const regionsOf = ({ margin }: Settings): ("intratumoral" | "peritumoral")[] =>
  margin > 0 ? ["intratumoral", "peritumoral"] : ["intratumoral"];

type Named = Pick<ScanRow, "id" | "timepoint"> & { readonly planning?: Pick<ScanRow, "timepoint"> | undefined };

/** Writes the table, with a row for each scan and region, and each scan's picture and transform. Counts each set's rows. */
export function writeFeatures(
  out: string,
  results: Iterable<[Named, Answer<MeasuredScan>]>,
  settings: Settings,
): Record<string, { measured: number; failed: number }> {
  const sets = new Map<string, { measured: number; failed: number }>();
  const ledger = new Ledger(out, LEDGER);
  const featureNames = featureNamesOf(settings);
  const lines = [BYTE_ORDER_MARK, csvLine([...ABOUT, ...CHECKS, ...featureNames])];
  for (const [{ id, timepoint, planning }, answer] of results) {
    const scan = answer.status === "ok" ? answer.value : undefined;
    function save(folder: string, ending: string, content: string | Buffer): string {
      const stem = `${folder}/${fileNameOf(`${id}_${timepoint}`)}`;
      return `${ledger.write(stem, { [ending]: content }, JSON.stringify([id, timepoint]))}.${ending}`;
    }
    const picture = scan?.picture && save("pictures", "png", Buffer.from(scan.picture, "base64"));
    const transform = scan?.registration && save("transforms", "tfm", transformText(scan.registration));
    const contour = scan?.contour === "carried" ? `carried from ${planning?.timepoint}` : scan?.contour;
    for (const region of regionsOf(settings)) {
      const result = answer.status === "ok" ? answer.value[region] : answer;
      const measured = result?.status === "ok" ? result : undefined;
      const set = `${timepoint}-${region}`;
      const counts = sets.get(set) ?? { measured: 0, failed: 0 };
      sets.set(set, counts);
      counts[measured ? "measured" : "failed"] += 1;
      const reason = result?.status === "ok" ? "" : result?.reason;
      const about = [id, timepoint, region, set, result?.status, reason, contour, scan?.registration?.correlation];
      const checks = [
        measured?.voxels,
        measured?.voxelsInRange,
        picture,
        transform,
        scan?.notices.map(withoutRoiName).join(" "),
      ];
      lines.push(csvLine([...about, ...checks, ...featureNames.map((name) => measured?.features[name])]));
    }
  }
  replaceFile(join(out, FEATURES), lines);
  const identifiers = featureNames.map((name) => csvLine([name, identifierOf(name) ?? ""]));
  ledger.write("identifiers", { csv: [csvLine(["feature", "ibsi"]), ...identifiers].join("") }, "identifiers");
  replaceFile(join(out, SETTINGS), [
    `# How coldread ${version} computed ${FEATURES}.\n`,
    stringify(settings, { flowCollectionPadding: false }),
  ]);
  ledger.finish();
  return Object.fromEntries(sets);
}
