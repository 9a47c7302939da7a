import { reasoningMethods } from "../../../reasoning/methods.ts";
import type { ExtractMethod } from "../types.ts";
import { cot } from "./cot.ts";
import { direct } from "./direct.ts";
import { sentences } from "./sentences/sentences.ts";

export const extractMethods = { direct, sentences, ...reasoningMethods(cot) } satisfies Record<string, ExtractMethod>;
