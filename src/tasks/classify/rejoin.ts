import type { Item } from "../../core/item.ts";
import type { Corpus, Document } from "../../data/documents.ts";
import { Warnings } from "../../data/warnings.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import type { Prepared } from "../task.ts";
import { openGold } from "./gold.ts";
import type { ClassifyOptions } from "./options.ts";
import type { ClassifyItem, Gold, Input } from "./types.ts";

/** Joins a gold file to a run's stored items, so that the run can be scored without its data file or its models. */
export async function rejoin(
  options: ClassifyOptions,
  items: () => Iterable<Item<Input, Gold>>,
): Promise<Omit<Prepared<ClassifyOptions, Input, Gold>, "stages">> {
  const documentOf = ({ id, group, input }: ClassifyItem): Document => ({
    number: 0,
    cells: [],
    id,
    group,
    text: input.text,
  });
  async function* documents(): AsyncIterable<Document> {
    for (const item of items()) yield documentOf(item);
  }
  const corpus: Corpus = {
    table: { name: "the run", format: "run", facts: {}, columns: [], unit: "record", notices: [], rows: documents },
    id: options.data.id,
    text: options.data.text ?? [],
    gold: options.data.gold,
    notices: [],
    documents,
  };
  const warnings = new Warnings();
  const gold = await openGold(corpus, options, parseLabels(options.labels), warnings);
  async function* entries(): AsyncIterable<ClassifyItem> {
    for (const item of items()) yield { ...item, gold: gold.of(documentOf(item)) };
    gold.finish();
  }
  return {
    options: { ...options, data: { ...options.data, gold: gold.columns } },
    entries,
    notices: () => warnings.messages,
  };
}
