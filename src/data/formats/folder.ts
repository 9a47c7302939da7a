import { readdirSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { counted, listed } from "../../core/words.ts";
import { readText } from "../files/text-source.ts";
import type { OpenOptions } from "../options.ts";
import type { About, Row, Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable, type Mention, mismatches } from "./annotated.ts";

const TEXT = /\.(txt|text|md)$/i;
const STANDOFF = /\.(ann|a1|a2)$/i;

/** A folder of text files, one item each, with brat or BioNLP standoff annotations if there are any. */
export function openFolder(folder: string, options: OpenOptions): Table {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !file.split(sep).some((part) => part.startsWith(".") || part === "__MACOSX"))
    .filter((file) => statSync(join(folder, file), { throwIfNoEntry: false })?.isFile());
  return openFiles(folder, files, basename(folder), options);
}

export function openFiles(folder: string, files: readonly string[], name: string, options: OpenOptions): Table {
  const stem = (file: string): string => file.replace(/\.\w+$/, "");
  const texts = files.filter((file) => TEXT.test(file)).sort(new Intl.Collator("en", { numeric: true }).compare);
  if (texts.length === 0) throw new InputError(`${name} holds no .txt files. For a table, name the file itself.`);
  const standoff = new Map<string, string[]>(texts.map((file) => [stem(file), []]));
  const skipped: string[] = [];
  for (const file of files.filter((file) => !TEXT.test(file)).sort()) {
    (STANDOFF.test(file) ? (standoff.get(stem(file)) ?? skipped) : skipped).push(file);
  }
  const notices =
    skipped.length === 0
      ? []
      : [
          `${name}: ${counted(skipped.length, "file")} not read, as not being a .txt file or its annotations: ${listed(skipped)}.`,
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
        // A text that went through Windows has gained line ends that its offsets don't count.
        const exact = await readText(join(folder, file), "exact", options.encoding);
        const plain = exact.replaceAll("\r\n", "\n");
        const text = mismatches(plain, mentions).length < mismatches(exact, mentions).length ? plain : exact;
        yield { number: i + 1, id: idOf(file), text, mentions };
      }
    });
  }
  async function* rows(): AsyncIterable<Row> {
    for (const [i, file] of texts.entries()) {
      const [id, text] = [idOf(file), await readText(join(folder, file), "exact", options.encoding)];
      yield {
        number: i + 1,
        cells: [id, text.replace(/\r\n?/g, "\n").trim(), id.split("/").slice(0, -1).join("/")],
        verbatim: [id, text],
      };
    }
  }
  return { ...about, columns: ["id", "text", "folder"], roles: { id: "id", text: ["text"] }, rows };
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
    return triggers.has(id) ? [] : [{ type, spans, stated }];
  });
}
