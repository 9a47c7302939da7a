import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with the package, named from the package's root. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}

export const version: string = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
