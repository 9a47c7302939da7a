// Runs every benchmark, whether or not an earlier one meets its target.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const SPEED = [
  "models",
  "forms",
  "app",
  "checking",
  "screening",
  "overhead",
  "blend",
  "server",
  "read",
  "documents",
  "score",
  "retrieve",
  "radiomics",
  "texture",
  "parameters",
];
const STATISTICS = ["coverage", "claims", "audit", "optimism"];
for (const name of [...SPEED, ...STATISTICS]) {
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.js`, import.meta.url))], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
