import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { mentioned, mockServer } from "../scripts/mock-server.js";
import { merge, radiomicsOfCohort, report, run, runShard, submitToSlurm } from "../src/index.ts";
import { coldread, csv, folder, readPredictions, root } from "./support.ts";

let behave = mentioned;
const mock = await mockServer((body, response) => behave(body, response));
afterAll(mock.close);

const LABELS = ["lung", "skin", "bone"];
const rows = Array.from({ length: 90 }, (_, i) => [
  `n${i}`,
  `Case ${i} of the ${LABELS[i % 3]}.`,
  LABELS[(i + (i % 7 === 0)) % 3],
]);
const home = folder({ "t.csv": csv([["id", "text", "gold"], ...rows]) });
const study = (keys = {}) => ({
  task: "classify",
  data: join(home, "t.csv"),
  labels: LABELS,
  sample: 60,
  resamples: 100,
  models: [mock.model],
  out: folder(),
  ...keys,
});
const outputs = (out) =>
  ["predictions.jsonl", "metrics.csv", "excluded.csv"].map((name) => readFileSync(join(out, name), "utf8"));

test("merged shards give a single run's files, and a merge refuses what is missing, foreign or unfinished", async () => {
  const whole = await run(study());
  const split = study();
  const shards = [await runShard(split, "3/3"), await runShard({ ...split, concurrency: 2 }, "1/3")];
  await expect(merge([split.out], split.out)).rejects.toThrow("1 shard is missing: 2/3");
  const foreign = await runShard(study({ seed: 1 }), "2/3");
  await expect(merge([split.out, foreign.out], split.out)).rejects.toThrow("different studies");
  await expect(runShard(split, "2/3", { override: { out: shards[0].out } })).rejects.toThrow("holds shard 3/3");
  await expect(report(shards[0].out)).rejects.toThrow("coldread merge");

  const stop = new AbortController();
  await expect(
    runShard({ ...split, concurrency: 1 }, "2/3", {
      signal: stop.signal,
      listener: { notice() {}, progress: ({ done }) => done === 2 && stop.abort() },
    }),
  ).rejects.toThrow();
  await expect(merge([split.out], split.out)).rejects.toThrow(/Shard 2\/3, in .* is not finished/);
  shards.push(await runShard(split, "2/3"));
  expect([shards.reduce((sum, { items }) => sum + items, 0), shards[2].items - shards[2].computed]).toEqual([60, 2]);

  await merge([split.out], split.out);
  expect(outputs(split.out)).toEqual(outputs(whole.out));
  expect(await run(split)).toMatchObject({ computed: 0 });
});

test("a shard that was killed goes on", async () => {
  const cwd = folder({ "s.yaml": JSON.stringify(study({ concurrency: 1 })) });
  const command = ["run", "s.yaml", "--shard", "1/2"];
  const [before, child] = [
    mock.bodies.length,
    spawn(process.execPath, [join(root, "dist/cli/main.js"), ...command], { cwd }),
  ];
  behave = (body) => (mock.bodies.length - before > 3 ? void child.kill("SIGKILL") : mentioned(body));
  expect((await once(child, "exit"))[1]).toBe("SIGKILL");
  behave = mentioned;
  const { code, stderr } = await coldread(command, { cwd });
  expect(code, stderr).toBe(0);
});

test("a shard with a failed item ends with 1, and is merged all the same", async () => {
  behave = (body, response) =>
    body.messages[0].content.includes("Case 4 ") ? void response.writeHead(400).end() : mentioned(body);
  const flags = ["classify", "t.csv", "--labels", LABELS.join(), "--model", mock.model, "--limit", "6"];
  const ends = [];
  for (const i of [1, 2])
    ends.push((await coldread([...flags, "--shard", `${i}/2`, "--out", `part ${i}`], { cwd: home })).code);
  behave = mentioned;
  const { code } = await coldread(["merge", "part 1", "part 2", "--out", "all"], { cwd: home });
  expect([
    ends.sort(),
    code,
    readPredictions(join(home, "all"))
      .map(({ status }) => status)
      .join(),
  ]).toEqual([[0, 1], 1, "ok,ok,ok,ok,failed,ok"]);
});

test("a cohort's radiomics shard in the same way", async () => {
  const scans = join(root, "examples/prognosis/scans");
  const table = [1, 2, 3, 4, 9].map((i) => [
    `P0${i}`,
    join(scans, `P0${i}-pre.nii.gz`),
    join(scans, `P0${i}-mask.nii.gz`),
  ]);
  const cohort = join(folder({ "s.csv": csv([["id", "image", "mask"], ...table]) }), "s.csv");
  const measure = (shard) => radiomicsOfCohort({ cohort, out: folder(), threads: 1, shard });
  const [whole, ...parts] = [await measure(), await measure("1/2"), await measure("2/2")];
  await expect(merge([parts[0].out], folder())).rejects.toThrow("missing: 2/2");
  const other = join(
    folder({ "s.csv": csv([["id", "image", "mask"], ...table.map((row) => row.with(2, table[0][2]))]) }),
    "s.csv",
  );
  const foreign = await radiomicsOfCohort({ cohort: other, out: folder(), threads: 1, shard: "2/2" });
  await expect(merge([parts[0].out, foreign.out], folder())).rejects.toThrow("different studies");
  const merged = await merge(
    parts.map(({ out }) => out),
    folder(),
  );
  expect([parts[0].scans + parts[1].scans, readFileSync(merged.table, "utf8")]).toEqual([
    5,
    readFileSync(whole.table, "utf8"),
  ]);
});

test("a dry run for Slurm passes the options on, and its script keeps a path as text", async () => {
  const out = join(folder(), `it's "$(a) b"`);
  const { jobs } = await submitToSlurm(study({ out, threads: 2 }), {
    shards: 4,
    partition: "gpu",
    gpus: 1,
    mem: "8G",
    time: "1:00:00",
    sbatch: ["--array=1-4%2"],
    dryRun: true,
  });
  expect(jobs[0].command).toMatch(/--array=1-4 .*--cpus-per-task=2 --gpus=1 --partition=gpu --mem=8G --time=1:00:00/);
  expect(jobs[1].command).toMatch(/^(?!.*--(gpus|array|partition)).*--dependency=afterany:/);
  const shell = spawn("sh", ["-c", jobs[0].script.replace("exec", "printf '%s\\n'")], {
    env: { SLURM_ARRAY_TASK_ID: "3" },
  });
  const words = (await shell.stdout.toArray()).join("").split("\n");
  expect(words.slice(2, -1)).toEqual([
    "run",
    expect.stringContaining(join(out, "slurm/study-")),
    "--shard",
    "3/4",
    "--out",
    join(out, "shards/3-of-4"),
  ]);
});

test("over 1,000 shards go in several arrays, and the merge waits for all in a partition of its own", async () => {
  const cluster = { partition: "gpu", mergePartition: "short", sbatch: ["--gres=gpu:1", "--qos=gpu", "--account=lab"] };
  const { jobs } = await submitToSlurm(study({ out: folder() }), { shards: 2500, ...cluster, dryRun: true });
  expect(jobs.map(({ command }) => /--array=(\S+)/.exec(command)?.[1])).toEqual([
    "1-1000",
    "1-1000",
    "1-500",
    undefined,
  ]);
  expect(jobs[3].command).toMatch(/^(?!.*gpu).*afterany:ARRAY_ID:ARRAY_ID:ARRAY_ID .*--partition=short --account=lab/);
  const shell = spawn("sh", ["-c", jobs[2].script.replace("exec", "echo")], { env: { SLURM_ARRAY_TASK_ID: "500" } });
  expect((await shell.stdout.toArray()).join("")).toMatch(/--shard 2500\/2500 --out \S+\/2500-of-2500/);
});

test("a full disk stops the run with a clear message, and loses no committed answer", async () => {
  const out = folder();
  const args = [
    join(root, "dist/cli/main.js"),
    "classify",
    join(home, "t.csv"),
    "--labels",
    LABELS.join(),
    "--model",
    mock.model,
    "--concurrency",
    "1",
    "--out",
    out,
    "--json",
  ];
  const before = mock.bodies.length;
  // A limit on a file's size makes writes fail as a full disk does.
  const child = spawn("sh", ["-c", 'ulimit -f 600; exec "$@"', "sh", process.execPath, ...args]);
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  const asked = mock.bodies.length - before;
  expect([code, stderr.join(""), asked > 5 && asked < 90]).toEqual([
    1,
    expect.stringMatching(/All that was finished is kept.*disk/),
    true,
  ]);
  const isRetest = ({ messages }) => JSON.stringify(messages).match(/lung|bone/)[0] === "bone";
  const kept = mock.bodies.slice(before, -1).filter((body) => !isRetest(body));
  expect(JSON.parse((await coldread(args.slice(1))).stdout).computed).toBe(90 - kept.length);
});

test("a store of format 1 opens whole", async () => {
  const out = folder();
  const kept = join(root, "test/fixtures/stores/format-1");
  cpSync(join(kept, "run.db"), join(out, "run.db"));
  await report(out);
  expect(readPredictions(out)).toMatchObject(readPredictions(kept));
});
