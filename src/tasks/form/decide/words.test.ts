import { describe, expect, test } from "vitest";
import { fieldTypes, isSame } from "../../../fields/types.ts";
import { fieldsOf } from "../form.ts";
import { combine, settle } from "./settle.ts";
import { readWords } from "./words.ts";

const fieldOf = (keys) => fieldsOf({ fields: { girth: keys } })[0];

/** With no model. */
function read(keys, text) {
  const field = fieldOf(keys);
  const queries = fieldTypes[field.type].queries(field).map((query) => ({ field, query }));
  const words = queries.map(({ query }) => readWords(query, text));
  return combine(field, settle({ fields: [field], queries }, text, words, [], "none"));
}

describe("a number is read whole", () => {
  test.each([
    ["mm", "2·5 cm", 25],
    ["mm", "25 ± 3 mm", 25],
    ["mm", "1 1/2 cm", 15],
    ["mm", "3.2 (AP) x 1.1 cm", 32],
    ["mm", "6 X 4.5 X 1.5. cm", 60],
    ["mm", "20x35mm", 35],
    ["mm", "2cmx3cm", 30],
    ["mm", "(cm): 2.5 x 1.5", 25],
    ["mm", "-25 mm", 25],
    ["mm", "3.5 x 2 cm2", null],
    ["g", "3,250 kg, at 36,5 weeks", 3250],
    ["g", "3,250 g, at 36.5 weeks", 3250],
    ["µmol/L", "88 umol/l", 88],
    ["mmol/L", "-3.5 mmol/L", -3.5],
    ["%", "-15%", -15],
    ["percent", "−15 %", -15],
    [undefined, "thirty-two", 32],
  ])("in %s, %j is %s", (unit, words, value) => {
    const found = read({ question: "Girth?", type: "number", unit }, `Girth ${words}`);
    expect([found.value, found.doubt]).toEqual([value, undefined]);
  });

  test.each([
    ["g", "3 250 g", 3250, "one number"],
    ["g", "3,250 kg", 3_250_000, "taken for 3250"],
    ["oz", "7 lb 8 oz", 120, "sum"],
    ["cm", "5 ft 10 in", 177.8, "sum"],
    ["cm", "5 ft 10", 177.8, "sum"],
    ["cm", "1 m 75", 175, "sum"],
    ["g", "3 kg 200", 3200, "sum"],
    ["oz", "7 lb 8.", 120, "sum"],
    ["mmHg", "140/90 mmHg", 140, "slash"],
    ["mm", "under 1 cm", 10, "limit"],
    ["%", "is:-45%", -45, "dash after the colon"],
    ["mm", "fell from 18 to 12 mm", 12, "change"],
    ["mm", "2 .5 cm", 5, "broken"],
    ["Gy", "30 x 2 Gy", 30, "product"],
    [undefined, "3+4", 7, "sum"],
  ])("in %s, %j is %s, with a note", (unit, words, value, note) => {
    const found = read({ question: "Girth?", type: "number", unit }, `Girth ${words}`);
    expect(found).toMatchObject({ value, doubt: expect.stringContaining(note) });
  });

  test.each([
    ["cm", "2 m 75 kg", 200],
    ["g", "80 kg 180 cm", 80_000],
    ["g", "80 kg 120/80", 80_000],
    ["g", "72 kg 120 bpm", 72_000],
  ])("in %s, %j is %s, as the next number is another's", (unit, words, value) => {
    expect(read({ question: "Girth?", type: "number", unit }, `Girth ${words}`).value).toBe(value);
  });

  test.each([
    ["PSA 4,5", 4.5, "no unit"],
    ["PSA <0.1", 0.1, "limit"],
    ["PSA 12.5 µg/L", 12.5, ""],
    ["PSA 88 µmol/L", null, ""],
    ["PSA 3 cm", null, ""],
  ])("where a pattern marks a part of it: %j", (text, value, note) => {
    const found = read({ question: "Level?", unit: "ng/mL", pattern: String.raw`PSA <?(\d)` }, text);
    expect([found.value, found.doubt ?? ""]).toEqual([value, expect.stringContaining(note)]);
  });
});

const embolism = { question: "Is there one?", type: "yes-no", yes: ["embolism"] };

test.each([
  ["No evidence of\nembolism.", "no"],
  ["Effusion: no\nembolism: present", "yes"],
  ["Effusion: no\nEmbolism is seen.", "yes"],
  ["Embolism was ruled out.", "no"],
  ["She denies embolism.", "no"],
  ["Embolism (PE): Not identified", "no"],
  ["Embolism\tNo", "no"],
  ["No pneumothorax, pleural effusion, focal consolidation, lymphadenopathy or embolism.", "no"],
  ["No effusion, embolism or mass.", "no"],
  ["No effusion, large embolism.", "yes"],
  ["CT without contrast demonstrates embolism.", "yes"],
  ["No change in the known embolism.", "yes"],
  ["Embolism - negative troponin", "yes"],
  ["Embolism: not assessed", null],
  ["Embolism cannot be excluded.", null],
  ["Indication: rule out embolism.", null],
  ["The scan did not show embolism.", "no"],
  ["It does not demonstrate any embolism.", "no"],
  ["We didn't find an embolism.", "no"],
  ["Negative study for embolism.", "no"],
  ["Negative for: embolism, dissection.", "no"],
  ["Embolism: Nil", "no"],
  ["Nil embolism.", "no"],
  ["Embolism: N", "no"],
  ["Embolism     Not identified", "no"],
  ["Embolism: Not definitively identified", "no"],
  ["Embolism: No Effusion: Yes", "no"],
  ["Embolism and effusion are not seen.", "no"],
  ["Embolism/effusion: absent", "no"],
  ["There is embolism and nodes are negative.", "yes"],
  ["Embolism present and troponin is negative.", "yes"],
  ["Embolism, effusion absent.", "yes"],
  ["Embolism: no change.", "yes"],
  ["No pneumothorax and large saddle embolism", "yes"],
  ["Embolism? Yes", "yes"],
  ["Question: embolism?\nConclusion: normal.", null],
  ["Embolism is unlikely.", null],
  ["There is a new embolism not previously identified.", "yes"],
  ["Embolism confirmed and DVT excluded.", "yes"],
  ["Embolism persists and effusion is not seen.", "yes"],
  ["Troponin negative Positive for embolism", "yes"],
  ["He hasn't taken warfarin since his embolism.", "yes"],
  ["Acute embolism no right heart strain Plan: heparin", "yes"],
  ["Known embolism N.B. on warfarin", "yes"],
  ["No evidence of acute and chronic embolism.", "no"],
  ["Embolism:\nEffusion: yes", null],
  ["Embolism:\nEffusion:\nEmbolism: absent", "no"],
  ["Embolism:\nSeen in both lungs.", "yes"],
])("%j says %s", (text, value) => {
  expect(read(embolism, text).value).toBe(value);
});

test.each([
  ["LVI: no", "no"],
  ["LVI: absent", "no"],
  ["LVI: not seen", "no"],
  ["LVI: present", "yes"],
  ["LVI: nil", "no"],
  ["LVI: neg", "no"],
  ...["indeterminate", "not stated", "not done", "NA", "uncertain", "suspicious"].map((own) => [`LVI: ${own}`, null]),
])("a pattern's group may be the answer: %j", (text, value) => {
  expect(read({ question: "LVI?", type: "yes-no", pattern: String.raw`LVI: (\w+)` }, text).value).toBe(value);
});

test.each([
  "Is there a pulmonary embolism?",
  "Is pulmonary embolism present?",
  "Does the patient have pulmonary embolism?",
])("with no phrases of its own, %j looks for what it asks about", (question) => {
  const texts = ["Large pulmonary embolism.", "No pulmonary embolism.", "A normal heart."];
  expect(texts.map((text) => read({ question, type: "yes-no" }, text).value)).toEqual(["yes", "no", null]);
});

test("a choice that the text also speaks for is noted, and so is an organ that is called clear", () => {
  expect(read(embolism, "EMBOLISM PROTOCOL\nPrior embolism.\nNo embolism.").doubt).toContain("also speaks for no");
  const spread = { question: "Where?", type: "choices", choices: ["liver", "lung"] };
  expect(read(spread, "Liver metastases. The lungs are clear.").doubt).toContain("For lung: Its sentence says more");
});

test.each([
  ["What is the ejection fraction?", "%", "Ejection fraction not measured. Sats 94% on air.", null],
  ["What is the PSA level?", "ng/mL", "PSA level pending. Ferritin 250 ng/mL", null],
  ["What was the discharge Hb?", "g/dL", "Discharge Hb 10.2, CRP 45 mg/L", null],
  ["What is the Gleason score?", undefined, "Gleason score not applicable, 12 cores benign", null],
  ["How many lymph nodes are positive?", undefined, "None of 14 lymph nodes is positive.", null],
  ["How many lymph nodes are positive?", undefined, "Lymph nodes examined: 14, positive: 3", 3],
  ["How many lymph nodes are positive?", undefined, "Lymph nodes: 14 examined, 3 positive", 3],
  ["How many lymph nodes are positive?", undefined, "Seven lymph nodes, negative for tumor", null],
  ["How many lymph nodes are positive?", undefined, "Lymph nodes submitted: Pathologic stage (2010)", null],
  ["How many lymph nodes are positive?", undefined, "Lymph node #1 is positive", null],
  ["How many lymph nodes are positive?", undefined, "Four of eleven lymph nodes positive for melanoma", 4],
  ["How many lymph nodes are positive?", undefined, "Lymph nodes: 9/15 positive for metastasis.", 9],
  ["How many lymph nodes were examined?", undefined, "Tumour in 2 out of 14 lymph nodes examined.", 14],
  ["What is the ejection fraction?", "%", "LV not dilated, ejection fraction 55%", 55],
  ["What is the ejection fraction?", "%", "Ejection fraction:\nSats 94%", null],
  ["What is the tumour size?", "mm", "Tumour size:\n25 mm", 25],
  ["What is the tumour size?", "mm", "Tumour size (not including DCIS): 25 mm. Margin size 2 mm", 25],
  ["What is the tumour size?", "mm", "Margin 2 mm, tumour size 25 mm, node size 4 mm", 25],
  ["What is the tumour size?", "mm", "Carcinoma, not otherwise specified, tumour size 25 mm", 25],
  ["What is the tumour size?", "mm", "Tumour size. 2.5 cm", 25],
  ["What is the tumour size?", "mm", "Tumour size, greatest dimension: 2.5 cm", 25],
  ["What is the tumour size?", "mm", "Tumour size in mm: 23", 23],
])("%s in %s, of %j, is %s", (question, unit, text, value) => {
  expect(read({ question, unit, type: "number" }, text).value).toBe(value);
});

test.each([
  "Admission date: 2021-03-12    Discharge date: 2021-03-19",
  "Admission date: 2021-03-12 Discharge date: 2021-03-19",
  "Discharge date: 19.03.21",
  "Discharge date: 19 Mar 21",
  "Discharge date: 10:30 March 19, 2021",
  "Discharge date and time: 14:05 Mar 19 2021",
  "Discharge date: Ward 12 March 19, 2021",
])("the discharge in %j is on 19 March 2021", (text) => {
  const found = read({ question: "What is the discharge date?", type: "date" }, text);
  expect(found.value).toBe("2021-03-19");
});

test.each(["12 March 10 am", "12 March 14h30", "10:30 March 2021"])("%j is no whole date", (words) => {
  expect(read({ question: "Discharge date?", type: "date" }, `Discharge date: ${words}`).value).toBe(null);
});

test("a date that may start with its year has a note", () => {
  expect(read({ question: "Discharge date?", type: "date" }, "Discharge date: 21-03-19").doubt).toContain(
    "end with its year",
  );
});

test.each([
  ["ER: strongly positive. HER2 status: negative", "positive"],
  ["ER: 90% positive. Nodal status: negative", "positive"],
  ["ER Status. Negative. PR Status. Positive.", "negative"],
  ["ER (SP1): positive", "positive"],
  ["ER:\nPositive", "positive"],
  ["ER and PR are negative", "negative"],
  ["Oestrogen receptor status: negative", "negative"],
  ["ER 90% PR negative", null],
  ["Progesterone receptor: negative", null],
])("a result counts only for its own test: %j", (text, value) => {
  const question = "What is the oestrogen receptor (ER) status?";
  expect(read({ question, choices: ["positive", "negative"] }, text).value).toBe(value);
});

const [t, n] = [
  ["T1", "T2", "T3"],
  ["N0", "N1"],
];

test.each([
  ["N?", n, "pT2. No perineural invasion.", null],
  ["N?", n, "pT2 NO MX", "N0"],
  ["N?", n, "Perineural invasion: No. pT2 pNX", null],
  ["N?", n, "pT2, No. of nodes 3/12", null],
  ["T?", t, "Sequences: T1, T2, DWI", null],
  ["Does she smoke?", ["yes", "no"], "Current smoker. No fever. No cough.", null],
  ["What is the ER status?", ["positive", "negative"], "ER positive, PR negative, HER2 negative.", "positive"],
  ["What is the ER status?", ["positive", "negative"], "ER: positive PR: negative", "positive"],
  ["Grade?", ["1", "2", "3"], "Grade 2 (tubules 3, nuclei 3, mitoses 1)", "2"],
  ["Grade?", ["1", "2", "3"], "Grade (Nottingham): 2 tubules 3", "2"],
  ["Grade?", ["1", "2", "3"], "Grade II [tubules 3/3]", null],
  ["Organ?", ["lung", "other"], "Procedure: Other", null],
  ["N?", n, "N Stage: 1a", "N1"],
  ["What is the pathological T stage?", t, "Pretreatment cT3N1. Now ypT0N0.", null],
  ["What is the pathological N stage?", n, "Pretreatment cT3N1. Now T2 N0.", "N0"],
  ["What is the clinical T stage?", t, "Pretreatment cT3N1. Now ypT1N0.", "T3"],
  ["What is the pathological T stage?", t, "Clinical stage: T3 N1.", null],
  ["What is the clinical T stage?", t, "Clinical stage: T3. Pathologic staging: T1 N0.", "T3"],
  ["What is the pathological T stage?", t, "Pathological T. T2. Block T1.", "T2"],
  ["N?", n, "Node stage (7th edition) : NO (0/12)", "N0"],
  ["N?", n, "Stage: NO nodes were sent.", null],
  ["T?", t, "T2 hyperintense on T2-weighted images.", null],
  ["Stage?", ["I", "II", "III", "IV"], "Stage IIIA, as I saw with IV contrast.", "III"],
  ["Grade?", ["1", "2", "3"], "It is 1.2 cm, grade 3.", "3"],
  ["ER?", { up: { aliases: ["ER+"] }, down: { aliases: ["ER-"] } }, "ER-positive, ER 90%", null],
  ["ER?", { up: { aliases: ["ER+"] }, down: { aliases: ["ER-"] } }, "ER-, PR+", "down"],
])("%s of %j in %j is %s", (question, choices, text, value) => {
  expect(read({ question, choices }, text).value).toBe(value);
});

test("a grade that is a range has a note", () => {
  expect(read({ question: "Grade?", choices: ["3", "4"] }, "Grade 3-4/4").doubt).toContain("range");
});

test("several choices are none only where each is denied", () => {
  const spread = { question: "Where?", type: "choices", choices: ["bone", "liver"] };
  expect([read(spread, "No bone or liver deposits.").value, read(spread, "No bone deposits.").value]).toEqual([
    [],
    null,
  ]);
});

test("a two-digit year of birth is not in the future", () => {
  expect(read({ question: "Date of birth?", type: "date" }, "Date of birth 15/4/45")).toMatchObject({
    value: "1945-04-15",
    doubt: expect.stringContaining("1900s"),
  });
});

test.each([
  ["ER+ PR+", "ER- PR-", false],
  ["<1%", ">1%", false],
  ["Non-small cell.", "non small cell", true],
])("the texts %j and %j are the same: %s", (a, b, same) => {
  expect(isSame(fieldOf({ question: "What?", type: "text" }), a, b)).toBe(same);
});
