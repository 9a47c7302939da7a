// Servers as they really behave. Each mock answers in the words of the real one.
import { chmodSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { completion, mentioned, mockServer } from "../scripts/mock-server.js";
import { run } from "../src/index.ts";
import { file, folder, readPredictions } from "./support.ts";

async function serve(...options) {
  const mock = await mockServer(...options);
  onTestFinished(mock.close);
  return mock;
}
const reject = (response, status, message) =>
  void response.writeHead(status).end(JSON.stringify({ error: { message } }));

async function classify(model, keys = {}, options = {}) {
  const notices = [];
  const data = file(`id,text\n1,${keys.text ?? "A rash of the skin."}\n`, "t.csv");
  const study = {
    task: "classify",
    data,
    labels: ["lung", "skin"],
    models: [model],
    out: folder(),
    retries: 0,
    ...keys,
    text: undefined,
  };
  const result = await run(study, { listener: { notice: (text) => notices.push(text), progress() {} }, ...options });
  return { ...result, notices: notices.join("\n"), ...readPredictions(result.out)[0] };
}

test.skipIf(process.platform === "win32")(
  "LM Studio gets no text while LM Link may pass it on, unless that is allowed",
  async () => {
    const mock = await serve(mentioned, { owner: "organization_owner" });
    onTestFinished(() => void vi.unstubAllEnvs());
    function linkStatus(status) {
      const command = file(`#!/bin/sh\necho '${JSON.stringify(status)}'\n`, "lms");
      chmodSync(command, 0o755);
      vi.stubEnv("PATH", dirname(command));
    }
    linkStatus({ peers: [{ deviceName: "Lab PC" }] });
    await expect(classify(mock.model)).rejects.toThrow(/sent to Lab PC.*`allowRemote`/);
    linkStatus("unknown");
    await expect(classify(mock.model)).rejects.toThrow(/didn't say.*`allowRemote`/);
    expect(mock.bodies).toEqual([]);
    expect((await classify(mock.model, {}, { allowRemote: true })).labels).toEqual(["skin"]);
    linkStatus({ peers: [] });
    expect((await classify(mock.model)).labels).toEqual(["skin"]);
  },
);

describe("LM Studio", () => {
  const loaded = (context_length) => ({ models: [{ loaded_instances: [{ id: "mock", config: { context_length } }] }] });
  const studio = (size) =>
    serve(mentioned, { owner: "organization_owner", routes: { "/api/v1/models": loaded(size) } });
  const allowed = { allowRemote: true };

  test("is sent only the fields that its manual lists, with no penalty for repeats", async () => {
    const mock = await studio(4096);
    expect((await classify(mock.model, {}, allowed)).labels).toEqual(["skin"]);
    const listed = "model messages temperature top_p top_k max_tokens seed repeat_penalty response_format".split(" ");
    expect(listed).toEqual(expect.arrayContaining(Object.keys(mock.bodies[0])));
    expect(mock.bodies[0].repeat_penalty).toBe(1);
  });

  test("gives no answer to a prompt that its context may have cut, or from another model", async () => {
    const mock = await studio(256);
    const { status, reason } = await classify(mock.model, { text: "A rash of the skin. ".repeat(60) }, allowed);
    expect([status, reason]).toEqual(["failed", expect.stringContaining("larger context length")]);
    await expect(classify(`${mock.base}#other`, {}, allowed)).rejects.toThrow(/has no model other.* It has mock/);
  });
});

describe("Ollama", () => {
  const ollama = (entry = {}, { reply = mentioned, size = 4096, tags = true } = {}) =>
    serve(reply, {
      owner: "library",
      id: "mock:latest",
      routes: {
        "/api/tags": tags ? { models: [{ name: "mock:latest", digest: "abc", ...entry }] } : 500,
        "/api/ps": { models: [{ name: "mock:latest", context_length: size }] },
      },
    });
  const cloud = { remote_model: "gpt-oss:120b", remote_host: "https://cloud.example:443" };

  test.each(["#mock", "#MOCK:latest", "/embeddings#mock"])(
    "a renamed cloud model (%s) gets no text unless that is allowed",
    async (name) => {
      const mock = await ollama(cloud);
      await expect(classify(mock.base + name)).rejects.toThrow(
        /would be sent to https:\/\/cloud\.example.*`allowRemote`/,
      );
      expect(mock.bodies).toEqual([]);
    },
  );

  test("it does once it is allowed, and a model of Ollama's own needs no leave", async () => {
    expect((await classify((await ollama(cloud)).model, {}, { allowRemote: true })).labels).toEqual(["skin"]);
    expect((await classify((await ollama()).model)).labels).toEqual(["skin"]);
  });

  test("no text goes to replicas of which one passes it on, or to an Ollama that won't say", async () => {
    const [own, passing, silent] = [await ollama(), await ollama(cloud), await ollama({}, { tags: false })];
    await expect(classify(`${own.base},${passing.model}`)).rejects.toThrow("would be sent to");
    await expect(classify(silent.model)).rejects.toThrow("didn't say whether it runs mock itself");
    expect([own, passing, silent].flatMap(({ bodies }) => bodies)).toEqual([]);
  });

  describe.each([
    ["fills its context", (tokens) => Math.min(tokens, 1000)],
    ["keeps half", (tokens) => (tokens > 1000 ? 502 : tokens)],
  ])("that cuts a long prompt and %s", (_, kept) => {
    // Its vocabulary takes twice the tokens that we estimate.
    const reply = (body) => ({
      ...completion(body.response_format ? mentioned(body) : "x"),
      usage: { prompt_tokens: kept(2 * body.messages[0].content.split(/\s+/).length), completion_tokens: 3 },
    });
    const reading = async (words) =>
      classify((await ollama({}, { size: 1000, reply })).model, { text: "skin ".repeat(words) });

    test("fails the item that was cut", async () => {
      expect(await reading(550)).toMatchObject({
        status: "failed",
        reason: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
      });
    });

    test("answers those that fit", async () => {
      for (const words of [5, 215, 420]) expect((await reading(words)).labels).toEqual(["skin"]);
    });
  });

  test("where it gives no full count, a prompt that may be a sixth longer than our estimate fails", async () => {
    const { reason } = await classify((await ollama({}, { size: 2048 })).model, { text: "skin ".repeat(1800) });
    expect(reason).toContain("OLLAMA_CONTEXT_LENGTH");
  });
});

describe("OpenAI's protocol", () => {
  const LIMIT =
    "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.";

  test("a reasoning model that runs out of tokens gets more, once", async () => {
    const thinker = await serve((body, response) =>
      body.max_tokens < 1000 ? reject(response, 400, LIMIT) : mentioned(body),
    );
    expect((await classify(thinker.model)).labels).toEqual(["skin"]);
    const endless = await serve((_, response) => reject(response, 400, LIMIT));
    expect([(await classify(endless.model)).reason, endless.bodies.length]).toEqual([
      expect.stringContaining("still thinking"),
      2,
    ]);
  });

  test.each([
    "Invalid value for 'top_logprobs': must be less than or equal to 5.",
    "Requested sample logprobs of 20, which is greater than max allowed: 5",
  ])("scores are kept where a server says: %s", async (message) => {
    const top = Object.entries({ skin: 0.75, lung: 0.25 }).map(([token, chance]) => ({
      token,
      logprob: Math.log(chance),
    }));
    const mock = await serve((body, response) =>
      body.top_logprobs > 5
        ? reject(response, 400, message)
        : completion("skin", { logprobs: body.logprobs && { content: [{ ...top[0], top_logprobs: top }] } }),
    );
    expect((await classify(mock.model)).scores).toEqual({ skin: expect.closeTo(0.75), lung: expect.closeTo(0.25) });
  });

  test("a fault in a schema is not taken for a long prompt", async () => {
    const message =
      "Invalid schema for response_format 'answer': In context=('properties', 'label'), \" is not allowed.";
    const mock = await serve((body, response) => (body.response_format ? reject(response, 400, message) : "skin"));
    expect(await classify(mock.model)).toMatchObject({
      labels: ["skin"],
      notices: expect.stringContaining("Invalid schema"),
    });
  });

  test.each([
    "This model's maximum context length is 4096 tokens. However, your messages resulted in 5000 tokens.",
    "the request exceeds the available context size, try increasing it",
    "Your input exceeds the context window of this model.",
  ])("a long prompt is known by: %s", async (message) => {
    const mock = await serve((_, response) => reject(response, 400, message));
    expect((await classify(mock.model)).reason).toContain("too long for the server");
  });
});

describe("sampled chains", () => {
  const chains = async (owner, keys) => {
    const mock = await serve(() => "skin", { owner });
    const { report } = await classify(mock.model, { methods: "sc-cot", chains: 2, ...keys });
    const [{ top_k, top_p, min_p }] = mock.bodies.filter(({ temperature }) => temperature > 0);
    return { sent: [top_k, top_p, min_p], report: readFileSync(report, "utf8") };
  };

  test.each([
    ["llamacpp", {}, [40, 0.95, 0], "a top-k of 40 and a top-p of 0.95"],
    ["vllm", { "top-k": 0, "top-p": 0.5 }, [-1, 0.5, 0], "no top-k and a top-p of 0.5"],
    ["somebody", { "top-k": 7 }, [7, 0.95, undefined], "a top-k of 7"],
    ["vllm", { "top-k": "server", "top-p": "server" }, [undefined, undefined, undefined], "their own top-k"],
  ])("%s is sent %o, and the report says so", async (owner, keys, sent, words) => {
    expect(await chains(owner, keys)).toEqual({ sent, report: expect.stringContaining(words) });
  });
});
