import type { DicomInspection } from "../tools/inspect-dicom.ts";
import type { Flags } from "./flags.ts";
import { aligned, print, printJson, terminal } from "./terminal.ts";

/** Prints the series and regions at a path, if it is DICOM, and says whether it was. */
export async function printedDicom(path: string, flags: Flags): Promise<boolean> {
  const { holdsDicom } = await import("../imaging/dicom/holds-dicom.ts");
  if (flags.format !== undefined || !holdsDicom(path)) return false;
  const found = await (await import("../tools/inspect-dicom.ts")).inspectDicom(path);
  if (flags.json) printJson(found);
  else print(described(found));
  for (const warning of found.warnings) terminal.notice(warning);
  return true;
}

function described({ series, regions }: DicomInspection): string {
  const scans = series.map(({ number, modality, description, slices, size, spacing, folder }) => [
    `${number ?? "none"}`,
    modality,
    `${slices}`,
    size?.slice(0, 2).join(" × ") ?? "",
    spacing?.map((length) => Number(length.toFixed(3))).join(" × ") ?? "",
    folder,
    description,
  ]);
  const drawn = regions.map(({ name, label, kind, contours, drawnOn, file }) => [
    name,
    `${label}`,
    kind,
    `${contours ?? ""}`,
    drawnOn ? `${drawnOn.number ?? "no number"}${drawnOn.folder === "." ? "" : ` in ${drawnOn.folder}`}` : "",
    file,
  ]);
  return [
    scans.length > 0
      ? aligned([["Series", "Modality", "Slices", "Pixels", "Spacing, mm", "Folder", "Description"], ...scans])
      : "No series of slices.",
    drawn.length > 0
      ? aligned([["ROI", "Label", "Kind", "Contours", "On series", "File"], ...drawn])
      : "No RTSTRUCT or SEG regions.",
  ].join("\n\n");
}
