// Node.js reads a CommonJS package twice to `import` it, and that would be a tenth of one scan's time.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export const matrices: typeof import("ml-matrix") = require("ml-matrix");

export const dicomParser = (): typeof import("dicom-parser") => require("dicom-parser");
