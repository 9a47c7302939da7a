import { InputError } from "../../core/errors.ts";
import { limits, rowTooLong } from "../files/limits.ts";
import { aboutText, linesOf, type TextSource } from "../files/text-source.ts";
import type { Table } from "../table/table.ts";
import { type AnnotatedText, annotatedTable } from "./annotated.ts";

const TAG = /^(?:O|([BIESLU])(?:[-_](.+))?)$/;
/** CoNLL-2003 and JNLPBA each open a document with a line of their own. */
const DOCUMENT = /^(-DOCSTART-|###[A-Za-z]+:)/;

/** A token first and its tag last on nearly every line, and at least one entity or sentence break. */
export function looksLikeConll(head: string): boolean {
  const lines = head.split("\n").slice(0, -1).slice(0, 500);
  const rows = lines.filter((line) => line.trim() !== "" && !isComment(line) && !DOCUMENT.test(line)).map(fields);
  const tagged = rows.filter((row) => row.length > 1 && row.length < 12 && TAG.test(row.at(-1) ?? ""));
  const oneToken = lines.filter((line) => /^\S+ \S.*\t/.test(line) && !isComment(line)).length * 10 <= rows.length;
  return (
    oneToken &&
    tagged[0] === rows[0] &&
    tagged.length > rows.length * 0.9 &&
    rows.some((row) => /^O$|^.-./.test(row.at(-1) ?? ""))
  );
}

/** Each sentence is an item, its tokens one space apart. IOB1, IOB2, IOBES and BILOU are all read. */
export function openConll(source: TextSource): Table {
  async function* read(): AsyncIterable<AnnotatedText> {
    let tokens: string[] = [];
    let mentions: { type: string; spans: [[number, number]] }[] = [];
    let [count, first, length, inside] = [0, 0, 0, false];
    function* finish(): Iterable<AnnotatedText> {
      if (tokens.length > 0) yield { number: first, id: String(++count), text: tokens.join(" "), mentions };
      [tokens, mentions, length, inside] = [[], [], 0, false];
    }
    for await (const [line, number] of linesOf(source)) {
      if (line.trim() === "" || DOCUMENT.test(line)) yield* finish();
      else if (!isComment(line)) {
        const [token = "", ...rest] = fields(line);
        const tag = TAG.exec(rest.at(-1) ?? "");
        if (tag === null) {
          throw new InputError(
            `${source.name}, line ${number}, doesn't end in a tag such as O, B-Disease or I-Disease.`,
          );
        }
        if (tokens.push(token) === 1) first = number;
        const [, role, type = "Entity"] = tag;
        const end = length + Array.from(token).length;
        const last = mentions.at(-1);
        if (role !== undefined && inside && "IEL".includes(role) && last?.type === type) last.spans[0][1] = end;
        else if (role !== undefined) mentions.push({ type, spans: [[length, end]] });
        inside = role === "B" || role === "I";
        length = end + 1;
        if (length > limits.rowCharacters) throw rowTooLong(`${source.name}, line ${first}, starts a sentence that`);
      }
    }
    yield* finish();
  }
  return annotatedTable(aboutText(source, "conll"), read);
}

function fields(line: string): string[] {
  return line.replace(/^[ \t]+|[ \t]+$/g, "").split(line.includes("\t") ? /\t+/ : / +/);
}

function isComment(line: string): boolean {
  return /^#+ /.test(line) && !TAG.test(fields(line).at(-1) ?? "");
}
