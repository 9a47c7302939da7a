import { existsSync, readdirSync, readFileSync, readlinkSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { file, folder, root } from "../../test/support.ts";
import { releaseClosedStores } from "./held-files.ts";
import { replaceFile } from "./replace-file.ts";
import { Sqlite } from "./sqlite.ts";

vi.mock("node:fs", { spy: true });

const held = (code) => () => {
  throw Object.assign(new Error(`${code}: rename`), { code });
};
afterEach(() => void renameSync.mockReset());

test.each(["EBUSY", "EPERM"])("a file that a virus scanner holds for a moment (%s) is replaced", (code) => {
  const path = file("old", "metrics.csv");
  renameSync.mockImplementationOnce(held(code)).mockImplementationOnce(held(code));
  replaceFile(path, ["new"]);
  expect([readdirSync(dirname(path)), readFileSync(path, "utf8")]).toEqual([["metrics.csv"], "new"]);
});

test("a file that Excel keeps open is named, and left as it was", () => {
  const path = file("old", "metrics.csv");
  renameSync.mockImplementation(held("EBUSY"));
  expect(() => replaceFile(path, ["new"])).toThrow(/metrics\.csv: another program, such as Excel, .* Close it/);
  expect([readdirSync(dirname(path)), readFileSync(path, "utf8")]).toEqual([["metrics.csv"], "old"]);
});

test("only one file of the source moves or deletes files, so that each such change is tried again", () => {
  const sources = readdirSync(join(root, "src"), { recursive: true }).filter((name) => /(?<!test)\.ts$/.test(name));
  const changing = sources.filter((name) =>
    /\b(rename|rm|unlink)Sync\(/.test(readFileSync(join(root, "src", name), "utf8")),
  );
  expect(changing).toEqual([join("core", "held-files.ts")]);
});

test.skipIf(process.platform !== "linux")("a closed store lets go of its file", async () => {
  const path = join(folder(), "held.db");
  const store = new Sqlite(path, { noun: "store", application: 1, format: 1, schema: "CREATE TABLE t (a);" }, "own");
  store.all("SELECT * FROM t");
  store.close();
  await releaseClosedStores();
  const links = readdirSync("/proc/self/fd").map((name) => `/proc/self/fd/${name}`);
  expect(links.filter((link) => existsSync(link) && readlinkSync(link) === path)).toEqual([]);
});
