// A language model fills in a form, and code checks what it says.
import fc from "fast-check";
import { expect, test } from "vitest";
import { mockServer } from "../scripts/mock-server.js";
import { run } from "../src/index.ts";
import { locate } from "../src/tasks/form/evidence.ts";
import { formReader } from "./forms.ts";
import { runScripted } from "./scripted.ts";
import { coldread, csv, folder, readPredictions } from "./support.ts";

const table = (...texts) => csv([["id", "report"], ...texts.map((text, i) => [`r${i}`, text])]);

/** `says` is the model's answer, or has one under each field's name. */
async function read(fields, text, says, { quote = text, ...keys } = {}) {
  const nameOf = (tail) => Object.keys(fields).find((name) => tail.includes(fields[name].question));
  const m = formReader(
    (tail, item) => (typeof says === "function" ? says(item) : (says?.[nameOf(tail)] ?? says)),
    () => quote,
  );
  const study = { task: "fill", data: "t.csv", form: { fields }, ...keys };
  const { out } = await runScripted(folder({ "t.csv": table(text) }), study, { m });
  return { ...readPredictions(out)[0].fields, asked: m.seen };
}

const total = { question: "How many took part in all?", type: "number" };
const control = { question: "How many were controls?", type: "number" };
const embolism = { question: "Is there an embolism?", type: "yes-no" };

test("a model answers a question whose words the text lacks, with the text's own sentence as evidence", async () => {
  const met = { question: "Did the trial meet its endpoint?", type: "yes-no" };
  const text = "We enrolled adults. Survival was longer with the drug (p = 0.01). Rash was common.";
  expect((await read({ met }, text, "yes", { quote: "the survival was Longer with" })).met).toMatchObject({
    value: "yes",
    source: "model",
    evidence: [{ start: 20, text: "Survival was longer with the drug (p = 0.01)." }],
  });
});

test("an answer whose quote is nowhere in the text is no value, and is noted", async () => {
  const found = await read({ embolism }, "A normal heart.", "yes", { quote: "saddle clot" });
  expect(found.embolism).toMatchObject({ value: null, score: 0, doubt: expect.stringContaining("says yes") });
});

test.each([
  [{ answer: 97, parts: [55, 42] }, 97],
  [{ answer: 98, parts: [55, 42] }, 97],
  [{ answer: 97, parts: [50, 47] }, null],
  [{ answer: 110, parts: [55, 55] }, null],
])("code adds up the parts that the text has: %j gives %s", async (says, value) => {
  const found = await read({ total }, "Fifty-five had the drug. The other arm had 42.", says);
  expect([found.total.value, found.total.evidence.length]).toEqual([value, value === null ? 0 : 2]);
});

test.each([
  ["We randomised 300 women.", null],
  ["All 300 of the 300 women were controls.", 300],
])("two fields don't rest on one number: %j", async (text, value) => {
  const found = await read({ control, total }, text, {
    total: { odds: { 300: 0.99 } },
    control: { odds: { 300: 0.9 } },
  });
  expect([found.total.value, found.control.value]).toEqual([300, value]);
});

test.each([
  ["We randomised 1234 women at 12 sites.", "1,234", 1234],
  ["We randomised 1,234 women at 1 site.", "1234", 1234],
  ["Of 2 arms, neither lived longer (P = .62).", ".62", 0.62],
  ["After 2.5 years, 2 were left.", "2.", 2],
  ["After 2 years, the mean score was 2.5.", "2.5", 2.5],
  ["In 2 arms, the mean score was -2.5.", "-2.5", -2.5],
])("a number counts as the model spells it in prose: %j, %j", async (text, spelt, value) => {
  expect((await read({ total }, text, spelt)).total.value).toBe(value);
});

test("a count of none needs no figure", async () => {
  const nodes = { question: "How many nodes hold tumour?", type: "number" };
  expect((await read({ nodes }, "All 14 nodes are clear.", "0")).nodes.value).toBe(0);
});

test("words that are guessed from the question never overrule the model", async () => {
  expect((await read({ embolism }, "There is an embolism.", "no")).embolism.value).toBe("no");
  expect((await read({ embolism }, "There is an embolism.", undefined)).embolism.value).toBe(null);
});

test.each([
  [{ ...embolism, yes: ["clot"] }, "No clot is seen.", "no"],
  [{ question: "Which organ?", choices: { lung: { aliases: ["lobe"] }, skin: {} } }, "The upper lobe.", "lung"],
  [{ question: "What is the T stage?", choices: ["T1", "T2"] }, "It is pT2a.", "T2"],
  [{ question: "What is it?", type: "text", pattern: "type: (\\w+)" }, "Lobe. Type: sarcoma", "sarcoma"],
])("what the user wrote is taken at its word, and no model is asked: %j", async (field, text, value) => {
  const found = await read({ field }, text, "yes");
  expect([found.field.value, found.field.doubt, found.asked]).toEqual([value, undefined, []]);
});

test.each([
  [{ "not stated": 0.95 }, null, "The form's words say yes."],
  [{ "not stated": 0.6, yes: 0.3 }, "yes", "Its sentence says more than the form's words can read."],
  [{ yes: 0.9 }, "yes", undefined],
])("where a phrase's sentence says more, a model with the odds %j gives %s", async (odds, value, doubt) => {
  const { field } = await read({ field: { ...embolism, yes: ["clot"] } }, "Her mother had a clot.", { odds });
  expect([field.value, field.doubt]).toEqual([value, doubt]);
});

test("a rule fills only what is not stated, and a category that the model worked out is not", async () => {
  const clear = { question: "Is it clear?", type: "yes-no", infer: { value: "no", if: "ink" } };
  const nodes = { question: "What is the N stage?", choices: ["N0", "N1"], infer: { value: "N0", if: "ink" } };
  const found = await read({ clear, nodes }, "The ink is untouched.", { clear: "yes", nodes: "N1" });
  expect([found.clear.value, found.nodes.value, found.nodes.source]).toEqual(["yes", "N0", "rule"]);
});

test("a long document is read whole, each part once for all fields, and an addendum at its end wins", async () => {
  const filler = Array.from({ length: 100 }, (_, i) => `The weather of day ${i} was noted. `).join("");
  const text = `It spans 32 mm. ${filler}ADDENDUM: it spans 23 mm.`;
  const size = { question: "How large is it?", unit: "mm" };
  const found = await read({ size, embolism }, text, (part) => /\d+ mm/.exec(part)?.[0], { excerpt: 1000 });
  expect(found.size).toMatchObject({ value: 23, doubt: expect.stringContaining("32 mm") });
  expect(text.slice(found.size.evidence[0].start)).toBe("ADDENDUM: it spans 23 mm.");
  const parts = found.asked.map(({ item }) => item).filter((item, i, all) => item !== all[i - 1]);
  expect(parts.map((part) => part.replace("\n</document>", "")).join("")).toBe(text);
});

test.each([
  ["They lived longer (HR 0.7; 95% CI 0.5 to 0.9; P = .02). Rash was rare.", ". Rash"],
  ["They lived longer; Rash was rare (2%).", "; Rash"],
])("a passage ends at a semicolon, but not within brackets: %j", (text, border) => {
  expect(locate(text, "lived longer", "")).toMatchObject({ start: 0, end: text.indexOf(border) + 1 });
});

test("a quote that is copied with other case and spacing is found where it stands", () => {
  const sentence = fc.uniqueArray(fc.stringMatching(/^[a-z]{5}$/), { minLength: 12, maxLength: 30 });
  const property = fc.property(sentence, fc.nat(8), fc.constantFrom(" ", "\n", ". "), (words, from, gap) => {
    const text = words.join(gap);
    const { start, end, fidelity } = locate(
      text,
      words
        .slice(from, from + 3)
        .join("  ")
        .toUpperCase(),
      "",
    );
    expect(text.slice(start, end)).toContain(words.slice(from, from + 3).join(gap));
    expect(fidelity).toBeCloseTo(1, 9);
  });
  fc.assert(property);
});

test("a server that takes no lead and no grammar fills in every type", async () => {
  const answers = { embolism: "yes", "in all": "14", large: "2 cm", kind: "saddle embolus" };
  const mock = await mockServer(({ messages, response_format: format }) => {
    const answer = Object.entries(answers).find(([word]) =>
      messages[0].content.split("</document>")[1].includes(word),
    )[1];
    if (format) return JSON.stringify({ label: answer });
    return messages[0].content.includes("Copy the words")
      ? '"A saddle embolus of 2 cm"'
      : `\`\`\`json\n{"answer": "${answer}"}\n\`\`\``;
  });
  const fields = {
    embolism,
    total,
    size: { question: "How large?", unit: "mm" },
    kind: { question: "What kind?", type: "text" },
  };
  const home = folder({ "t.csv": table("Case 3 of 14. A saddle embolus of 2 cm.") });
  const { out } = await run({ task: "fill", data: "t.csv", form: { fields }, models: [mock.model] }, { folder: home });
  mock.close();
  expect(Object.values(readPredictions(out)[0].fields).map(({ value }) => value)).toEqual([
    "yes",
    14,
    20,
    "saddle embolus",
  ]);
});

test("--model none runs the form's words, again from its saved study, and is for forms alone", async () => {
  const cwd = folder({ "t.csv": table("No embolism."), "form.yaml": JSON.stringify({ fields: { embolism } }) });
  const first = await coldread(["fill", "t.csv", "--form", "form.yaml", "--model", "none", "--out", "out"], { cwd });
  const again = await coldread(["run", "out/study.yaml"], { cwd });
  expect([first.code, again.code], first.stderr + again.stderr).toEqual([0, 0]);
  expect(readPredictions(`${cwd}/out`)).toMatchObject([{ arm: "none/words", fields: { embolism: { value: "no" } } }]);
  const labelled = await coldread(["classify", "t.csv", "--labels", "a,b", "--model", "none"], { cwd });
  expect([labelled.code, labelled.stderr]).toEqual([2, expect.stringContaining("Only a form")]);
});
