import { unit } from "../../../stats/linear.ts";

/** A direction as the store keeps it: a signed byte for each number, in base 64. */
export function packed(direction: readonly number[]): string {
  const largest = Math.max(...direction.map(Math.abs)) || 1;
  return Buffer.from(Int8Array.from(direction, (value) => Math.round((127 * value) / largest)).buffer).toString(
    "base64",
  );
}

export const unpacked = (text: string): number[] => unit([...new Int8Array(Buffer.from(text, "base64"))]);
