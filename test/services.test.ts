import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { seededRandom } from "../src/core/random.ts";
import { dryRun, fetchModel, run } from "../src/index.ts";
import { coldread, csv, folder, readCsv, readPredictions, root } from "./support.ts";

const until = (check) => vi.waitUntil(check, { timeout: 240_000, interval: 50 });
const example = (name) => join(root, "examples", name);
const outputs = (out) => ["predictions.jsonl", "metrics.csv"].map((name) => readFileSync(join(out, name), "utf8"));

/** Starts llama-server with a preset's weights, on a port of its own choosing. */
async function llamaServer(name, ...flags) {
  const { path } = await fetchModel(name);
  const child = spawn(process.env.LLAMA_SERVER ?? "llama-server", [
    "-m",
    path,
    "--alias",
    name,
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "-t",
    "1",
    "-np",
    "1",
    ...flags,
  ]);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  const stop = async () =>
    child.exitCode === null && child.signalCode === null && child.kill("SIGKILL") && (await once(child, "close"));
  onTestFinished(stop);
  const [, base] = await until(() => /listening on (http:\S+)/.exec(log));
  await until(async () => (await fetch(`${base}/health`)).ok);
  return { model: `${base}/v1#${name}`, stop };
}

const answers = async (study, model, keys = {}) =>
  readPredictions(
    (
      await run(example(`${study}/study.yaml`), {
        override: { models: [model], threads: 1, concurrency: 1, out: folder(), ...keys },
      })
    ).out,
  );

test("all three tasks run on llama-server, with its own probabilities and a local model's labels", async () => {
  const { model, stop } = await llamaServer("small", "-c", "4096");
  const prognosis = {
    task: "prognose",
    data: example("prognosis/cohort.csv"),
    variables: "Age,T,N",
    endpoints: ["death"],
    limit: 1,
    "rationale-tokens": 8,
    models: [model],
    out: folder(),
  };
  const [risk] = readPredictions((await run(prognosis)).out);
  const [question] = (await dryRun(prognosis)).datasets[0].prompts[0].text.split("\n\n[The model's");
  const messages = [
    { role: "user", content: question },
    { role: "assistant", content: "Risk:" },
  ];
  const body = JSON.stringify({ messages, max_tokens: 1, cache_prompt: false, logprobs: true, top_logprobs: 200 });
  const reply = await (await fetch(model.replace(/#.*/, "/chat/completions"), { method: "POST", body })).json();
  const [high, low] = [" high", " low"].map((word) =>
    Math.exp(reply.choices[0].logprobs.content[0].top_logprobs.find(({ token }) => token === word).logprob),
  );
  expect(risk).toMatchObject({
    score: expect.closeTo(high / (high + low), 2),
    rationale: expect.stringMatching(/^(?!Risk)\S/),
  });

  const labels = await answers("hallmarks", model, { limit: 3, methods: ["direct"] });
  const marked = await answers("entities", model, { limit: 1, methods: ["direct", "cot"], "chain-tokens": 8 });
  await stop();
  expect(marked.map(({ status }) => status)).toEqual(["ok", "ok"]);
  expect(marked.flatMap(({ entities }) => entities).length).toBeGreaterThan(0);
  for (const { id, entities } of marked) {
    const text = [...readFileSync(example(`entities/notes/${id}.txt`), "utf8")];
    for (const { start, end, text: words } of entities) expect(text.slice(start, end).join("")).toBe(words);
  }
  const local = await answers("hallmarks", "small", { limit: 3, methods: ["direct"] });
  const summary = ({ labels, scores }) => [labels, Object.keys(scores).sort()];
  expect(labels.map(summary)).toEqual(local.map(summary));
});

test("llama-server's embeddings give the local encoder's labels", async () => {
  const { model, stop } = await llamaServer("minilm", "--embeddings");
  const served = await answers("hallmarks", model, { methods: ["similarity"] });
  await stop();
  const local = await answers("hallmarks", "minilm", { methods: ["similarity"] });
  expect(served.map(({ labels }) => labels)).toEqual(local.map(({ labels }) => labels));
});

/** A study of 240 texts, in a folder whose name a shell would mangle. */
function longStudy() {
  const rows = readCsv(example("hallmarks"), "abstracts.csv").map(Object.values);
  const table = Array.from({ length: 240 }, (_, i) => [
    i,
    `Report ${i}. ${rows[i % rows.length].slice(1, -1).join(" ")}`,
    rows[i % rows.length].at(-1),
  ]);
  const name = `it's "a" $tudy`;
  const study = "task: classify\ndata: t.csv\nlabels: hallmarks-of-cancer\nmulti: true\nmodels: [minilm]\nthreads: 1\n";
  return join(
    folder({ [`${name}/t.csv`]: csv([["id", "text", "gold"], ...table]), [`${name}/s.yaml`]: study }),
    name,
    "s.yaml",
  );
}
const study = longStudy();
let unbroken;
const expected = async () => (unbroken ??= outputs((await run(study, { override: { out: folder() } })).out));

/** From a copy, so that the store is left just as it is. */
function committed(out) {
  const copy = folder();
  try {
    cpSync(out, copy, { recursive: true });
    return new Database(join(copy, "run.db")).prepare("SELECT question || finished FROM answers").raw().all().flat();
  } catch {
    return [];
  }
}

test("twenty kills at random moments lose no committed answer, and change no result", async () => {
  const [out, random, counts] = [folder(), seededRandom("kills"), new Set()];
  let kept = [];
  for (let kill = 0; kill < 20; kill++) {
    const child = spawn(process.execPath, [join(root, "dist/cli/main.js"), "run", study, "--out", out]);
    const later = (most) => setTimeout(() => child.kill("SIGKILL"), most * random());
    // Half fall while it starts and reads, and half once it is answering or writing.
    if (kill % 2 === 0) later(2000);
    else child.stderr.on("data", (text) => /similarity: /.test(text) && later(1500));
    await once(child, "close");
    const now = committed(out);
    expect(now).toEqual(expect.arrayContaining(kept));
    kept = now;
    counts.add(now.length);
  }
  expect(counts.size).toBeGreaterThan(2);
  expect(await run(study, { override: { out } })).toMatchObject({ computed: 240 - kept.length });
  expect(outputs(out)).toEqual(await expected());
});

test("Slurm runs four shards, one of them killed and requeued, and their merge equals a single run", async () => {
  const slurm = (command, ...words) => execFileSync(command, words, { encoding: "utf8" }).trim();
  const { stdout, stderr } = await coldread([
    "run",
    study,
    "--slurm",
    "4",
    "--partition",
    "main",
    "--time",
    "10",
    "--mem",
    "1G",
    "--json",
  ]);
  expect(stdout, stderr).not.toBe("");
  const { out, jobs } = JSON.parse(stdout);
  const shard = join(out, "shards/2-of-4");
  const before = await until(() => [committed(shard)].find(({ length }) => length > 0));
  slurm("scontrol", "requeue", `${jobs[0].id}_2`);
  await until(() => slurm("squeue", "-h") === "");
  const log = readFileSync(join(out, "slurm/shard-2.log"), "utf8");
  expect(log).toMatch(/Interrupted.*Shard 2\/4 has/s);
  expect(committed(shard)).toEqual(expect.arrayContaining(before));
  expect(existsSync(join(out, "report.html")), readFileSync(join(out, "slurm/merge.log"), "utf8")).toBe(true);
  expect(outputs(out)).toEqual(await expected());
});
