import { expect, test } from "vitest";
import { residualError } from "./audit.ts";

// With all values audited, or all but one, the limits follow from counting.
test.each([
  ["all are audited", { audited: 100 }, [0, 0, 0]],
  ["one is left", { audited: 99 }, [1 / 11 / 100, 0, 1 / 100]],
  ["five more have come to apply", { audited: 100, present: 105, unseen: 5 }, [0.45 / 105, 0, 5 / 105]],
])("nine errors that the audit put right no longer count, where %s", (_, counts, expected) => {
  const { value, low, high } = residualError(
    { total: 100, present: 100, wrong: 9, changed: 0, unseen: 0, ...counts },
    1,
  );
  expect([value, low, high]).toEqual(expected.map((share) => expect.closeTo(share, 12)));
});
