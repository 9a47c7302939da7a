export interface DocumentText {
  readonly text: string;
  /** Why there is none. */
  readonly fault?: string;
  /** The parts that the text lacks, such as "page 2, a picture". */
  readonly gaps?: readonly string[];
}

export const NEEDS_OCR = "Run OCR on it first, as with Acrobat or OCRmyPDF.";

/** A picture that covers this share of a page may hold text. A smaller one is taken for a logo or a signature. */
export const TELLING_PICTURE = 0.15;

/** Beside such a picture, fewer letters than this are a stamp or a caption, and the page is a scan. */
export const STAMP = 120;

export const countLetters = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, "").length;
