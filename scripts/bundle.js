// Packs the app's page, and the command. Loading hundreds of small files would be a quarter of a short command's time.
import { execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";

/** Through npx, so that an install with no development packages builds too. */
function esbuild(...words) {
  const all = [...words, "--bundle", "--format=esm", "--log-level=warning"];
  execSync(`npx --yes --global=false esbuild ${all.map((word) => `"${word}"`).join(" ")}`, { stdio: "inherit" });
}

esbuild("src/app/page/main.tsx", "--outfile=dist/app/page.js", "--minify");

/** The packages that a command starts with. The others stay apart, as some have files beside their code. */
const PACKED = ["cli-progress", "commander", "damerau-levenshtein", "zod"];
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const apart = Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !PACKED.includes(name));

// The parts lie as deep as tsc's files, since the package's other files are found from there.
rmSync("dist/cli", { recursive: true, force: true });
esbuild(
  "src/cli/main.ts",
  "--outdir=dist/cli",
  "--platform=node",
  "--splitting",
  ...apart.map((name) => `--external:${name}`),
  "--banner:js=import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
);
