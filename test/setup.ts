import fc from "fast-check";
import { folder } from "./support.ts";

fc.configureGlobal({ seed: 20240607, numRuns: 60 });
process.env.COLDREAD_CACHE = folder();
