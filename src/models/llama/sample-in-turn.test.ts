import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sampleInTurn } from "./sample-in-turn.ts";

test("a context's outputs are read one at a time, also after a read that fails", async () => {
  let [reading, most] = [0, 0];
  const native = {
    async sampleToken(row) {
      most = Math.max(most, ++reading);
      await sleep(5);
      reading -= 1;
      if (row === 1) throw new Error("No logits.");
      return row;
    },
  };
  sampleInTurn({ _ctx: native });
  const results = await Promise.allSettled([0, 1, 2].map((row) => native.sampleToken(row)));
  expect([most, results.map(({ value }) => value)]).toEqual([1, [0, undefined, 2]]);
});
