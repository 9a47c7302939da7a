// A judgement is of a text. This finds the item that has that text now, whatever has become of the ids.
import { NO_TEXT } from "./judgement.ts";
import type { Log } from "./log.ts";

export interface Digested {
  readonly id: string;
  readonly digest: string;
}

/** A data set's items. */
export interface Corpus {
  digests(): Iterable<Digested>;
  /** The ids of the rows that were left out, where ids are more than the rows' numbers. */
  leftOut(): Iterable<string>;
}

/** The same for the same texts, in any order and under any ids. */
export class Frame {
  #sum = 0;
  #count = 0;

  add(digest: string): void {
    this.#sum = (this.#sum + Number.parseInt(digest.slice(0, 12), 16)) % 2 ** 52;
    this.#count += 1;
  }

  toString(): string {
    return `${this.#count}:${this.#sum}`;
  }
}

export interface Places {
  /** The present id of an item that was judged or offered, if the run still has its text. */
  of(earlier: Digested): string | undefined;
  readonly frame: string;
}

/** Only the `earlier` items can be looked up, so that a large corpus takes no memory. */
export function findPlaces(log: Log, earlier: readonly Digested[], corpus: Corpus): Places {
  const wanted = new Map(earlier.map(({ id, digest }) => [digest + id, { id, digests: log.readingsOf(id, digest) }]));
  const holders = new Map(
    [...wanted.values()].flatMap(({ digests }) => digests.map((own) => [own, new Set<string>()])),
  );
  for (const { id, digest } of wanted.size > 0 ? corpus.digests() : []) holders.get(digest)?.add(id);

  const places = new Map<string, string>();
  for (const [key, { id, digests }] of wanted)
    if (digests.some((own) => holders.get(own)?.has(id))) places.set(key, id);
  const taken = new Set(places.values());
  const moved = [...wanted].filter(([key, { digests }]) => !places.has(key) && !digests.includes(NO_TEXT));
  const leftOut = new Set(moved.length > 0 ? corpus.leftOut() : []);
  // Items with one text share out that text's judgements. Those of a row that is left out stay with that row.
  for (const [key, { digests }] of moved.filter(([, { id }]) => !leftOut.has(id))) {
    const ids = digests.flatMap((own) => [...(holders.get(own) ?? [])]);
    const id = ids.find((own) => !taken.has(own)) ?? ids[0];
    if (id === undefined) continue;
    places.set(key, id);
    taken.add(id);
  }
  let frame: Frame | undefined;
  return {
    of: ({ id, digest }) => places.get(digest + id),
    get frame() {
      if (frame === undefined) {
        frame = new Frame();
        for (const { digest } of corpus.digests()) frame.add(digest);
      }
      return String(frame);
    },
  };
}
