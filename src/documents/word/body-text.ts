// Word's paragraphs and tables as text. An element that is not known here is read for whatever it holds.
import { TELLING_PICTURE } from "../document-text.ts";
import { asShown, raised, TICKED, UNTICKED } from "../symbols.ts";
import { tableText } from "../table-text.ts";
import type { Look } from "./looks.ts";
import { attribute, child, type Element, findAll, isOn } from "./xml-tree.ts";

/** What a body refers to in the rest of its file. */
export interface Surroundings {
  lookOf(run: Element, paragraph: Element | undefined): Look;
  note(kind: string, id: string | undefined): Element | undefined;
  /** The text of a file that is embedded under this relation's id. */
  embedded(id: string | undefined): string;
  leaveUnread(part: string): void;
}

const SIGNS: Readonly<Record<string, string>> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** Settings, deleted text, a field's instruction, the copy of a drawing for older programs, and a reading aid. */
const UNSHOWN = /Pr$|^(?:del|moveFrom|instrText|delText|Fallback|rt)$/;
/** A4, in the 360,000 units to a centimetre that a drawing has. */
const PAGE_AREA = 21 * 29.7 * 360_000 ** 2;

export class BodyReader {
  readonly #around: Surroundings;
  #paragraph: Element | undefined;
  /** Text boxes and notes, which follow the paragraph that they hang on. */
  #asides: string[] = [];
  /** For each field that is open, whether its instruction has ended and its result begun. */
  readonly #fields: boolean[] = [];
  #notes = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  /** Each paragraph and table ends in a blank line. */
  read(parent: Element | undefined): string {
    return parent?.children.map((element) => this.#readOne(element)).join("") ?? "";
  }

  #readOne(element: Element): string {
    const { name } = element;
    if (UNSHOWN.test(name)) return "";
    if (name === "p") return this.#readParagraph(element);
    if (name === "r") return this.#readRun(element);
    if (name === "tbl") return `${tableText(this.#readRows(element))}\n`;
    if (name === "sdt") return this.#readControl(element);
    if (name === "altChunk") return `${this.#around.embedded(attribute(element, "id"))}\n\n`;
    if (name === "f") return `${this.read(child(element, "num"))}/${this.read(child(element, "den"))}`;
    return name === "sup" ? raised(this.read(element)) : this.read(element);
  }

  #readParagraph(paragraph: Element): string {
    const outer = { paragraph: this.#paragraph, asides: this.#asides };
    this.#paragraph = paragraph;
    this.#asides = [];
    const text = [`${this.read(paragraph)}\n\n`, ...this.#asides].join("");
    this.#paragraph = outer.paragraph;
    this.#asides = outer.asides;
    return text;
  }

  /** A cell that is merged downwards holds for each of its rows. */
  #readRows(table: Element): string[][] {
    let above: string[] = [];
    const shown = findAll(table, "tr").filter((row) => !child(row, "trPr", "del"));
    return shown.map((row) => {
      above = findAll(row, "tc").map((cell, i) => {
        const merge = child(cell, "tcPr", "vMerge");
        return merge && attribute(merge) !== "restart" ? (above[i] ?? "") : this.read(cell).trim();
      });
      return above;
    });
  }

  #readControl(control: Element): string {
    const box = child(control, "sdtPr", "checkbox");
    const content = child(control, "sdtContent");
    const ending = findAll(content, "p").length > 0 ? "\n\n" : "";
    if (box) return (isOn(child(box, "checked")) ? TICKED : UNTICKED) + ending;
    // "Choose an item." is no answer.
    return isOn(child(control, "sdtPr", "showingPlcHdr")) ? ending : this.read(content);
  }

  #readRun(run: Element): string {
    const { isUnseen, isRaised, font } = this.#around.lookOf(run, this.#paragraph);
    let text = "";
    for (const part of run.children) {
      if (part.name === "fldChar") text += this.#followField(part);
      else if (isUnseen || !this.#fields.every(Boolean)) continue;
      else if (part.name !== "t") text += this.#readInRun(part);
      else text += isRaised ? raised(asShown(part.text, font)) : asShown(part.text, font);
    }
    return isUnseen ? "" : text;
  }

  #readInRun(part: Element): string {
    const { name } = part;
    if (name === "sym")
      return asShown(
        String.fromCodePoint(Number.parseInt(attribute(part, "char") ?? "20", 16)),
        attribute(part, "font"),
      );
    if (name === "footnoteReference" || name === "endnoteReference") {
      const mark = raised(String(++this.#notes));
      const note = this.#around.note(name.replace("Reference", ""), attribute(part, "id"));
      this.#asides.push(`${mark} ${new BodyReader({ ...this.#around, note: () => undefined }).read(note).trim()}\n\n`);
      return mark;
    }
    if (name === "commentReference") this.#around.leaveUnread("a comment");
    if (name === "object") this.#around.leaveUnread("an embedded object");
    if (!/^(?:drawing|pict|AlternateContent)$/.test(name)) return SIGNS[name] ?? this.#readOne(part);
    this.#readDrawing(name === "AlternateContent" ? child(part, "Choice") : part);
    return "";
  }

  #readDrawing(drawing: Element | undefined): void {
    const boxes = findAll(drawing, "txbxContent");
    for (const box of boxes) this.#asides.push(this.read(box));
    const [extent] = findAll(drawing, "extent");
    const area = Number(attribute(extent, "cx")) * Number(attribute(extent, "cy"));
    if (boxes.length === 0 && area >= TELLING_PICTURE * PAGE_AREA) this.#around.leaveUnread("a picture");
  }

  /** An older form's box or drop-down has its value in its settings, and no text. */
  #followField(mark: Element): string {
    const step = attribute(mark, "fldCharType");
    if (step !== "begin") this.#fields.pop();
    if (step !== "end") this.#fields.push(step === "separate");
    const box = child(mark, "ffData", "checkBox");
    if (box) return (isOn(child(box, "checked")) ?? isOn(child(box, "default"))) ? TICKED : UNTICKED;
    const list = child(mark, "ffData", "ddList");
    const chosen = Number(attribute(child(list, "result") ?? child(list, "default")) ?? 0);
    return attribute(findAll(list, "listEntry")[chosen]) ?? "";
  }
}
