import { basename } from "node:path";
import { inflateRawSync } from "node:zlib";
import type { DataSet } from "dicom-parser";
import { InputError } from "../../core/errors.ts";
import { type Triple, triple } from "../grid.ts";
import { dicomParser } from "../packages.ts";
import { hasPreamble, isDicom, startsAt } from "./holds-dicom.ts";

export type { DataSet };

/** The attributes that are read. None of them says who the patient is. */
const TAGS = {
  transferSyntax: "x00020010",
  imageType: "x00080008",
  instance: "x00080018",
  modality: "x00080060",
  seriesDescription: "x0008103e",
  sourceSeries: "x00081115",
  referencedInstance: "x00081155",
  sliceThickness: "x00180050",
  sliceSpacing: "x00180088",
  series: "x0020000e",
  seriesNumber: "x00200011",
  position: "x00200032",
  orientation: "x00200037",
  frameOfReference: "x00200052",
  planePosition: "x00209113",
  planeOrientation: "x00209116",
  samples: "x00280002",
  photometric: "x00280004",
  frames: "x00280008",
  rows: "x00280010",
  columns: "x00280011",
  pixelSpacing: "x00280030",
  bitsAllocated: "x00280100",
  bitsStored: "x00280101",
  signed: "x00280103",
  intercept: "x00281052",
  slope: "x00281053",
  pixelMeasures: "x00289110",
  valueTransformation: "x00289145",
  segmentationType: "x00620001",
  segments: "x00620002",
  segmentNumber: "x00620004",
  segmentLabel: "x00620005",
  segmentIdentification: "x0062000a",
  referencedSegment: "x0062000b",
  maximumFraction: "x0062000e",
  referencedFrames: "x30060010",
  referencedStudies: "x30060012",
  referencedSeries: "x30060014",
  contourImages: "x30060016",
  rois: "x30060020",
  roiNumber: "x30060022",
  roiFrame: "x30060024",
  roiName: "x30060026",
  roiContours: "x30060039",
  contours: "x30060040",
  contourType: "x30060042",
  contourPoints: "x30060046",
  contourData: "x30060050",
  referencedRoi: "x30060084",
  sharedGroups: "x52009229",
  frameGroups: "x52009230",
  pixels: "x7fe00010",
} as const;
export type Tag = keyof typeof TAGS;

export const IMPLICIT = "1.2.840.10008.1.2";

export function parseDicom(stored: Buffer, path: string): DataSet {
  const bytes = startsAt(stored, 2) ? Buffer.concat([Buffer.alloc(128), Buffer.from("DICM"), stored]) : stored;
  const inflater = (all: Uint8Array, start: number): Buffer =>
    Buffer.concat([all.subarray(0, start), inflateRawSync(all.subarray(start), { maxOutputLength: 2 ** 31 })]);
  const explicit = /^[A-Z]{2}$/.test(bytes.toString("latin1", 4, 6));
  try {
    const data = dicomParser().parseDicom(bytes, {
      inflater,
      ...(hasPreamble(bytes) ? {} : { TransferSyntaxUID: explicit ? `${IMPLICIT}.1` : IMPLICIT }),
    });
    // The parser makes up an attribute for the syntax that it was told, with no bytes behind it.
    if (!hasPreamble(bytes)) Reflect.deleteProperty(data.elements, TAGS.transferSyntax);
    const whole = Object.values(data.elements).every(
      ({ dataOffset, length }) => dataOffset + length <= data.byteArray.length,
    );
    if (whole && isDicom(bytes)) return data;
  } catch {
    // The parser throws strings and partial data sets, which may hold the patient's name.
  }
  throw new InputError(`${basename(path)} is a DICOM file that is cut short or damaged. Copy or export it again.`);
}

export function bytesAt(data: DataSet | undefined, tag: Tag): Buffer | undefined {
  const element = data?.elements[TAGS[tag]];
  return (
    data &&
    element &&
    Buffer.from(data.byteArray.buffer, data.byteArray.byteOffset + element.dataOffset, element.length)
  );
}

/** UTF-8 where it is that, and otherwise Latin-1. */
export function textAt(data: DataSet | undefined, tag: Tag): string {
  const bytes = bytesAt(data, tag);
  const text = bytes?.toString() ?? "";
  return (text.includes("\ufffd") ? (bytes?.toString("latin1") ?? "") : text).replaceAll("\0", "").trim();
}

/** Numbers that are written as text. */
export function numbersAt(data: DataSet | undefined, tag: Tag): number[] {
  const text = textAt(data, tag);
  return text === "" ? [] : text.split("\\").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
}

export const shortAt = (data: DataSet | undefined, tag: Tag): number | undefined => data?.uint16(TAGS[tag]);

export const itemsAt = (data: DataSet | undefined, tag: Tag): DataSet[] =>
  data?.elements[TAGS[tag]]?.items?.flatMap(({ dataSet }) => dataSet ?? []) ?? [];

export const tripleOf = (values: readonly number[], from = 0): Triple =>
  triple((axis) => values[from + axis] ?? Number.NaN);
