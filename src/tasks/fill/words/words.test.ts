import { describe, expect, test } from "vitest";
import { filledFrom } from "../decide/join.ts";
import { fieldsOf } from "../form.ts";
import { isSame } from "../values.ts";
import { finderOf } from "./mentions.ts";

const fieldOf = (keys) => fieldsOf({ fields: { girth: keys } })[0];
function read(keys, text, chances) {
  const field = fieldOf(keys);
  const opinion = chances && { chances: new Map(Object.entries(chances)), placeOf: () => undefined };
  return filledFrom({ field, text, document: 0, mentions: finderOf(field)(text), opinion });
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
    ["mm", "fell from 18 to 12 mm", 12, "change"],
    ["mm", "2 .5 cm", 5, "broken"],
    ["Gy", "30 x 2 Gy", 30, "product"],
    [undefined, "3+4", 3, "4 fits as well"],
  ])("in %s, %j is %s, with a note", (unit, words, value, note) => {
    const found = read({ question: "Girth?", type: "number", unit }, `Girth ${words}`);
    expect(found).toMatchObject({ value, doubt: expect.stringContaining(note) });
  });

  test.each([
    ["cm", "2 m 75 kg", 200],
    ["g", "80 kg 180 cm", 80_000],
    ["g", "80 kg 120/80", 80_000],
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
])("%j says %s", (text, value) => {
  expect(read(embolism, text).value).toBe(value);
});

test.each([
  ["LVI: no", "no"],
  ["LVI: absent", "no"],
  ["LVI: not seen", "no"],
  ["LVI: present", "yes"],
  ["LVI: indeterminate", null],
])("a pattern's group may be the answer: %j", (text, value) => {
  expect(read({ question: "LVI?", type: "yes-no", pattern: String.raw`LVI: (\w+)` }, text).value).toBe(value);
});

test("a model that is sure of another answer is heard in the notes", () => {
  expect(read(embolism, "Embolism is hardly likely.", { no: 0.99, yes: 0.01 }).doubt).toBe("The model says no.");
});

const [t, n] = [
  ["T1", "T2", "T3"],
  ["N0", "N1"],
];

test.each([
  ["N?", n, "pT2. No perineural invasion.", null],
  ["N?", n, "pT2 NO MX", "N0"],
  ["N?", n, "N Stage: 1a", "N1"],
  ["What is the pathological T stage?", t, "Pretreatment cT3N1. Now ypT0N0.", null],
  ["What is the pathological N stage?", n, "Pretreatment cT3N1. Now T2 N0.", "N0"],
  ["What is the clinical T stage?", t, "Pretreatment cT3N1. Now ypT1N0.", "T3"],
  ["T?", t, "T2 hyperintense on T2-weighted images.", null],
  ["Stage?", ["I", "II", "III", "IV"], "Stage IIIA, as I saw with IV contrast.", "III"],
  ["Grade?", ["1", "2", "3"], "It is 1.2 cm, grade 3.", "3"],
  ["ER?", { up: { aliases: ["ER+"] }, down: { aliases: ["ER-"] } }, "ER-positive, ER 90%", null],
  ["ER?", { up: { aliases: ["ER+"] }, down: { aliases: ["ER-"] } }, "ER-, PR+", "down"],
])("%s of %j in %j is %s", (question, choices, text, value) => {
  expect(read({ question, choices }, text).value).toBe(value);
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
