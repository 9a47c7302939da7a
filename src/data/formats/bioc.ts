import { aboutText, type TextSource } from "../files/text-source.ts";
import type { Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable, joinPassages } from "./annotated.ts";
import type { Mention } from "./offsets.ts";
import { select, textOf, type XmlElement, xmlRecords } from "./xml.ts";

export function openBioc(source: TextSource): Table {
  async function* read(): AsyncIterable<AnnotatedText> {
    for await (const [document, number] of xmlRecords(source, ["document"])) {
      const paths = ["annotation", "passage/annotation", "passage/sentence/annotation"];
      const mentions = paths.flatMap((path) => select(document, path)).flatMap(mentionOf);
      const passages = select(document, "passage")
        .flatMap((passage) => (select(passage, "text").length > 0 ? [passage] : select(passage, "sentence")))
        .map((part) => ({ start: Number(textOf(select(part, "offset")[0])), text: textOf(select(part, "text")[0]) }));
      yield { number, id: textOf(select(document, "id")[0]).trim(), text: joinPassages(passages, mentions), mentions };
    }
  }
  return annotatedTable(aboutText(source, "bioc"), read);
}

/** An annotation with no location is about the whole document, and is no entity. */
function mentionOf(annotation: XmlElement): Mention[] {
  const spans = select(annotation, "location").map(({ attributes }): [number, number] => [
    Number(attributes.offset),
    Number(attributes.offset) + Number(attributes.length),
  ]);
  const type = textOf(select(annotation, "infon").find(({ attributes }) => attributes.key === "type")).trim();
  const [stated] = select(annotation, "text").map(textOf);
  return spans.length === 0 ? [] : [{ type: type || "Entity", spans, stated }];
}
