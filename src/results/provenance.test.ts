import { expect, test } from "vitest";
import { Usage } from "./provenance.ts";

test.each([
  ["llama.cpp b1 on Apple M2, 4 threads", "language", undefined, 1],
  ["llama.cpp b1 on Apple M2, 4 threads", "language", 1, 0],
  ["llama.cpp b1 on Apple M2, 4 threads", "encoder", undefined, 0],
  ["llama.cpp b1 on Apple M2, 4 threads, 4 items at a time", "language", undefined, 0],
  ["llama.cpp b1 on the CPU, 1 thread", "language", undefined, 0],
])("answers by %s (%s, concurrency %s) get %i warnings of a swap", (engine, kind, concurrency, count) => {
  const usage = new Usage();
  usage.add("m", { engine, seconds: 1, finished: "2026-01-01", tokens: { read: 1, written: 1 } });
  expect(usage.warnings({ models: [{ name: "m", kind }], study: { concurrency } })).toHaveLength(count);
});
