import { InputError } from "../../core/errors.ts";
import { offsetsOf, unitsOf } from "../../core/units.ts";
import { quoted } from "../../core/words.ts";
import { type Identified, renamer } from "../../data/corpus/documents.ts";
import type { Annotations } from "../../data/gold/annotated-texts.ts";
import { openAnnotationFile } from "../../data/gold/annotations.ts";
import type { DataOptions } from "../../data/options.ts";
import type { GoldEntity } from "../../data/table/table.ts";
import { Warnings } from "../../data/warnings.ts";
import type { LabelSet } from "../labels/label-set.ts";
import { settleTypes, type Typing } from "./entity-types.ts";
import type { Gold } from "./types.ts";

export async function openGoldFile(file: string, data: DataOptions, warnings: Warnings): Promise<Annotations> {
  const [only, ...more] = (
    await openAnnotationFile(file, { id: data["gold-id"], column: data.gold?.[0] }, warnings)
  ).values();
  if (only === undefined || more.length > 0)
    throw new InputError(`${file} has to hold one set of entities to be the gold.`);
  return mapped(only, data);
}

/** Applies ``map``, which a corpus does itself only to the entities of annotated text. */
export function mapped(annotations: Annotations, data: DataOptions): Annotations {
  const rename = renamer(data.map);
  const of = (document: Identified, warnings: Warnings): GoldEntity[] | undefined =>
    annotations.of(document, warnings)?.map((entity) => ({ ...entity, type: rename(entity.type) }));
  return { ...annotations, of };
}

/** Reads the gold once, to settle the types and to check that it is for these documents. */
export async function surveyGold(
  gold: Annotations | undefined,
  documents: AsyncIterable<Identified> | Iterable<Identified>,
  stated: LabelSet | undefined,
  warnings: Warnings,
): Promise<{ typing: Typing; of(document: Identified): Gold | undefined }> {
  const types = new Map<string, number>();
  if (gold) {
    const unheard = new Warnings();
    for await (const document of documents) {
      for (const { type } of gold.of(document, unheard) ?? [])
        if (type !== "") types.set(type, (types.get(type) ?? 0) + 1);
    }
    reportUnused(gold, warnings);
  }
  const typing = settleTypes(stated, types, warnings);
  function of(document: Identified): Gold | undefined {
    const annotated = gold?.of(document, warnings);
    if (gold && annotated === undefined)
      warnings.add(`${gold.file} has no gold for some items, which are not scored.`, quoted(document.id));
    for (const { spans } of annotated ?? []) {
      if (spans.length > 1)
        warnings.add(
          "A discontinuous gold entity counts as one span, from its first start to its last end.",
          document.id,
        );
    }
    const entities = annotated && typing.gold(annotated);
    const { toUtf16 } = offsetsOf(document.text);
    const units = entities?.length ? unitsOf(document.text) : [];
    const [starts, ends] = [new Set(units.map(({ start }) => start)), new Set(units.map(({ end }) => end))];
    for (const { start, end } of entities ?? []) {
      const [from, to] = [toUtf16(start), toUtf16(end)];
      if (starts.has(from) && ends.has(to)) continue;
      const place = `${document.id} at ${start}-${end} (${quoted(document.text.slice(from, to))})`;
      warnings.add(
        "Gold that starts or ends on a space or inside a word can't be quoted by a model. If there is much, check the offsets.",
        place,
      );
    }
    return entities;
  }
  return { typing, of };
}

/** To be called once every document has been looked up. */
export function reportUnused({ file, size, unused }: Annotations, warnings: Warnings): void {
  const ids = unused();
  if (ids.length > 0 && ids.length === size)
    throw new InputError(`No id or text of ${file} is in the data. Its first id is ${quoted(ids[0] ?? "")}.`);
  for (const id of ids) warnings.add(`${file} has items that the data lacks.`, quoted(id));
}
