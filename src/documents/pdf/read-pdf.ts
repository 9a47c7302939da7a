import { createRequire } from "node:module";
import { dirname } from "node:path";
import { getDocument, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { countLetters, type DocumentText, NEEDS_OCR, STAMP, TELLING_PICTURE } from "../document-text.ts";
import { withAnnotations } from "./annotations.ts";
import { findSections } from "./drawing-order.ts";
import { withDrawnMarks } from "./drawn-marks.ts";
import { readGlyphs } from "./glyphs.ts";
import { findLines, type Line, lineText } from "./lines.ts";
import { findMargins, type PageLines, withoutPageNumber } from "./margins.ts";
import { readInOrder } from "./reading-order.ts";
import { unwrap } from "./unwrap.ts";

interface Page extends PageLines {
  /** Its lines, by the parts that are read one after the other. */
  readonly sections: readonly Line[][];
  /** What is written in another direction than the most of it. */
  readonly sideways: readonly string[];
  /** The share of the page that pictures cover. */
  readonly pictured: number;
  readonly gaps: readonly string[];
}

const MOST_PAGES = 1000;
/** A picture of this share of the page, with text all over it, is a scan that has been through OCR, or a letterhead. */
const BACKGROUND = 0.7;

async function readPage(page: PDFPageProxy): Promise<Page> {
  const drawn = await readGlyphs(page);
  const { glyphs: typed, gaps } = await withAnnotations(page, drawn.glyphs);
  const glyphs = withDrawnMarks(typed, drawn.shapes);
  const { height } = page.getViewport({ scale: 1 });
  page.cleanup();
  const level = glyphs.filter(({ turns }) => turns >= 0);
  const [main = [], ...others] = [...grouped(level, ({ turns }) => turns).values()].sort((a, b) => b.length - a.length);
  const slanted = glyphs.flatMap(({ turns, text }) => (turns < 0 ? text : [])).join("");
  const unnamed = glyphs.filter(({ text }) => /[\p{Co}\ufffd]|[^\P{Cc}\s]/u.test(text)).length;
  const sections = findSections(main).map(findLines);
  return {
    sections,
    lines: sections.flat().sort((a, b) => a.y - b.y),
    height: main[0]?.turns ? Number.NaN : height,
    sideways: [...others.map((own) => readInOrder(findLines(own))), slanted.trim()].filter(Boolean),
    pictured: drawn.pictured,
    gaps: [...gaps, ...(unnamed > 0 ? ["characters that their font doesn't name"] : [])],
  };
}

async function readPages(data: Uint8Array): Promise<Page[]> {
  const home = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json"));
  const task = getDocument({
    data,
    verbosity: 0,
    isEvalSupported: false,
    // Unpacking a scan takes a second, and only its size matters here.
    maxImageSize: 1,
    cMapUrl: `${home}/cmaps/`,
    standardFontDataUrl: `${home}/standard_fonts/`,
  });
  try {
    const pdf = await task.promise;
    if (pdf.numPages > MOST_PAGES) throw new InputError(`It has more than the limit of ${MOST_PAGES} pages.`);
    const pages: Page[] = [];
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await readPage(await pdf.getPage(number)));
    return pages;
  } finally {
    await task.destroy();
  }
}

export async function readPdf(data: Uint8Array): Promise<DocumentText> {
  const pages = await readPages(data);
  const margins = findMargins(pages);
  // The first page's head stays, since it often says what the report is.
  const isBody = (line: Line, page: Page): boolean =>
    !margins.has(line) || (page === pages[0] && line.y < page.height / 2);
  const bodies = pages.flatMap((page) =>
    page.sections.map((lines) => readInOrder(lines.filter((line) => isBody(line, page)))),
  );

  const isInMiddle = ({ y }: Line, { height }: Page): boolean => !(y < 0.1 * height || y > 0.85 * height);
  const isScan = (page: Page): boolean =>
    page.pictured >= TELLING_PICTURE &&
    countLetters(
      page.lines
        .filter((line) => isInMiddle(line, page))
        .map(lineText)
        .join(""),
    ) < STAMP;
  const isUnread = (page: Page): boolean =>
    page.lines.length === 0 || (isScan(page) && page.pictured >= BACKGROUND / 2);
  if (pages.every(isUnread)) return { text: "", fault: `It is a scanned PDF, with no text layer. ${NEEDS_OCR}` };
  const gaps = pages.flatMap((page, i) => {
    const hasPicture = isScan(page) || (page.pictured >= TELLING_PICTURE && page.pictured < BACKGROUND);
    return [...new Set([...(hasPicture ? ["a picture"] : []), ...page.gaps])].map((gap) => `page ${i + 1}, ${gap}`);
  });

  const kept = new Set(pages[0]?.lines.filter((line) => isBody(line, pages[0] as Page)).map(withoutPageNumber));
  const asides = new Set([...Array.from(margins, withoutPageNumber), ...pages.flatMap(({ sideways }) => sideways)]);
  const rest = [...asides].filter((aside) => aside !== "" && !kept.has(aside));
  return { text: [unwrap(bodies.filter(Boolean).join("\n")), ...rest].join("\n\n").trim(), gaps };
}
