import fc from "fast-check";
import { expect, test } from "vitest";
import { csv, file } from "../../../test/support.ts";
import { inspect } from "../../index.ts";
import { parseDate, parseNumber } from "./values.ts";

test("any date is read back from its usual spellings", () => {
  const dates = fc.date({ min: new Date("1950-01-01"), max: new Date("2049-12-31"), noInvalidDate: true });
  const styles = fc.constantFrom(
    ["en-US", "short", "mdy"],
    ["en-US", "long", "dmy"],
    ["en-GB", "short", "dmy"],
    ["en-GB", "medium", "mdy"],
    ["de-DE", "medium", "dmy"],
    ["ja-JP", "short", "dmy"],
  );
  fc.assert(
    fc.property(dates, styles, (date, [locale, dateStyle, order]) => {
      const written = date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      for (const text of [written, `${written} 9:30 PM`, date.toISOString()])
        expect(parseDate(text, order, 2049)).toBe(date.toISOString().slice(0, 10));
    }),
    { numRuns: 300 },
  );
});

test.each(["31/02/2020", "1.2.3", "13/13/2020", "soon", "12"])("%s is no date", (text) =>
  expect(parseDate(text, "dmy")).toBeUndefined(),
);

test("any number is read back from the way that a locale writes it", () => {
  const locales = fc.constantFrom(["en-US", "."], ["de-DE", ","], ["fr-FR", ","], ["sv-SE", ","]);
  fc.assert(
    fc.property(fc.integer(), locales, (cents, [locale, mark]) => {
      expect(parseNumber((cents / 100).toLocaleString(locale), mark)).toBe(cents / 100);
    }),
  );
});

const table = (values, data = {}) =>
  inspect({ data: { file: file(csv([["text", "x"], ...values.map((value) => ["A text.", value])], ";")), ...data } });

test("one cell settles how its column is read", async () => {
  expect((await table(["3/4/2020", "13/4/2020", "NA"])).columnTypes[1]).toEqual({
    name: "x",
    type: "date",
    missing: 1,
    range: ["2020-04-03", "2020-04-13"],
  });
  expect((await table(["1,500", "2,5"])).columnTypes[1].range).toEqual([1.5, 2.5]);
});

test("a date that nothing settles is reported with its row and flag, and is not guessed", async () => {
  const { columnTypes, warnings } = await table(["3/4/2020"]);
  expect(columnTypes[1].range).toBeUndefined();
  expect(warnings.join()).toMatch(
    /row 2, column "x": "3\/4\/2020" could be 2020-04-03 or 2020-03-04.*`date-order: dmy`/,
  );
  await expect(table(["3/4/2020"], { where: { x: "2020-03-04" } })).rejects.toThrow(/`date-order: dmy`/);
  expect((await table(["3/4/2020"], { where: { x: "2020-03-04" }, "date-order": "mdy" })).items).toBe(1);
});

test("where matches a number however it is spelt, but not a code with leading zeros", async () => {
  expect((await table(["1,5", "1,50", "15"], { where: { x: 1.5 } })).items).toBe(2);
  expect((await table(["007", "7", "7.0"], { where: { x: 7 } })).items).toBe(2);
});
