// What is typed, ticked or struck out on a page is no part of its drawing.
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { TICKED, UNTICKED } from "../symbols.ts";
import { insertBeside } from "./drawing-order.ts";
import type { Glyph } from "./glyphs.ts";

interface Annotation {
  readonly subtype: string;
  readonly rect: number[];
  readonly annotationFlags: number;
  readonly contentsObj?: { readonly str: string };
  readonly fieldName?: string;
  /** The label that a screen reader says. */
  readonly alternativeText?: string;
  readonly fieldValue?: string | readonly string[] | null;
  readonly checkBox?: boolean;
  readonly radioButton?: boolean;
  /** The value that a box or a radio button stands for. */
  readonly exportValue?: string;
  readonly buttonValue?: string;
  /** A drop-down stores one value, and shows another. */
  readonly options?: readonly { readonly exportValue: string; readonly displayValue: string }[];
  /** Four corners for each line that is marked. */
  readonly quadPoints?: Float32Array | null;
}

const HIDDEN_OR_NOT_VIEWED = 2 | 32;
const USUAL_SIZE = 11;

function shownText(annotation: Annotation): string {
  const { subtype, contentsObj, fieldValue, options, checkBox, radioButton, exportValue, buttonValue } = annotation;
  if (subtype === "FreeText") return contentsObj?.str.replace(/\r\n?/g, "\n") ?? "";
  if (checkBox || radioButton)
    return fieldValue !== "Off" && fieldValue === (exportValue ?? buttonValue) ? TICKED : UNTICKED;
  const shown = (own: string): string => options?.find((option) => option.exportValue === own)?.displayValue ?? own;
  return [fieldValue ?? []].flat().map(shown).join(", ").replace(/\r\n?/g, "\n");
}

/** The page's glyphs with the annotations' among them, and what could not be placed. */
export async function withAnnotations(
  page: PDFPageProxy,
  drawn: readonly Glyph[],
): Promise<{ glyphs: Glyph[]; gaps: string[] }> {
  const all: Annotation[] = await page.getAnnotations();
  const shown = all.filter(({ annotationFlags }) => !(annotationFlags & HIDDEN_OR_NOT_VIEWED));
  function boxOf(corners: number[]): Record<"left" | "right" | "top" | "bottom", number> {
    const [a = 0, b = 0, c = 0, d = 0] = page.getViewport({ scale: 1 }).convertToViewportRectangle(corners);
    return { left: Math.min(a, c), right: Math.max(a, c), top: Math.min(b, d), bottom: Math.max(b, d) };
  }
  const struck = shown
    .filter(({ subtype }) => subtype === "StrikeOut")
    .flatMap(({ rect, quadPoints }) =>
      quadPoints
        ? Array.from({ length: quadPoints.length / 8 }, (_, i) => [0, 1, 6, 7].map((j) => quadPoints[8 * i + j] ?? 0))
        : [rect],
    )
    .map(boxOf);
  const glyphs = drawn.filter(({ x, y, width }) =>
    struck.every(
      ({ left, right, top, bottom }) => x + width / 2 < left || x + width / 2 > right || y < top || y > bottom,
    ),
  );

  const gaps = shown.some(({ subtype, contentsObj }) => subtype === "Text" && contentsObj?.str) ? ["a comment"] : [];
  if (shown.some(({ subtype }) => subtype === "Ink")) gaps.push("handwriting");
  for (const annotation of shown) {
    const text = shownText(annotation);
    if (text.trim() === "") continue;
    const { left, right, top, bottom } = boxOf(annotation.rect);
    const beside = drawn.filter(({ y, text }) => y > top && y <= bottom + 2 && text.trim() !== "");
    const line = beside.reduce<Glyph | undefined>((first, own) => (first && first.y <= own.y ? first : own), undefined);
    const isBox = text === TICKED || text === UNTICKED;
    // With no words on its line, the field's own name has to say what it is.
    const name = line ? undefined : annotation.alternativeText || annotation.fieldName;
    if (isBox && !line && !annotation.alternativeText) gaps.push("a tick box with no words beside it");
    insertBeside(glyphs, {
      text: name === undefined ? ` ${text} ` : isBox ? `${text} ${name}` : `${name}: ${text}`,
      x: left,
      y: line?.y ?? Math.min(bottom, top + USUAL_SIZE),
      width: Math.min(right - left, (text.length * USUAL_SIZE) / 2),
      size: line?.size ?? USUAL_SIZE,
      turns: 0,
    });
  }
  return { glyphs, gaps };
}
