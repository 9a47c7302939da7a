import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { openTable } from "../src/data/formats/open-table.ts";
import { pairRespeltIds } from "../src/data/table/ids.ts";
import { splitMeasurement } from "../src/data/table/measurement.ts";
import { Warnings } from "../src/data/warnings.ts";
import { inspect } from "../src/index.ts";
import { parseKeys } from "../src/study/parse-study.ts";
import { prognoseShape } from "../src/tasks/prognose/options.ts";
import { prepare } from "../src/tasks/prognose/reading/prepare.ts";
import { parseStage } from "../src/tasks/prognose/reading/stages.ts";
import { read } from "./read.ts";
import { runScripted } from "./scripted.ts";
import { csv, file, folder, metric, root } from "./support.ts";

/** The patients as a study reads them. */
async function patients(content, study = {}, files = {}) {
  const home = folder({ "c.csv": content, ...files });
  const keys = { task: "prognose", data: "c.csv", pred: "call", endpoints: { death: "Dead:Days" }, ...study };
  const prepared = await prepare(parseKeys(prognoseShape, keys), { folder: home, seed: 42 });
  const all = [];
  for await (const patient of prepared.entries()) all.push(patient);
  return {
    all,
    options: prepared.options,
    values: all.map(({ input }) => input.values[0]),
    outcomes: all.map(({ gold }) => gold.endpoints[0].outcome).map((known) => known && [known.status, known.time]),
    notices: prepared.notices().join("\n"),
  };
}

/** A cohort with these columns, and plain ones for those that are not given. */
function cohort(given) {
  const column = (cell) => Object.values(given)[0].map((_, i) => cell(i));
  const plain = { call: column(() => "low"), Dead: column((i) => i % 2), Days: column((i) => 500 + i) };
  const columns = { ...plain, ...given };
  return csv([Object.keys(columns), ...column((i) => Object.values(columns).map((cells) => cells[i]))]);
}

const DOZEN = [41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52];
const variable = (cells, study = {}) => patients(cohort({ x: cells }), { variables: "x", ...study });

describe("marks for unknown", () => {
  test.each([
    "[Not Available]",
    "[Not Applicable]",
    "[Unknown]",
    "[Not Evaluated]",
    "[Discrepancy]",
    "'--",
    "not reported",
    "Not Allowed To Collect",
    "#DIV/0!",
    "ND",
  ])("%s is unknown in every kind of column", async (mark) => {
    const table = cohort({
      x: [1, 2, 3, mark],
      stage: ["I", "II", "IV", mark],
      call: ["low", "low", "high", mark],
      p: [0.1, 0.2, 0.3, mark],
      Dead: [0, 1, 1, mark],
      Days: [500, 600, mark, 700],
    });
    const study = { variables: "x", baseline: "stage", score: "p", missing: mark === "ND" ? "nd,nk" : undefined };
    const { all, outcomes } = await patients(table, study);
    expect(outcomes).toEqual([[0, 500], [1, 600], undefined, undefined]);
    expect(all[3].input).toMatchObject({
      values: [null],
      given: [{ status: "excluded" }],
      baseline: { status: "excluded" },
    });
  });

  test("TCGA's mark gives the logistic baseline the AUC that scikit-learn has", async () => {
    const home = folder({ "c.csv": readFileSync(join(root, "test/fixtures/pack-years.csv")) });
    const study = { pred: "call", endpoints: { death: "died:days" }, variables: "pack_years", resamples: 100 };
    const result = await runScripted(home, { task: "prognose", data: "c.csv", ...study }, {});
    expect(metric(result, "baseline:logistic", "auc").value).toBeCloseTo(0.743, 3);
  });

  test("GDC's times are in one of two columns", async () => {
    const table = cohort({ Dead: ["Dead", "Alive"], Days: [100, "'--"], Last: ["'--", 1500] });
    expect((await patients(table, { time: { last: "Last" } })).outcomes).toEqual([
      [1, 100],
      [0, 1500],
    ]);
  });

  test("a stated mark can be for one column, and spares the ids", async () => {
    const table = cohort({ id: [999, 2, 3], x: ["999.0", 60, 70], Days: [999, 800, 900] });
    const own = await patients(table, { variables: "x", missing: "x=999" });
    expect([own.values, own.outcomes[0]]).toEqual([
      [null, 60, 70],
      [0, 999],
    ]);
    expect(own.notices).toMatch(/"999.0" under "x" is read as unknown.*row 2/);
    expect((await patients(cohort({ id: [999, 2, 3], x: [1, 2, 3] }), { missing: 999 })).all[0].id).toBe("999");
    await expect(patients(table, { missing: "y=999" })).rejects.toThrow('No column "y"');
    expect((await patients(table, { variables: "x" })).notices).toContain("`missing: x=999`");
  });

  test("words for unknown stay labels in gold, and are named where a variable loses them", async () => {
    const { items } = await read("text,gold\nA,Unknown\nB,Not reported\nC,[Not Available]\n");
    expect(items.map(({ gold }) => gold)).toEqual([["Unknown"], ["Not reported"], undefined]);
    const cells = ["yes", "no", "Not reported"];
    expect(await variable(cells)).toMatchObject({
      values: ["yes", "no", null],
      notices: expect.stringContaining('"Not reported" under "x" (1 patient)'),
    });
    const variables = { column: "x", map: { "Not reported": "Not reported" } };
    expect((await variable(cells, { variables })).values).toEqual(cells);
  });
});

describe("numbers", () => {
  test.each([
    [["<1.5", "≥ 100", "90+", "<1.5", "<1.5"], [1.5, 100, 90, 1.5, 1.5], /has limits.*"<1.5" in row 14/],
    [["1.5", "2.5", "3,5"], [1.5, 2.5, 3.5], /both points and commas.*"3,5" in row 16/],
    [["1.5", "2.5", "3,5", "1,500"], [1.5, 2.5, 3.5, "1,500"], /not numbers.*"1,500"/],
    [["4.1 ng/mL", "<0.1 ng/ml"], [4.1, 0.1], /all in "ng\/ml"/],
    [["6 months"], ["6 months"], /not numbers.*"6 months"/],
    [Array(30).fill("never"), Array(30).fill("never"), /not numbers.*30 cases/],
  ])("%j among numbers leave the column a number, with a notice", async (cells, values, notice) => {
    expect(await variable([...DOZEN, ...cells])).toMatchObject({
      values: [...DOZEN, ...values],
      notices: expect.stringMatching(notice),
    });
  });

  test("the commonest unit is read and another is not, and a model is shown the cell", async () => {
    const { values, all } = await variable([...DOZEN.map((age) => `${age} years`), "64 yrs", "6 months"]);
    expect(values).toEqual([...DOZEN, 64, "6 months"]);
    expect(all[0].input.written).toEqual(["41 years"]);
  });

  test.each([[["0", "1", "2", "x"]], [["01", "02", "10"]], [["<50", ">=50", "<50"]]])(
    "%j are categories, with a notice",
    async (cells) =>
      expect(await variable(cells)).toMatchObject({
        values: cells,
        notices: expect.stringContaining('"x" is read as categories'),
      }),
  );

  test("any limit and unit come apart from their figure, and a code or a range doesn't", () => {
    const [signs, units] = [fc.constantFrom("", "<", "> ", "≤"), fc.constantFrom("", "years", "mg/dl", "%")];
    fc.assert(
      fc.property(signs, fc.integer(), units, (sign, cents, unit) => {
        const figure = (cents / 100).toFixed(2);
        expect(splitMeasurement(`${sign}${figure} ${unit}`)).toEqual({ figure, isLimit: sign !== "", unit });
      }),
      { seed: 1 },
    );
    const codes = ["3a", "2d", "50-54 years", "8070/3", "2 years 3 months", "5-FU", "T2"];
    expect(codes.filter(splitMeasurement)).toEqual([]);
  });
});

describe("events, stages and times", () => {
  const events = (name, cells, study = {}) =>
    patients(cohort({ [name]: cells }), { endpoints: { death: `${name}:Days` }, ...study });

  test.each([
    ["Survived", [0, 1]],
    ["Survival", ["No", "Yes"]],
    ["Disease free", ["No", "Yes"]],
    ["EventFree", [0, 1]],
    ["Local control", [0, 1]],
    ["No recurrence", [0, 1]],
    ["Status", ["0:Dead", "1:Alive"]],
  ])("%s of %j has to be explained", async (name, cells) => {
    await expect(events(name, cells)).rejects.toThrow("mean the event, or that there was none?");
    const { outcomes } = await events(name, cells, { events: { yes: cells[0], no: cells[1] } });
    expect(outcomes.map(([status]) => status)).toEqual([1, 0]);
  });

  test.each([
    ["Disease Free Status", ["0:DiseaseFree", "1:Recurred/Progressed"]],
    ["DFS_STATUS", ["DiseaseFree", "Recurred/Progressed"]],
    ["DSS_STATUS", ["0:ALIVE OR DEAD TUMOR FREE", "1:DEAD WITH TUMOR"]],
    ["Survival", ["Alive", "Dead"]],
    ["event_metastasis_free_survival", [0, 1]],
    ["Survival status", [0, 1]],
    ["Death (yes/no)", ["no", "yes"]],
  ])("%s of %j is none and then an event", async (name, cells) => {
    expect((await events(name, cells)).outcomes.map(([status]) => status)).toEqual([0, 1]);
  });

  test("stages are read in any spelling, and count as one level", async () => {
    const stages = {
      "Stade IVA": 4.1,
      pI: 1,
      ypIIB: 2.2,
      "pStage IIIA1": 3.1,
      "Estadio Ⅱ": 2,
      "Stadium 3": 3,
      X: null,
    };
    expect(Object.keys(stages).map((text) => parseStage(text)?.rank)).toEqual(Object.values(stages));
    expect(["pT1", "c1", "IIII", "Stage"].filter(parseStage)).toEqual([]);
    const cells = ["Stade IVA", "Stage III", "stage IVB", "Stade II", "StageII", "Stade I"];
    const { all, values } = await variable(cells, { baseline: "x" });
    expect(all.map(({ input }) => input.baseline.risk).join()).toBe("high,high,high,low,low,low");
    expect(new Set(values).size).toBe(5);
  });

  const dated = (Last, study = {}) =>
    patients(cohort({ Last, Start: Last.map(() => "2013-05-29") }), {
      time: { start: "Start" },
      endpoints: { death: "Dead:Last" },
      ...study,
    });

  test.each([
    [["2014-05-29", "9999-12-31"], /row 3, column "Last": "9999-12-31" is no real date.*`missing`/],
    [["2014-05-29", "1900-01-01"], /is no real date/],
    [["2014-05-29", "2214-05-29"], /over a lifetime/],
    [[2017, 2014], /calendar years/],
  ])("the times %j are refused", (cells, message) => expect(dated(cells)).rejects.toThrow(message));

  test("dates may be compact, and a stand-in can be declared", async () => {
    const cells = ["20140529", "8JUN2013", "08JUN2013:00:00:00", "9999-12-31"];
    const { outcomes } = await dated(cells, { missing: "9999-12-31" });
    expect(outcomes.map((outcome) => outcome?.[1])).toEqual([365, 10, 10, undefined]);
  });

  test("years are refused with no start too, unless they are said to be days", async () => {
    const [table, endpoints] = [cohort({ Last: [2017, 2014, 2024, 2019] }), { death: "Dead:Last" }];
    await expect(patients(table, { endpoints })).rejects.toThrow("calendar years");
    expect((await patients(table, { endpoints, "time-unit": "days" })).outcomes[0]).toEqual([0, 2017]);
  });
});

describe("ids", () => {
  test.each(["MRN", "Patient", "bcr_patient_barcode", "cases.submitter_id", "Pat.-Nr."])(
    "a repeat under %s is caught, in any case",
    async (name) => {
      const ids = (last) => patients(cohort({ [name]: ["P1", "P2", "P3", last] }));
      await expect(ids("p1")).rejects.toThrow('row 5 repeats the patient "p1" from row 2');
      expect((await ids("P4")).all[3].id).toBe("P4");
    },
  );

  test("two samples of a patient are caught, and a column of yes and no is no id", async () => {
    const table = cohort({ "Sample ID": ["S1", "S2", "S3", "S4"], "Patient ID": ["P1", "P2", "P3", "P1"] });
    await expect(patients(table)).rejects.toThrow('repeats the patient "P1"');
    expect((await patients(table, { id: "Sample ID" })).notices).toContain("intervals may be too narrow");
    expect((await patients(cohort({ Patient: ["yes", "no", "yes"] }))).all).toHaveLength(3);
  });

  test("features are joined to ids that lost their zeros, unless two could be meant", async () => {
    const { all, notices } = await patients(
      cohort({ id: ["001", "02", "002", "100"] }),
      { "feature-sets": { r: "f.csv" } },
      { "f.csv": "id,vol,hu\n1,0.1,<5\n2,0.2,7\n100,0.3,8\n" },
    );
    expect(all.map(({ input }) => input.sets[0][0])).toEqual([0.1, undefined, undefined, 0.3]);
    expect(notices).toMatch(/not used.*"<5" under "hu".*leading zeros.*"1" for "001"/s);
  });

  test("any padded ids are paired with their numbers", () => {
    fc.assert(
      fc.property(fc.uniqueArray(fc.nat(99_999)), (numbers) => {
        const pairs = numbers.map((number) => [String(number).padStart(6, "0"), `${number}`]);
        const padded = pairs.map(([id]) => id);
        expect([...pairRespeltIds(padded, numbers.map(String).reverse())]).toEqual(pairs);
      }),
      { seed: 1 },
    );
  });
});

async function rowsOf(content, options = {}) {
  const [table, warnings, rows] = [await openTable({ file: file(content), ...options }), new Warnings(), []];
  for await (const { cells } of table.rows(warnings)) rows.push(cells);
  return { rows, columns: table.columns, notices: [...table.notices, ...warnings.messages].join("\n") };
}

describe("rows that are not data", () => {
  const coded = "id,text,nausea,rash\n1,I felt sick.,1,\n2,My skin was red.,,1\n3,I threw up.,1,\n";
  const plain = "call,,died,days\nhigh,,1,300\nlow,,0,2000\nlow,,1,40\n";

  test.each([
    [`${coded},,2,1\n`, /totals.*row 5/],
    [`${coded}Total,,60,\nMean,,0.7,0.3\n`, /totals.*row 5.*row 6/],
    [`${coded}\nNote: CRP in mg/L,,,\n`, /only a note.*row 6 \("Note: CRP in mg\/L"\)/],
    [`${plain}Total,,2,2340\nDays are from surgery\n`, /only a note.*totals/s],
    [`${plain}call,Unnamed: 1,died,days\n`, /repeats its header.*row 5/],
    [`${coded}ID,Text,nausea,itch\n`, /other names.*"itch" for "rash"/],
  ])("%j has three rows", async (content, notice) => {
    expect(await rowsOf(content)).toMatchObject({ rows: { length: 3 }, notices: expect.stringMatching(notice) });
  });

  test.each([
    `${coded}4,,,\n`,
    `${coded},,1,1\n`,
    "text,gold,site,year\nA dry cough at night,a,x,1\nA rash,b,y,2\nA mole,b,y,2\nNote: seen again for the same cough,,,\n",
    "surgery,died,days\nPartial,1,300\nPartial,0,500\nPartial,0,700\nTotal,1,200\n",
    "id,text,nausea,rash,pain\n1,Sick.,nausea,,\n2,Red.,,rash,\n3,Sore.,,,pain\n4,All three.,nausea,rash,pain\n",
    "label,description\nlung,Of the lung\nskin,Of the skin\nbone,Of bone\nHead and neck,\n",
  ])("%j keeps its fourth row", async (content) => expect((await rowsOf(content)).rows).toHaveLength(4));

  test("a header in another order stops the reading", () =>
    expect(rowsOf(`${plain}call,,days,died\nlow,,50,1\n`)).rejects.toThrow(/row 5.*another order/));

  test.each([
    "#Identifier\tSex\n#Who it is\tSex at birth\n#STRING\tSTRING\n#1\t1\nbcr_patient_barcode\tgender\n",
    "bcr_patient_barcode\tgender\nbcr_patient_barcode\tsex\nCDE_ID:2003301\tCDE_ID:2200604\n",
  ])("the further header rows of %j are passed over", async (head) => {
    const body = DOZEN.map((number) => [`TCGA-AA-${number}`, "MALE"]);
    expect(await rowsOf(head + csv(body, "\t"))).toMatchObject({
      columns: ["bcr_patient_barcode", "gender"],
      rows: body,
    });
  });
});

describe("workbooks", () => {
  /** A sheet with an id and the column x, whose one cell has this format and XML. */
  function workbook(format, inner, { type = "n", settings = "" } = {}) {
    const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
    const kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    const parts = {
      "xl/workbook.xml": `<workbook xmlns:r="${kind}">${settings}<sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="${kind}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="b" Type="${kind}/styles" Target="styles.xml"/><Relationship Id="c" Type="${kind}/sharedStrings" Target="/xl/Texts2.xml"/></Relationships>`,
      "xl/Texts2.xml": "<sst><si><t>shared</t></si></sst>",
      "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
      "xl/worksheets/sheet1.xml": `<worksheet><sheetData><row r="1">${text("A1", "id")}${text("B1", "x")}</row><row r="2">${text("A2", "P1")}<c r="B2" s="1" t="${type}">${inner}</c></row></sheetData></worksheet>`,
    };
    return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
  }

  test.each([
    ["yyyymmdd", 43831, "2020-01-01"],
    ["ddmmmyyyy", 43831, "2020-01-01"],
    ["[$-409]ddmmmyy;@", 43831.5, "2020-01-01T12:00:00"],
    ["yyyymmdd", 42369, "2020-01-01", '<workbookPr date1904="1"/>'],
    ["mmmm", 43831, "2020-01-01"],
    ["[$-411]ge.m.d", 43831, "2020-01-01"],
    ["0.00E+00", 43831, "43831"],
    ["[h]:mm:ss", 400.5, "400.5"],
    ["h:mm AM/PM", 0.5625, "13:30:00"],
    ['0 "days"', 400, "400"],
    ["[Red]0.00", 1.5, "1.5"],
    ["General", 43831, "43831"],
  ])("under the format %s, %d is %s", async (format, serial, cell, settings) => {
    expect((await rowsOf(workbook(format, `<v>${serial}</v>`, { settings }))).rows).toEqual([["P1", cell]]);
  });

  test.each([
    ["<f>1+1</f>", ""],
    ["<f>1+1</f><v></v>", ""],
    ["<f>1+1</f><v>0</v>", '<calcPr fullCalcOnLoad="1"/>'],
  ])("%s has no saved value: an error if its column is named, and else a notice", async (inner, settings) => {
    const content = workbook("General", inner, { settings });
    await expect(rowsOf(content, { hints: ["x"] })).rejects.toThrow(
      'row 2, column "x": the formula has no saved value',
    );
    expect(await rowsOf(content)).toMatchObject({
      rows: [["P1", "#N/A"]],
      notices: expect.stringContaining("no saved"),
    });
  });

  test.each([
    ["<f>1-1</f><v>0</v>", "n", "0"],
    ["<v>0</v>", "s", "shared"],
    ["<f>A1</f><v>a_x000D_b</v>", "str", "a\nb"],
    ["<v>2020-01-02T10:00:00+02:00</v>", "d", "2020-01-02T10:00:00"],
    ['<f>""</f><v></v>', "str", ""],
    ["<f>1/0</f><v>#DIV/0!</v>", "e", "#N/A"],
  ])("%s has a saved value", async (inner, type, cell) => {
    expect((await rowsOf(workbook("General", inner, { type }), { hints: ["x"] })).rows).toEqual([["P1", cell]]);
  });
});

test("16,000 columns are inspected in seconds", { timeout: 20_000 }, async () => {
  const row = (first, cell) => [first, ...Array.from({ length: 16_000 }, (_, i) => cell(i))].join();
  const content = [row("id", (i) => `gene${i}`), row("P1", (i) => i / 8), row("P2", (i) => i / 4)].join("\n");
  expect((await inspect({ data: file(content) })).columnTypes.at(-1).range).toEqual([1999.875, 3999.75]);
});

describe("what a typist adds", () => {
  const ROWS = "P1,61,low,1,500\nP2,70,high,0,900\n";
  test.each([",years,,,days", ",-,,-,-", "Units,(y),,yes or no,[d]"])(
    "the row of units %j is no patient",
    async (units) => {
      const { values, notices } = await patients(`id,x,call,Dead,Days\n${units}\n${ROWS}`, { variables: "x" });
      expect(values).toEqual([61, 70]);
      expect(notices).toMatch(/row of units.*row 2/);
    },
  );

  test.each([",55,low,1,400", ",n.d.,low,,", ",<18,,,"])("the first row %j only lacks its id", async (row) => {
    expect((await patients(`id,x,call,Dead,Days\n${row}\n${ROWS}`)).all).toHaveLength(3);
  });

  test("a full stop makes no new level", async () => {
    const { values, notices } = await variable(["male", "female", "Male.", "n.o.s."]);
    expect(values.map((value) => value.toLowerCase())).toEqual(["male", "female", "male", "n.o.s."]);
    expect(notices).toContain("several spellings");
  });

  test("nor a new label, in gold or in answers", async () => {
    const home = folder({
      "a.csv": "id,text,gold,said\n1,a,Lung,Lung.\n2,b,LUNG.,Lung\n3,c,Skin,Lung\n4,d,Skin,skin.\n",
    });
    const result = await runScripted(home, { task: "classify", data: { file: "a.csv", gold: "gold" }, pred: "said" });
    expect(metric(result, "said", "accuracy").value).toBe(0.75);
    expect(result.metrics.filter(({ metric }) => metric === "f1").map(({ label }) => label)).not.toContain("LUNG.");
  });
});
