import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { digestOf } from "../core/hash.ts";
import type { Encoder, Passage } from "../core/model.ts";
import { removeDrafts } from "../core/replace-file.ts";
import { piecesOf } from "../core/sentences.ts";
import type { Sqlite } from "../core/sqlite.ts";
import { oneLine } from "../core/words.ts";
import { type IndexRecord, openIndexFile, VECTORS } from "./index-file.ts";
import { checkEncoder, type NamedEncoder, probeOf } from "./same-encoder.ts";
import { Vectors } from "./vectors.ts";

/** In characters: about the 256 tokens that MiniLM reads at once. */
const LONGEST_PASSAGE = 1100;
const BATCH = 5000;
/** The file of vectors is written whole, so it is saved once the new ones are this share of it. */
const UNSAVED_SHARE = 0.25;

/** Adds the documents that an index lacks. Each is committed as it is embedded, so a stopped build loses none. */
export async function extendIndex(
  folder: string,
  named: NamedEncoder,
  documents: AsyncIterable<Passage>,
): Promise<IndexRecord & { readonly added: number }> {
  const { encoder, name, origin } = named;
  const opened = openIndexFile(folder, "own");
  const { file } = opened;
  try {
    if (opened.record) await checkEncoder(folder, opened.record.encoder, named);
    let record = opened.record ?? {
      encoder: { name, origin, digest: named.digest, prefixes: named.prefixes, probe: await probeOf(encoder) },
      documents: 0,
      passages: 0,
      digest: named.prefixes ? digestOf([named.digest, named.prefixes]) : named.digest,
      finished: false,
    };
    const prefix = record.encoder.prefixes?.passage;
    const before = record.documents;
    const write = (changed: IndexRecord): void => {
      file.run("INSERT OR REPLACE INTO about (rowid, record) VALUES (1, ?)", JSON.stringify(changed));
      record = changed;
    };

    removeDrafts(folder);
    const [path, dimensions] = [join(folder, VECTORS), record.encoder.probe.length];
    const vectors = await (existsSync(path) ? Vectors.open(path, dimensions, "load") : Vectors.create(dimensions));
    async function save(): Promise<void> {
      if (vectors.size < record.passages) {
        await catchUp(vectors, file, encoder, prefix);
        vectors.save(path);
      }
      file.run("DELETE FROM unsaved");
    }

    for await (const { source, text } of documents) {
      const digest = digestOf(oneLine(text));
      if (file.one("SELECT 1 FROM documents WHERE digest = ?", digest)) continue;
      const passages = piecesOf(text, LONGEST_PASSAGE).flatMap((piece) => oneLine(text.slice(...piece)) || []);
      const embedded = await encoder.embed(passages, undefined, prefix);
      await file.atomically(() => {
        file.run("INSERT INTO documents VALUES (?, ?, ?)", record.documents, digest, JSON.stringify(source));
        for (const [i, passage] of passages.entries()) {
          const { buffer, byteOffset, byteLength } = at(embedded, i);
          const id = record.passages + i;
          file.run("INSERT INTO passages VALUES (?, ?, ?)", id, record.documents, JSON.stringify(passage));
          const vector = Buffer.from(buffer, byteOffset, byteLength);
          file.run("INSERT INTO unsaved VALUES (?, ?)", id, vector);
        }
        write({
          ...record,
          documents: record.documents + 1,
          passages: record.passages + passages.length,
          digest: digestOf([record.digest, source, digest]),
          finished: false,
        });
      });
      if (record.passages - vectors.size > Math.max(BATCH, UNSAVED_SHARE * vectors.size)) await save();
    }
    await save();
    write({ ...record, finished: true });
    return { ...record, added: record.documents - before };
  } finally {
    file.close();
  }
}

/** Passages are numbered from 0, and the graph holds the first ones. Any whose vector was lost is embedded again. */
async function catchUp(vectors: Vectors, file: Sqlite, encoder: Encoder, prefix: string | undefined): Promise<void> {
  const next = (): unknown[][] =>
    file.all(
      `SELECT id, text, vector FROM passages LEFT JOIN unsaved ON passage = id WHERE id >= ? ORDER BY id LIMIT ${BATCH}`,
      vectors.size,
    );
  for (let rows = next(); rows.length > 0; rows = next()) {
    const batch: Float32Array[] = [];
    for (const [, text, bytes] of rows) {
      const stored = bytes instanceof Uint8Array || bytes instanceof ArrayBuffer;
      batch.push(
        stored
          ? new Float32Array(new Uint8Array(bytes).buffer)
          : at(await encoder.embed([JSON.parse(String(text))], undefined, prefix), 0),
      );
    }
    const keys = rows.map(([id]) => Number(id));
    vectors.add(keys, batch);
  }
}
