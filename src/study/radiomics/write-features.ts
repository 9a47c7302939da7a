import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { InputError, messageOf } from "../../core/errors.ts";
import { fileNameOf } from "../../core/file-name.ts";
import type { Answer } from "../../core/item.ts";
import { version } from "../../core/package.ts";
import { replaceFile } from "../../core/replace-file.ts";
import { featureNames } from "../../imaging/features/names.ts";
import type { MeasuredScan } from "../../imaging/measure-scan.ts";
import { transformText } from "../../imaging/register/register.ts";
import type { Settings } from "../../imaging/settings.ts";
import { BYTE_ORDER_MARK, csvLine } from "../../report/csv.ts";
import type { ScanRow } from "./scan-table.ts";

export const FEATURES = "features.csv";
const SETTINGS = "settings.yaml";
/** The pictures and transforms that the last run wrote. It also marks a folder as ours. */
const LIST = ".radiomics";

/** Makes sure that writing the outputs will replace nothing of the user's. */
export function claimFolder(out: string): void {
  const theirs = existsSync(join(out, LIST))
    ? undefined
    : [FEATURES, SETTINGS, "pictures", "transforms"].find((name) => existsSync(join(out, name)));
  if (theirs !== undefined)
    throw new InputError(
      `${out} already has a ${theirs} that coldread didn't make, and the results would replace it. Choose another --out.`,
    );
  try {
    mkdirSync(out, { recursive: true });
    if (!existsSync(join(out, LIST))) replaceFile(join(out, LIST), []);
  } catch (error) {
    throw new InputError(`Can't make the output folder ${out}: ${messageOf(error)}.`);
  }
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
  const written = new Set<string>();
  function save(folder: string, stem: string, ending: string, content: string | Buffer): string {
    const taken = written.has(`${folder}/${stem}.${ending}`.toLowerCase());
    const name = `${folder}/${stem}${taken ? `-${written.size}` : ""}.${ending}`;
    written.add(name.toLowerCase());
    names.push(name);
    mkdirSync(join(out, folder), { recursive: true });
    replaceFile(join(out, name), [content]);
    return name;
  }
  const names: string[] = [];

  const head = [
    "id",
    "timepoint",
    "region",
    "set",
    "status",
    "reason",
    "contour",
    "registration_correlation",
    "voxels",
    "voxels_in_range",
    "picture",
    "transform",
    "notes",
  ];
  const lines = [BYTE_ORDER_MARK, csvLine([...head, ...featureNames])];
  for (const [{ id, timepoint, planning }, answer] of results) {
    const scan = answer.status === "ok" ? answer.value : undefined;
    const stem = fileNameOf(`${id}_${timepoint}`);
    const picture = scan?.picture && save("pictures", stem, "png", Buffer.from(scan.picture, "base64"));
    const transform = scan?.registration && save("transforms", stem, "tfm", transformText(scan.registration));
    const contour = scan?.contour === "carried" ? `carried from ${planning?.timepoint}` : scan?.contour;
    for (const region of regionsOf(settings)) {
      const result = answer.status === "ok" ? answer.value[region] : answer;
      const measured = result?.status === "ok" ? result : undefined;
      const set = `${timepoint}-${region}`;
      const counts = sets.get(set) ?? { measured: 0, failed: 0 };
      sets.set(set, counts);
      counts[measured ? "measured" : "failed"] += 1;
      const about = [
        id,
        timepoint,
        region,
        set,
        result?.status,
        result?.status === "ok" ? "" : result?.reason,
        contour,
        scan?.registration?.correlation,
      ];
      const checks = [measured?.voxels, measured?.voxelsInRange, picture, transform, scan?.notices.join(" ")];
      lines.push(csvLine([...about, ...checks, ...featureNames.map((name) => measured?.features[name])]));
    }
  }
  replaceFile(join(out, FEATURES), lines);
  replaceFile(join(out, SETTINGS), [
    `# How coldread ${version} computed ${FEATURES}.\n`,
    stringify(settings, { flowCollectionPadding: false }),
  ]);
  // An earlier run's picture would pass for this one's.
  for (const old of readFileSync(join(out, LIST), "utf8").split("\n"))
    if (/^(pictures|transforms)\/[^./\\][^/\\]*$/.test(old) && !written.has(old.toLowerCase()))
      rmSync(join(out, old), { force: true });
  replaceFile(join(out, LIST), [names.join("\n")]);
  return Object.fromEntries(sets);
}
