import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../core/errors.ts";
import { counted } from "../core/words.ts";
import type { CohortResult, ScanResult } from "../index.ts";
import { number, repeated } from "./flag-values.ts";
import { type Flags, flagKeys } from "./flags.ts";
import { aligned, print, printJson, terminal } from "./terminal.ts";

/** So many numbers, or `none` to switch a preset's off. One number stands for all three of a spacing. */
function numbers(count: number): (value: string) => number[] | "none" {
  return (value) => {
    if (value === "none") return value;
    const given = value.replaceAll("−", "-").split(/[,x×]/).map(number);
    if (given.length === 1 && count === 3) return [...given, ...given, ...given];
    if (given.length !== count) throw new InvalidArgumentError(`Give ${count} numbers, separated by commas.`);
    return given;
  };
}

export function addRadiomics(program: Command): void {
  const command = program
    .command("radiomics")
    .description("compute a tumour's radiomic features, and those of the ring around it")
    .argument("[image]", "a NIfTI, NRRD or MetaImage file, or a folder of DICOM slices")
    .argument("[mask]", "a label image, an RTSTRUCT or a DICOM SEG")
    .optionsGroup("The tumour:")
    .option("--roi <name>", "its name in an RTSTRUCT or a segmentation, or a pattern such as 'GTVp|GTV*'")
    .option("--label <n>", "its number, or its value in a label image", number)
    .option("--series <n>", "the number of the DICOM series, where the folder has several", number)
    .option("--planning <image>", "the scan that the mask was drawn on; it is registered, and the mask carried over")
    .option("--planning-series <n>", "the number of that scan's DICOM series", number)
    .optionsGroup("Features:")
    .option(
      "--features <set>",
      "paper (default: shape and first order), all, or classes such as firstorder,glcm",
      repeated,
    )
    .option(
      "--filter <name>",
      "also those of a filtered image: wavelet, log:SIGMA in mm, square, gradient and others, or none (repeatable)",
      repeated,
    )
    .option("--params <file>", "take the settings from a PyRadiomics parameter file")
    .optionsGroup("Processing:")
    .option("--preset <name>", "larynx-ct: 1.3 x 1.3 x 3.9 mm and -200 to 400 HU")
    .option("--spacing <x,y,z>", "resample to this spacing, in mm (default: none)", numbers(3))
    .option("--range <low,high>", "leave out voxels outside this range (default: none)", numbers(2))
    .option("--clamp", "limit values to the range instead")
    .option("--margin <mm>", "the ring's width, or 0 for no ring (default: 5)", number)
    .option("--expanded", "measure the ring with the tumour in it")
    .option("--bin-width <w>", "for texture, Entropy and Uniformity (default: 25)", number)
    .option("--bin-count <n>", "so many equal bins instead", number)
    .option("--convention <name>", "pyradiomics (default) or ibsi")
    .optionsGroup("A cohort:")
    .option("--cohort <table>", "a table of scans: id, time point, image, mask, roi")
    .option("--id <column>", "its id column")
    .option("--sheet <name>", "its sheet, by name or number")
    .option("--no-register", "register only the scans that have no contour of their own")
    .option("--threads <n>", "scans at a time (default: one for each core, up to 6)", number)
    .option("--shard <i/n>", "measure only this part of the patients, for coldread merge to join")
    .optionsGroup("Output:")
    .option("--out <folder>", "where the table, pictures and transforms go; a cohort there is resumed")
    .option("--json", "print the result as JSON");
  command.action(async (image: string | undefined, mask: string | undefined, flags: Flags) => {
    const { register, threads, filter, ...others } = flags;
    const stated = { ...flagKeys(others), ...(filter !== undefined && { filter }) };
    const keys = Object.fromEntries(
      Object.entries(stated).map(([key, value]) => [
        key,
        value === "none" && /^(spacing|range)$/.test(key) ? null : value,
      ]),
    );
    const options = { listener: terminal };
    if (typeof flags.cohort === "string" && image === undefined) {
      const input = {
        ...keys,
        cohort: flags.cohort,
        shard: flags.shard as string | undefined,
        register: register === true,
        threads: threads as number | undefined,
      };
      const { radiomicsOfCohort } = await import("../radiomics/radiomics.ts");
      return printCohort(await radiomicsOfCohort(input, options), flags);
    }
    if (flags.cohort !== undefined || image === undefined || mask === undefined)
      throw new InputError("Give an image and its mask, or else a table of scans with --cohort.");
    const { radiomics } = await import("../radiomics/one-scan.ts");
    printScan(await radiomics({ ...keys, image, mask }, options), flags);
  });
}

function printScan(result: ScanResult, flags: Flags): void {
  const regions = (["intratumoral", "peritumoral"] as const).flatMap((name) =>
    result[name] ? [[name, new Map(Object.entries(result[name]))] as const] : [],
  );
  if (flags.json) printJson(result);
  else if (result.intratumoral) {
    const shown = (value: number | null | undefined): string =>
      typeof value === "number" ? String(Number(value.toPrecision(7))) : "undefined";
    const rows = Object.keys(result.intratumoral).map((name) => [
      name,
      ...regions.map(([, features]) => shown(features.get(name))),
      result.identifiers[name] ?? "",
    ]);
    print(aligned([["feature", ...regions.map(([name]) => name), "IBSI"], ...rows]));
  }
  if (result.registration)
    terminal.notice(
      `The contour was carried from the planning scan. Around it, the aligned scans correlate at ${result.registration.correlation.toFixed(3)}.`,
    );
  const { intratumoral, peritumoral } = result.reasons;
  if (peritumoral !== undefined) {
    terminal.notice(`The peritumoral region has no features. ${peritumoral}`);
    process.exitCode = 1;
  }
  if (intratumoral !== undefined) throw new InputError(`The tumour has no features. ${intratumoral}`);
}

export function printCohort(result: CohortResult, flags: Flags): void {
  const rows = Object.entries(result.sets).map(([set, { measured, failed }]) => [
    set,
    String(measured),
    String(failed),
  ]);
  if (flags.json) printJson(result);
  else
    print(
      `${aligned([["Set", "Measured", "Failed"], ...rows])}\n\nFeatures: ${result.table}\nLook through the pictures beside it.`,
    );
  if (result.failed === 0) return;
  terminal.notice(
    `${counted(result.failed, "row")} of the table ${result.failed === 1 ? "has" : "have"} no features, and the reason instead. The same command tries again.`,
  );
  process.exitCode = 1;
}
