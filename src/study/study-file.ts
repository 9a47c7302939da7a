import { basename, dirname, resolve } from "node:path";
import { Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../core/errors.ts";
import { PLURALS } from "../core/keys.ts";
import { readText } from "../data/files/text-source.ts";
import { parseStudy } from "./parse-study.ts";
import type { Study } from "./schema.ts";

/** Reads a study file and does something with it. Any error about a key then names that key's line. */
export async function withStudyFile<T>(path: string, use: (study: Study, folder: string) => Promise<T>): Promise<T> {
  const lineCounter = new LineCounter();
  const document = parseDocument(await readText(path), { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${basename(path)}, line ${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault) throw new InputError(`${at(fault.pos[0])}: this is not valid YAML. ${fault.message}.`);
  // An id such as 007, or a code such as 1.10, is text that only looks like a number.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number" && node.source !== undefined && node.source !== String(node.value))
        node.value = node.source;
    },
  });
  let written: unknown;
  try {
    written = document.toJS();
  } catch (error) {
    throw new InputError(`${basename(path)} is not valid YAML: ${messageOf(error)}.`, { cause: error });
  }
  try {
    return await use(parseStudy(written), dirname(resolve(path)));
  } catch (error) {
    if (!(error instanceof InputError) || error.key === undefined) throw error;
    const key = document.has("datasets") || error.key[0] !== "datasets" ? error.key : error.key.slice(2);
    throw new InputError(`${at(offsetOf(document.contents, key, 0))}: ${error.message}`, { key, cause: error });
  }
}

/** Where a key stands, under whichever of its spellings; or else where the nearest thing around it starts. */
function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[], around: number): number {
  if (step === undefined) return around;
  if (isSeq(node) && typeof step === "number") {
    const member = node.items[step];
    return offsetOf(member, rest, (isNode(member) && member.range?.[0]) || around);
  }
  if (!isMap(node)) return around;
  const named = (name: PropertyKey | undefined): (typeof node.items)[number] | undefined =>
    node.items.find(({ key }) => isScalar(key) && [key.value, PLURALS[String(key.value)]].includes(name ?? null));
  if (step === "data" && named(rest[0])) return offsetOf(node, rest, around);
  const pair = named(step);
  if (pair === undefined) return offsetOf(named("data")?.value, [step, ...rest], around);
  return offsetOf(pair.value, rest, (isNode(pair.key) && pair.key.range?.[0]) || around);
}

/** The study as a file, with one data set's keys at the top. */
export function studyText({ datasets, ...common }: Study): string {
  const document = new Document(datasets.length === 1 ? { ...datasets[0], ...common } : { ...common, datasets }, {
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Seq(_, node) {
      node.flow = node.items.length < 20 && node.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false, blockQuote: "literal" });
}
