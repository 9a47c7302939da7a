import { SaxesParser } from "saxes";
import { InputError } from "../../core/errors.ts";
import { limits, nestedTooDeep, rowTooLong } from "../files/limits.ts";
import type { TextSource } from "../files/text-source.ts";

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: (XmlElement | string)[];
}

/**
 * Streams the elements with these names, each whole and with its line. The parser never opens a DTD and knows only
 * XML's five entities, so a file can't make it read anything else.
 */
export async function* xmlRecords(source: TextSource, names: readonly string[]): AsyncIterable<[XmlElement, number]> {
  const parser = new SaxesParser();
  const found: [XmlElement, number][] = [];
  const open: XmlElement[] = [];
  let [depth, line, sinceRecord] = [0, 1, 0];
  parser.on("error", (error) => {
    const cause = error.message.replace(/^\d+:\d+: |\.$/g, "");
    const hint = /unclosed|unexpected end/.test(cause) ? " Is the file cut short?" : "";
    throw new InputError(`${source.name}, line ${parser.line}, is not well-formed XML: ${cause}.${hint}`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > limits.nesting) throw nestedTooDeep(`${source.name}, line ${parser.line},`);
    if (open.length === 0 && !names.includes(name)) return;
    if (open.length === 0) line = parser.line;
    const element = { name, attributes, children: [] };
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => {
    depth -= 1;
    const element = open.pop();
    if (element && open.length === 0) found.push([element, line]);
  });
  for (const event of ["text", "cdata"] as const) parser.on(event, (text) => open.at(-1)?.children.push(text));

  let started = false;
  for await (const chunk of source.text()) {
    parser.write(started ? chunk : chunk.trimStart());
    started ||= chunk.trim() !== "";
    sinceRecord = found.length > 0 ? 0 : sinceRecord + chunk.length;
    if (sinceRecord > limits.rowCharacters) throw rowTooLong(`${source.name}, line ${line}, starts a record that`);
    yield* found.splice(0);
  }
  parser.close();
}

/** The elements at a path such as `Article/Abstract/AbstractText`. */
export function select(element: XmlElement, path: string): XmlElement[] {
  return path
    .split("/")
    .reduce(
      (parents, name) =>
        parents.flatMap(({ children }) =>
          children.flatMap((child) => (typeof child !== "string" && child.name === name ? [child] : [])),
        ),
      [element],
    );
}

export function textOf(node: XmlElement | string | undefined): string {
  return typeof node === "string" ? node : (node?.children.map(textOf).join("") ?? "");
}
