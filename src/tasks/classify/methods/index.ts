import { reasoningMethods } from "../../../reasoning/methods.ts";
import type { ClassifyMethod } from "../types.ts";
import { complete } from "./complete.ts";
import { cot } from "./cot.ts";
import { direct } from "./direct.ts";
import { free } from "./free.ts";
import { learned } from "./learned.ts";
import { similarity } from "./similarity.ts";
import { verify } from "./verify.ts";

export const classifyMethods = {
  similarity,
  learned,
  direct,
  ...reasoningMethods(cot),
  free,
  complete,
  verify,
} satisfies Record<string, ClassifyMethod>;
