import { reasoningMethods } from "../../../reasoning/methods.ts";
import { cot } from "./cot.ts";
import { direct } from "./direct.ts";

export const prognoseMethods = { direct, ...reasoningMethods(cot) };
