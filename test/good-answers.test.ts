import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../src/core/random.ts";
import { report } from "../src/index.ts";
import { mentionReader, runScripted, scripted, wordEncoder } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

const labels = {
  Lung: "bronchial carcinoma; pleura; smoking",
  Skin: "melanoma; sunlight; dermis",
  Bone: "osteosarcoma; fracture; femur",
  Liver: "hepatocellular; cirrhosis; hepatitis",
};
const FILLER = "patients trial cohort dose survival weeks response safety median adults tumour centre".split(" ");

/** Texts that name two of their label's terms, among words that all share. One in five names a rival's term too. */
function corpusOf(gold) {
  const random = seededRandom("corpus");
  const pick = (words) => words[Math.floor(random() * words.length)];
  const termOf = (label) => pick(labels[label].split("; "));
  const filler = () => Array.from({ length: 8 }, () => pick(FILLER)).join(" ");
  return gold.map((label, i) => {
    const aside = random() < 0.2 ? termOf(pick(Object.keys(labels))) : "";
    return [`n${i}`, `The ${termOf(label)} ${filler()}. A ${label} ${termOf(label)} ${filler()} ${aside}.`, label];
  });
}
const mixed = corpusOf(Array.from({ length: 80 }, (_, i) => Object.keys(labels)[i % 4]));
const study = (rows, keys, models) =>
  runScripted(folder({ "t.csv": csv([["id", "text", "gold"], ...rows]) }), { data: "t.csv", labels, ...keys }, models);
const answersOf = ({ out }, arm) =>
  Object.fromEntries(readPredictions(out).flatMap((line) => (line.arm === arm ? [[line.id, line.labels]] : [])));

describe("blend", () => {
  test("gives a lone label to the texts that stand out, and not to all", async () => {
    const rows = mixed.map(([id, text, label]) => [id, text, label === "Lung" ? label : "(none)"]);
    const result = await study(rows, { labels: { Lung: labels.Lung }, "allow-none": true }, { words: wordEncoder() });
    expect(metric(result, "words/similarity", "micro_f1").value).toBeGreaterThan(0.85);
  });

  test("is the default, with its words alone as a baseline", async () => {
    const result = await study(mixed, {}, { words: wordEncoder() });
    expect(readFileSync(join(result.out, "study.yaml"), "utf8")).toContain("similarity: blend");
    expect(metric(result, "words/similarity", "accuracy").value).toBe(1);
    expect(metric(result, "baseline:words", "accuracy").value).toBe(1);
  });

  test.each([{}, { multi: true }, { "allow-none": true }])(
    "gives a dominant label to its items, and an absent one to none that lacks its words, under %o",
    async (keys) => {
      const rows = corpusOf(Array.from({ length: 100 }, (_, i) => (i % 10 === 0 ? "Skin" : "Lung")));
      const result = await study(rows, keys, { words: wordEncoder() });
      expect(metric(result, "words/similarity", "recall", { label: "Lung" }).value).toBeGreaterThan(0.95);
      const answers = answersOf(result, "words/similarity");
      const boneless = rows.filter(([, text]) => !/osteosarcoma|fracture|femur/.test(text));
      expect(boneless.filter(([id]) => answers[id].includes("Bone"))).toEqual([]);
    },
  );

  test("depends on the order of neither the rows nor the labels, nor on the gold", async () => {
    const keys = { multi: true };
    const forward = await study(mixed, keys, { words: wordEncoder() });
    const backward = await study(
      mixed.toReversed().map(([id, text]) => [id, text, "Bone"]),
      { ...keys, labels: Object.fromEntries(Object.entries(labels).toReversed()) },
      { words: wordEncoder() },
    );
    expect(answersOf(backward, "words/similarity")).toEqual(answersOf(forward, "words/similarity"));
  });

  test("shares its stored answers with sentences, and labels a lone text", async () => {
    const out = folder();
    await study(mixed.slice(1, 2), { out, similarity: "sentences" }, { words: wordEncoder() });
    const result = await study(mixed.slice(1, 2), { out }, { words: wordEncoder() });
    expect([result.computed, answersOf(result, "words/similarity")]).toEqual([0, { n1: ["Skin"] }]);
  });

  test("gives way to sentences where a threshold is set, or says that it ignores it", async () => {
    const keys = { multi: true, threshold: 2 };
    expect((await study(mixed, keys, { words: wordEncoder() })).notices).toContain("use `similarity: sentences`");
    const stated = await study(mixed, { ...keys, similarity: "blend" }, { words: wordEncoder() });
    expect(stated.notices).toContain("only to the TF-IDF baseline");
  });
});

describe("complete", () => {
  /** Ends every sentence with these odds. */
  const ending = (odds) =>
    scripted("language", (model) => ({
      model: {
        async choose(prompt, options) {
          model.seen.push(prompt);
          return options.map((option) => ({ option, probability: odds[option] ?? 0, chosen: false }));
        },
      },
    }));
  const lead = "The cancer studied is …";
  const odds = { melanoma: 0.25, skin: 0.125, Lung: 0.3125, femur: 0.3125 };

  test("reads a text once, with no list, and adds up the endings of a label", async () => {
    const lm = ending(odds);
    const result = await study(mixed.slice(0, 1), { lead }, { lm });
    expect(lm.seen).toEqual([{ fixed: "Text:\n", item: mixed[0][1], lead: "The cancer studied is" }]);
    expect(readPredictions(result.out)[0]).toMatchObject({
      arm: "lm/complete",
      labels: ["Skin"],
      scores: { Skin: 0.375, Lung: 0.3125, Bone: 0.3125, Liver: 0 },
    });
  });

  test("blended, lets the encoder settle a close call, and reruns no language model", async () => {
    const [out, models] = [folder(), { lm: ending(odds), words: wordEncoder() }];
    await study(mixed.slice(0, 1), { lead, out }, { lm: models.lm });
    const result = await study(mixed.slice(0, 1), { lead, out, models: ["lm"], blend: "words" }, models);
    expect([answersOf(result, "lm/complete"), models.lm.seen.length]).toEqual([{ n0: ["Lung"] }, 1]);
  });

  test("needs a lead, and an encoder to blend with", async () => {
    const lm = ending(odds);
    await expect(study(mixed, { methods: ["complete"] }, { lm })).rejects.toThrow("needs a `lead`");
    await expect(study(mixed, { lead, blend: "lm" }, { lm })).rejects.toThrow("takes an encoder");
  });
});

describe("verify", () => {
  /** Says yes to the labels that the text names. */
  const verifier = () =>
    scripted("language", (model) => ({
      model: {
        async choose(prompt, options) {
          model.seen.push(prompt);
          const yes = prompt.item.includes(`A ${/"(\w+)"/.exec(prompt.tail)[1]} `) ? 0.99 : 0.01;
          return options.map((option) => ({ option, probability: option === "yes" ? yes : 1 - yes, chosen: false }));
        },
      },
    }));
  const many = { ...labels, Eye: "retina", Ear: "cochlea", Gut: "colon" };

  test("asks about each label after one reading, and may give none", async () => {
    const lm = verifier();
    const rows = [mixed[0], ["other", "Nothing of the kind.", "(none)"]];
    const result = await study(rows, { methods: ["verify"], "allow-none": true }, { lm });
    expect(answersOf(result, "lm/verify")).toEqual({ n0: ["Lung"], other: [] });
    expect([lm.seen.length, new Set(lm.seen.map(({ fixed, item }) => fixed + item)).size]).toEqual([8, 2]);
  });

  test("blended, asks only about the encoder's nearest labels, and anew for another encoder", async () => {
    const [out, lm] = [folder(), verifier()];
    const keys = { labels: many, methods: ["verify"], multi: true, models: ["lm"], out };
    const result = await study(mixed, { ...keys, blend: "words" }, { lm, words: wordEncoder() });
    expect([metric(result, "lm/verify", "micro_f1").value, lm.seen.length]).toEqual([1, 4 * 80]);
    await study(mixed, { ...keys, blend: "words" }, { lm, words: wordEncoder() });
    await study(mixed, { ...keys, blend: "other" }, { lm, other: wordEncoder() });
    expect(lm.seen.length).toBe(2 * 4 * 80);
  });
});

describe("alarms", () => {
  const unlabelled = { data: { file: "t.csv", text: "text", id: "id" } };
  const without = (rows, models) =>
    runScripted(
      folder({ "t.csv": csv([["id", "text"], ...rows.map(([id, text]) => [id, text])]) }),
      { ...unlabelled, labels },
      models,
    );

  test("an arm that takes the first label is named at the top, with no gold, and again by report", async () => {
    const blind = mixed.map(([id]) => [id, `Case ${id}.`]);
    const result = await without(blind, { lm: mentionReader() });
    const [first] = result.datasets[0].verdict;
    expect(first).toContain('lm/direct may be useless. It gave 80 of 80 items the same answer, "Lung"');
    expect(first).toContain("with the list reversed, 8 of the 8 that were tried again changed");
    expect(result.computed).toBe(80);
    expect((await report(result.out)).datasets[0].verdict[0]).toBe(first);
  });

  test("an arm that reads the texts raises none", async () => {
    expect((await without(mixed, { lm: mentionReader() })).datasets[0].verdict.join()).not.toContain("useless");
  });

  test("one answer for all is no alarm where the expert agrees", async () => {
    const result = await study(corpusOf(Array(30).fill("Skin")), {}, { lm: mentionReader() });
    expect(result.datasets[0].verdict.join()).not.toContain("useless");
  });
});
