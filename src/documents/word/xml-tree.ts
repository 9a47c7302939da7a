import { InputError } from "../../core/errors.ts";
import type { Attributes, PartReader } from "../../core/zip-parts.ts";

/** Names have no prefix. */
export interface Element {
  readonly name: string;
  readonly attributes: Attributes;
  readonly children: Element[];
  text: string;
}

const DEEPEST = 200;

/** A whole XML part. */
export class XmlTree implements PartReader {
  readonly root: Element = { name: "", attributes: {}, children: [], text: "" };
  readonly #path = [this.root];

  open(name: string, attributes: Attributes): void {
    const element = { name, attributes, children: [], text: "" };
    this.#path.at(-1)?.children.push(element);
    if (this.#path.push(element) > DEEPEST)
      throw new InputError(`It is nested deeper than the limit of ${DEEPEST} levels.`);
  }

  text(text: string): void {
    const element = this.#path.at(-1);
    if (element) element.text += text;
  }

  close(): void {
    this.#path.pop();
  }
}

export const child = (element: Element | undefined, ...path: readonly string[]): Element | undefined =>
  path.reduce((parent, name) => parent?.children.find((own) => own.name === name), element);

/** The outermost elements of this name, at any depth. */
export const findAll = (element: Element | undefined, name: string): Element[] =>
  element?.children.flatMap((own) => (own.name === name ? own : findAll(own, name))) ?? [];

export function attribute(element: Element | undefined, name = "val"): string | undefined {
  const { attributes = {} } = element ?? {};
  return attributes[name] ?? attributes[Object.keys(attributes).find((key) => key.endsWith(`:${name}`)) ?? name];
}

/** A switch such as `<w:vanish/>` is on unless it says otherwise. Undefined where it is not there. */
export const isOn = (element: Element | undefined): boolean | undefined =>
  element && !/^(?:0|false|off)$/.test(attribute(element) ?? "");
