import type { Item } from "../core/item.ts";
import { storedTexts } from "../data/corpus/documents.ts";
import { Warnings } from "../data/warnings.ts";
import type { Field } from "../fields/field.ts";
import type { CellRules } from "../review/gold-cells.ts";
import type { Log } from "../review/log.ts";
import { openGoldTables, readGold } from "../review/read-gold.ts";
import type { TakenGold } from "./task.ts";

/** For labels and forms alike. */
export async function takeGold(
  fields: readonly Field[],
  rules: CellRules,
  items: () => Iterable<Item>,
  log: Log,
): Promise<TakenGold> {
  const [texts, warnings] = [storedTexts(items, rules.data.id), new Warnings()];
  const gold = await readGold(await openGoldTables(texts, fields, rules.data, { log, warnings }), {
    fields,
    rules,
    log,
    warnings,
    isHandedIn: true,
  });
  for await (const document of texts.documents(warnings)) gold.take(document);
  const drafts = gold.finish();
  return { drafts, notices: warnings.messages };
}
