import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { folder } from "../../test/support.ts";
import { jobOf, startJob, writeState } from "./jobs.ts";
import { isStale } from "./shown-run.ts";
import { updateIfDue } from "./updates.ts";

vi.mock("./shown-run.ts");

test("an update that another app has just begun is no fault, though it bars a run", () => {
  const home = folder();
  const project = { folder: home, out: join(home, "study-results") };
  const others = { state: "running", pid: process.pid, notices: [] };
  vi.mocked(isStale).mockImplementation(() => {
    writeState(project, "update", others);
    return true;
  });
  updateIfDue(project);
  expect(jobOf(project, "update")).toEqual(others);
  expect(() => startJob(project, "run")).toThrow("This study is at work.");
});
