import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { completion, mockServer } from "../scripts/mock-server.js";
import { run } from "../src/index.ts";
import { termLister } from "./quoting.ts";
import { runScripted } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

const texts = (...all) => csv([["id", "text"], ...all.map((text, i) => [i, text])]);
const extract = (files, study, model) =>
  runScripted(
    typeof files === "string" ? files : folder(files),
    { task: "extract", data: "d.csv", types: "Disease", methods: "sentences", ...study },
    { model },
  );
const marked = ({ entities }) => entities.map(({ text, type }) => `${text}/${type}`);
const DISEASE = { disease: 1 };

test("a term is kept if the types together outweigh the other kinds, and takes the likeliest type", async () => {
  const model = termLister(["gout", "zinc", "botulism", "insulin", "BRCA1"], {
    gout: DISEASE,
    zinc: { chemical: 0.9, other: 0.1 },
    botulism: { disease: 0.35, chemical: 0.25, organism: 0.4 },
    insulin: { chemical: 0.45, gene: 0.55 },
    BRCA1: { gene: 1 },
  });
  const files = { "d.csv": texts("On gout, zinc, botulism, insulin and BRCA1.") };
  const { out } = await extract(files, { types: "Disease,Drug" }, model);
  expect(marked(readPredictions(out)[0])).toEqual(["gout/Disease", "zinc/Drug", "botulism/Disease"]);
});

test("a kept term is marked all through its own text, in code points, the longest first and never inside a word", async () => {
  const model = termLister(["Lung cancer", "cancer"], { "Lung cancer": DISEASE, cancer: DISEASE });
  const files = { "d.csv": texts("🙂 Lung cancer is a cancer. LUNG\nCANCER is not precancerous.", "LUNG CANCER.") };
  const [first, second] = readPredictions((await extract(files, {}, model)).out);
  expect(first.entities.map(({ start, end }) => [start, end])).toEqual([
    [2, 13],
    [19, 25],
    [27, 38],
  ]);
  expect(second.entities).toEqual([]);
});

test("an abbreviation follows its long form, whatever the model makes of its letters", async () => {
  const model = termLister(["myotonic dystrophy", "CAD"], {
    "myotonic dystrophy": DISEASE,
    "Wilson disease": DISEASE,
    CAD: DISEASE,
  });
  const text =
    "🙂 Both myotonic dystrophy (DM) and Wilson disease (WD). We used computer-aided design (CAD). DM, dm, WD.";
  const { out } = await extract({ "d.csv": texts(text) }, {}, model);
  const found = readPredictions(out)[0].entities.map(({ text }) => text);
  expect(found).toEqual(["myotonic dystrophy", "DM", "Wilson disease", "WD", "DM", "WD"]);
});

test("a sentence that recurs is read once, and a term is weighed once", async () => {
  const model = termLister(["gout"], { gout: DISEASE });
  const { out } = await extract({ "d.csv": texts("He has gout. No change.", "No  change. Still gout. …") }, {}, model);
  expect(model.seen.map(({ item }) => item.trim())).toEqual([
    "He has gout.",
    "gout:",
    "No change.",
    "No:",
    "Still gout.",
  ]);
  expect(readPredictions(out).map(marked)).toEqual([["gout/Disease"], ["gout/Disease"]]);
});

test("a text with no full stop is read in pieces", async () => {
  const model = termLister(["gout"], { gout: DISEASE });
  const { out } = await extract({ "d.csv": texts(`${"seen again today ".repeat(100)}with gout`) }, {}, model);
  expect(Math.max(...model.seen.map(({ item }) => item.length))).toBeLessThanOrEqual(501);
  expect(marked(readPredictions(out)[0])).toEqual(["gout/Disease"]);
});

test("a type's examples reach both prompts and the saved study, and other examples ask again", async () => {
  const model = termLister(["stent"], { stent: { device: 1 } });
  const place = folder({
    "d.csv": texts("A stent was placed."),
    "types.csv": "name,examples\nDevice,pacemaker; catheter\n",
  });
  const { out } = await extract(place, { types: "types.csv" }, model);
  expect(marked(readPredictions(out)[0])).toEqual(["stent/Device"]);
  const [list, kind] = model.seen;
  expect(list.fixed).toContain("Device: pacemaker; catheter\n");
  expect(kind.fixed).toContain("\ncatheter: device\n");
  const saved = parse(readFileSync(join(out, "study.yaml"), "utf8"));
  expect((saved.datasets?.[0] ?? saved).types.labels).toEqual([
    { name: "Device", examples: ["pacemaker", "catheter"] },
  ]);

  const withExamples = (examples) => extract(place, { types: { Device: { examples } } }, model);
  expect((await withExamples(["pacemaker", "catheter"])).computed).toBe(0);
  expect((await withExamples(["pacemaker", "drain"])).computed).toBe(1);
});

test("for a type with no examples, the model thinks of some, once", async () => {
  const written = [];
  async function write({ item }) {
    written.push(item);
    return " pacemaker; catheter.\nanimal: dog; cat";
  }
  const model = termLister(["stent"], { stent: { device: 1 } }, { write });
  const types = { Device: "an implant", Medications: null };
  const { out } = await extract({ "d.csv": texts("A stent was placed. It held.") }, { types }, model);
  expect(written).toEqual(["device (an implant):"]);
  expect(model.seen[1].fixed.match(/.*: device$/gm)).toEqual(["pacemaker: device", "catheter: device"]);
  expect(marked(readPredictions(out)[0])).toEqual(["stent/Device"]);
});

test("of two types that are one kind to us, each is its own", async () => {
  const model = termLister(["zinc", "aspirin"], { zinc: { chemical: 1 }, aspirin: { drug: 1 } });
  const types = { Drug: { examples: ["ibuprofen"] }, Chemical: null };
  const { out } = await extract({ "d.csv": texts("Take zinc and aspirin.") }, { types }, model);
  expect(marked(readPredictions(out)[0])).toEqual(["zinc/Chemical", "aspirin/Drug"]);
  expect(model.seen[1].fixed.match(/^ibuprofen.*/gm)).toEqual(["ibuprofen: drug"]);
});

test("a dictionary adds an arm that has both, the longer where they overlap, and asks nothing more", async () => {
  const corpus =
    "1|t|Lung cancer, chronic gout\n1|a|Also acne.\n1\t0\t11\tLung cancer\tDisease\n1\t13\t25\tchronic gout\tDisease\n1\t31\t35\tacne\tDisease\n";
  const place = folder({ corpus, "terms.txt": "cancer\nchronic gout\nacne\n" });
  const model = termLister(["Lung cancer", "gout"], { "Lung cancer": DISEASE, gout: DISEASE });
  await extract(place, { data: "corpus" }, model);
  const result = await extract(place, { data: "corpus", dictionary: "terms.txt" }, model);
  const arms = ["model/sentences", "baseline:dictionary", "model/sentences+dictionary"];
  expect(arms.map((arm) => metric(result, arm, "typed_recall").value)).toEqual([1 / 3, 2 / 3, 1]);
  expect([metric(result, arms[2], "typed_precision").value, result.computed]).toEqual([1, 0]);
  expect(readPredictions(result.out).map(({ arm }) => arm)).toEqual([arms[0], arms[2]]);
  expect(readdirSync(join(result.out, "brat", "corpus"))).toHaveLength(2);
});

async function served(reply, owner) {
  const mock = await mockServer(reply, { owner });
  onTestFinished(mock.close);
  const data = join(folder({ "d.csv": texts("He has gout in a toe.", "The gout is worse.") }), "d.csv");
  const study = { task: "extract", data, types: "Disease", methods: "sentences", models: [mock.model], out: folder() };
  const { out } = await run(study, { listener: { notice() {}, progress() {} } });
  return { predictions: readPredictions(out), asked: mock.bodies.map(({ messages }) => messages[0].content) };
}
const kindIn = (content) => (content.endsWith("\ngout:") ? "disease" : "anatomy");

test("a server with no grammar or probabilities lists as JSON, and is taken at its word on kinds", async () => {
  const { predictions, asked } = await served(({ messages: [{ content }] }) => {
    if (content.startsWith("Each term")) return JSON.stringify({ label: kindIn(content) });
    return JSON.stringify({ entities: ["gout", "toe"].map((text) => ({ text, type: "term", occurrence: 1 })) });
  });
  expect(predictions.map(marked)).toEqual([["gout/Disease"], ["gout/Disease"]]);
  expect(predictions.map(({ rejected }) => rejected)).toEqual([undefined, ["toe"]]);
  expect(asked.filter((content) => content.endsWith("\ngout:"))).toHaveLength(1);
});

test("a server's line is first given few tokens, and more only if it is cut off with no repeat", async () => {
  const limits = [];
  const { predictions } = await served(({ messages: [{ content }], max_tokens: limit }) => {
    if (content.startsWith("Each term")) return kindIn(content);
    limits.push(limit);
    if (content.endsWith("worse.")) return completion(" gout; gout; go", { finish_reason: "length" });
    return limit < 100 ? completion(" toe; go", { finish_reason: "length" }) : " toe; gout";
  }, "vllm");
  expect(predictions.map(marked)).toEqual([["gout/Disease"], ["gout/Disease"]]);
  expect(limits.sort((a, b) => a - b)).toEqual([32, 32, 256]);
});
