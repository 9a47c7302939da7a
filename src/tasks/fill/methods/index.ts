import type { FillMethod } from "../types.ts";
import { direct } from "./direct.ts";
import { similarity } from "./similarity.ts";

export const fillMethods = { similarity, direct } satisfies Record<string, FillMethod>;
