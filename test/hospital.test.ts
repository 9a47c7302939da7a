// A hospital's laptop: a proxy with its own certificate authority, Windows or an old macOS, and work that is cut off.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { completion, mentioned, mockServer } from "../scripts/mock-server.js";
import { systemFault } from "../src/core/system-fault.ts";
import { engineFault } from "../src/models/llama/engine-fault.ts";
import { cudaAdvice } from "../src/models/llama/gpu.ts";
import { proxyFor } from "../src/models/network.ts";
import { parseAddress } from "../src/models/server/address.ts";
import { coldread, file, folder, readPredictions } from "./support.ts";
import { writeTinyCheckpoint } from "./tiny-checkpoints.js";

afterEach(() => void vi.unstubAllEnvs());

const [AZURE, HUB] = ["lab.openai.azure.com", "hub.example.org"];
const [key, authority] = ["key.pem", "authority.pem"].map((name) => join(folder(), name));
execFileSync(
  "openssl",
  ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=Hospital"].concat(
    ["-addext", `subjectAltName=DNS:${AZURE},DNS:${HUB}`],
    ["-keyout", key, "-out", authority],
  ),
  { stdio: "ignore" },
);

const checkpoint = writeTinyCheckpoint("granite", folder());
const [tunnels, requests] = [[], []];

/** The proxy opens each tunnel itself, and answers for Azure and the hub. So nothing leaves this process. */
const inspected = createSecureServer(
  { key: readFileSync(key), cert: readFileSync(authority) },
  async (request, reply) => {
    requests.push(request);
    if (request.headers.host === AZURE)
      return reply.end(JSON.stringify(completion(mentioned(JSON.parse(await text(request))))));
    const path = join(checkpoint, request.url.split("/").at(-1));
    if (!existsSync(path)) return reply.writeHead(404).end();
    const bytes = readFileSync(path);
    reply.writeHead(200, { etag: createHash("sha256").update(bytes).digest("hex") }).end(bytes);
  },
);
const proxy = createServer().on("connect", ({ url, headers }, socket) => {
  tunnels.push(url);
  if (headers["proxy-authorization"] !== `Basic ${btoa("ann:pass word")}`) return socket.end("HTTP/1.1 407 No\r\n\r\n");
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  inspected.emit("connection", socket);
});
await new Promise((done) => proxy.listen(0, "127.0.0.1", done));
afterAll(() => proxy.close().closeAllConnections());

const proxyHost = `127.0.0.1:${proxy.address().port}`;
const behind = (address) => ({ https_proxy: address, http_proxy: address, no_proxy: "nowhere.example.org" });
const hospital = { ...behind(`http://ann:pass%20word@${proxyHost}`), NODE_EXTRA_CA_CERTS: authority };

async function classify(model, env, ...flags) {
  const [data, out] = [file("id,text\n1,A rash of the skin.\n", "t.csv"), folder()];
  return {
    out,
    ...(await coldread(["classify", data, "--labels", "lung,skin", "--model", model, "--out", out, ...flags], { env })),
  };
}

describe("behind a proxy", () => {
  const deployment = `https://${AZURE}/openai/deployments/reader/chat/completions?api-version=2024-10-21`;
  const env = { ...hospital, AZURE_OPENAI_API_KEY: "a-made-up-key" };

  test("Azure is asked only with a consent that names the proxy, at the address that its portal shows", async () => {
    const refused = await classify(deployment, env);
    expect(refused.stderr).toContain(`sent to ${AZURE} through the proxy ${proxyHost}.`);
    expect([refused.code, tunnels]).toEqual([2, []]);
    const { out, stderr } = await classify(deployment, env, "--allow-remote");
    expect(readPredictions(out)[0].labels, stderr).toEqual(["skin"]);
    expect([tunnels, requests[0].url, requests[0].headers["api-key"]]).toEqual([
      [`${AZURE}:443`],
      "/openai/v1/chat/completions",
      "a-made-up-key",
    ]);
    expect(refused.stderr + stderr + readFileSync(join(out, "report.html"), "utf8")).not.toMatch(/pass(%20| )word/);
  });

  test.each([
    [{ NODE_EXTRA_CA_CERTS: "" }, /authority that this computer doesn't know.*NODE_EXTRA_CA_CERTS/],
    [behind(proxyHost), /through the proxy 127.*needs a password/],
  ])("with %j, a server and a download each say what to do", async (change, advice) => {
    const downloading = { ...env, ...change, HF_ENDPOINT: `https://${HUB}`, COLDREAD_CACHE: folder() };
    expect((await classify(deployment, { ...env, ...change }, "--allow-remote")).stderr).toMatch(advice);
    expect((await coldread(["models", "fetch", "hf:lab/tiny"], { env: downloading })).stderr).toMatch(advice);
  });

  test("a local server is reached directly", async () => {
    const mock = await mockServer();
    onTestFinished(mock.close);
    tunnels.length = 0;
    expect([(await classify(mock.model, hospital)).code, tunnels]).toEqual([0, []]);
  });

  test.each([
    ["https://api.example.com/v1", "proxy:8080"],
    ["https://notours.org/v1", "proxy:8080"],
    ...["localhost:1234", "[::1]", "gpu1:8000", "10.1.2.3", "172.20.0.1", "gpu.local", "ours.org", "ai.ours.org"].map(
      (host) => [`http://${host}/v1`, undefined],
    ),
  ])("%s has the proxy %s", (address, expected) => {
    for (const [name, value] of Object.entries({ ...behind("proxy:8080"), no_proxy: "x.org, ours.org" }))
      vi.stubEnv(name, value);
    expect(proxyFor(address)?.host).toBe(expected);
  });

  test("a conversion that is killed leaves no model, and the next try clears up and finishes", async () => {
    const env = { ...hospital, HF_ENDPOINT: `https://${HUB}`, COLDREAD_CACHE: folder() };
    const killer = preload(`
      const write = fs.writeFileSync;
      let written = 0;
      fs.writeFileSync = (...all) => (typeof all[0] === "number" && ++written > 8 ? process.kill(process.pid, "SIGKILL") : write(...all));`);
    const fetch = (more) => coldread(["models", "fetch", "hf:lab/tiny"], { env: { ...env, ...more } });
    const home = join(env.COLDREAD_CACHE, "hub/lab/tiny/main");
    expect((await fetch(killer)).signal).toBe("SIGKILL");
    expect(readdirSync(home)).toEqual([expect.stringMatching(/\.draft$/), "source"]);
    expect((await coldread(["models", "path", "hf:lab/tiny"], { env })).code).not.toBe(0);

    requests.length = 0;
    const [again, whole] = [await fetch(), await coldread(["models", "fetch", checkpoint], { env })];
    expect(readdirSync(home)).toEqual(["converted.gguf"]);
    expect(requests.filter(({ url }) => url.endsWith(".safetensors"))).toEqual([]);
    expect(readFileSync(again.stdout.trim()).equals(readFileSync(whole.stdout.trim()))).toBe(true);
  });
});

/** The environment of a command that first runs this code. */
function preload(code) {
  const opening =
    'import fs from "node:fs"; import os from "node:os"; import { syncBuiltinESMExports } from "node:module";';
  return {
    NODE_OPTIONS: `--import ${pathToFileURL(file(`${opening}${code}\nsyncBuiltinESMExports();`, "first.mjs"))}`,
  };
}

test.each([
  [`https://${AZURE}#reader`, "reader", "language"],
  [`https://${AZURE}/openai/v1/#reader`, "reader", "language"],
  [`https://${AZURE}/openai/deployments/vectors/embeddings?api-version=2023-05-15`, "vectors", "encoder"],
])("%s is the deployment %s", (name, model, kind) => {
  expect(parseAddress(name)).toEqual({ replicas: [`https://${AZURE}/openai/v1`], model, kind });
});

describe("a binary that doesn't load", () => {
  test.each([
    [{ platform: "win32", arch: "x64", release: "10.0.22631" }, /Visual C\+\+ runtime.*vc_redist\.x64\.exe/],
    [{ platform: "win32", arch: "arm64", release: "10.0.22631" }, /x64 build of Node\.js/],
    [{ platform: "darwin", arch: "arm64", release: "22.6.0" }, /needs macOS 14/],
    [{ platform: "darwin", arch: "arm64", release: "23.0.0" }, /Install coldread again/],
  ])("on %j says what to do", (system, advice) => {
    expect(engineFault(new Error("no binary"), { lacksGlibcxx: false }, systemFault(system))).toMatch(advice);
  });

  test("is a message of the command's, and no crash", async () => {
    const windows = preload(`
      process.dlopen = (_, path) => {
        Object.defineProperties(process, { platform: { value: "win32" }, arch: { value: "x64" } });
        throw new Error("The specified module could not be found.\\n" + path);
      };`);
    const { code, stderr } = await classify("http://127.0.0.1:1/v1#unused", windows);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Error: .*could not be found.*Visual C\+\+.*\n$/m)]);
  });
});

test.skipIf(process.platform !== "linux" || process.arch !== "x64")(
  "CUDA is suggested where there is a card",
  async () => {
    const driver = file("", "nvidia-smi");
    chmodSync(driver, 0o755);
    vi.stubEnv("PATH", dirname(driver) + delimiter + process.env.PATH);
    writeFileSync(driver, "#!/bin/sh\nexit 9\n");
    expect(await cudaAdvice()).toBeUndefined();
    writeFileSync(driver, "#!/bin/sh\necho NVIDIA RTX A2000\n");
    expect(await cudaAdvice()).toMatch(/RTX A2000.*npm install --no-save "@node-llama-cpp\/linux-x64-cuda@3\./);
    vi.stubEnv("COLDREAD_NO_GPU", "1");
    expect(await cudaAdvice()).toBeUndefined();
  },
);
