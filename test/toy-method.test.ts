import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { mentionReader, runScripted } from "./scripted.ts";
import { folder, metric } from "./support.ts";

// This stands for the one line in the task's table of methods.
vi.mock("../src/tasks/classify/methods/index.ts", async (original) => ({
  classifyMethods: { ...(await original()).classifyMethods, initial: (await import("./toy-method.ts")).initial },
}));

test("a method in one file and one line runs, is scored and is reported", async () => {
  const home = folder({ "t.csv": "text,gold\nlong cough,lung\nsore spot,skin\nlight rash,skin\n" });
  const lm = mentionReader({ reply: ({ item }) => item });
  const result = await runScripted(home, { data: "t.csv", labels: "lung,skin", methods: "initial" }, { lm });
  expect(metric(result, "lm/initial", "accuracy").value).toBe(2 / 3);
  const page = readFileSync(result.report, "utf8");
  expect(page).toContain("a label was told by its first letter");
  expect(page).toContain("Sum up in a word: long cough");
});
