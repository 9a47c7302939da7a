import { readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { file } from "../../test/support.ts";
import { replaceFile } from "./replace-file.ts";

vi.mock("node:fs", { spy: true });

test.each(["EBUSY", "EPERM"])("a file that Windows holds open (%s) is named, and left as it was", (code) => {
  const path = file("old", "metrics.csv");
  renameSync.mockImplementationOnce(() => {
    throw Object.assign(new Error(`${code}: rename`), { code });
  });
  expect(() => replaceFile(path, ["new"])).toThrow(/metrics\.csv: another program, such as Excel, .* Close it/);
  expect([readdirSync(dirname(path)), readFileSync(path, "utf8")]).toEqual([["metrics.csv"], "old"]);
});
