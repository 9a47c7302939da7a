// Time for each document beside a peer, interleaved, on the same model, abstracts and threads.
// Usage: COLDREAD_TEST_DATA=DIR [LLAMA_SERVER=PATH] [PYTHON=PATH] node bench/models.js [documents]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { getLlama } from "node-llama-cpp";
import { silent } from "../dist/core/listener.js";
import { fetchModel } from "../dist/index.js";
import { kindOf, resolveModel } from "../dist/models/resolve-model.js";
import { planStudy } from "../dist/run/plan.js";
import { parseStudy } from "../dist/study/parse-study.js";
import { check } from "./measure.js";

const { COLDREAD_TEST_DATA: data, LLAMA_SERVER, PYTHON } = process.env;
if (!data) throw new Error("Set COLDREAD_TEST_DATA to the folder that holds text/hallmarks-of-cancer.");
const file = join(data, "text/hallmarks-of-cancer/dev.tsv");
const rows = parse(readFileSync(file), { delimiter: "\t", columns: true });
const abstracts = rows.map(({ text }) => text);
const labels = [...new Set(rows.flatMap((row) => row.labels.split(";")))].sort();
const [count, threads] = [Number(process.argv[2] ?? 12), availableParallelism()];

/** Each side's seconds over the texts, which they take in turn. The first text only warms them up. */
async function race(texts, sides) {
  const seconds = Object.fromEntries(Object.keys(sides).map((name) => [name, 0]));
  for (const [i, text] of texts.entries()) {
    for (const [name, side] of Object.entries(sides)) {
      const start = performance.now();
      await side(text);
      if (i > 0) seconds[name] += (performance.now() - start) / 1000 / (texts.length - 1);
    }
  }
  return seconds;
}

function compare(name, { ours, ...peers }, peer, target) {
  const ratio = peers[peer] / ours;
  check(
    `${name}: ${ours.toFixed(3)} s against ${peers[peer].toFixed(3)} s, so ${ratio.toFixed(2)} times its rate (target ${target})`,
    ratio >= target,
  );
}

const small = await resolveModel("small", silent);
const reader = await small.load({ threads, context: 8192 });
const { path } = await fetchModel("small");
const model = await (await getLlama({ build: "never", maxThreads: 0, logLevel: "error" })).loadModel({
  modelPath: path,
});
const sequence = (await model.createContext({ contextSize: 8192, threads })).getSequence();
async function read(text) {
  await sequence.clearHistory();
  await sequence.evaluateWithoutGeneratingNewTokens(model.tokenize(text));
}

/** A text's questions and its answers, just as a run has them. */
async function armOf(keys) {
  const context = { folder: ".", listener: silent, models: { kindOf } };
  const [{ task }] = (await planStudy(parseStudy({ data: file, models: ["small"], ...keys }), context, { dry: true }))
    .datasets;
  const questions = (text) => task.askers[0].questions({ text });
  async function answer(text, asked = reader) {
    for (const question of questions(text)) await task.askers[0].answer(question, asked);
  }
  return { questions, answer };
}

const ten = await armOf({ task: "classify", labels });
const promptOf = (text) => ten.questions(text).map(({ prompt }) => prompt.fixed + prompt.item)[0];
compare(
  "10 labels, against the floor",
  await race(abstracts.slice(0, count + 1), { ours: ten.answer, floor: read }),
  "floor",
  0.8,
);

async function apart(text) {
  for (const label of labels) await read(`${promptOf(text)}\nLabel: ${label}`);
}
compare(
  "10 labels, against scoring each apart",
  await race(abstracts.slice(0, 3), { ours: ten.answer, apart }),
  "apart",
  5,
);

if (LLAMA_SERVER) {
  const child = spawn(LLAMA_SERVER, [
    "-m",
    path,
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "-t",
    `${threads}`,
    "-np",
    "1",
    "-c",
    "8192",
    "--poll",
    "0",
  ]);
  const base = await new Promise((found) => {
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on("line", (line) => /listening on http/.test(line) && found(line.split(" ").at(-1)));
  });
  const schema = { type: "object", properties: { label: { enum: labels } }, required: ["label"] };
  async function server(text) {
    const body = {
      messages: [{ role: "user", content: promptOf(text) }],
      temperature: 0,
      cache_prompt: true,
      response_format: { type: "json_schema", json_schema: { schema } },
    };
    const reply = await (
      await fetch(`${base}/v1/chat/completions`, { method: "POST", body: JSON.stringify(body) })
    ).json();
    if (!labels.includes(JSON.parse(reply.choices[0].message.content).label))
      throw new Error("llama-server gave no label.");
  }
  const seconds = await race(abstracts.slice(0, count + 1), { ours: ten.answer, server }).finally(() => child.kill());
  compare("10 labels, against llama-server", seconds, "server", 1);
} else console.log("Set LLAMA_SERVER to compare with llama-server.");

const tier = await armOf({ task: "classify", labels: "immunotherapy-hallmarks", tiers: [3], top: 3 });
compare(
  "top 3 of 171 labels, against the floor",
  await race(abstracts.slice(0, count / 2 + 1), { ours: tier.answer, floor: read }),
  "floor",
  0.45,
);

const lead = "The hallmark that this study is about is";
for (const [name, keys, target] of [
  ["10", { labels: "hallmarks-of-cancer" }, 0.9],
  ["171", { labels: "immunotherapy-hallmarks", tiers: [3] }, 0.75],
]) {
  const { answer } = await armOf({ task: "classify", lead, ...keys });
  compare(
    `complete with ${name} labels, against the floor`,
    await race(abstracts.slice(0, count + 1), { ours: answer, floor: read }),
    "floor",
    target,
  );
}

const extract = await armOf({ task: "extract", types: ["Disease", "Gene", "Chemical"] });
const written = [];
async function quote(prompt, wanted) {
  const spent = { read: 0, written: 0 };
  const quoted = await reader.model.quote(prompt, wanted, spent);
  written.push({ prompt, tokens: spent.written });
  return quoted;
}
let opening = [];
async function unconstrained() {
  for (const { prompt, tokens } of written.splice(0)) {
    // The instructions are read once, as ours are.
    const all = model.tokenize(`${prompt.fixed}${prompt.item}${prompt.tail}\n${prompt.lead}`);
    await sequence.adaptStateToTokens(opening, false);
    opening = all.slice(0, model.tokenize(prompt.fixed).length - 1);
    let left = tokens;
    for await (const _ of sequence.evaluate(all.slice(sequence.nextTokenIndex), {
      temperature: 0,
      yieldEogToken: true,
    }))
      if (--left <= 0) break;
  }
}
const ours = (text) => extract.answer(text, { kind: "language", model: { quote } });
compare(
  "extract, against no constraint",
  await race(abstracts.slice(0, count / 2 + 1), { ours, unconstrained }),
  "unconstrained",
  0.7,
);
await reader.close();

if (PYTHON) {
  const { encoder } = await (await resolveModel("minilm", silent)).load({ threads, context: 512 });
  const peer = spawn(PYTHON, [fileURLToPath(new URL("embedding-peer.py", import.meta.url)), `${threads}`], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: peer.stdout });
  // 120 words fit the model's window, so both sides read the same tokens.
  const batches = Array.from({ length: 5 }, (_, i) =>
    abstracts.slice(31 * i, 31 * i + 31).map((text) => text.split(" ").slice(0, 120).join(" ")),
  );
  let [own, least] = [[], 1];
  async function python(batch) {
    peer.stdin.write(`${JSON.stringify(batch)}\n`);
    for (const [i, vector] of JSON.parse((await once(lines, "line"))[0]).entries())
      least = Math.min(
        least,
        vector.reduce((sum, value, j) => sum + value * own[i][j], 0),
      );
  }
  const seconds = await race(batches, { ours: async (batch) => (own = await encoder.embed(batch)), python });
  peer.stdin.end();
  compare("31 embeddings, against sentence-transformers", seconds, "python", 0.75);
  check(`their least cosine is ${least.toFixed(4)} (target 0.999)`, least >= 0.999);
} else console.log("Set PYTHON to one with sentence-transformers to compare embeddings.");
