import { expect } from "vitest";
import { quoter } from "./quoting.ts";
import { read } from "./read.ts";
import { runScripted } from "./scripted.ts";
import { folder, metric, outside, outsideTest, readPredictions } from "./support.ts";

outsideTest.each([
  "ncbi-disease/NCBIdevelopset_corpus.txt",
  "bc5cdr/CDR_DevelopmentSet.PubTator.txt",
  "bionlp13-cg/devel",
  "ct-ebm-sp/dev",
])("a model that wants the gold of %s gets it, through the real grammar and chunks", async (path) => {
  const { items } = await read(undefined, { file: outside(path) });
  const model = quoter((passage) => {
    const { text, entities } = items.find(({ text }) => text.includes(passage));
    const from = text.indexOf(passage);
    return entities
      .map(({ type, spans }) => [spans[0][0] - from, spans.at(-1)[1] - from, type])
      .filter(([start, end]) => start >= 0 && end <= passage.length);
  });
  const result = await runScripted(folder(), { task: "extract", data: outside(path) }, { model });
  const { value } = metric(result, "model/direct", "typed_f1");
  if (process.env.COLDREAD_SHOW_SIMULATIONS) console.log(`${path}: ${value}`);
  expect(value).toBeGreaterThanOrEqual(0.99);
  expect(model.seen.length).toBeGreaterThan(items.length);
  for (const [i, { entities }] of readPredictions(result.out).entries())
    for (const { start, end, text } of entities) expect([...items[i].text].slice(start, end).join("")).toBe(text);
});
