import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { counted } from "../core/words.ts";
import { openCorpus } from "../data/corpus/documents.ts";
import { selectDocuments } from "../data/corpus/select.ts";
import { anchorData, stemOf } from "../data/options.ts";
import { Warnings } from "../data/warnings.ts";
import { parseKeys } from "../study/parse-study.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { readLabels } from "../tasks/labels/read-labels.ts";
import { type ReadingInput, readingShape } from "./reading.ts";

/** Excel's limits. */
const MOST_ROWS = 1_048_575;
const LONGEST_CELL = 32_767;
const MULTI_COLUMNS = 5;

/** Writes a workbook for an expert to label. It has the items that a run with the same options would read. */
export async function sheet(input: ReadingInput, call: CallOptions = {}): Promise<{ out: string; items: number }> {
  const { seed, out, ...dataset } = parseKeys(readingShape, input);
  const { folder, listener } = callContext(call);
  const stem = stemOf(dataset.data);
  const path = resolve(folder, out ?? "", /\.xlsx$/i.test(out ?? "") ? "" : `${stem}-sheet.xlsx`);
  if (existsSync(path))
    throw new InputError(`${path} exists, and may hold an expert's work. Move it, or choose another \`out\`.`);
  const warnings = new Warnings();
  const set = dataset.labels === undefined ? undefined : await readLabels(dataset.labels, folder, warnings);
  if (set === undefined)
    listener.notice("With no `labels`, the sheet has no drop-down, and the expert types the labels.");
  const labels = set ? tierOf(set, 1).labels : [];

  const data = anchorData(dataset.data, folder);
  const corpus = await openCorpus(data);
  const items: { id: string; text: string }[] = [];
  for await (const { document, left } of (
    await selectDocuments(corpus, { ...dataset, data }, { seed, folder })
  ).documents(warnings)) {
    if (left) continue;
    const { id, text } = document;
    const cut = text.length > LONGEST_CELL;
    if (cut) warnings.add("Some texts are longer than a cell can hold, and are cut short in the sheet.", id);
    if (items.push({ id, text: cut ? `${text.slice(0, LONGEST_CELL - 20)} [cut short]` : text }) > MOST_ROWS) {
      throw new InputError(`A sheet holds at most ${counted(MOST_ROWS, "item")}. Take fewer with \`sample\`.`);
    }
  }
  for (const notice of [...corpus.notices, ...warnings.messages]) listener.notice(notice);
  if (items.length === 0) throw new InputError(`No row of ${corpus.table.name} is left to label.`);

  const several = dataset.multi || dataset["allow-none"];
  const choices = [...labels, ...(dataset["allow-none"] ? [{ name: "(none)", description: "No label applies." }] : [])];
  const { writeWorkbook } = await import("../report/workbook.ts");
  await writeWorkbook(path, {
    items,
    choices,
    columns: dataset.top ?? (several ? Math.min(MULTI_COLUMNS, labels.length || MULTI_COLUMNS) : 1),
  });
  return { out: path, items: items.length };
}
