import { openCorpus } from "../src/data/corpus/documents.ts";
import { Warnings } from "../src/data/warnings.ts";
import { firstRater } from "../src/tools/inspected-gold.ts";
import { file } from "./support.ts";

/** Reads a file's content, or the path in `options.file`, as a study would. */
export async function read(content, options = {}, rules = {}) {
  const data = { ...options, file: options.file ?? file(content) };
  const corpus = await openCorpus(data);
  const warnings = new Warnings();
  const gold = await firstRater(corpus, data, { several: true, ...rules }, warnings);
  const items = [];
  for await (const document of corpus.documents(warnings)) {
    items.push({
      id: document.id,
      text: document.text,
      gold: gold?.rate(document).rating,
      entities: document.entities,
    });
  }
  return { items, format: corpus.table.format, warnings: [...corpus.notices, ...warnings.messages].join("\n") };
}
