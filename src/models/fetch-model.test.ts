import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { file, folder } from "../../test/support.ts";
import { silent } from "../core/listener.ts";
import { writeGguf } from "./convert/write-gguf.ts";
import { fetchModel } from "./fetch-model.ts";
import { locateModel } from "./list-models.ts";
import { resolveModel } from "./resolve-model.ts";

const weights = Buffer.from(Array.from({ length: 200_000 }, (_, i) => i % 251));
const etag = `"${createHash("sha256").update(weights).digest("hex")}"`;
const name = "hf:lab/model/weights.gguf";
const servers = [];

async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => handle(request, response, requests.push(request)));
  servers.push(server);
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

/** A hub on loopback, and an empty cache. */
async function hub(handle) {
  const { requests, url } = await serve(handle);
  vi.stubEnv("HF_ENDPOINT", url);
  vi.stubEnv("COLDREAD_CACHE", folder());
  vi.stubEnv("HF_HOME", folder());
  return requests;
}

afterEach(() => {
  vi.unstubAllEnvs();
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

test("a model is downloaded once, and then needs no network", async () => {
  const requests = await hub((_, response) => response.writeHead(200, { etag }).end(weights));
  const path = await fetchModel(`${name}#v2`, silent);
  expect(readFileSync(path).equals(weights)).toBe(true);
  expect(await fetchModel(`${name}#v2`, silent)).toBe(path);
  expect(requests.map(({ url }) => url)).toEqual(["/lab/model/resolve/v2/weights.gguf"]);
});

test("a download that breaks off is no model, and is resumed", async () => {
  const requests = await hub((request, response, count) => {
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    response.writeHead(from > 0 ? 206 : 200, { etag, "content-length": weights.length - from });
    if (count > 1) response.end(weights.subarray(from));
    else response.write(weights.subarray(0, 50_000), () => setTimeout(() => response.destroy(), 300));
  });
  await expect(fetchModel(name, silent)).rejects.toThrow(/broke off/);
  expect(locateModel(name)).toBeNull();
  expect(readFileSync(await fetchModel(name, silent)).equals(weights)).toBe(true);
  expect(requests[1].headers.range).toMatch(/^bytes=[1-9]/);
});

test("bytes that miss the hub's checksum are thrown away, and the token stays with the hub", async () => {
  const store = await serve((_, response) => response.end(Buffer.alloc(weights.length)));
  const requests = await hub((_, response) =>
    response.writeHead(302, { location: `${store.url}/blob`, "x-linked-etag": etag }).end(),
  );
  vi.stubEnv("HF_TOKEN", "made-up");
  await expect(fetchModel(name, silent)).rejects.toThrow(/arrived damaged/);
  expect(locateModel(name)).toBeNull();
  expect([requests[0].headers.authorization, store.requests[0].headers.authorization]).toEqual([
    "Bearer made-up",
    undefined,
  ]);
});

test("a hub that is busy is asked again, with the token that its login saved", async () => {
  const requests = await hub((_, response, count) =>
    count < 3 ? response.writeHead(429, { "retry-after": "0" }).end() : response.writeHead(200, { etag }).end(weights),
  );
  vi.stubEnv("HF_TOKEN", "");
  vi.stubEnv("HF_HOME", folder({ token: "made-up\n" }));
  expect(readFileSync(await fetchModel(name, silent)).equals(weights)).toBe(true);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill("Bearer made-up"));
});

test("a preset is fetched at its commit, unless it was fetched before it had one", async () => {
  const requests = await hub((_, response) => response.writeHead(403).end());
  await expect(fetchModel("medium", silent)).rejects.toThrow();
  expect(requests[0].url).toContain("/resolve/a06e946bb6b655725eafa393f4a9745d460374c9/");
  const earlier = join(process.env.COLDREAD_CACHE, "hub/sentence-transformers/all-MiniLM-L6-v2/main");
  mkdirSync(earlier, { recursive: true });
  writeFileSync(join(earlier, "converted.gguf"), "");
  expect([await fetchModel("minilm", silent), requests.length]).toEqual([join(earlier, "converted.gguf"), 1]);
});

test("a model that can't be fetched says why and suggests small", async () => {
  const requests = await hub((_, response) => response.writeHead(403).end());
  await expect(fetchModel("medium", silent)).rejects.toThrow(/"medium".*answered 403.*`models: small`/);
  expect(requests).toHaveLength(1);
});

test("an architecture that we can't convert is refused before its weights are downloaded", async () => {
  const requests = await hub((_, response) => response.end('{"model_type": "mpnet"}'));
  await expect(fetchModel("hf:lab/model", silent)).rejects.toThrow(/an MPNet.*text-embeddings-inference/);
  expect(requests.map(({ url }) => url)).toEqual(["/lab/model/resolve/main/config.json"]);
});

test("weights of another file type get the way round", async () => {
  const sizes = {
    vocab_size: 5,
    max_position_embeddings: 8,
    hidden_size: 32,
    intermediate_size: 32,
    num_hidden_layers: 1,
    num_attention_heads: 1,
  };
  const files = {
    "config.json": JSON.stringify(sizes),
    "vocab.txt": "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n",
    "model.onnx": "",
  };
  await expect(fetchModel(folder(files), silent)).rejects.toThrow(/neither model.safetensors.*save_pretrained/);
  await expect(fetchModel(folder({ ...files, "model.safetensors": "cut short" }), silent)).rejects.toThrow(/cut short/);
  await expect(resolveModel(file("<html>", "page.gguf"), silent)).rejects.toThrow(/not a whole GGUF model/);
});

test("other weights under the same name, size and date are another model", async () => {
  const [path, other] = [1, 2].map((value) => {
    const path = file("", "model.gguf");
    writeGguf(path, { "general.architecture": "llama" }, [
      { name: "w", shape: [1], parts: () => [Float32Array.of(value)] },
    ]);
    return path;
  });
  const { digest } = await resolveModel(path, silent);
  expect(digest).toBe(createHash("sha256").update(readFileSync(path)).digest("hex"));
  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(other));
  utimesSync(path, atime, mtime);
  expect((await resolveModel(path, silent)).digest).not.toBe(digest);
});

test.each([
  ["minlm", /Did you mean "minilm"/],
  ["lab/model", /write hf:lab\/model/],
  ["hf:lab/model/../../x.gguf", /not a hub model/],
  ["hf:lab/model/model.bin", /not GGUF/],
])("the name %s is refused with advice", async (wrong, advice) => {
  await hub((_, response) => response.writeHead(404).end());
  await expect(fetchModel(wrong, silent)).rejects.toThrow(advice);
});
