import { join } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import type { Passage, Retriever } from "../core/model.ts";
import { openFinished, VECTORS } from "./index-file.ts";
import { ownTextTest } from "./own-text.ts";
import { checkEncoder, type NamedEncoder } from "./same-encoder.ts";
import { Vectors } from "./vectors.ts";

/** Opens an index for searching. Until it is closed nothing can extend it, and `digest` says that nothing has. */
export async function openRetriever(
  folder: string,
  digest: string,
  named: NamedEncoder,
): Promise<Retriever & { close(): void }> {
  const { file, record } = openFinished(folder);
  try {
    if (record.digest !== digest) throw new InputError(`The index in ${folder} changed during the run. Run again.`);
    await checkEncoder(folder, record.encoder, named);
    const path = join(folder, VECTORS);
    const vectors = await Vectors.open(path, record.encoder.probe.length, "view");
    if (vectors.size !== record.passages)
      throw new InputError(`${path} is not this index's. Delete it, and run its coldread index command again.`);

    const textOf = (document: number): string =>
      file
        .all("SELECT text FROM passages WHERE document = ? ORDER BY id", document)
        .map(([text]) => JSON.parse(String(text)))
        .join(" ");

    async function search(query: string, count: number, own: string): Promise<Passage[]> {
      const vector = at(await named.encoder.embed([query], undefined, record.encoder.prefixes?.query), 0);
      const isOwn = ownTextTest(own);
      const verdicts = new Map<number, boolean>();
      for (let wanted = count + 8; ; wanted *= 4) {
        const found: Passage[] = [];
        for (const key of vectors.nearest(vector, Math.min(wanted, vectors.size))) {
          const sql =
            "SELECT document, source, text FROM passages JOIN documents d ON d.id = document WHERE passages.id = ?";
          const [id, source, text] = file.one(sql, key) ?? [];
          const document = Number(id);
          verdicts.set(document, verdicts.get(document) ?? isOwn(textOf(document)));
          if (verdicts.get(document)) continue;
          if (found.push({ source: JSON.parse(String(source)), text: JSON.parse(String(text)) }) === count)
            return found;
        }
        if (wanted >= vectors.size) return found;
      }
    }
    return { search, close: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}
