import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";

/** SHA-256 of a value's JSON, in hexadecimal. The order of an object's keys counts. */
export function digestOf(value: unknown): string {
  return hash("sha256", JSON.stringify(value));
}

export async function digestOfFile(path: string, algorithm = "sha256", prefix = ""): Promise<string> {
  const sum = createHash(algorithm).update(prefix);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) sum.update(chunk);
  return sum.digest("hex");
}

/** A number in [0, 1) that depends on the values alone, so that seeded choices ignore the order of rows. */
export function fractionOf(...values: readonly (string | number)[]): number {
  return Number.parseInt(digestOf(values).slice(0, 13), 16) / 2 ** 52;
}

/** An item's place in a random sample. It depends on the id alone, so a sample holds every smaller one. */
export const lotOf = (seed: number, id: string): number => fractionOf("sample", seed, id);
