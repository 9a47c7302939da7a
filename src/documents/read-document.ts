import { readFile, stat } from "node:fs/promises";
import { InputError, messageOf, unreadable } from "../core/errors.ts";
import type { DocumentText } from "./document-text.ts";

export const DOCUMENT = /\.(pdf|docx)$/i;

const LARGEST_FILE_MB = 500;

/** One damaged file among thousands is left out with its reason, and stops nothing. */
export async function readDocument(path: string): Promise<DocumentText> {
  const failed = (error: unknown): never => {
    throw unreadable(path, error);
  };
  if ((await stat(path).catch(failed)).size > LARGEST_FILE_MB * 1e6)
    return { text: "", fault: `It is larger than the limit of ${LARGEST_FILE_MB} MB.` };
  const bytes = new Uint8Array(await readFile(path).catch(failed));
  try {
    if (/\.pdf$/i.test(path)) return await (await import("./pdf/read-pdf.ts")).readPdf(bytes);
    return await (await import("./word/read-word.ts")).readWord(bytes);
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, "");
    return {
      text: "",
      fault: error instanceof InputError ? `${cause}.` : `It is damaged, or has a password: ${cause}.`,
    };
  }
}
