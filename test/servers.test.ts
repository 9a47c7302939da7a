import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { completion, mentioned, mockServer } from "../scripts/mock-server.js";
import { seededRandom } from "../src/core/random.ts";
import { dryRun, run } from "../src/index.ts";
import { coldread, csv, file, folder, metric, readPredictions } from "./support.ts";

async function serve(...options) {
  const mock = await mockServer(...options);
  onTestFinished(mock.close);
  return mock;
}
const LABELS = ["lung", "skin", "bone"];
const table = (n) =>
  file(
    csv([["id", "text"], ...Array.from({ length: n }, (_, i) => [i, `Case ${i} of the ${LABELS[i % 3]}.`])]),
    "t.csv",
  );
const caseOf = ({ messages }) => Number(/Case (\d+)/.exec(messages[0].content)[1]);

async function study({ model }, keys = {}) {
  const notices = [];
  const task = keys.task ? {} : { task: "classify", data: table(3), labels: LABELS };
  const result = await run(
    { ...task, models: [model], out: folder(), resamples: 100, ...keys },
    { listener: { notice: (text) => notices.push(text), progress() {} } },
  );
  return { ...result, notices: notices.join("\n"), predictions: readPredictions(result.out) };
}
const reject = (response, status, error, headers = {}) =>
  void response.writeHead(status, headers).end(JSON.stringify({ error }));

describe("faults", () => {
  test("with a fifth of requests failing in four ways, 1,000 items all finish, each once", async () => {
    const [random, answered] = [seededRandom("faults"), []];
    const faults = [
      (response) => reject(response, 429, { message: "Slow down" }),
      (response) => reject(response, 500, { message: "Oops" }),
      (response) => void response.destroy(),
      (response) => void response.end('{"choices": [{"mess'),
    ];
    const mock = await serve(async (body, response) => {
      if (random() < 0.2) return faults[Math.floor(4 * random())](response);
      answered.push(caseOf(body));
      await sleep(2);
      return mentioned(body);
    });
    const result = await study(mock, { data: table(1000), concurrency: 32, retries: 12 });
    expect(result.predictions.map(({ labels }) => labels[0])).toEqual(
      Array.from({ length: 1000 }, (_, i) => LABELS[i % 3]),
    );
    // Eight are also asked with the labels reversed.
    expect([answered.length, new Set(answered).size, mock.mostBusy <= 32, mock.bodies.length > 1200]).toEqual([
      1008,
      1000,
      true,
      true,
    ]);
    expect(metric(result, "mock/direct", "prompt_tokens").value).toBe(100);
  });

  test.each([429, 503])("one %i among 100 is tried again, no sooner than Retry-After says", async (status) => {
    const times = [];
    const mock = await serve((body, response) =>
      caseOf(body) === 50 && times.push(Date.now()) === 1
        ? reject(response, status, {}, { "retry-after": "1" })
        : mentioned(body),
    );
    expect(await study(mock, { data: table(100) })).toMatchObject({ computed: 100, failed: 0 });
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test("each way of not answering is named, and a rerun asks only for what failed", async () => {
    let mended = false;
    const replies = [
      () => '{"label": "liver"}',
      () => completion(null, { message: { refusal: "I can't." } }),
      () => completion('{"lab', { finish_reason: "length" }),
      (response) => reject(response, 400, { message: "The maximum context length is 9 tokens" }),
      () => {},
      (response) => reject(response, 500, { message: "Oops" }),
    ];
    const mock = await serve((body, response) => (mended ? mentioned(body) : replies[caseOf(body)](response)));
    const keys = { data: table(6), out: folder(), timeout: 1, retries: 1 };
    const { predictions } = await study(mock, keys);
    expect(predictions.map(({ status, reason }) => `${status}: ${reason}`)).toEqual(
      [
        /^invalid.*"liver"/,
        /^invalid.*refused/,
        /^failed.*cut off/,
        /^failed.*too long/,
        /^failed.*no answer in 1 s/,
        /^failed.*try 2: 500 Oops/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(predictions[0].reply).toBe('{"label": "liver"}');
    mended = true;
    expect(await study(mock, keys)).toMatchObject({ computed: 4, failed: 0 });
    mock.close();
    expect(await study(mock, keys)).toMatchObject({ computed: 0 });
  });

  describe("with gold", () => {
    const rows = Array.from({ length: 40 }, (_, i) => [i, `Case ${i} of the ${LABELS[i % 3]}.`, LABELS[i % 3]]);
    const data = { file: file(csv([["id", "text", "expert"], ...rows]), "t.csv"), gold: "expert" };
    const failing = (count) =>
      serve((body, response) =>
        caseOf(body) < count ? reject(response, 400, { message: "Content was filtered" }) : mentioned(body),
      );

    test("an arm that answered nothing has no score and no verdict, and the server's words come first", async () => {
      const result = await study(await failing(40), { data, retries: 0 });
      const [{ alarms, verdict }] = result.datasets;
      expect(alarms[0]).toMatch(/^mock\/direct failed on 40 of 40 items, so it has no score.*Content was filtered/);
      expect(verdict.join(" ")).not.toMatch(/worse than|micro-F1/);
      const own = result.metrics.filter(
        ({ arm, metric }) => arm === "mock/direct" && /f1|kappa|accuracy|_p(_|$)|raw_/.test(metric),
      );
      expect(new Set(own.map(({ value }) => value))).toEqual(new Set([null]));
      expect(metric(result, "baseline:majority", "accuracy").value).toBe(14 / 40);
    });

    test("the server's words are given even where it sends them as a success", async () => {
      const mock = await serve((_, response) => reject(response, 200, { message: "quota exceeded" }));
      const [{ alarms }] = (await study(mock, { data, limit: 3, retries: 0 })).datasets;
      expect(alarms[0]).toContain('it said "quota exceeded"');
    });

    test.each([
      [15, /^There is no verdict on mock\/direct/, false],
      [1, /^This verdict is provisional/, true],
    ])("%i failed items of 40 give no verdict as if the run were whole", async (count, opening, isJudged) => {
      const [{ alarms, verdict }] = (await study(await failing(count), { data, retries: 0 })).datasets;
      expect(alarms).toEqual([expect.stringMatching(`failed on ${count} of 40 items.*Content was filtered`)]);
      expect([verdict[1], verdict.join().includes("baseline")]).toEqual([expect.stringMatching(opening), isJudged]);
    });
  });

  test("a note longer than the context fails with its length and the limit, and is not sent", async () => {
    const mock = await serve();
    const { predictions } = await study(mock, {
      data: file(`id,text\n1,${"word ".repeat(900)}\n`, "t.csv"),
      context: 500,
    });
    expect([predictions[0].reason, mock.bodies]).toEqual([
      expect.stringMatching(/about \d{3,4} tokens.*holds 500/),
      [],
    ]);
  });

  test("a wrong model name stops the run at once, and so does a server that is not there", async () => {
    const mock = await serve((_, response) => reject(response, 404, { message: "The model does not exist" }));
    await expect(study(mock, { data: table(100), concurrency: 2 })).rejects.toThrow("won't run the model mock");
    expect(mock.bodies.length).toBeLessThanOrEqual(2);
    mock.close();
    await expect(study(mock)).rejects.toThrow("Check that it is running");
  });

  test("a replica that only fails is passed over, and bad items don't stop a server that is well", async () => {
    const bad = await serve((_, response) => reject(response, 503, {}));
    const good = await serve((body) => sleep(20, mentioned(body)));
    expect(await study({ model: `${bad.base},${good.model}` }, { data: table(100), retries: 1 })).toMatchObject({
      failed: 0,
    });
    await expect(study(bad, { data: table(100), retries: 0 })).rejects.toThrow("Check that it is running");
    const picky = await serve((body, response) => (body.response_format ? reject(response, 500, {}) : "Yes."));
    expect(await study(picky, { data: table(50), retries: 0 })).toMatchObject({ failed: 50 });
  });

  test("a free reply that was cut off is no label", async () => {
    const mock = await serve(() => completion("lung", { finish_reason: "length" }));
    expect((await study(mock, { methods: "free" })).predictions[0]).toMatchObject({
      status: "invalid",
      reason: expect.stringContaining("cut off"),
    });
  });

  test("replicas share the load, one may be down, and a change of version is reported", async () => {
    const replica = (model) => serve((body) => sleep(5, completion(mentioned(body), { model })));
    const replicas = [await replica("gone"), await replica("v1"), await replica("v2")];
    replicas[0].close();
    const result = await study({ model: `${replicas.map(({ base }) => base).join()}#mock` }, { data: table(60) });
    expect([result.failed, ...replicas.map(({ bodies }) => bodies.length > 10)]).toEqual([0, false, true, true]);
    for (const text of [result.notices, result.datasets[0].verdict.join()])
      expect(text).toMatch(/version of mock changed.*"v\d", "v\d"/);
  });
});

describe("privacy", () => {
  const key = "sk-very-secret-0123456789";
  const classify = (mock, cwd, ...flags) =>
    coldread(["classify", table(3), "--labels", LABELS.join(), "--model", mock.model, "--out", "out", ...flags], {
      cwd,
      env: { COLDREAD_API_KEY: key },
    });

  test("a key that a server echoes reaches no file and no message", async () => {
    const mock = await serve((body, response, { headers: { authorization } }) =>
      caseOf(body) === 0
        ? authorization
        : reject(response, 400 + 100 * (caseOf(body) - 1), { message: `Bad: ${authorization}` }),
    );
    const cwd = folder();
    const { stdout, stderr } = await classify(mock, cwd, "--retries", "0");
    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(
      stdout + stderr + files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")),
    ).not.toContain("very-secret");
    expect(readPredictions(join(cwd, "out")).map(({ reason }) => reason.includes("Bearer [the key]"))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("a wrong key stops the run, and a redirect is not followed", async () => {
    const strict = await serve((_, response) => reject(response, 401, { message: "Wrong key sk-very-***" }));
    expect(await classify(strict)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/doesn't accept the API key. Set COLDREAD_API_KEY.\n$/),
    });
    const elsewhere = await serve();
    const moved = await serve((_, response) =>
      reject(response, 307, {}, { location: `${elsewhere.base}/chat/completions` }),
    );
    expect([(await classify(moved)).stderr, elsewhere.bodies]).toEqual([expect.stringContaining("redirects"), []]);
  });

  test("a model that would send texts on needs the flag, which a study can't give", async () => {
    const mock = await serve();
    const passedOn = { model: `${mock.model}-cloud` };
    expect([await classify(passedOn), mock.bodies]).toMatchObject([
      { code: 2, stderr: expect.stringContaining("give --allow-remote") },
      [],
    ]);
    await expect(dryRun({ task: "classify", data: table(1), labels: LABELS, "allow-remote": true })).rejects.toThrow(
      "a study can't",
    );
    expect(await classify(passedOn, undefined, "--allow-remote")).toMatchObject({ code: 0 });
  });
});

describe("answers", () => {
  test("with no probabilities there are no scores, a ranking takes more requests, and the AUC says why it is missing", async () => {
    const mock = await serve();
    const { predictions } = await study(mock, { top: 2 });
    expect(predictions.map(({ labels, scores }) => [labels, scores])).toEqual([
      [["lung", "skin"], {}],
      [["skin", "lung"], {}],
      [["bone", "lung"], {}],
    ]);
    const data = file("id,Age,Dead,Days\na,70,1,300\nb,50,0,3000\n", "c.csv");
    const writer = await serve((body) => (body.response_format ? '{"label":"low"}' : "Young."));
    const result = await study(writer, { task: "prognose", data, variables: "Age", endpoints: { death: "Dead:Days" } });
    expect(result.predictions[0]).toMatchObject({ risk: "low", rationale: "Young." });
    expect(writer.bodies.at(-1).messages[1]).toEqual({ role: "assistant", content: "Risk: low" });
    expect(metric(result, "mock/direct", "auc")).toMatchObject({
      value: null,
      note: expect.stringContaining("no score"),
    });
  });

  test("the constraint applies to a thinking model's answer, and not to its thoughts", async () => {
    const mock = await serve((body) =>
      body.max_tokens < 1000
        ? completion("<think>Is it bone", { finish_reason: "length" })
        : `<think>Is it bone?</think>\n${mentioned(body)}`,
    );
    expect((await study(mock)).predictions.map(({ labels }) => labels[0])).toEqual(LABELS);
  });

  test("a parent has no score while a child without one may be its best", async () => {
    const top = Object.entries({ lung: 0.5, breast: 0.49, mast: 0.01 }).map(([token, chance]) => ({
      token,
      logprob: Math.log(chance),
    }));
    const mock = await serve(() => completion("lung", { logprobs: { content: [{ ...top[0], top_logprobs: top }] } }));
    const labels = [
      { name: "Chest", tier2: ["lung"] },
      { name: "Gland", tier2: ["breast cancer", "breast cyst", "mastitis"] },
    ];
    expect((await study(mock, { labels, tiers: [2] })).predictions[0].scores).toEqual({ Chest: expect.closeTo(0.5) });
  });

  test("a server with no schemas, which says so in its own way, is asked without one", async () => {
    const mock = await serve((body, response) =>
      body.response_format ? void response.writeHead(400).end('{"detail": "json_schema is not supported"}') : "skin",
    );
    expect((await study(mock)).predictions[0].labels).toEqual(["skin"]);
  });

  test("a field that a model refuses is left out from then on", async () => {
    const mock = await serve((body, response) =>
      "logprobs" in body ? reject(response, 400, { message: "Unsupported parameter: 'logprobs'" }) : mentioned(body),
    );
    const { failed, notices } = await study(mock, { concurrency: 1 });
    expect([failed, mock.bodies.length, notices]).toEqual([0, 4, expect.stringContaining("doesn't take logprobs")]);
  });

  test.each([
    ["vllm", (body) => body.continue_final_message && body.structured_outputs.grammar, " skin"],
    ["llamacpp", (body) => body.grammar, "Label: skin"],
  ])("%s gets a grammar and the answer's first word", async (owner, grammarOf, reply) => {
    const mock = await serve(() => reply, { owner });
    expect((await study(mock)).predictions[0].labels).toEqual(["skin"]);
    expect(grammarOf(mock.bodies[0])).toContain('"lung" | "skin" | "bone"');
    expect(mock.bodies[0]).toMatchObject({
      messages: [{ role: "user" }, { content: "Label:" }],
      chat_template_kwargs: { enable_thinking: false },
    });
  });

  test("entities are slices: others are set aside, and a reply with no slice is invalid", async () => {
    const entity = (text, occurrence = 1) => ({ text, type: "Sign", occurrence });
    const replies = [
      { entities: [entity("Fever", 2), entity("aspirin")] },
      { entities: [entity("Cough")] },
      "I see none!",
    ];
    const mock = await serve((body) => JSON.stringify(replies[caseOf(body)]));
    const data = file(csv([["id", "text"], ...[0, 1, 2].map((i) => [i, `Case ${i} 🙂 Fever. Fever.`])]), "t.csv");
    const { predictions, datasets } = await study(mock, { task: "extract", data, types: ["Sign"] });
    expect(predictions).toMatchObject([
      { entities: [{ start: 16, end: 21, text: "Fever" }], rejected: ["aspirin"] },
      { status: "invalid" },
      { status: "invalid" },
    ]);
    expect(datasets[0].verdict.join()).toContain("no slice of the text");
  });

  test("an encoder's vectors go by their index, and a long text is embedded in windows", async () => {
    const mock = await serve(({ input }) => ({
      data: input
        .map((text, index) => ({ index, embedding: LABELS.map((label) => 0.1 + 5 * text.includes(label)) }))
        .reverse(),
    }));
    const data = file(`id,text\n1,The lung. And so on.\n2,${"skin ".repeat(1000)}\n`, "t.csv");
    const { predictions } = await study(mock, { data, methods: ["similarity"] });
    expect(predictions.map(({ labels }) => labels[0])).toEqual(["lung", "skin"]);
    expect(Math.max(...mock.bodies.flatMap(({ input }) => input.map(({ length }) => length)))).toBeLessThan(2000);
  });
});
