import { offsetsOf } from "../../core/units.ts";
import type { Identified } from "../corpus/documents.ts";
import { GENE } from "../formats/genetag.ts";
import { checkedMentions, type Mention } from "../formats/offsets.ts";
import type { Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import type { Annotations } from "./annotated-texts.ts";

/**
 * A list such as `Gold.format`. Its spans count from 0 and include their end: in tokens under the first release's ids,
 * and in characters other than spaces under BioCreative II's. A sentence that it lacks has no gene names.
 */
export async function openGenetagSpans(table: Table, warnings: Warnings): Promise<Annotations> {
  const spans = new Map<string, { first: number; last: number; stated: string | undefined }[]>();
  for await (const { cells } of table.rows(warnings)) {
    const [id = "", first, last, stated] = cells;
    spans.set(id, [...(spans.get(id) ?? []), { first: Number(first), last: Number(last), stated }]);
  }
  const unused = new Set(spans.keys());
  function of(document: Identified, heard: Warnings): readonly Mention[] {
    const { id, text } = document;
    unused.delete(id);
    const { toPoints } = offsetsOf(text);
    const pieces = [...text.matchAll(id.startsWith("@@") ? /\S+/g : /\S/gu)];
    const mentions = (spans.get(id) ?? []).map(({ first, last, stated }): Mention => {
      const [opening, closing] = [pieces[first], pieces[last]];
      const end = closing ? closing.index + closing[0].length : text.length + 1;
      return { type: GENE, spans: [[toPoints(opening?.index ?? text.length), toPoints(end)]], stated };
    });
    return checkedMentions(table.name, document, mentions, heard);
  }
  return { file: table.name, of, unused: () => [...unused], size: spans.size };
}
