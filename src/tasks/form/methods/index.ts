import type { FillMethod } from "../types.ts";
import { direct } from "./direct.ts";
import { similarity } from "./similarity.ts";

/** With no model, nothing is asked. */
const words: FillMethod = {
  kind: "none",
  questions: () => () => [],
  answer: async () => undefined,
  readings: () => [],
  describe: () => [],
};

export const fillMethods = { similarity, direct, words } satisfies Record<string, FillMethod>;
