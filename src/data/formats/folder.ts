import { readdirSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { digestOfFile } from "../../core/hash.ts";
import { counted, listed } from "../../core/words.ts";
import type { DocumentText } from "../../documents/document-text.ts";
import { DOCUMENT, readDocument } from "../../documents/read-document.ts";
import { openSource } from "../files/source.ts";
import { readText } from "../files/text-source.ts";
import type { OpenOptions } from "../options.ts";
import type { About, Row, Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { type AnnotatedText, annotatedTable } from "./annotated.ts";
import { type Mention, misfits, moved } from "./offsets.ts";

export const TEXT = /\.(txt|text|md)$/i;
export const STANDOFF = /\.(ann|a1|a2)$/i;

/** The files in a folder and in its folders, but for hidden ones. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !file.split(sep).some((part) => part.startsWith(".") || part === "__MACOSX"))
    .filter((file) => statSync(join(folder, file), { throwIfNoEntry: false })?.isFile());
}

/** A folder of texts, PDFs and Word files, one item each, with brat or BioNLP standoff annotations if there are any. */
export function openFolder(folder: string, options: OpenOptions): Table {
  return openFiles(folder, filesIn(folder), basename(folder), options);
}

export function openFiles(folder: string, files: readonly string[], name: string, options: OpenOptions): Table {
  const stem = (file: string): string => file.replace(/\.\w+$/, "");
  // Annotations point into plain text, and a text beside a document of its name is what was made of that document.
  const plain = new Set(files.filter((file) => TEXT.test(file)).map(stem));
  const takesDocuments = options.format !== "brat" && !files.some((file) => STANDOFF.test(file));
  const isItem = (file: string): boolean =>
    TEXT.test(file) ||
    (takesDocuments && DOCUMENT.test(file) && !plain.has(stem(file)) && !basename(file).startsWith("~$"));
  const texts = files.filter(isItem).sort(new Intl.Collator("en", { numeric: true }).compare);
  if (texts.length === 0)
    throw new InputError(`${name} holds no .txt, .pdf or .docx files. For a table, name the file itself.`);
  const standoff = new Map<string, string[]>(texts.map((file) => [stem(file), []]));
  const skipped: string[] = [];
  for (const file of files.filter((file) => !isItem(file)).sort()) {
    (STANDOFF.test(file) ? (standoff.get(stem(file)) ?? skipped) : skipped).push(file);
  }
  const notices =
    skipped.length === 0
      ? []
      : [
          `${name}: ${counted(skipped.length, "file")} not read, as not being a text, a PDF or a DOCX file, or as repeating a .txt file: ${listed(skipped)}.`,
        ];
  const annotated =
    options.format === "brat" || (options.format !== "text" && [...standoff.values()].some(({ length }) => length > 0));
  const about: About = { name, format: annotated ? "brat" : "text", facts: {}, unit: "record", notices };
  const idOf = (file: string): string => stem(file).replaceAll(sep, "/");

  if (annotated) {
    return annotatedTable(about, async function* (warnings): AsyncIterable<AnnotatedText> {
      for (const [i, file] of texts.entries()) {
        const notes = standoff.get(stem(file)) ?? [];
        if (notes.length === 0)
          warnings.add(`${name} has texts with no annotation file, read as having no entities.`, file);
        const mentions: Mention[] = [];
        for (const note of notes)
          mentions.push(...parseStandoff(await readText(join(folder, note), "text", options.encoding), note));
        yield { number: i + 1, id: idOf(file), ...(await annotatedFile(join(folder, file), mentions, options)) };
      }
    });
  }
  // A table is read several times, and a document is slow to read.
  const documents = new Map<string, Content>();
  async function contentOf(file: string): Promise<Content> {
    if (TEXT.test(file)) return { text: await readText(join(folder, file), "exact", options.encoding) };
    const known = documents.get(file) ?? (await readWithSource(join(folder, file)));
    documents.set(file, known);
    return known;
  }
  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for (const [i, file] of texts.entries()) {
      const [id, { text, fault, source, gaps = [] }] = [idOf(file), await contentOf(file)];
      if (fault)
        warnings.add(
          `${name} has files that can't be read, and are left out. Scans need OCR; excluded.csv gives each reason.`,
          file,
        );
      if (gaps.length > 0)
        warnings.add(
          `${name} has files with parts that can't be read, and are left out. Text in a picture needs OCR.`,
          `${file} (${listed(gaps, 3)})`,
        );
      yield {
        number: i + 1,
        fault,
        source,
        cells: [id, text.replace(/\r\n?/g, "\n").trim(), id.split("/").slice(0, -1).join("/")],
        verbatim: [id, text],
      };
    }
  }
  return { ...about, columns: ["id", "text", "folder"], roles: { id: "id", text: ["text"] }, rows };
}

type Content = DocumentText & Pick<Row, "source">;

async function readWithSource(path: string): Promise<Content> {
  const content = await readDocument(path);
  return { ...content, source: { digest: await digestOfFile(path), changed: statSync(path).ctimeMs } };
}

/**
 * A text that went through Windows has gained line ends that its offsets don't count, and some tools count a byte-order
 * mark. The reading that puts the most mentions on their words is taken.
 */
async function annotatedFile(
  path: string,
  written: readonly Mention[],
  { encoding }: OpenOptions,
): Promise<Pick<AnnotatedText, "text" | "mentions">> {
  const exact = await readText(path, "exact", encoding);
  if (misfits(exact, written) === 0) return { text: exact, mentions: written };
  const hasMark = /^(efbbbf|fffe|feff)/.test((await openSource(path)).head.toString("hex", 0, 3));
  const countings = hasMark ? [written, moved(written, (offset) => Math.max(0, offset - 1))] : [written];
  const readings = countings.flatMap((mentions) =>
    [exact, exact.replaceAll("\r\n", "\n")].map((text) => ({ text, mentions })),
  );
  return readings.reduce((best, next) =>
    misfits(next.text, next.mentions) < misfits(best.text, best.mentions) ? next : best,
  );
}

/** The text-bound annotations, without those that only trigger an event. */
function parseStandoff(content: string, name: string): Mention[] {
  const triggers = new Set([...content.matchAll(/^E\d+\s+[^\s:]+:(T\d+)/gm)].map((match) => match[1]));
  return content.split("\n").flatMap((line, i) => {
    if (line.trim() === "" || /^([AEMNR#]\d*|\*)\s/.test(line)) return [];
    const [, id, type = "", offsets = "", stated] =
      /^(T\d+)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:[\t ](.*))?$/s.exec(line) ?? [];
    if (id === undefined) {
      throw new InputError(
        `${name}, line ${i + 1}, is not a standoff annotation such as "T1<tab>Disease 0 6<tab>Cancer".`,
      );
    }
    const spans = offsets
      .split(";")
      .map((span): [number, number] => [Number.parseInt(span, 10), Number(span.split(" ")[1])]);
    return triggers.has(id) ? [] : [{ type, spans, stated: stated?.replace(/^\ufeff/, "") }];
  });
}
