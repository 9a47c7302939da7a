import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { seededRandom } from "../src/core/random.ts";
import { report } from "../src/index.ts";
import { runScripted, scripted } from "./scripted.ts";
import {
  coldread,
  csv,
  expectClose,
  file,
  fixture,
  folder,
  metric,
  readCsv,
  readPredictions,
  root,
} from "./support.ts";

/** Its probability of "high" is the age in hundredths, or a half where it sees none. */
const oncologist = (reply = () => " Aged 61, with a 97% risk.") =>
  scripted("language", (model) => ({
    model: {
      async choose(prompt) {
        model.seen.push(prompt);
        const high = Number(/Age: (\d+)/.exec(prompt.item)?.[1] ?? 50) / 100;
        const choices = [
          { option: "high", probability: high },
          { option: "low", probability: 1 - high },
        ];
        return choices
          .sort((a, b) => b.probability - a.probability)
          .map((choice, i) => ({ ...choice, chosen: i === 0 }));
      },
      async write(prompt, sampling) {
        model.seen.push({ ...prompt, sampling });
        return reply(prompt);
      },
    },
  }));

const HEAD = ["id", "Age", "Hb", "Dead", "Days", "Secret"];
const small = csv([
  HEAD,
  ["zz1", 61, "", 1, 400, "xyzzy"],
  ["zz2", 40, 0, 0, 2500, "xyzzy"],
  ["zz3", 80, 7.5, 0, 900, "xyzzy"],
]);

function prognose(files, study = {}, model = oncologist()) {
  const home = typeof files === "string" ? files : folder(files);
  return runScripted(
    home,
    { task: "prognose", data: "c.csv", variables: ["Age"], endpoints: { death: "Dead:Days" }, ...study },
    model ? { lm: model } : {},
  );
}
const score = (rows, study = {}) => prognose({ "c.csv": csv(rows) }, { variables: [], pred: "call", ...study }, null);
const textOf = ({ fixed, item, tail, lead }) => fixed + item + tail + lead;

describe("asking", () => {
  test("a prompt has the named variables alone, unknown for a blank, and the event, origin and horizon", async () => {
    const model = oncologist();
    const study = {
      variables: ["Age", { column: "Hb", name: "Haemoglobin", unit: "mmol/L" }],
      horizon: "18m",
      time: { origin: "surgery" },
      endpoints: { OS: "Dead:Days" },
      rationales: 1,
    };
    const { out, datasets } = await prognose({ "c.csv": small }, study, model);
    expect(model.seen.map(({ item }) => item)).toEqual([
      ...Array(2).fill("Age: 61\nHaemoglobin: unknown"),
      "Age: 40\nHaemoglobin: 0 mmol/L",
      "Age: 80\nHaemoglobin: 7.5 mmol/L",
    ]);
    expect(model.seen[0].tail).toContain("risk of death within 18 months of surgery");
    expect(model.seen[1]).toMatchObject({ lead: "Risk: high\nReasons:", sampling: { temperature: 0 } });
    expect(model.seen.map(textOf).join()).not.toMatch(/xyzzy|zz\d|400|2500/);
    expect(readPredictions(out).slice(0, 2)).toMatchObject([
      {
        id: "zz1",
        arm: "lm/direct",
        endpoint: "OS",
        risk: "high",
        score: 0.61,
        rationale: "Aged 61, with a 97% risk.",
        flagged: ["97%"],
      },
      { id: "zz2", risk: "low", score: 0.4 },
    ]);
    expect(datasets[0].verdict.join()).toMatch(
      /no verdict.*15 patients.*not in their record: lm\/direct \(1 of 1\).*research use/s,
    );
    expect(readFileSync(join(out, "report.html"), "utf8")).toContain("chose first, and explained afterwards");
  });

  test.each([
    [{ variables: ["Age,days"] }, '"Days" is an outcome'],
    [{ variables: ["id"] }, '"id" is the id'],
    [{ notes: ["Dead"] }, '"Dead" is an outcome'],
    [{ baseline: "Days" }, '"Days" is an outcome'],
    [{ "feature-sets": { own: "c.csv" } }, '"Dead" of c.csv is an id or an outcome'],
    [{ variables: [{ column: "Secret", type: "number" }] }, 'row 2, column "Secret": "xyzzy" is not a number'],
    [{ horizon: 5 }, "not a time with a unit"],
    [{ competing: "daeth" }, 'Did you mean "death"'],
    [{ variables: [] }, "`variables`"],
  ])("%j is refused", (study, message) => expect(prognose({ "c.csv": small }, study)).rejects.toThrow(message));

  test("cot reasons first, and explain gives each group's move of the score", async () => {
    const model = oncologist(() => " The age is 61.");
    const study = { methods: ["cot"], explain: true, limit: 1, variables: ["Age", { column: "Hb", group: "Blood" }] };
    const [first] = readPredictions((await prognose({ "c.csv": small }, study, model)).out);
    expect(model.seen[1].lead).toMatch(/The age is 61.\n\nRisk:$/);
    expect(first).toMatchObject({
      rationale: "The age is 61.",
      flagged: [],
      influence: { Age: expect.closeTo(0.11), Blood: 0 },
    });
  });

  test("with no outcomes there are cards alone, and outcomes that come later rerun nothing", async () => {
    const home = folder({ "c.csv": small });
    const { out, metrics } = await prognose(home, { endpoints: ["death"] });
    expect(metrics.filter((row) => /auc|hazard/.test(row.metric))).toEqual([]);
    expect(readFileSync(join(out, "report.html"), "utf8").match(/class="card paged"/g)).toHaveLength(3);
    expect(await prognose(home)).toMatchObject({ computed: 0 });
  });

  test("features come in PyRadiomics' order at full precision, and a patient without them is counted", async () => {
    const features = csv([
      ["Patient", "roi", "original_firstorder_Mean", "diagnostics_Mask-original_VoxelNum", "original_shape_Sphericity"],
      ["zz3", "GTV", "-0.3098372147363502", 9, ""],
      ["zz3", "Parotid", 1, 9, 1],
      ["zz1", "GTV", 2, 9, 0.5],
    ]);
    const [files, model] = [{ "c.csv": small, "f.csv": features }, oncologist()];
    await expect(prognose(files, { "feature-sets": { ct: "f.csv" } })).rejects.toThrow(
      /row 3 repeats "zz3".*`feature-where: \{roi: GTV\}`/,
    );
    const result = await prognose(
      files,
      { "feature-sets": { ct: "f.csv" }, "feature-where": { roi: "GTV" }, rationales: false },
      model,
    );
    expect(model.seen.at(-1).item).toBe(
      "Age: 80\n\nRadiomic features (ct):\nshape_Sphericity: unknown\nfirstorder_Mean: -0.3098372147363502",
    );
    expect(
      readPredictions(result.out)
        .filter(({ id }) => id === "zz2")
        .map(({ status }) => status),
    ).toEqual(["ok", "excluded"]);
    expect(metric(result, "lm/direct", "auc_difference", { versus: "lm/direct/ct" }).n).toBe(2);
    expect(result.notices).toContain("lacks 1 patient of 3");
  });
});

describe("outcomes", () => {
  const dated = [
    ["id", "call", "Start", "Seen", "Status", "Died", "Local", "When"],
    ["relapsed", "high", "13/1/2020", "13/1/2021", "Dead", "13/1/2021", "Yes", "23/1/2020"],
    ["died", "low", "1/2/2020", "11/2/2020", "Dead", "21/2/2020", "", ""],
    ["early", "low", "1/2/2020", "1/3/2020", "Alive", "", "Yes", "30/1/2020"],
    ["undated", "low", "1/2/2020", "1/3/2020", "Alive", "", "Yes", ""],
    ["unmarked", "high", "1/2/2020", "1/3/2020", "Alive", "", "", "5/2/2020"],
  ];
  const endpoints = (rule) => ({
    death: { "first-of": { Status: "Died" } },
    local: { "first-of": { Local: "When" }, [rule]: "death" },
  });
  const time = { start: "Start", last: "Seen" };
  const outcomes = ({ out }) =>
    readPredictions(out)
      .filter(({ endpoint }) => endpoint === "local")
      .map(({ outcome, days }) => outcome && `${outcome} ${days}`);

  test.each([
    ["competing", "competing 20"],
    ["including", "event 20"],
    ["censoring", "censored 10"],
  ])("death can be %s, and odd rows are named", async (rule, died) => {
    const result = await score(dated, { time, endpoints: endpoints(rule) });
    expect(outcomes(result)).toEqual(["event 10", died, "event 0", undefined, "censored 29"]);
    for (const notice of [
      /zero or less.*row 4 \(early\)/,
      /not known.*row 5 \(undated\)/,
      /not marked.*row 6 \(unmarked\)/,
      /after the last follow-up.*row 3/,
    ])
      expect(result.notices).toMatch(notice);
  });

  test("a time of zero or less can also be left out, or be an error", async () => {
    const run = (nonpositive) => score(dated, { time: { ...time, nonpositive }, endpoints: endpoints("censoring") });
    expect(outcomes(await run("exclude"))[2]).toBeUndefined();
    await expect(run("error")).rejects.toThrow("row 4: the time of local is zero or less. It is day -2.");
  });

  const head = ["id", "call", "Dead", "Days"];
  test.each([
    [[head, ["a", 1, "maybe", 500], ["b", 0, 2, 600]], '"maybe" in row 2 (a), "2" in row 3 (b)'],
    [[head, ["a", 1, 1, 500], ["a", 0, 0, 600]], 'row 3 repeats the patient "a"'],
    [[head, ["a", 1, 1, "soon"], ["b", 0, 0, 600]], 'row 2, column "Days": "soon" is not a number'],
    [[head, ["a", 1, 1, 500], ["b", 2, 0, 600]], 'row 3, column "call": "2" is not high or low'],
    [[head, ["a", 1, 1, "2020-01-02"], ["b", 0, 0, ""]], "holds dates"],
    [[head, ["a", 1, 1, 500], ["b", 0, "", 600]], "is blank for 1 patient"],
    [[head, ["a", 1, 1, 500], ["b", 0, 0, ""]], "Name the column of their last follow-up"],
    [[head, ["a", 1, 1, 50_000], ["b", 0, 0, 600]], "go up to 50000, which is unlikely in days"],
  ])("the table %j is refused", (rows, message) => expect(score(rows)).rejects.toThrow(message));

  test("a column that may mark censoring has to be explained", async () => {
    const rows = [
      ["id", "call", "CNSR", "Days"],
      ["a", 1, 0, 500],
      ["b", 0, 1, 600],
    ];
    const study = { endpoints: { death: "CNSR:Days" } };
    await expect(score(rows, study)).rejects.toThrow("`events.yes`");
    const { out } = await score(rows, { ...study, events: { yes: 0, no: 1 } });
    expect(readPredictions(out).map(({ outcome }) => outcome)).toEqual(["event", "censored"]);
  });

  test("a column of events' dates doesn't end follow-up, and a known event outlives an unknown one", async () => {
    const events = { no: ["", "Alive"] };
    expect(outcomes(await score(dated, { time, events, endpoints: { local: "Local:When" } })).at(-1)).toBe(
      "censored 29",
    );
    const rows = dated.with(1, dated[1].with(4, "NA"));
    expect(
      outcomes(await score(rows, { time, endpoints: { local: { "first-of": { Status: "Died", Local: "When" } } } }))[0],
    ).toBe("event 10");
  });

  test("a unit comes from the column's name, and is asked for where days are unlikely", async () => {
    const rows = (name) => [
      ["id", "call", "Dead", name],
      ["a", 1, "1:DECEASED", "1,5"],
      ["b", 0, "0:LIVING", 80],
    ];
    const { out } = await score(rows("OS_MONTHS"), { endpoints: { death: "Dead:OS_MONTHS" } });
    expect(readPredictions(out).map(({ days }) => days)).toEqual([45.65625, 2435]);
    await expect(score(rows("Time"), { endpoints: { death: "Dead:Time" } })).rejects.toThrow("`time-unit`");
  });
});

describe("evaluating", () => {
  test.each(fixture("statistics/censoring-weighted.json").cases)(
    "score gives R's weighted AUC and Brier score: $name",
    async ({ input, expected }) => {
      const rows = input.time.map((time, i) => [
        i,
        time,
        +(input.status[i] === 1),
        +(input.status[i] === 2),
        +(input.a[i] > 0.5),
        input.a[i],
        +(input.b[i] > 0.5),
        input.b[i],
      ]);
      const table = file(csv([["id", "t", "event", "other", "A", "a", "B", "b"], ...rows]), "t.csv");
      const flags =
        "--endpoint e=event:t --endpoint death=other:t --competing death --time-unit years --pred A,B --score a,b --calibrated --resamples 100 --json";
      const result = JSON.parse((await coldread(["score", table, ...flags.split(" ")])).stdout);
      for (const name of ["auc", "brier"])
        for (const arm of ["a", "b"])
          expectClose(metric(result, arm.toUpperCase(), name, { endpoint: "e" }).value, expected[name][arm]);
      expect(metric(result, "A", "auc_difference", { endpoint: "e", versus: "B" }).value).toBeCloseTo(
        expected.auc.a - expected.auc.b,
        12,
      );
      expect(metric(result, "A", "hazard_ratio", { endpoint: "e" }).note).toContain("Cause-specific");
    },
  );

  const six = [
    ["id", "call", "Dead", "Days"],
    [1, "high", 1, 100],
    [2, "high", 0, 200],
    [3, "low", 1, 300],
    [4, "low", 0, 2000],
    [5, "High risk", 0, 2100],
    [6, "low", 1, 2200],
  ];

  // Patient 2 leaves one of five, so those after weigh 1.25.
  test.each([
    ["weight", 1 / 2.25, 2 / 3, 6],
    ["drop", 1 / 2, 2 / 3, 5],
    ["low", 1 / 2, 2 / 4, 6],
  ])("censored: %s", async (censored, sensitivity, specificity, n) => {
    const result = await score(six, { censored });
    const values = ["sensitivity", "specificity", "balanced_accuracy", "sensitivity_complete"].map(
      (name) => metric(result, "call", name).value,
    );
    expect(values).toEqual(
      [sensitivity, specificity, (sensitivity + specificity) / 2, 0.5].map((value) => expect.closeTo(value, 12)),
    );
    expect(metric(result, "call", "sensitivity").n).toBe(n);
    expect(result.metrics.filter((row) => row.metric === "brier")).toEqual([]);
  });

  test("with no event in the low-risk group, the hazard ratio is undefined, with that reason", async () => {
    const result = await score(six.map((row) => (row[1] === "low" ? row.with(2, 0) : row)));
    expect(metric(result, "call", "hazard_ratio")).toMatchObject({
      value: null,
      note: expect.stringContaining("no event in the low-risk group"),
    });
  });

  test("a patient whose event is exactly at a tick is at risk at it", async () => {
    const rows = [
      ["id", "call", "Dead", "Months"],
      [1, 1, 1, 12],
      [2, 1, 1, 24],
      [3, 0, 0, 11.9],
      [4, 0, 1, 36],
    ];
    const { out } = await score(rows, { endpoints: { death: "Dead:Months" }, horizon: "3y" });
    const svg = readFileSync(join(out, "figures/curves-death-call.svg"), "utf8");
    const texts = Array.from(svg.matchAll(/<text[^>]*>([^<]+)</g), ([, text]) => text).join("|");
    expect(texts).toContain("High risk|2|2|2|1|1|0|0|Low risk|2|2|1|1|1|1|1|");
  });

  test("the adjusted hazard ratio is R's", async () => {
    const { input, expected } = fixture("statistics/cox.json").cases.find(
      ({ name }) => name === "random-n92-k3-digits2",
    );
    const rows = [
      ["id", "Dead", "Years", "call", "age", "t"],
      ...input.time.map((time, i) => [i, input.event[i], time, ...input.x[i]]),
    ];
    const { value, low, high } = metric(
      await score(rows, { endpoints: { death: "Dead:Years" }, adjust: "age,t" }),
      "call",
      "hazard_ratio_adjusted",
    );
    expect([value, low, high]).toEqual(
      [expected.hazardRatio, expected.lower, expected.upper].map(([first]) => expect.closeTo(first, 6)),
    );
  });

  function simulated(n) {
    const random = seededRandom("cohort");
    return Array.from({ length: n }, (_, i) => {
      const age = 20 + Math.floor(70 * random());
      const [death, seen] = [-2500 * Math.exp((50 - age) / 15) * Math.log(1 - random()), 500 + 4000 * random()];
      return [`p${i}`, age, random() < 0.5 ? "II" : "IVA", +(death < seen), Math.ceil(Math.min(death, seen))];
    });
  }

  test("a copy of an outcome is refused, a baseline that runs backwards is no win, and thin follow-up gives no verdict", async () => {
    const rows = simulated(200).map(([id, age, , dead, days]) => [id, +(age > 50), age, 100 - age, dead, days, dead]);
    const table = (body) => [["id", "call", "p", "KPS", "Dead", "Days", "Gone"], ...body];
    const verdict = async (body, study) =>
      (await score(table(body), { score: "p", ...study })).datasets[0].verdict.join();
    await expect(verdict(rows, { variables: "Gone" })).rejects.toThrow('a copy of the outcome "Dead"');
    expect(await verdict(rows, { baseline: "KPS" })).toMatch(/^(?!.*beats).*KPS runs the other way/);
    expect(await verdict(rows, { baseline: { column: "KPS", reversed: true } })).toMatch(
      /AUC of (0\.\d\d).*told apart from baseline:KPS \(\1\)/,
    );
    const cut = rows.map((row, i) =>
      row
        .with(5, i === 0 ? 1830 : Math.min(1825, row[5]))
        .with(4, row[4] * (i % 2))
        .with(6, row[4] * (1 - (i % 2))),
    );
    const endpoints = { death: "Gone:Days", relapse: { event: "Dead", time: "Days", competing: "death" } };
    expect(await verdict(cut, { endpoints })).toContain("Relapse by 5 years: no verdict, as only 1 were followed past");
  });

  test("the verdict says what a model adds; row order changes nothing; and the folder rebuilds and reruns alike", async () => {
    const study = { baseline: "Stage", recalibrate: true, rationales: false, primary: { versus: "baseline:Stage" } };
    const run = (rows) => prognose({ "c.csv": csv([["id", "Age", "Stage", "Dead", "Days"], ...rows]) }, study);
    const [result, reversed] = [await run(simulated(200)), await run(simulated(200).reverse())];
    const verdict = result.datasets[0].verdict.join(" ");
    expect(verdict).toMatch(/planned comparison, for death, lm\/direct beats baseline:Stage/);
    expect(verdict).toMatch(
      /can't be told apart from baseline:logistic.*Adjusted for baseline:logistic.*not shown to add.*Adjusted for baseline:Stage.*may add/,
    );
    expect(reversed.metrics).toEqual(result.metrics);
    expect(metric(result, "lm/direct", "brier").value).toBeLessThan(0.2);
    expect(readdirSync(join(result.out, "figures"))).toEqual(
      expect.arrayContaining(["calibration-death-lm-direct.png", "mcnemar-death-holm.svg"]),
    );
    expect((await report(result.out)).metrics).toEqual(result.metrics);
    const again = await runScripted(result.out, parse(readFileSync(join(result.out, "study.yaml"), "utf8")), {
      lm: oncologist(),
    });
    expect(again).toMatchObject({ computed: 0, metrics: result.metrics });
  });
});

test("the example runs from images to a report", async () => {
  const home = join(root, "examples/prognosis");
  const study = { ...parse(readFileSync(join(home, "study.yaml"), "utf8")), models: ["lm"], limit: 2, out: folder() };
  const model = oncologist();
  const { out } = await runScripted(home, study, { lm: model });
  expect(readCsv(out, "predictions.csv").filter(({ status }) => status === "ok")).toHaveLength(2 * 3 * 2);
  // The phantom's tumour is 70 HU, and the tissue around it 40.
  const means = model.seen.flatMap(
    ({ item }) => /\((\S+)\):.*firstorder_Median: (\d+)/s.exec(item)?.slice(1).join(" ") ?? [],
  );
  expect([...new Set(means.map((text) => text.replace(/\d+/, (value) => 10 * Math.round(value / 10))))]).toEqual([
    "pre-intratumoral 70",
    "mid-peritumoral 40",
  ]);
});

test("an arm that calls nearly everyone high risk is also split at its median score, and the top says so", async () => {
  // Ages of 51 to 90 are scores above a half. The 20 oldest die early, but for two, and so do four of the others.
  const dies = (i) => (i >= 20 ? i % 10 !== 0 : i % 5 === 0);
  const rows = Array.from({ length: 40 }, (_, i) => [`p${i}`, 51 + i, Number(dies(i)), dies(i) ? 100 + (i % 7) : 3000]);
  const result = await prognose({ "c.csv": csv([["id", "Age", "Dead", "Days"], ...rows]) }, { rationales: false });
  expect(result.datasets[0].verdict[0]).toMatch(/calls every patient high risk.*split at its median score/);
  const split = (name) => metric(result, "lm/direct/median-split", name).value;
  expectClose(split("median_score"), 0.705);
  expectClose(split("sensitivity"), 18 / 22);
  expectClose(split("specificity"), 16 / 18);
  expect(metric(result, "lm/direct", "specificity").value).toBe(0);
});
