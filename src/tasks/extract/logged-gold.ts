// Entities that are given to a finished run go to the log. They have one gold, so an item's last annotation stands.
import { at } from "../../core/at.ts";
import { digestOf } from "../../core/hash.ts";
import { textIn } from "../../core/item.ts";
import { renamer, storedTexts } from "../../data/corpus/documents.ts";
import { pathsOf, stemOf } from "../../data/options.ts";
import type { GoldEntity } from "../../data/table/table.ts";
import { Warnings } from "../../data/warnings.ts";
import { type Annotated, annotate, isAnnotation } from "../../review/annotation.ts";
import { digestOfText } from "../../review/judgement.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import type { TaskKind } from "../task.ts";
import { settleTypes } from "./entity-types.ts";
import { openGoldFile, surveyGold } from "./gold.ts";
import type { ExtractOptions } from "./options.ts";
import { checkGoldKeys } from "./prepare.ts";

type Extract = Required<TaskKind<ExtractOptions>>;

export const takeGold: Extract["takeGold"] = async ({ data, types }, items, log) => {
  checkGoldKeys(data);
  const [file, warnings] = [at(pathsOf(data["gold-file"]), 0), new Warnings()];
  const source = await openGoldFile(file, data, warnings);
  const survey = await surveyGold(
    source,
    storedTexts(items, data.id).documents(warnings),
    parseLabels(types),
    warnings,
  );
  const by = log.personNamed(data["gold-by"]?.[0] ?? stemOf({ file }));
  const last = new Map(
    log.judgements.filter(isAnnotation).map(({ item, digest, by, value }) => [digest + item, by + value]),
  );
  const drafts = Array.from(items(), ({ id, input, gold }) => {
    const text = textIn(input);
    // The log has every type, in case the study comes to ask for more.
    const entities = survey.of({ id, text }) && source.of({ id, text }, new Warnings());
    const own = entities ? annotate({ id, text, gold }, entities, { by, file }) : [];
    return own.some((draft) => "value" in draft && by + draft.value === last.get(digestOfText(text) + id)) ? [] : own;
  });
  return { drafts: drafts.flat(), notices: warnings.messages };
};

export const loggedGold: Extract["loggedGold"] = ({ types, data }) => {
  const [typing, rename] = [settleTypes(parseLabels(types), new Map(), new Warnings()), renamer(data.map)];
  const renamed = (entity: GoldEntity): GoldEntity =>
    typing.gold([entity]).length > 0 ? entity : { ...entity, type: rename(entity.type) };
  return ({ input, gold }, judgements) => {
    const { value } = judgements.findLast(isAnnotation) ?? {};
    const { text, replaces, entities }: Partial<Annotated> = value ? JSON.parse(String(value)) : {};
    // Gold that the study has come to name since then goes first.
    const isCurrent =
      text === digestOf(textIn(input)) && (gold === undefined || replaces === undefined || replaces === digestOf(gold));
    return isCurrent && entities ? typing.gold(entities.map(renamed)) : gold;
  };
};
