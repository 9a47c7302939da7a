import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { coldread, folder, readCsv, root } from "./support.ts";

const table = "id,text,expert,gpt,other\n1,A cough.,lung,lung,skin\n2,A rash.,skin,skin,skin\n3,A mole.,1,lung,??\n";

test("score prints results to standard output, and notices to standard error", async () => {
  const cwd = folder({ "t.csv": table });
  const { code, stdout, stderr } = await coldread(
    ["score", "t.csv", "--gold", "expert", "--pred", "gpt,other", "--map", "1=skin", "--json"],
    { cwd },
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining("lung, skin")]);
  expect(JSON.parse(stdout).out).toBe(join(cwd, "t-scores"));
  const rows = readCsv(join(cwd, "t-scores"), "metrics.csv");
  expect(Object.keys(rows[0]).join()).toBe("dataset,arm,versus,endpoint,group,label,metric,value,low,high,n,note");
  expect(rows[0]).toMatchObject({ dataset: "t", arm: "gpt", metric: "micro_f1", value: String(2 / 3), n: "3" });
});

test("inspect reads standard input", async () => {
  const { stdout } = await coldread(["inspect", "-", "--gold", "gpt", "--where", "other=skin", "--json"], {
    input: table,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    format: "csv",
    items: 2,
    columns: ["id", "text", "expert", "gpt", "other"],
    first: { id: "1", text: "A cough." },
    labels: { lung: 1, skin: 1 },
    entities: 0,
  });
});

test("a dry run of the example writes nothing", async () => {
  const cwd = folder();
  const { stdout } = await coldread(
    ["run", join(root, "examples/trials/study.yaml"), "--dry-run", "--limit", "3", "--out", "x"],
    { cwd },
  );
  expect(stdout).toMatch(/3 items, 2 arms\n {2}minilm\/similarity\n {2}small\/complete/);
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  [["classify", "t.csv", "--lables", "a,b"], /Did you mean --labels/],
  [["classify", "t.csv", "--labels", "a,b", "--top", "0"], /at least 1/],
  [["classify", "t.csv", "--labels", "a,b", "--top", "2", "--multi"], /not both/],
  [["classify", "t.csv"], /--labels/],
  [["classify", "nothing.csv", "--labels", "a,b"], /nothing.csv: there is no such file/],
  [["report", "."], /holds no run/],
])("%j exits with 2 and no stack trace", async (args, message) => {
  const { code, stdout, stderr } = await coldread(args, { cwd: folder({ "t.csv": table }) });
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("    at ");
});

test("a model that can't be fetched exits with 1, and no other takes its place", async () => {
  const { code, stderr } = await coldread(["classify", "t.csv", "--labels", "a,b"], {
    cwd: folder({ "t.csv": table }),
    env: { HF_HUB_OFFLINE: "1" },
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/"smollm3".*HF_HUB_OFFLINE.*--model small/)]);
});

test("models lists the presets", async () => {
  const listed = JSON.parse((await coldread(["models", "--json"])).stdout);
  expect(listed.map(({ name, path }) => [name, path])).toEqual(
    [
      "minilm",
      "small",
      "small-plus",
      "granite",
      "smollm3",
      "medium",
      "large",
      "biobert",
      "clinicalbert",
      "scibert",
      "pubmedbert",
      "clinical-bigbird",
    ].map((name) => [name, null]),
  );
});

test("a key is worded as the command's flag, stays a key for a study file, and is left alone in a user's text", async () => {
  const cwd = folder({
    "t.csv": "id,text,gold\n1,A cough.,`text`\n",
    "study.yaml": "task: classify\ndata: t.csv\nlabels: a,b\nmodels: minilm\n",
  });
  const byFlags = await coldread(["classify", "t.csv", "--labels", "a,b", "--model", "minilm"], { cwd });
  expect(byFlags.stderr).toMatch(/"`text`": row 2.*rename them with --map OLD=NEW\./s);
  expect((await coldread(["run", "study.yaml"], { cwd })).stderr).toContain("rename them with `map: {OLD: NEW}`.");
});
