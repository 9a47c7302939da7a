import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";

export const scratch = mkdtempSync(join(tmpdir(), "coldread-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function writeRows(name, head, count, lineOf) {
  const path = join(scratch, name);
  const file = openSync(path, "w");
  writeFileSync(file, head);
  for (let start = 0; start < count; start += 10_000) {
    writeFileSync(file, Array.from({ length: Math.min(10_000, count - start) }, (_, i) => lineOf(start + i)).join(""));
  }
  closeSync(file);
  return path;
}

export function testData(path) {
  if (process.env.COLDREAD_TEST_DATA) return resolve(process.env.COLDREAD_TEST_DATA, path);
  throw new Error(`Set COLDREAD_TEST_DATA to the folder that holds ${path}.`);
}

/** A CSV file of real abstracts, repeated as often as it takes, and each made different. */
export function abstractTable(count) {
  const rows = parse(readFileSync(testData("text/hallmarks-of-cancer/dev.tsv")), { delimiter: "\t", columns: true });
  const texts = rows.map(({ text }) => text.replaceAll('"', ""));
  return writeRows(`${count}.csv`, "id,text\n", count, (i) => `${i},"${texts[i % texts.length]} Study ${i}."\n`);
}

/** Runs the built command in a fresh process, and gives its wall time and its peak resident memory. */
export function measure(args, main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url))) {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", probe, main, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(stderr);
  return {
    stdout,
    seconds: (performance.now() - start) / 1000,
    megabytes: (Number(/peak (\d+)/.exec(stderr)[1]) * 1024) / 1e6,
  };
}

export function check(name, met) {
  console.log(`${met ? "met" : "MISSED"}: ${name}`);
  if (!met) process.exitCode = 1;
}
