import { InputError } from "../core/errors.ts";
import { fractionOf } from "../core/hash.ts";
import { counted, listed, quoted } from "../core/words.ts";

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

/** A shard as its store records it. `whole` is a digest of the study and of all its data, so it is the same in each. */
export interface StoredShard extends Shard {
  readonly whole: string;
}

export const shardText = ({ index, count }: Shard): string => `${index}/${count}`;

/** Where a shard goes inside its study's folder. */
export const SHARDS = "shards";
export const shardFolder = ({ index, count }: Shard): string => `${SHARDS}/${index}-of-${count}`;

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InputError(`shard: ${quoted(text)} is not I/N with I from 1 to N, such as 2/8.`);
  return { index, count };
}

/** By the id alone, so that neither the order of rows nor the other rows matter. */
export const isIn = (shard: Shard | undefined, id: string): boolean =>
  shard === undefined || Math.floor(fractionOf("shard", id) * shard.count) + 1 === shard.index;

/** A shard must not replace the items of a whole run, or of another shard. */
export function checkOwnFolder(
  out: string,
  shard: Shard | undefined,
  earlier: { readonly shard?: Shard | undefined } | undefined,
): void {
  if (shard === undefined || earlier === undefined || (earlier.shard && shardText(earlier.shard) === shardText(shard)))
    return;
  throw new InputError(
    `${out} holds ${earlier.shard ? `shard ${shardText(earlier.shard)}` : "a whole run"}. Give shard ${shardText(shard)} a folder of its own.`,
  );
}

/** Refuses shards that are not each part of one study, once. */
export function checkComplete(found: readonly { readonly folder: string; readonly shard: StoredShard }[]): void {
  const [first] = found;
  if (first === undefined) return;
  const { count, whole } = first.shard;
  for (const [i, { folder, shard }] of found.entries()) {
    const twin = found.slice(0, i).find((other) => other.shard.index === shard.index);
    if (shard.whole !== whole)
      throw new InputError(
        `${first.folder} and ${folder} are shards of different studies: their data, settings, models or versions of coldread differ.`,
      );
    if (shard.count !== count)
      throw new InputError(
        `${first.folder} is one of ${count} shards, and ${folder} one of ${shard.count}. Name those of one split.`,
      );
    if (twin) throw new InputError(`${twin.folder} and ${folder} are both shard ${shardText(shard)}.`);
  }
  const missing = Array.from({ length: count }, (_, i) => i + 1).filter(
    (index) => !found.some(({ shard }) => shard.index === index),
  );
  const names = missing.map((index) => shardText({ index, count }));
  if (names.length > 0)
    throw new InputError(`${counted(names.length, "shard is", "shards are")} missing: ${listed(names, 100)}.`);
}
