import { expect, test } from "vitest";
import { file } from "../../test/support.ts";
import { readLines } from "./read-lines.ts";

test("only a line feed ends a line, also where a letter lies across two chunks", () => {
  const lines = ["a\u2028b\u2029c\u0085", "é".repeat(600_000), "", "last"];
  expect([...readLines(file(lines.join("\n")))]).toEqual(lines);
});
