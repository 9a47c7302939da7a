import { readFileSync } from "node:fs";
import * as z from "zod";
import { messageOf } from "../../core/errors.ts";
import { systemFault } from "../../core/system-fault.ts";

/** What node-llama-cpp's builds for Linux were linked against. */
const [GLIBC, GLIBCXX] = ["2.34", "GLIBCXX_3.4.30"];

export interface SystemLibraries {
  /** Undefined where the system has no glibc. */
  readonly glibc: string | undefined;
  readonly lacksGlibcxx: boolean;
}

const reportShape = z.object({
  header: z.object({ glibcVersionRuntime: z.string().optional() }),
  sharedObjects: z.array(z.string()),
});

function systemLibraries(): SystemLibraries {
  const { header, sharedObjects } = reportShape.parse(process.report.getReport());
  const cxx = sharedObjects.find((path) => path.includes("libstdc++.so"));
  return { glibc: header.glibcVersionRuntime, lacksGlibcxx: cxx !== undefined && !readFileSync(cxx).includes(GLIBCXX) };
}

const SERVER =
  'Install llama-server with "conda create -n llama -c conda-forge llama.cpp", start it on the file that ' +
  '"coldread models fetch NAME" prints, and name the model as http://localhost:8080/v1#NAME.';

/** Why llama.cpp didn't start, and what works on this machine. No model has been opened yet, so none is at fault. */
export function engineFault(
  error: unknown,
  { glibc, lacksGlibcxx } = systemLibraries(),
  fault = systemFault(),
): string {
  const opening = "The built-in llama.cpp can't run on this machine";
  if (fault) return `${opening}. ${fault}`;
  if (glibc !== undefined && glibc.localeCompare(GLIBC, "en", { numeric: true }) < 0)
    return `${opening}: it needs glibc ${GLIBC}, and this system has ${glibc}, as Rocky and RHEL 8 do. ${SERVER}`;
  if (lacksGlibcxx)
    return (
      `${opening}: it needs ${GLIBCXX}, which this system's C++ library lacks, as on Rocky and RHEL 9. Run coldread ` +
      'with the Node.js of "conda create -n node -c conda-forge nodejs", which brings a newer one.'
    );
  return `${opening} (${messageOf(error)}). Install coldread again here, with its optional packages. Or: ${SERVER}`;
}
