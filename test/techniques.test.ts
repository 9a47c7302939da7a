import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { indexCorpora } from "../src/tools/index-corpora.ts";
import { quoter } from "./quoting.ts";
import { contextOf, mentionReader, runScripted, scripted, wordEncoder } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

/** Its chains say each of `thoughts` in turn, and it then chooses the options that its chain names. */
function thinker(thoughts, { context = Number.POSITIVE_INFINITY, odds = {} } = {}) {
  const samplings = [];
  const verbs = {
    async write(prompt, sampling, spent) {
      spent.written += 7;
      return ` ${thoughts[(samplings.push({ ...sampling, prompt }) - 1) % thoughts.length]}`;
    },
    async choose({ lead }, options, { min, max }, spent) {
      spent.read += 100;
      const named = options.filter((option) => lead.includes(option));
      return [...new Set([...named, ...options])].map((option, i) => ({
        option,
        probability: i === 0 ? (odds[option] ?? 0.6) : 0.1,
        chosen: i < Math.min(max, Math.max(min, named.length)),
      }));
    },
    fits: async ({ item }) => item.length <= context,
  };
  return Object.assign(
    scripted("language", () => ({ model: verbs })),
    { samplings, verbs },
  );
}

const one = { d: "text\nA text.\n" };
const labels = "red,green,blue";

test("cot reasons greedily, and answers after its reasoning", async () => {
  const model = thinker(["It is <b>blue</b>."]);
  const { out, report } = await runScripted(
    folder(one),
    { data: "d", labels, methods: "cot", "chain-tokens": 64 },
    { model },
  );
  expect(model.samplings).toMatchObject([{ maxTokens: 64, temperature: 0 }]);
  expect(readPredictions(out)).toMatchObject([
    { labels: ["blue"], scores: { blue: 0.6 }, reasoning: [{ reasoning: "It is <b>blue</b>." }] },
  ]);
  expect(readFileSync(report, "utf8")).toContain("It is &lt;b>blue&lt;/b>.");
});

test("five chains have five seeds, their vote shares are the scores, and another seed is another answer", async () => {
  const [home, model] = [folder(one), thinker(["green", "blue", "blue", "red", "blue"])];
  const run = (seed) => runScripted(home, { data: "d", labels, methods: "sc-cot", seed }, { model });
  expect(readPredictions((await run(1)).out)).toMatchObject([
    { labels: ["blue"], scores: { blue: 0.6, green: 0.2, red: 0.2 } },
  ]);
  expect([(await run(1)).computed, (await run(2)).computed]).toEqual([0, 1]);
  expect(new Set(model.samplings.map(({ seed }) => seed)).size).toBe(10);
  expect(model.samplings[0].temperature).toBe(0.7);
});

test.each([
  ["a tie goes to the higher mean probability", ["red", "green"], {}, ["green"]],
  [
    "a label among several needs more than half",
    ["red blue", "red green", "red blue", "green"],
    { multi: true },
    ["red"],
  ],
  ["with no majority, the best label stands", ["red", "green", "blue"], { multi: true }, ["green"]],
  ["or none, where that is allowed", ["red", "green", "blue"], { "allow-none": true }, []],
])("%s", async (_, thoughts, options, expected) => {
  const study = { data: "d", labels, methods: "sc-cot", chains: thoughts.length, ...options };
  const { out } = await runScripted(folder(one), study, { model: thinker(thoughts, { odds: { green: 0.8 } }) });
  expect(readPredictions(out)[0].labels).toEqual(expected);
});

test("entities take two stages, with a vote in each", async () => {
  const { verbs, samplings } = thinker([
    'organ" is it',
    'body part"',
    "!",
    "1",
    "2",
    "3",
    "Limb",
    "Gland",
    "Limb",
    "Gland",
    "Gland",
    "Gland",
  ]);
  const spans = {
    organ: [
      [0, 3],
      [8, 13],
    ],
    "body part": [
      [0, 3],
      [8, 13],
      [4, 7],
    ],
    entity: [[0, 3]],
  };
  const model = quoter((_, { tail }) => spans[/of any (.*?) \(/.exec(tail)[1]], verbs);
  const study = { task: "extract", data: "d", types: "Limb,Gland", methods: "sc-cot", chains: 3 };
  const { out } = await runScripted(folder({ d: "text\nArm and liver\n" }), study, { model });
  expect(readPredictions(out)[0].entities).toEqual([
    { start: 0, end: 3, text: "Arm", type: "Limb", score: 1, type_score: 2 / 3 },
    { start: 8, end: 13, text: "liver", type: "Gland", score: 2 / 3, type_score: 1 },
  ]);
  expect(samplings.at(-1).prompt.tail).toContain("Arm and [liver]");
});

const topics = ["melanoma of the skin", "cancer of the lung", "a broken wrist"];
const abstracts = Array.from({ length: 30 }, (_, i) => [
  `p${i}`,
  `Study ${i} (n${i}) of ${topics[i % 3]}: w${i} x${i} y${i} z${i} held.`,
]);
const library = {
  "a.csv": csv([["id", "text"], ...abstracts.slice(0, 20)]),
  "b.csv": csv([["id", "text"], ...abstracts.slice(15)]),
};
const index = (home, input, words = wordEncoder(), signal = undefined) =>
  indexCorpora(
    { model: "words", out: "index", ...input },
    {
      ...contextOf(home, {
        words,
        other: scripted("encoder", () => ({
          encoder: { embed: async () => [new Float32Array(509).fill(509 ** -0.5)] },
        })),
      }),
      signal,
    },
  );

test("an index is resumed and extended, embeds nothing twice, and refuses another encoder", async () => {
  const [home, words, stop] = [folder(library), wordEncoder(), new AbortController()];
  const push = words.seen.push.bind(words.seen);
  words.seen.push = (...texts) => push(...texts) === 8 && stop.abort();
  await expect(index(home, { corpora: "a.csv" }, words, stop.signal)).rejects.toThrow("abort");
  const study = { data: "a.csv", labels, methods: "cot-rag", index: { x: "index" }, models: "model" };
  await expect(runScripted(home, study, { model: thinker(["red"]) })).rejects.toThrow("is not finished");

  expect(await index(home, { corpora: "a.csv", model: undefined }, words)).toMatchObject({ documents: 20, added: 13 });
  const extended = await index(home, { corpora: ["a.csv", "b.csv"] }, words);
  expect([extended.documents, extended.added, words.seen.length]).toEqual([30, 10, 31]);
  expect((await index(home, { corpora: ["a.csv", "b.csv"], out: "whole" })).digest).toBe(extended.digest);
  const vectors = (name) => readFileSync(join(home, name, "vectors.usearch"));
  await expect(index(home, { corpora: "b.csv", model: "other" })).rejects.toThrow(
    /built with words.*Use the same encoder/,
  );

  rmSync(join(home, "index/vectors.usearch"));
  await index(home, { corpora: "b.csv" });
  expect(vectors("index").equals(vectors("whole"))).toBe(true);
});

test("a folder of PubMed's baseline files is indexed, a long article in passages", async () => {
  const article = (id, text) =>
    `<PubmedArticle><MedlineCitation><PMID>${id}</PMID><Article><ArticleTitle>Title ${id}</ArticleTitle><Abstract><AbstractText>${text}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>`;
  const file = (...articles) =>
    gzipSync(`<?xml version="1.0"?><PubmedArticleSet>${articles.join("")}</PubmedArticleSet>`);
  const home = folder({
    "p/1.xml.gz": file(article(1, "Short.")),
    "p/1.xml.gz.md5": "x",
    "p/README.txt": "Read me.",
    "p/2.xml.gz": file(article(2, "This is one sentence. ".repeat(140))),
  });
  expect(await index(home, { corpora: "p" })).toMatchObject({ documents: 2, passages: 4 });
});

test("each index makes an arm, which gets the nearest passages but never the item's own text", async () => {
  const home = folder({
    ...library,
    d: csv([["text"], ["STUDY 0 ( n0 ) of melanoma of the skin : w0 x0 y0 z0 held ."], ["3 (n3) of melanoma"]]),
  });
  await index(home, { corpora: "a.csv" });
  await index(home, { corpora: "b.csv", out: "second" });
  const model = thinker(["red"], { context: 500 });
  const run = (more) =>
    runScripted(
      home,
      {
        data: "d",
        labels,
        models: "model",
        methods: "cot-rag",
        indexes: { first: "index", second: "second" },
        ...more,
      },
      { model, words: wordEncoder() },
    );
  const result = await run({ passages: 2 });
  const records = readPredictions(result.out);
  expect(records.map(({ arm, passages }) => [arm, passages.length])).toEqual(
    Array(2)
      .fill([
        ["model/cot-rag/first", 2],
        ["model/cot-rag/second", 2],
      ])
      .flat(),
  );
  for (const { text } of records.flatMap(({ passages }) => passages)) expect(text).toContain("melanoma");
  expect(model.samplings[0].prompt.item).toContain(`[2] ${records[0].passages[1].text}`);
  expect(readFileSync(result.report, "utf8")).toContain(records[0].passages[0].text);

  const greedy = await run({ passages: 50 });
  expect(greedy.datasets[0].verdict.at(-1)).toMatch(/^Fewer passages.*first \(2 of 2\)/);
  const all = readPredictions(greedy.out).filter(({ arm }) => arm.endsWith("first"));
  const unseen = ({ passages }) =>
    abstracts
      .slice(0, 20)
      .map(([id]) => id)
      .filter((id) => !passages.some(({ source }) => source === `a.csv: ${id}`));
  expect(all.map(unseen)).toEqual([["p0"], ["p3"]]);

  await run({ passages: "fit" });
  const { length } = model.samplings.at(-1).prompt.item;
  expect(length > 500 - 80 && length <= 500).toBe(true);

  await index(home, { corpora: "b.csv" });
  expect((await run({ passages: 2 })).computed).toBe(2);
});

test("a rag method with no index is refused", () =>
  expect(
    runScripted(folder(one), { data: "d", labels, methods: "cot-rag" }, { model: mentionReader() }),
  ).rejects.toThrow("needs an index"));

test("several data sets give means, means by tag, and each technique's gain and cost", async () => {
  const rows = (name, reds) =>
    csv([["text", "gold"], ...Array.from({ length: 40 }, (_, i) => [`${name} ${i}`, i < reds ? "red" : "blue"])]);
  const dataset = (data, language) => ({ task: "classify", data, labels, tags: { language } });
  const result = await runScripted(
    folder({ a: rows("a", 10), b: rows("b", 20), c: rows("c", 0) }),
    { datasets: [dataset("a", "en"), dataset("b", "en"), dataset("c", "es")], methods: ["direct", "cot"] },
    { model: thinker(["blue"]) },
  );
  // Under direct this model always says red, and under cot blue.
  const mean = (arm, name, where) => metric(result, arm, name, { dataset: "(mean)", ...where });
  expect(mean("model/direct", "micro_f1").value).toBe(0.25);
  expect(mean("model/cot", "micro_f1", { group: "language=en" }).value).toBe(0.625);
  const gain = mean("model/cot", "micro_f1_difference", { versus: "model/direct" });
  expect([gain.value, gain.low > 0.25, gain.high < 0.75]).toEqual([0.5, true, true]);
  expect(
    ["prompt_tokens", "answer_tokens"].map((name) => metric(result, "model/cot", name, { dataset: "a" }).value),
  ).toEqual([100, 7]);
  const page = readFileSync(result.report, "utf8");
  for (const title of ["Means over the data sets", "Each data set", "by language", "What each technique gains"])
    expect(page).toContain(title);
});

test("data sets are resampled independently, so the order of their rows doesn't narrow a mean's interval", async () => {
  const rows = (name, first, second) =>
    csv([["text", "gold"], ...Array.from({ length: 100 }, (_, i) => [`${name} ${i}`, i < 50 ? first : second])]);
  const datasets = ["a", "b"].map((data) => ({ task: "classify", data, labels }));
  const result = await runScripted(
    folder({ a: rows("a", "red", "blue"), b: rows("b", "blue", "red") }),
    { datasets },
    { model: thinker([]) },
  );
  const { low, high } = metric(result, "model/direct", "micro_f1", { dataset: "(mean)" });
  // Half of 200 has a standard error of 0.035.
  expect(high - low).toBeCloseTo(2 * 1.96 * 0.035, 1);
});
