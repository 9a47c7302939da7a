// Follows a page's drawing, for the place of each character. PDF.js's own text has lost what tells spaced letters from
// words, and a symbol's font.
import { OPS, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { asShown } from "../symbols.ts";

/** In points on the page as it is shown, from the top left. `y` is the baseline. */
export interface Glyph {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly size: number;
  /** Quarter turns from upright. Its place is on the page as it has to be turned to read it. */
  readonly turns: number;
}

/** The bounds of a path that is painted. */
export interface Shape extends Readonly<Record<"left" | "right" | "top" | "bottom", number>> {
  readonly isOutline: boolean;
  /** Whether it is made of straight lines, of which one is slanted. */
  readonly isTick: boolean;
}

type Matrix = readonly [number, number, number, number, number, number];

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const shift = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];

/** `inner` is applied first. */
function compose([a, b, c, d, e, f]: Matrix, inner: Matrix): Matrix {
  const [g, h, i, j, k, l] = inner;
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

interface Font {
  readonly name?: string;
  readonly fontMatrix?: readonly number[];
}

/** A character, or a step back in thousandths of the font's size. */
type Shown = number | { readonly unicode: string; readonly width: number; readonly isSpace: boolean } | null;

interface State {
  page: Matrix;
  font: Font;
  size: number;
  letterSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
}

/** Wider spacing than this share of the size is how some programs get from one column to the next. */
const WIDEST_TRACKING = 0.5;
/** The height of a glyph in the usual units of a font. */
const USUAL_UNIT = 0.001;

/** A box or a tick takes fewer. */
const MOST_PATH_NUMBERS = 200;
const OUTLINING = new Set<number | undefined>([
  OPS.stroke,
  OPS.closeStroke,
  OPS.fillStroke,
  OPS.eoFillStroke,
  OPS.closeFillStroke,
]);
const FILLING = new Set<number | undefined>([OPS.fill, OPS.eoFill]);

class Pen {
  readonly glyphs: Glyph[] = [];
  readonly shapes: Shape[] = [];
  /** The area of the pictures. One is drawn as a square of one unit that is stretched to its size. */
  pictures = 0;
  state: State;
  readonly #saved: State[] = [];
  #line = IDENTITY;
  #text = IDENTITY;

  constructor(page: Matrix) {
    this.state = { page, font: {}, size: 0, letterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 };
  }

  save(): void {
    this.#saved.push({ ...this.state });
  }

  restore(): void {
    this.state = this.#saved.pop() ?? this.state;
  }

  transform(matrix: Matrix): void {
    this.state.page = compose(this.state.page, matrix);
  }

  startLine(matrix: Matrix): void {
    this.#line = matrix;
    this.#text = matrix;
  }

  move(x: number, y: number): void {
    this.startLine(compose(this.#line, shift(x, y)));
  }

  show(items: readonly Shown[]): void {
    const { page, font, size, letterSpacing, wordSpacing, stretch, rise } = this.state;
    for (const item of items) {
      if (item === null) continue;
      const own =
        typeof item === "number" ? (-item / 1000) * size : item.width * (font.fontMatrix?.[0] ?? USUAL_UNIT) * size;
      const spacing = typeof item === "number" ? 0 : letterSpacing + (item.isSpace ? wordSpacing : 0);
      if (typeof item !== "number") {
        const width = (own + (letterSpacing <= WIDEST_TRACKING * size ? letterSpacing : 0)) * stretch;
        this.#place(item.unicode, compose(compose(page, this.#text), shift(0, rise)), width);
      }
      this.#text = compose(this.#text, shift((own + spacing) * stretch, 0));
    }
  }

  /** `numbers` are the steps' points, or for a rectangle its corner and size. */
  trace(steps: readonly number[], numbers: readonly number[], isOutline: boolean): void {
    const [x = 0, y = 0, width = 0, height = 0] = numbers;
    const isRectangle = steps.includes(OPS.rectangle);
    if (numbers.length > (isRectangle ? 8 : MOST_PATH_NUMBERS)) return;
    const own = isRectangle ? [x, y, x + width, y + height] : numbers;
    const points = Array.from({ length: own.length >> 1 }, (_, i) =>
      compose(this.state.page, shift(own[2 * i] ?? 0, own[2 * i + 1] ?? 0)),
    );
    const [xs, ys] = [points.map((point) => point[4]), points.map((point) => point[5])];
    const isStraight = steps.every((step) => step === OPS.moveTo || step === OPS.lineTo || step === OPS.closePath);
    const isSlanted = (i: number): boolean => [xs, ys].every((all) => Math.abs((all[i] ?? 0) - (all[i - 1] ?? 0)) > 1);
    this.shapes.push({
      left: Math.min(...xs),
      right: Math.max(...xs),
      top: Math.min(...ys),
      bottom: Math.max(...ys),
      // A frame may be filled between two rectangles.
      isOutline: isOutline || (isRectangle && numbers.length === 8),
      isTick: isStraight && steps.some((step, i) => step === OPS.lineTo && isSlanted(i)),
    });
  }

  #place(unicode: string, [a, b, c, d, x, y]: Matrix, width: number): void {
    const { font, size } = this.state;
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
    const [cos = 1, sin = 0] =
      [
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ][turns] ?? [];
    // A slanted text is a watermark, such as "COPY", and would cut through the lines.
    const isSlanted = Math.abs(b * cos - a * sin) > 0.2 * Math.hypot(a, b);
    // A font of drawn glyphs has units of its own, and often a size of 1.
    const unit = Math.min(Math.abs(font.fontMatrix?.[3] ?? USUAL_UNIT) / USUAL_UNIT, Math.abs(size) < 2 ? 80 : 1);
    this.glyphs.push({
      text: asShown(unicode, font.name).replace(/[\ufb00-\ufb06\u2f00-\u2fdf]/g, (joined) => joined.normalize("NFKC")),
      x: x * cos + y * sin,
      y: y * cos - x * sin,
      width: Math.abs(width) * Math.hypot(a, b),
      size: Math.abs(size) * Math.hypot(c, d) * Math.max(1, unit),
      turns: isSlanted ? -1 : turns,
    });
  }
}

const NUMERIC_SETTINGS = new Map<number, "letterSpacing" | "wordSpacing" | "leading" | "rise">([
  [OPS.setCharSpacing, "letterSpacing"],
  [OPS.setWordSpacing, "wordSpacing"],
  [OPS.setLeading, "leading"],
  [OPS.setTextRise, "rise"],
]);

/** No text or line is drawn at such a scale, so it is a picture's, even where the picture itself is not unpacked. */
const LEAST_PICTURE_AREA = 2500;
const WITHOUT_ANNOTATIONS = 0;

/** The page's characters and shapes, and the share of it that pictures cover. */
export async function readGlyphs(page: PDFPageProxy): Promise<{ glyphs: Glyph[]; shapes: Shape[]; pictured: number }> {
  const { transform, width, height } = page.getViewport({ scale: 1 });
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: WITHOUT_ANNOTATIONS });
  const pen = new Pen(transform as unknown as Matrix);
  async function setFont([id, size]: readonly [string, number]): Promise<void> {
    const font = await new Promise<Font | string>((resolve) => page.commonObjs.get(id, resolve));
    pen.state = { ...pen.state, font: typeof font === "string" ? {} : font, size };
  }
  for (const [i, operation] of fnArray.entries()) {
    const values = argsArray[i];
    const setting = NUMERIC_SETTINGS.get(operation);
    if (setting) pen.state[setting] = values[0];
    switch (operation) {
      case OPS.save:
        pen.save();
        break;
      case OPS.paintFormXObjectBegin:
        pen.save();
        pen.transform(values[0] ?? IDENTITY);
        break;
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        pen.restore();
        break;
      case OPS.transform: {
        pen.transform(values);
        const [a, b, c, d] = pen.state.page;
        const area = Math.abs(a * d - b * c);
        if (area >= LEAST_PICTURE_AREA) pen.pictures += area;
        break;
      }
      case OPS.beginText:
        pen.startLine(IDENTITY);
        break;
      case OPS.setTextMatrix:
        pen.startLine(values);
        break;
      case OPS.setLeadingMoveText:
        pen.state.leading = -values[1];
        pen.move(values[0], values[1]);
        break;
      case OPS.moveText:
        pen.move(values[0], values[1]);
        break;
      case OPS.nextLine:
        pen.move(0, -pen.state.leading);
        break;
      case OPS.setHScale:
        pen.state.stretch = values[0] / 100;
        break;
      case OPS.setFont:
        await setFont(values);
        break;
      case OPS.setGState:
        for (const [key, value] of values[0]) if (key === "Font") await setFont(value);
        break;
      case OPS.constructPath:
        if (OUTLINING.has(fnArray[i + 1]) || FILLING.has(fnArray[i + 1]))
          pen.trace(values[0], values[1], OUTLINING.has(fnArray[i + 1]));
        break;
      case OPS.showText:
        pen.show(values[0]);
        break;
    }
  }
  const isOnPage = ({ x, y, turns }: Glyph): boolean =>
    turns !== 0 || (y >= 0 && y <= height && x >= -width && x <= 2 * width);
  return { glyphs: pen.glyphs.filter(isOnPage), shapes: pen.shapes, pictured: pen.pictures / (width * height) };
}
