import { writeFileSync } from "node:fs";
import { studyJsonSchema } from "../dist/study/schema.js";

writeFileSync(new URL("../study.schema.json", import.meta.url), `${JSON.stringify(studyJsonSchema(), undefined, 2)}\n`);
