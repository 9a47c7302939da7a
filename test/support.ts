import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, expect, test } from "vitest";

export const root = resolve(import.meta.dirname, "..");

const scratch = mkdtempSync(join(tmpdir(), "coldread-test-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files in it. */
export function folder(files = {}) {
  const path = mkdtempSync(join(scratch, "t-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

export function file(content, name = "data.txt") {
  return join(folder({ [name]: content }), name);
}

/** Other people's corpora stay outside the project. Tests that read them are skipped unless told where they are. */
export const outsideTest = test.skipIf(!process.env.COLDREAD_TEST_DATA);
export const outside = (path) => resolve(root, process.env.COLDREAD_TEST_DATA ?? "", "text", path);

export const fixture = (name) => JSON.parse(readFileSync(join(root, "test/fixtures", name), "utf8"));

export const cosine = (a, b) =>
  a.reduce((sum, value, i) => sum + value * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);

export const readCsv = (out, name) => parse(readFileSync(join(out, name)), { columns: true, bom: true });
export const readPredictions = (out) =>
  readFileSync(join(out, "predictions.jsonl"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

export const csv = (rows, separator = ",") =>
  rows.map((row) => `${row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(separator)}\n`).join("");

/** The one metric row that matches. What isn't named must be empty. */
export function metric({ metrics }, arm, name, where = {}) {
  const wanted = Object.entries({ arm, metric: name, versus: null, group: null, label: null, ...where });
  const found = metrics.filter((row) => wanted.every(([key, value]) => row[key] === value));
  expect(found, JSON.stringify(wanted)).toHaveLength(1);
  return found[0];
}

/** The reference files' tolerance for closed forms. */
export function expectClose(actual, expected) {
  if (expected === null) expect(actual ?? Number.NaN).toBeNaN();
  else
    expect(Math.abs(actual - expected), `${actual} for ${expected}`).toBeLessThanOrEqual(
      expected === 0 ? 1e-12 : 1e-9 * Math.abs(expected),
    );
}

/** Runs the built command. `watch` is shown standard error as it comes. */
export function coldread(args, { input = "", cwd = folder(), env = {}, watch = () => {} } = {}) {
  const child = spawn(process.execPath, [join(root, "dist/cli/main.js"), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const result = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    result.stdout += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    result.stderr += text;
    watch(result.stderr, child);
  });
  child.stdin.on("error", () => {}).end(input);
  return new Promise((done) => child.on("close", (code, signal) => done({ ...result, code, signal })));
}
