import { InputError } from "../../core/errors.ts";
import { aboutText, linesOf, type TextSource } from "../files/text-source.ts";
import type { Row, Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable } from "./annotated.ts";

export const GENE = "Gene";
export const GENETAG_SPANS = "genetag-spans";

/** The first release's ids, and those of BioCreative II. */
export const genetagSign = /^\s*(@@\d+|P\d{8}[A-Z]\d{4})( +\S|\|\d+ \d+\|)/;

const SPAN = /^([^|\s]+)\|(\d+) (\d+)\|(.*)$/s;
const TAGGED = /^(.+)\/([^/]+)$/s;

/** GENETAG has a sentence on each line, after its id, with or without tags; and lists of spans in files of their own. */
export function openGenetag(source: TextSource): Table {
  const [first = ""] = source.head.trimStart().split("\n", 1);
  if (SPAN.test(first)) return spanTable(source);
  const [, ...tokens] = first.trim().split(/\s+/);
  return tokens.every((token) => TAGGED.test(token)) ? taggedTable(source) : sentenceTable(source);
}

async function* sentencesOf(source: TextSource): AsyncIterable<{ number: number; id: string; text: string }> {
  for await (const [line, number] of linesOf(source)) {
    const [, id, text = ""] = /^(\S+)\s*(.*)$/s.exec(line.trim()) ?? [];
    if (id !== undefined) yield { number, id, text };
  }
}

function sentenceTable(source: TextSource): Table {
  async function* rows(): AsyncIterable<Row> {
    for await (const { number, id, text } of sentencesOf(source)) yield { number, cells: [id, text] };
  }
  return { ...aboutText(source, "genetag"), columns: ["id", "text"], roles: { id: "id", text: ["text"] }, rows };
}

/** A name is a run of tokens with one gene tag. NEWGENE1 marks a name that touches another. */
function taggedTable(source: TextSource): Table {
  async function* read(): AsyncIterable<AnnotatedText> {
    for await (const { number, id, text } of sentencesOf(source)) {
      const words: string[] = [];
      const mentions: { type: string; spans: [[number, number]] }[] = [];
      let [start, lastTag] = [0, ""];
      for (const token of text.split(/\s+/).filter(Boolean)) {
        const [, word, tag = ""] = TAGGED.exec(token) ?? [];
        if (word === undefined)
          throw new InputError(`${source.name}, line ${number}, has a word with no tag such as /NN or /NEWGENE.`);
        const end = start + Array.from(word).length;
        const open = tag === lastTag ? mentions.at(-1) : undefined;
        if (/^NEWGENE\d?$/.test(tag)) {
          if (open) open.spans[0][1] = end;
          else mentions.push({ type: GENE, spans: [[start, end]] });
        }
        words.push(word);
        [start, lastTag] = [end + 1, tag];
      }
      yield { number, id, text: words.join(" "), mentions };
    }
  }
  return annotatedTable(aboutText(source, "genetag"), read);
}

function spanTable(source: TextSource): Table {
  async function* rows(): AsyncIterable<Row> {
    for await (const [line, number] of linesOf(source)) {
      if (line.trim() === "") continue;
      const cells = SPAN.exec(line.trim())?.slice(1);
      if (cells === undefined)
        throw new InputError(`${source.name}, line ${number}, is not a span such as "@@1|3 4|human albumin".`);
      yield { number, cells };
    }
  }
  const notice = `${source.name} lists GENETAG's gene names, and has no sentences. It is for \`gold-file\` or \`pred\`.`;
  return { ...aboutText(source, GENETAG_SPANS), notices: [notice], columns: ["id", "first", "last", "name"], rows };
}
