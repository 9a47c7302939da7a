import { resolve } from "node:path";
import { type CallOptions, callContext } from "../core/listener.ts";
import type { DicomInspection } from "../imaging/dicom/listing.ts";

export type { DicomInspection };

/** Lists the series and regions of a DICOM folder or file, by the numbers and names that `radiomics` chooses them by. */
export async function inspectDicom(path: string, call: CallOptions = {}): Promise<DicomInspection> {
  const { listDicom } = await import("../imaging/dicom/listing.ts");
  return listDicom(resolve(callContext(call).folder, path));
}
