import { InputError } from "../../core/errors.ts";
import { aboutText, linesOf, type TextSource } from "../files/text-source.ts";
import type { Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable } from "./annotated.ts";
import type { Mention } from "./offsets.ts";

export function openPubtator(source: TextSource): Table {
  async function* read(): AsyncIterable<AnnotatedText> {
    let open: { number: number; id: string; text: string; mentions: Mention[] } | undefined;
    for await (const [line, number] of linesOf(source)) {
      if (line.trim() === "") continue;
      const [, id, part, text = ""] = /^([^|\t]+)\|([ta])\|(.*)$/s.exec(line) ?? [];
      const [owner, start = "", end = "", stated, type] = line.split("\t");
      const fault = (cause: string): InputError => new InputError(`${source.name}, line ${number}, ${cause}.`);
      if (id !== undefined && part === "t") {
        if (open) yield open;
        open = { number, id, text, mentions: [] };
      } else if (id === undefined && end === "") {
        throw fault("is not a PubTator title, abstract, mention or relation");
      } else if (open === undefined || (id ?? owner) !== open.id) {
        throw fault(`belongs to ${id ?? owner}, but doesn't follow that document's title`);
      } else if (id !== undefined) {
        // Offsets count the title, one space and the abstract.
        open.text += text === "" ? "" : ` ${text}`;
      } else if (/^\d+$/.test(start)) {
        if (!/^\d+$/.test(end) || !type) throw fault("is a mention that lacks its end, text or type");
        open.mentions.push({ type: type.trim(), spans: [[Number(start), Number(end)]], stated });
      }
    }
    if (open) yield open;
  }
  return annotatedTable(aboutText(source, "pubtator"), read);
}
