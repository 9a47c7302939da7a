import { expect, test } from "vitest";
import { abbreviationsIn } from "./abbreviations.ts";

test.each([
  ["A boy with cystic fibrosis (CF) was seen.", [["CF", "cystic fibrosis"]]],
  ["She has non-small cell lung cancer (NSCLC; stage II).", [["NSCLC", "non-small cell lung cancer"]]],
  ["Treated with 5-fluorouracil (5-FU).", [["5-FU", "5-fluorouracil"]]],
  ["Families with myotonic dystrophy (DM)", [["DM", undefined]]],
  ["It was chronic. Fibrosis (CF) followed.", [["CF", undefined]]],
  ["Asthma (Table), melanoma (T2), gout (n=40) and acne (2019).", []],
])("%s", (text, pairs) => {
  expect(abbreviationsIn(text).map(({ short, long }) => [short, long])).toEqual(pairs);
});
