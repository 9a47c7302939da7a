// The text of a PDF or a Word file. unpdf is pinned, since its later versions need Node.js 22.
import { readFile } from "node:fs/promises";
import { messageOf, unreadable } from "../../core/errors.ts";
import { listed } from "../../core/words.ts";

export const DOCUMENT = /\.(pdf|docx)$/i;

export interface DocumentText {
  readonly text: string;
  /** Why there is none. */
  readonly fault?: string;
  /** What the text lacks. */
  readonly gap?: string;
}

/** A scanned page may have this many letters all the same, from a stamp or a fax's header. */
const STAMP = 200;

const NEEDS_OCR = "Run OCR on it first, as with Acrobat or OCRmyPDF.";

/** Node.js 20 lacks it, and then PDF.js silently ends a page's drawing at its first font. */
function transferToFixedLength(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
  const copy = new Uint8Array(length);
  copy.set(new Uint8Array(this).subarray(0, length));
  return copy.buffer;
}

interface Annotation {
  readonly fieldName?: string;
  /** The label that a screen reader says. */
  readonly alternativeText?: string;
  readonly fieldValue?: string | readonly string[] | null;
  /** A drop-down stores one value, and shows another. */
  readonly options?: readonly { readonly exportValue: string; readonly displayValue: string }[];
  readonly hidden?: boolean;
}

/** What is typed into a fillable form is no part of its page's text. A box that is not ticked has the value Off. */
function typedIn(annotations: readonly Annotation[]): string[] {
  const lines = annotations.flatMap(({ fieldName, alternativeText, fieldValue, options, hidden }) => {
    const shown = (own: string): string => options?.find(({ exportValue }) => exportValue === own)?.displayValue ?? own;
    const value = [fieldValue ?? []].flat().map(shown).join(", ");
    return hidden || value === "" || value === "Off" ? [] : `${alternativeText || fieldName}: ${value}`;
  });
  return [...new Set(lines)];
}

async function pdfText(bytes: Uint8Array): Promise<DocumentText> {
  if (!("transferToFixedLength" in ArrayBuffer.prototype))
    Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
      value: transferToFixedLength,
      writable: true,
      configurable: true,
    });
  const { extractText, getDocumentProxy, getResolvedPDFJS } = await import("unpdf");
  const { OPS } = await getResolvedPDFJS();
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  try {
    const { text: pages } = await extractText(pdf);
    const scanned: number[] = [];
    for (const [i, text] of pages.entries()) {
      const page = await pdf.getPage(i + 1);
      pages[i] = [text, ...typedIn(await page.getAnnotations())].join("\n");
      if (text.trim().length >= STAMP) continue;
      const { fnArray, argsArray } = await page.getOperatorList();
      // A logo is an image too, but not one of a page's size.
      const [, , width = 0, height = 0] = page.view;
      const isScan = (op: number, j: number): boolean =>
        (op === OPS.paintImageXObject && argsArray[j][1] * argsArray[j][2] >= (width * height) / 2) ||
        op === OPS.paintImageMaskXObject;
      if (fnArray.some(isScan)) scanned.push(i + 1);
    }
    const text = pages.join("\n\n").trim();
    if (text === "" || scanned.length === pages.length)
      return { text: "", fault: `It is a scanned PDF, with no text layer. ${NEEDS_OCR}` };
    return scanned.length > 0 ? { text, gap: `page ${listed(scanned, 3)}` } : { text };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** A part of a Word file, as mammoth reads it. */
interface WordPart {
  readonly type: string;
  readonly value?: string;
  readonly isStrikethrough?: boolean;
  readonly children?: readonly WordPart[];
}

const AFTER: Readonly<Record<string, string>> = { paragraph: "\n\n", tableRow: "\n", break: "\n", tab: "\t" };

/** mammoth's own plain text drops line breaks, and parts a table's cells from their row. */
function textIn({ type, value = "", children = [], isStrikethrough }: WordPart): string {
  if (isStrikethrough) return "";
  const inner =
    type === "tableRow" ? children.map((cell) => textIn(cell).trim()).join("\t") : children.map(textIn).join("");
  return value + inner + (AFTER[type] ?? "");
}

async function wordText(buffer: Buffer): Promise<DocumentText> {
  let value = "";
  function transformDocument(document: WordPart): WordPart {
    value = textIn(document);
    return { ...document, children: [] };
  }
  await (await import("mammoth")).default.convertToHtml({ buffer }, { transformDocument });
  return value.trim() === ""
    ? { text: "", fault: `It has no text. If it holds a scan: ${NEEDS_OCR}` }
    : { text: value.trim() };
}

/** One damaged file among thousands is left out with its reason, and stops nothing. */
export async function readDocument(path: string): Promise<DocumentText> {
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
  try {
    return await (/\.pdf$/i.test(path) ? pdfText(new Uint8Array(bytes)) : wordText(bytes));
  } catch (error) {
    return { text: "", fault: `It is damaged, or has a password: ${messageOf(error).replace(/\.$/, "")}.` };
  }
}
