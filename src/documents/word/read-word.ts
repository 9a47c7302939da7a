import { posix } from "node:path";
import { unzipSync } from "fflate";
import { InputError } from "../../core/errors.ts";
import { readParts } from "../../core/zip-parts.ts";
import { countLetters, type DocumentText, NEEDS_OCR, STAMP } from "../document-text.ts";
import { BodyReader, type Surroundings } from "./body-text.ts";
import { readStyles } from "./looks.ts";
import { attribute, child, type Element, findAll, XmlTree } from "./xml-tree.ts";

/** Of XML, and of embedded files. That is some thousand pages, and their trees take twenty times as much memory. */
const MOST_BYTES = 10e6;

function readTrees(bytes: Uint8Array, names: readonly string[]): Element[] {
  const trees = new Map(names.map((name) => [name, new XmlTree()]));
  readParts(bytes, "It", trees, MOST_BYTES);
  return names.map((name) => (trees.get(name) ?? new XmlTree()).root);
}

/** The parts that a part refers to, each with its kind and its name in the archive. */
function readRelations(bytes: Uint8Array, part: string): { id: string | undefined; kind: string; name: string }[] {
  const folder = posix.dirname(part);
  const [relations] = readTrees(bytes, [posix.join(folder, "_rels", `${posix.basename(part)}.rels`)]);
  return findAll(relations, "Relationship").map((relation) => ({
    id: attribute(relation, "Id"),
    kind: posix.basename(attribute(relation, "Type") ?? ""),
    name: posix.resolve("/", folder, attribute(relation, "Target") ?? "").slice(1),
  }));
}

async function readEmbedded(bytes: Uint8Array, name: string, depth: number): Promise<DocumentText> {
  const isWanted = (file: { name: string; originalSize: number }): boolean =>
    file.name === name && file.originalSize <= MOST_BYTES;
  const content = unzipSync(bytes, { filter: isWanted })[name];
  if (content && /\.docx$/i.test(name) && depth === 0) return readWord(content, 1);
  if (content && /\.txt$/i.test(name)) return { text: new TextDecoder().decode(content) };
  if (content && /\.x?html?$/i.test(name))
    return { text: (await import("./html-text.ts")).htmlText(new TextDecoder().decode(content)) };
  return { text: "", gaps: [`the embedded file ${posix.basename(name)}`] };
}

export async function readWord(bytes: Uint8Array, depth = 0): Promise<DocumentText> {
  const main = readRelations(bytes, "").find(({ kind }) => kind === "officeDocument")?.name ?? "word/document.xml";
  const relations = readRelations(bytes, main);
  const named = (kind: string): string[] => relations.filter((own) => own.kind === kind).map(({ name }) => name);
  const only = (kind: string): string => named(kind)[0] ?? `word/${kind}.xml`;
  const [document, styles, footnote, endnote, ...edges] = readTrees(bytes, [
    main,
    ...["styles", "footnotes", "endnotes"].map(only),
    ...named("header"),
    ...named("footer"),
  ]);
  const body = child(document, "document", "body");
  if (body === undefined)
    throw new InputError("It is no Word file, or it has a password. Save it again as .docx, with none.");

  const gaps = new Set<string>();
  const embedded = new Map<string | undefined, string>();
  for (const id of findAll(body, "altChunk").map((chunk) => attribute(chunk, "id"))) {
    const part = await readEmbedded(bytes, relations.find((own) => own.id === id)?.name ?? "", depth);
    embedded.set(id, part.text);
    for (const gap of part.gaps ?? []) gaps.add(gap);
  }
  const notes = new Map(
    Object.entries({ footnote, endnote }).flatMap(([kind, part]) =>
      findAll(part, kind).map((note) => [kind + attribute(note, "id"), note] as const),
    ),
  );
  const around: Surroundings = {
    lookOf: readStyles(styles),
    note: (kind, id) => notes.get(kind + id),
    embedded: (id) => embedded.get(id) ?? "",
    leaveUnread: (part) => void gaps.add(part),
  };

  const text = new BodyReader(around).read(body).trim();
  if (text === "" || (gaps.has("a picture") && countLetters(text) < STAMP)) {
    const [gap] = gaps;
    const fault =
      gap === undefined || gaps.has("a picture")
        ? `If it holds a scan: ${NEEDS_OCR}`
        : `It holds only ${gap}. Open it in Word, and save it again.`;
    return { text: "", fault: `It has no text to speak of. ${fault}` };
  }
  // Heads and feet come once, and last, so that they part no sentence.
  const repeated = new Set(edges.map((edge) => new BodyReader(around).read(edge).trim()));
  const telling = [...repeated].filter((edge) => /\p{L}/u.test(edge.replace(/\b(?:page|of)\b/gi, "")));
  return { text: [text, ...telling].join("\n\n"), gaps: [...gaps] };
}
