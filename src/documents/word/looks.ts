// How a run of text is shown, by its own settings and by its styles.
import { attribute, child, type Element, findAll, isOn } from "./xml-tree.ts";

export interface Look {
  /** Hidden, or struck out. */
  readonly isUnseen: boolean;
  readonly isRaised: boolean;
  readonly font: string | undefined;
}

/** Styles can be based on each other in a circle. */
const LONGEST_CHAIN = 20;

export function readStyles(styles: Element | undefined): (run: Element, paragraph: Element | undefined) => Look {
  const byId = new Map(findAll(styles, "style").map((style) => [attribute(style, "styleId"), style]));
  function inherited(reference: Element | undefined, depth = 0): (Element | undefined)[] {
    const style = reference && depth < LONGEST_CHAIN ? byId.get(attribute(reference)) : undefined;
    return style ? [child(style, "rPr"), ...inherited(child(style, "basedOn"), depth + 1)] : [];
  }
  return (run, paragraph) => {
    const nearestFirst = [
      child(run, "rPr"),
      ...inherited(child(run, "rPr", "rStyle")),
      ...inherited(child(paragraph, "pPr", "pStyle")),
    ];
    const setting = (name: string): Element | undefined => nearestFirst.map((own) => child(own, name)).find(Boolean);
    return {
      isUnseen: ["vanish", "strike", "dstrike"].some((name) => isOn(setting(name))),
      isRaised: attribute(setting("vertAlign")) === "superscript",
      font: attribute(setting("rFonts"), "ascii") ?? attribute(setting("rFonts"), "hAnsi"),
    };
  };
}
