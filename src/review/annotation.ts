// A text's entities, as one judgement.
import { digestOf } from "../core/hash.ts";
import type { GoldEntity } from "../data/table/table.ts";
import { type Draft, digestOfText, type Judgement, keyOfEntry, wordingOf } from "./judgement.ts";

const ENTITIES = "(entities)";

export interface Annotated {
  /** The digest of the text to the very character, which the offsets need. */
  readonly text: string;
  /** That of the gold which the study itself had for it, where that is known. */
  readonly replaces?: string | undefined;
  readonly entities: readonly GoldEntity[];
}

export const isAnnotation = ({ field }: Pick<Judgement, "field">): boolean => field === ENTITIES;

export function annotate(
  { id, text, ...own }: { readonly id: string; readonly text: string; readonly gold?: unknown },
  entities: readonly GoldEntity[],
  { by, file }: { readonly by: string; readonly file: string },
): Draft[] {
  const annotated: Annotated = {
    text: digestOf(text),
    replaces: "gold" in own ? digestOf(own.gold ?? null) : undefined,
    entities,
  };
  const wording = wordingOf([]);
  const about = { item: id, digest: digestOfText(text), field: ENTITIES, wording: keyOfEntry(wording) };
  const origin = { file, row: id };
  return [
    wording,
    { kind: "judgement", ...about, value: JSON.stringify(annotated), by, sawModel: false, via: "file", origin },
  ];
}
