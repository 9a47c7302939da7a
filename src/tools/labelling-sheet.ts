import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { counted } from "../core/words.ts";
import { selectDocuments } from "../data/corpus/select.ts";
import { anchorData } from "../data/options.ts";
import { Warnings } from "../data/warnings.ts";
import { parseKeys } from "../study/parse-study.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { readLabels } from "../tasks/labels/read-labels.ts";
import { type ReadingInput, readingShape } from "./reading.ts";
import { openSheetSource } from "./sheet-items.ts";

/** Excel's limits. */
const MOST_ROWS = 1_048_575;
const LONGEST_CELL = 32_767;
const MULTI_COLUMNS = 5;

/**
 * Writes a workbook for an expert to label. It has the items that a run with the same options would read. Where `data`
 * names a study file or a run's folder, it has that one's labels, and the other keys choose among that one's items.
 */
export async function sheet(
  stated: ReadingInput | string,
  call: CallOptions = {},
): Promise<{ out: string; items: number }> {
  const input: ReadingInput = typeof stated === "string" ? { data: { file: stated } } : stated;
  const { out, ...dataset } = parseKeys(readingShape, input);
  const { folder, listener } = callContext(call);
  const data = anchorData(dataset.data, folder);
  const { corpus, stem, study } = await openSheetSource(data, dataset.name);
  const seed = study && input.seed === undefined ? study.seed : dataset.seed;
  const saysCount = dataset.top !== undefined || dataset.multi || dataset["allow-none"];
  const count = study && !saysCount ? study.options : dataset;
  const path = resolve(folder, out ?? "", /\.xlsx$/i.test(out ?? "") ? "" : `${stem}-sheet.xlsx`);
  if (existsSync(path))
    throw new InputError(`${path} exists, and may hold an expert's work. Move it, or choose another \`out\`.`);
  const warnings = new Warnings();
  const [written, home] =
    study && dataset.labels === undefined ? [study.options.labels, study.folder] : [dataset.labels, folder];
  const set = written === undefined ? undefined : await readLabels(written, home, warnings);
  if (set === undefined)
    listener.notice("With no `labels`, the sheet has no drop-down, and the expert types the labels.");
  const labels = set ? tierOf(set, 1).labels : [];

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

  const several = count.multi || count["allow-none"];
  const choices = [...labels, ...(count["allow-none"] ? [{ name: "(none)", description: "No label applies." }] : [])];
  const { writeWorkbook } = await import("../report/workbook.ts");
  await writeWorkbook(path, {
    items,
    choices,
    columns: count.top ?? (several ? Math.min(MULTI_COLUMNS, labels.length || MULTI_COLUMNS) : 1),
  });
  return { out: path, items: items.length };
}
