import { reasoningMethods } from "../../../reasoning/methods.ts";
import type { ExtractMethod } from "../types.ts";
import { cot } from "./cot.ts";
import { direct } from "./direct.ts";

export const extractMethods = { direct, ...reasoningMethods(cot) } satisfies Record<string, ExtractMethod>;
