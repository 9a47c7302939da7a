import { expect, test } from "vitest";
import { worded } from "./wording.ts";

test.each([
  ["Times are read in days; `time-unit` changes that.", "Times are read in days; “Times are in” changes that."],
  [
    "Row 3 has 999. If that means unknown, add `missing: Age=999`.",
    "Row 3 has 999. If that means unknown, add “Age=999” under “Marks for unknown”.",
  ],
  ["It has none. Give `endpoints: {NAME: EVENT:TIME}`.", "It has none. Give “Outcomes”."],
  ['t.csv has "No. 5 `x`". Correct it. Or leave it out with `exclude`.', 't.csv has "No. 5 `x`". Correct it.'],
  ["`chains` is too large. Lower it.", "“chains” in study.yaml is too large. Lower it."],
  ["It took 0.5 s...\nSee run.db", "It took 0.5 s...\nSee run.db"],
])("the page words %j", (message, expected) => {
  expect(worded(message, { folder: "/studies" })).toBe(expected);
});
