import { expect, test } from "vitest";
import { runScripted } from "./scripted.ts";
import { csv, expectClose, fixture, folder, metric } from "./support.ts";

const reference = (topic, name) => fixture(`statistics/${topic}.json`).cases.find((one) => one.name === name);
const score = (columns, keys = {}) => {
  const values = Object.values(columns);
  const rows = values[0].map((_, i) => values.map((column) => [column[i] ?? ""].flat().join(";")));
  const pred = Object.keys(columns).filter((name) => name.startsWith("arm"));
  return runScripted(
    folder({ "t.csv": csv([["id", ...Object.keys(columns)], ...rows.map((row, i) => [i, ...row])]) }),
    { data: "t.csv", pred, ...keys },
  );
};

test.each([
  ["single-label", "random-n188-k9-missing0.08"],
  ["multi-label", "random-two-gold-top3-missing0.2"],
])("%s scores from a table are scikit-learn's", async (topic, name) => {
  const { input, expected } = reference(topic, name);
  const result = await score({ gold: input.gold, arm: input.predicted }, { labels: input.labels });
  for (const average of ["micro", "macro", "weighted"])
    expectClose(metric(result, "arm", `${average}_f1`).value, expected[average].f1);
  for (const [i, label] of input.labels.entries())
    expectClose(metric(result, "arm", "f1", { label }).value, expected.perLabel.f1[i]);
  const scores = result.metrics.filter((row) => !/_p(_holm)?$|blank_gold|raw_prevalence/.test(row.metric) && row.n > 0);
  expect(scores.length).toBeGreaterThan(input.labels.length);
  expect(scores.filter(({ low, high }) => low === null || high === null)).toEqual([]);
});

test("kappa takes an invalid answer as a category of its own, so that it counts against the arm", async () => {
  const { input, expected } = reference("cohen-kappa", "random-n188-k9-missing0");
  expectClose(metric(await score({ gold: input.a, arm: input.b }), "arm", "kappa").value, expected.kappa);
  // Observed agreement is 3/4, and chance agreement (2·2 + 2·1)/16.
  expectClose(metric(await score({ gold: [..."aabb"], arm: ["a", "a", "b", "zebra"] }), "arm", "kappa").value, 0.6);
});

test("kappa is undefined, with the reason, when both raters always give the same one label", async () => {
  expect(metric(await score({ gold: [..."aaa"], arm: [..."aaa"] }), "arm", "kappa")).toMatchObject({
    value: null,
    low: null,
    note: expect.stringContaining("same one label"),
  });
});

test("alpha within a pool takes invalid answers as missing, and needs no gold", async () => {
  const { input, expected } = reference("krippendorff-alpha", "krippendorff-2011");
  const result = await score(Object.fromEntries(input.ratings.map((ratings, i) => [`arm${i}`, ratings])), {
    labels: "1,2,3,4,5",
  });
  expectClose(metric(result, "pool:all", "alpha").value, expected.alpha);
  expect(metric(result, "pool:all", "consensus").value).toBe(5 / 12);
  expect(metric(result, "arm0", "agreement", { versus: "arm1" }).value).toBe(8 / 12);
  expect(result.datasets[0].verdict[0]).toContain("No item has an expert's label");
});

test("McNemar's test is exact, and each p-value names its family", async () => {
  const { input, expected } = reference("mcnemar", "fagerland-2013");
  const kinds = [
    ["a", "a", input.bothRight],
    ["a", "b", input.onlyA],
    ["b", "a", input.onlyB],
    ["b", "b", input.bothWrong],
  ].flatMap(([x, y, count]) => Array(count).fill([x, y]));
  const result = await score(
    { gold: kinds.map(() => "a"), arm1: kinds.map(([x]) => x), arm2: kinds.map(([, y]) => y) },
    { labels: "a,b" },
  );
  const versus = "arm2";
  expectClose(metric(result, "arm1", "mcnemar_p", { versus }).value, expected.exactP);
  expectClose(
    metric(result, "arm1", "accuracy_difference", { versus }).value,
    (input.onlyA - input.onlyB) / kinds.length,
  );
  expect(metric(result, "arm1", "mcnemar_p_holm", { versus }).note).toContain("Family: the McNemar tests of 5 pairs");
});

test.each([
  ["sets", (2 * 3) / (5 + 6)],
  ["first", 1 / 3],
  ["any", 2 / 3],
])("the match rule %s", async (match, f1) => {
  const result = await score({ gold: ["a;b", "a;b", "a;b"], arm: ["a", "b;c", "c;a"] }, { labels: "a,b,c", match });
  expectClose(metric(result, "arm", "micro_f1").value, f1);
  expect(metric(result, "arm", "kappa").note).toContain("the first is used");
});

test("every metric is also given for each group", async () => {
  const result = await score({ site: [..."XXxYY"], gold: [..."ababa"], arm: [..."abbab"] }, { group: "site" });
  expect(["X", "Y"].map((group) => metric(result, "arm", "accuracy", { group }).value)).toEqual([2 / 3, 0]);
  const names = (group) =>
    result.metrics
      .filter((row) => row.group === group)
      .map((row) => [row.arm, row.versus, row.label, row.metric].join());
  expect(names("Y")).toEqual(names(null));
});

test("several experts are compared with each other, on the items that both rated", async () => {
  const { input, expected } = reference("cohen-kappa", "random-n188-k9-missing0.3");
  const result = await score({ ann: input.a, bo: input.b, arm: input.a }, { experts: { Ann: "ann", Bo: "bo" } });
  const between = metric(result, "expert:Ann", "kappa", { versus: "expert:Bo" });
  expectClose(between.value, expected.kappa);
  expect(between.n).toBe(expected.n);
  expect(metric(result, "arm", "kappa").value).toBe(1);
});

/** Columns from kinds of row: how many there are, the gold, and each arm's answer. */
function kinds(...rows) {
  const all = rows.flatMap(([count, ...cells]) => Array(count).fill(cells));
  return Object.fromEntries(all[0].map((_, i) => [i === 0 ? "gold" : `arm${i}`, all.map((cells) => cells[i])]));
}
const verdictOf = async (columns, keys) => (await score(columns, keys)).datasets[0].verdict.join(" ");

test.each([
  ["first against first", kinds([60, "A;C", "A"], [30, "B;C", "A"], [10, "D;C", "A"]), { match: "first" }],
  [
    "two common labels",
    kinds([45, "A", "A;B"], [45, "B", "A;B"], [4, "C", "A;B"], [3, "D", "A;B"], [3, "E", "A;B"]),
    {},
  ],
  [
    "no label",
    kinds([80, "", ""], [10, "A", ""], [10, "B", ""]),
    { "allow-none": true, "blank-gold": "no-label", metric: "accuracy" },
  ],
])("an arm that always says the same doesn't beat the majority: %s", async (_, columns, keys) => {
  const result = await score(columns, keys);
  expect(metric(result, "arm1", `${keys.metric ?? "micro_f1"}_difference`, { versus: "baseline:majority" }).value).toBe(
    0,
  );
  expect(result.datasets[0].verdict.join(" ")).toContain("not shown to beat every baseline");
});

test("an arm doesn't win by giving invalid answers in place of wrong ones", async () => {
  const columns = kinds(
    [55, "x", "x", "x"],
    [55, "y", "y", "y"],
    [10, "y", "y", "junk"],
    [40, "x", "y", "junk"],
    [40, "y", "x", "junk"],
  );
  expect(await verdictOf(columns)).toContain("it can't be told apart from arm1");
});

test("a planned verdict agrees with the exact test, and still speaks of the baselines", async () => {
  const planned = (wins, losses) =>
    verdictOf(kinds([50, "x", "x", "x"], [40, "y", "x", "x"], [wins, "y", "y", "x"], [losses, "y", "x", "y"]), {
      primary: { arm: "arm1", versus: "arm2" },
    });
  // R: binom.test(9, 11) gives p = 0.065, and binom.test(9, 9) gives 0.004.
  expect(await planned(9, 2)).toMatch(/arm1 can't be told apart from arm2.*baseline/);
  expect(await planned(9, 0)).toMatch(/arm1 beats arm2.*It beats each other model/);
});

test("arms that differ only in their wrong labels can be told apart", async () => {
  expect(await verdictOf(kinds([50, "A", "A", "A"], [50, "A", "B", "B;C;D;E"]), { labels: "A,B,C,D,E" })).toContain(
    "It beats each other model",
  );
});

test("a comma in an invalid answer doesn't make the task multi-label", async () => {
  expect(
    metric(await score(kinds([5, "x", "x"], [1, "y", "Sorry, I can't tell"])), "arm1", "mcnemar_p", {
      versus: "baseline:majority",
    }).value,
  ).toBe(1);
});

test("where blank gold means no label, so does a blank prediction", async () => {
  expect(
    metric(await score(kinds([4, "", ""], [3, "A", "A"], [3, "B", "B"]), { "blank-gold": "no-label" }), "arm1", "kappa")
      .value,
  ).toBe(1);
});

test("columns can be at a lower tier, and in pools", async () => {
  const result = await score(kinds([3, "A", "a1", "a2", "b1"], [1, "B", "b1", "a1", "b1"]), {
    labels: { A: ["a1", "a2"], B: ["b1"] },
    tier: 2,
    pools: { two: ["arm1", "arm2"] },
  });
  expect(metric(result, "arm1", "accuracy").value).toBe(1);
  expect(metric(result, "pool:two", "consensus").value).toBe(0.75);
});
