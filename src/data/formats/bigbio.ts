import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { About, Records, Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable, joinPassages } from "./annotated.ts";

const offset = z.union([z.int(), z.bigint()]).transform(Number);
const parts = { text: z.array(z.string()), offsets: z.array(z.tuple([offset, offset])) };
const id = z.union([z.string(), z.number(), z.bigint()]).transform(String).nullish();

const knowledgeBase = z.object({
  id,
  document_id: id,
  passages: z.array(z.object(parts)),
  entities: z.array(z.object({ type: z.string(), ...parts })).nullish(),
});

/** Whether a record is in BigBio's `kb` schema. */
export function isKnowledgeBase(record: unknown): boolean {
  return typeof record === "object" && record !== null && "passages" in record && "entities" in record;
}

export function knowledgeBaseTable(about: About, records: Records): Table {
  async function* read(): AsyncIterable<AnnotatedText> {
    for await (const [record, number] of records()) {
      const { data, error } = knowledgeBase.safeParse(record);
      if (error) {
        const cause = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`)[0];
        throw new InputError(`${about.name}, ${about.unit} ${number}, is not in BigBio's kb schema (${cause}).`);
      }
      const mentions = (data.entities ?? []).map(({ type, offsets, text }) => ({
        type,
        spans: offsets,
        stated: text.join(" "),
      }));
      const passages = data.passages.flatMap(({ text, offsets }) =>
        text.map((part, i) => ({ text: part, start: offsets[i]?.[0] ?? -1 })),
      );
      yield { number, id: data.document_id ?? data.id ?? "", text: joinPassages(passages, mentions), mentions };
    }
  }
  return annotatedTable({ ...about, facts: { ...about.facts, schema: "BigBio kb" } }, read);
}
