import { spawn } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, onTestFinished } from "vitest";
import { parse } from "yaml";
import { patients } from "../scripts/chart-example.js";
import { tour } from "../scripts/chart-tour.js";
import { tour as riskModelTour } from "../scripts/risk-model-tour.js";
import { records } from "../scripts/screening-example.js";
import { tour as screeningTour, updateSearch } from "../scripts/screening-tour.js";
import { abstracts, appIn, encoder, holdMock, mock, TOPICS, topicOf } from "./app-support.ts";
import { browserTest, launch } from "./browser.ts";
import { docx, pdf } from "./forms.ts";
import { rowsOf } from "./sheets.ts";
import { coldread, file, fixture, folder, readCsv, readPredictions, root } from "./support.ts";

/** A small laptop's window, with every error and every request to elsewhere counted as a fault. */
async function visit(app) {
  const browser = await launch();
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 720 } })).newPage();
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  page.on(
    "request",
    (request) => /^(data:|about:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(app.address);
  return page;
}

async function checkScreen(page, name) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect(serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes[0].html}`)).toEqual([]);
    if (process.env.COLDREAD_SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.COLDREAD_SCREENSHOTS, `${name}-${colorScheme}.png`),
        fullPage: true,
      });
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name).toBe(true);
}

const press = (page, name) => page.getByRole("button", { name }).click();
const openTab = (page, name) => page.getByRole("link", { name, exact: true }).click();
const fillIn = (page, label, value) => page.getByLabel(label, { exact: true }).fill(value);

async function begin(page, files, task) {
  await page.getByLabel("Start a study").setInputFiles(files);
  await page.getByRole("radio", { name: task }).check();
}

async function serveWith(page, model) {
  await page.getByRole("radio", { name: "A server" }).check();
  await page.getByLabel("The server's address").fill(model);
}

async function runAll(page) {
  await press(page, "Run it on");
  const report = page.frameLocator("iframe").locator("body");
  await report.getByRole("heading", { level: 1 }).waitFor({ timeout: 120_000 });
  return report.innerText();
}

const paste = (page, label, text) =>
  page.getByLabel(label, { exact: true }).evaluate((input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);

browserTest("texts go from a file to a report, through a trial, a stop, a search and a correction", async () => {
  const home = folder();
  const app = await appIn(home);
  const page = await visit(app);
  await page.getByText("No study yet").waitFor();
  expect(page.url()).not.toContain("token");
  await checkScreen(page, "no-studies");
  await begin(page, file(abstracts(60), "papers.csv"), "Sort texts");
  await serveWith(page, mock.model);
  await press(page, "Try it on five");
  expect(await page.getByRole("alert").innerText()).toContain("“Labels”");
  await paste(page, "Label 1", "lung: the airways\nskin\tthe dermis\nbone");
  await press(page, "Try it on five");
  await page.getByRole("button", { name: "Open 4" }).waitFor();
  expect(await page.getByRole("button", { name: /^Open / }).count()).toBe(5);
  await checkScreen(page, "set-up-classify");

  const release = holdMock({ after: 30 });
  await press(page, "Run it on all 60 rows");
  await page.getByText(/Read by mock: [1-9]\d of 60/).waitFor();
  await checkScreen(page, "running");
  await press(page, "Stop");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await checkScreen(page, "stopped");
  release();
  await press(page, "Resume");
  await page.frameLocator("iframe").getByRole("heading", { name: "papers" }).waitFor();
  await checkScreen(page, "report");

  await openTab(page, "Table");
  await page.getByText("1 to 25 of 60 items").waitFor();
  await checkScreen(page, "table");
  await fillIn(page, "Search the texts", "#10# ASPIRIN");
  await page.getByText("1 item", { exact: true }).waitFor();
  await press(page, "Open 10");
  expect(await page.locator("dialog .text").innerText()).toContain("the bone, and on <b>aspirin</b>");
  await page.getByText("Correct this answer").click();
  await page.getByLabel("Which label fits best?").selectOption("skin");
  await checkScreen(page, "item");
  await fillIn(page, "Your name", "Ann");
  await press(page, "Save the correction");
  await page.getByText("Corrected: skin").waitFor();

  await app.settled("papers");
  await openTab(page, "Downloads");
  const [download] = await Promise.all([page.waitForEvent("download"), openTab(page, "Your table, for Excel")]);
  expect((await rowsOf(await download.path()))[10]).toMatchObject({ final_label: "skin", model_label: "bone" });
  await checkScreen(page, "downloads");
  const out = join(home, "papers/study-results");
  expect(readPredictions(out).filter(({ gold }) => gold)).toEqual([]);

  // The command goes on with the page's work, and has nothing left to compute.
  const { stdout } = await coldread(["run", "study.yaml", "--json"], { cwd: join(home, "papers") });
  expect(JSON.parse(stdout).computed).toBe(0);
  expect(readCsv(out, "table.csv")[10].final_label).toBe("skin");
  await openTab(page, "All studies");
  await page.getByRole("listitem").getByText("Finished", { exact: true }).waitFor();
  await checkScreen(page, "studies");
});

browserTest(
  "a study that a command is running is shown as running, and as not finished once that is killed",
  async () => {
    const study = `task: classify\ndata: papers.csv\nlabels: [${TOPICS}]\nmodel: "${mock.model}"\n`;
    const home = folder({ "review/papers.csv": abstracts(9), "review/study.yaml": study });
    const app = await appIn(home);
    const page = await visit(app);
    const asked = mock.bodies.length;
    const release = holdMock({ after: 4 });
    const command = spawn(process.execPath, [join(root, "dist/cli/main.js"), "run", "review/study.yaml"], {
      cwd: home,
    });
    onTestFinished(() => command.kill("SIGKILL"));
    await page.getByRole("listitem").getByText("Running", { exact: true }).waitFor();
    await openTab(page, "review");
    await page.getByRole("heading", { name: "Running outside the app" }).waitFor();
    await checkScreen(page, "running-elsewhere");
    await expect(app.call("start", { study: "review", kind: "run" })).rejects.toThrow("outside the app");

    await expect.poll(() => mock.bodies.length, { timeout: 30_000 }).toBeGreaterThan(asked + 4);
    command.kill("SIGKILL");
    release();
    await press(page, "Resume");
    await page.frameLocator("iframe").getByRole("heading", { level: 1 }).waitFor();
  },
);

browserTest("terms go from a file to a report", async () => {
  const page = await visit(await appIn(folder()));
  await begin(page, file(abstracts(6), "notes.csv"), "Mark terms");
  await fillIn(page, "Kind of term 1", "Drug");
  await serveWith(page, "localhost");
  await page.getByText("which starts with http").waitFor();
  await serveWith(page, mock.model);
  await page.getByRole("radio", { name: "Sort texts" }).check();
  await page.getByLabel("Label 1", { exact: true }).waitFor();
  await page.reload();
  await page.getByRole("radio", { name: "Mark terms" }).check();
  await expect
    .poll(() => page.getByLabel("Kind of term 1", { exact: true }).inputValue(), { timeout: 30_000 })
    .toBe("Drug");
  await checkScreen(page, "set-up-extract");
  expect(await runAll(page)).toContain("Drug");
  await openTab(page, "Table");
  await press(page, "Open 3");
  expect(await page.locator("dialog mark").innerText()).toBe("aspirin");
});

browserTest("a form goes from PDF and Word files to a report, and an expert fills one in", async () => {
  const [home, reports] = [
    folder(),
    folder({ "a.pdf": pdf("Lung, pT2, with a size of 3 cm."), "b.docx": docx("Skin, pT1."), "scan.pdf": pdf(null) }),
  ];
  const app = await appIn(home);
  const page = await visit(app);
  await begin(
    page,
    ["a.pdf", "b.docx", "scan.pdf"].map((name) => join(reports, name)),
    "Fill in a form",
  );
  await paste(page, "Field 1", "stage\tWhat is the T stage?\tOne choice\tT1, T2\nsize\tWhat is the size?\tNumber\tmm");
  await serveWith(page, encoder);
  await checkScreen(page, "set-up-fill");
  expect(await runAll(page)).toContain("2 fields for 2 documents");
  await openTab(page, "Table");
  await press(page, "Open a");
  await page.locator("dialog mark").first().waitFor();
  expect(await page.locator("dialog mark").allInnerTexts()).toEqual(["pT2stage", "3 cmsize"]);
  await checkScreen(page, "item-fill");
  await page.keyboard.press("Escape");

  await openTab(page, "Label a sample");
  await fillIn(page, "Your name", "Ann");
  await page.keyboard.press("Enter");
  await page.getByLabel("What is the T stage?").selectOption("T2");
  await page.getByLabel("What is the size?").fill("30");
  await checkScreen(page, "label-fill");
  await page.keyboard.press("Enter");
  await page.getByText("has done 1.").waitFor();
  await app.settled("a");
  const filled = readCsv(join(home, "a/study-results"), "table.csv").filter(({ stage_expert }) => stage_expert);
  expect(filled).toMatchObject([{ stage_expert: "T2", size_expert: "30" }]);
});

browserTest("a cohort goes from a file to a report", async () => {
  const page = await visit(await appIn(folder()));
  await begin(page, join(root, "examples/prognosis/cohort.csv"), "Judge patients' risk");
  for (const name of ["Age", "T"])
    await page.getByRole("group", { name: "What the model reads" }).getByLabel(name, { exact: true }).check();
  await fillIn(page, "Outcome 1", "death");
  await page.getByLabel("who had it 1").selectOption("Died");
  await page.getByLabel("or the date 1").selectOption("Days to death");
  await page.getByLabel("Times are in").selectOption("days");
  await page.getByLabel("Known predictor").selectOption("Stage");
  await serveWith(page, mock.model);
  await checkScreen(page, "set-up-prognose");
  expect(await runAll(page)).toMatch(/48 patients/);
  await checkScreen(page, "report-prognose");
  await openTab(page, "Table");
  await press(page, "Open P02");
  await page.getByText("The stage decides it.").waitFor();
  expect(await page.locator("dialog").innerText()).toContain("event after 680 days");
});

browserTest("a sample is labelled by keyboard through a restart, with no answer lost, and is learnt from", async () => {
  const study = `task: classify\ndata: papers.csv\nlabels: [${TOPICS}]\nmodel: "${encoder}"\n`;
  const home = folder({ "review/papers.csv": abstracts(90), "review/study.yaml": study });
  expect((await coldread(["run", "review/study.yaml"], { cwd: home })).code).toBe(0);
  const given = [];
  async function label(page, count) {
    for (let i = 0; i < count; i++) {
      const id = /#(\d+)#/.exec(await page.getByLabel(`Text ${given.length + 1}`, { exact: true }).innerText())[1];
      await page.keyboard.press(String(1 + (id % 3)));
      given.push(id);
      await page.getByText(`has done ${given.length}.`).waitFor();
    }
  }

  const first = await appIn(home);
  const page = await visit(first);
  await openTab(page, "review");
  await openTab(page, "Label a sample");
  await fillIn(page, "Your name", "Ann Öst");
  await checkScreen(page, "label-welcome");
  await page.keyboard.press("Enter");
  await label(page, 12);
  await page.getByRole("button", { name: "lung" }).dblclick({ delay: 100 });
  await page.getByText("has done 13.").waitFor();
  await page.keyboard.press("u");
  await page.getByText("has done 12.").waitFor();
  await page.keyboard.press("u");
  const undone = given.pop();
  await page.getByText("has done 11.").waitFor();
  await first.kill();
  await page.getByText("The app has been closed").waitFor();
  await checkScreen(page, "closed");

  const second = await appIn(home);
  await page.goto(`${second.address}#/study/review/label`);
  await press(page, "Go on as Ann Öst");
  await label(page, 19);
  expect(given[11]).toBe(undone);
  await second.settled("review");
  const saved = readCsv(join(home, "review/study-results"), "audit.csv").filter(
    ({ note, value }) => !note && value !== "withdrawn",
  );
  expect(saved.map(({ id, value }) => [id, value])).toEqual(given.map((id) => [id, topicOf(id)]));

  const agreeing = given.filter((id) => id % 5 !== 0).length;
  await page.getByText("going by 30 items").waitFor();
  expect(await page.locator(".standing").innerText()).toContain(`expert in ${Math.round((100 * agreeing) / 30)}% (`);
  await checkScreen(page, "label");
  await press(page, "Learn from these labels");
  await page.getByText("The model learns from each new label").waitFor();
  await second.settled("review");
  const shares = readCsv(join(home, "review/study-results"), "metrics.csv").filter(
    ({ arm, metric }) => `${arm} ${metric}` === "mock/learned prevalence",
  );
  expect(shares.map(({ note }) => note)).toEqual(
    TOPICS.map(() => expect.stringContaining("random sample that is on record")),
  );

  // They are the very items that the command would have put on a sheet.
  await coldread(["sheet", "review/study-results", "--sample", "30", "--out", "sheet.xlsx"], { cwd: home });
  expect((await rowsOf(join(home, "sheet.xlsx"))).map(({ id }) => id).sort()).toEqual(given.toSorted());
});

browserTest(
  "on a second visit, a form is saved whole, a conflict is settled, and a renamed choice keeps its answers",
  async () => {
    const fields = {
      organ: { question: "Which organ?", choices: TOPICS },
      size: { question: "What size?", unit: "mm" },
    };
    const study = { task: "fill", data: "papers.csv", form: { fields }, models: ["none"] };
    const home = folder({ "s/papers.csv": abstracts(5), "s/study.yaml": JSON.stringify(study) });
    expect((await coldread(["run", "s/study.yaml"], { cwd: home })).code).toBe(0);
    const app = await appIn(home);
    const { item } = await app.call("turn", { study: "s", expert: "Bo" });
    await app.call("answer", { study: "s", expert: "Bo", id: item.id, answers: { organ: ["bone"], size: ["2 cm"] } });
    const page = await visit(app);
    await page.evaluate(() => location.assign("#/study/s/label"));
    await fillIn(page, "Your name", "Ann");
    await page.keyboard.press("Enter");
    await fillIn(page, "What size?", "20");
    await page.keyboard.press("Enter");
    await page.getByText("There is no answer yet to: Which organ?").waitFor();
    await checkScreen(page, "label-form");
    await page.getByLabel("Which organ?").selectOption("skin");
    await page.keyboard.press("Enter");
    await page.getByText("has done 1.").waitFor();
    await page.keyboard.press("s");
    await page.getByText("has done 1, and skipped 1.").waitFor();

    await openTab(page, "Conflicts");
    await fillIn(page, "Your name", "Cy");
    await checkScreen(page, "conflicts");
    await press(page, "says Ann");
    await page.getByText("Nothing to settle").waitFor();

    await openTab(page, "Set up");
    await fillIn(page, "Choices, or unit 1", "lung, dermis, bone");
    await page.getByLabel("What has become of “skin”?").selectOption("dermis");
    await checkScreen(page, "renaming");
    await press(page, "Run it on");
    await page.locator("iframe").waitFor();
    await app.settled("s");
    expect(readCsv(join(home, "s/study-results"), "table.csv")[item.id]).toMatchObject({
      organ_final: "dermis",
      size_final: "20",
      note: "organ was settled by Cy.",
    });
  },
);

const dropped = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const reports = (...ids) =>
  `id,text,site\n${ids.map((id) => `${id},The report of patient ${id} is long enough.,A\n`).join("")}`;
const studyIn = (home, name) => parse(readFileSync(join(home, name, "study.yaml"), "utf8"));

browserTest(
  "a further file adds to a study, even under the same name, and one that can't be read changes nothing",
  async () => {
    const home = folder();
    const page = await visit(await appIn(home));
    await begin(page, dropped("export.csv", reports("a", "b", "c")), "Sort texts");
    await page.getByLabel("Split results by").selectOption("site");
    await expect.poll(() => studyIn(home, "export").data.group, { timeout: 10_000 }).toBe("site");
    await page.getByLabel("Add more files").setInputFiles(dropped("export.csv", reports("d", "e")));
    await page.getByText("export.csv, export-2.csv: 5 rows").waitFor();
    expect(readFileSync(join(home, "export/data/export.csv"), "utf8")).toBe(reports("a", "b", "c"));

    const before = studyIn(home, "export");
    for (const zone of ["Add more files", "Use other files"]) {
      await page.getByLabel(zone).setInputFiles(dropped(`${zone}.xlsx`, "PK\x03\x04 cut short"));
      await page.getByText(new RegExp(`${zone}.xlsx can't be .* as it was`)).waitFor();
      expect(studyIn(home, "export")).toEqual(before);
    }
    await checkScreen(page, "added-files");
  },
);

browserTest(
  "editing a form keeps the keys that the page doesn't show, and reads choices as people type them",
  async () => {
    const size = { question: "How large?", type: "number", unit: "mm", pattern: "size (\\d+)", tolerance: 2 };
    const stage = { question: "Which stage?", type: "choice", choices: ["T1", "T2"] };
    const inferred = (name) => ({ ...stage, infer: [{ value: "T1", when: { [name]: { "up-to": "20 mm" } } }] });
    const site = { question: "Where?", type: "choice", choices: ["skin", "bone"] };
    const study = {
      task: "fill",
      data: "t.csv",
      form: { fields: { size, stage: inferred("size"), site, grade: site } },
    };
    const home = folder({ "s/study.yaml": JSON.stringify(study), "s/t.csv": reports("a", "b") });
    const page = await visit(await appIn(home));
    await page.evaluate(() => location.assign("#/study/s/setup"));
    const fields = () => studyIn(home, "s").form.fields;
    for (const name of ["sizes", "diameter"]) {
      await fillIn(page, "Field 1", name);
      await expect.poll(() => fields()[name], { timeout: 10_000 }).toEqual(size);
      expect(fields().stage).toEqual(inferred(name));
    }
    await fillIn(page, "Choices, or unit 3", "lung=pulmonary=bronchial, kidney = renal, kidney = nephric, >=70");
    await page.getByLabel("Answer 4").selectOption("number");
    await expect.poll(() => fields().grade, { timeout: 10_000 }).toEqual({ question: "Where?", type: "number" });
    expect(fields().site.choices).toEqual([
      { name: "lung", aliases: ["pulmonary", "bronchial"] },
      { name: "kidney", aliases: ["renal", "nephric"] },
      ">=70",
    ]);

    await page.getByRole("radio", { name: "Judge patients" }).check();
    await fillIn(page, "Codes for an event", "DOD, DOC");
    await expect.poll(() => studyIn(home, "s").events?.yes, { timeout: 10_000 }).toEqual(["DOD", "DOC"]);
  },
);

browserTest("no file outside the app's folder is shown or run, by a link in a folder or by a path", async () => {
  const study = (data) => JSON.stringify({ task: "classify", data, labels: TOPICS, models: [encoder] });
  const home = folder({
    "outside.csv": reports("SECRET"),
    "outside.txt": "SECRET",
    "in/link/study.yaml": study("data"),
    "in/link/data/a.txt": "A lung.",
    "in/dots/study.yaml": study("../../outside.csv"),
  });
  symlinkSync(join(home, "outside.txt"), join(home, "in/link/data/b.txt"));
  const app = await appIn(join(home, "in"));
  for (const name of ["link", "dots"]) {
    const reading = await app.call("reading", { study: name });
    expect(JSON.stringify(reading)).not.toContain("SECRET");
    expect(reading.fault).toMatch(/outside the folder/);
    await expect(app.call("start", { study: name, kind: "run" })).rejects.toThrow(/outside the folder/);
  }
});

browserTest(
  "a chart review goes from a dictionary and reports, through checking and an audit, to REDCap and curves",
  async () => {
    const home = folder();
    const page = await visit(await appIn(home));
    const texts = {};
    await tour(page, {
      chooseModel: () => serveWith(page, encoder),
      async look(name) {
        await checkScreen(page, `chart-${name}`);
        texts[name] = await page.locator("main").innerText();
      },
    });
    expect(texts.check).toContain("It is over the form's most, 200 mm.");
    expect(texts.offer).toContain("“no special type” meant “Ductal” under histology");
    expect(texts.audit).toContain("The target of 5% is met");
    expect(texts.analysis).toMatch(/follow-up.csv lacks: 0060\.\n.*dataset.csv lacks: 0099\./);

    const out = join(home, "reports/study-results");
    const CODES = {
      Left: "1",
      Right: "2",
      Ductal: "1",
      Lobular: "2",
      Mucinous: "3",
      yes: "1",
      no: "0",
      "not stated": "",
    };
    const right = patients.map(({ id, values }) => [
      id,
      ...Object.values(values).map((own) => CODES[own] ?? own.replace("Grade ", "")),
    ]);
    const rows = readCsv(out, "redcap.csv");
    expect(Object.keys(rows[0])).toEqual(["record_id", ...Object.keys(patients[0].values)]);
    const wrong = rows.flatMap((row, i) => Object.values(row).filter((cell, j) => cell !== right[i][j]));
    const error = readCsv(out, "metrics.csv").find(({ metric, label }) => metric === "residual_error" && !label);
    expect(wrong.length / (60 * 7)).toBeLessThanOrEqual(Number(error.high));

    const analysis = join(home, "reports, survival/study-results");
    expect(readFileSync(join(analysis, "figures/curves-death-by-grade.svg"), "utf8")).toContain("Grade 1 or 2");
    const ratio = readCsv(analysis, "metrics.csv").find(({ metric }) => metric === "hazard_ratio_adjusted");
    expect(ratio).toMatchObject({ group: "Grade 3", n: "59" });
  },
);

browserTest(
  "a review goes from two exports, through two reviewers and a settled conflict, to the diagram and the RIS file",
  async () => {
    const home = folder();
    const page = await visit(await appIn(home));
    const texts = {};
    await screeningTour(page, {
      chooseModel: () => serveWith(page, encoder),
      async look(name) {
        await checkScreen(page, `screening-${name}`);
        texts[name] = await page.locator("main").innerText();
      },
    });
    expect(texts.stop).toContain("Screening can stop");
    expect(texts.second).toMatch(/Bo has screened 0/);
    expect(texts.second).not.toContain("Not exercise");
    const out = join(home, "pubmed/study-results");
    const wanted = records.slice(0, 180).filter(({ flaw }) => !flaw);
    const ris = readFileSync(join(out, "included.ris"), "utf8");
    expect(ris.match(/(?<=^DO {2}- ).*/gm).sort()).toEqual(wanted.map(({ doi }) => doi).sort());
    const diagram = readFileSync(join(out, "figures/prisma.svg"), "utf8").replace(/&#160;|\u00a0/g, " ");
    for (const line of [
      "Records identified (n = 210)",
      "Duplicate records (n = 30)",
      `Reports sought for retrieval (n = ${wanted.length})`,
    ])
      expect(diagram).toContain(line);
    expect(readCsv(out, "audit.csv").filter(({ via }) => via === "settling")).toHaveLength(1);

    await updateSearch(page);
    await page.getByText("Finished", { exact: true }).waitFor();
    await expect.poll(() => readCsv(out, "table.csv").length, { timeout: 30_000 }).toBe(235);
  },
);

browserTest("a risk model is fitted to one cohort and validated on another, with R's figures", async () => {
  const home = folder();
  const page = await visit(await appIn(home));
  await riskModelTour(page, { look: (name) => checkScreen(page, `risk-model-${name}`) });
  const metrics = readCsv(
    join(
      home,
      readdirSync(home).find((name) => name.includes("validation")),
      "study-results",
    ),
    "metrics.csv",
  );
  const slope = metrics.find(({ metric }) => metric === "calibration_slope");
  expect(Number(slope.value)).toBeCloseTo(fixture("risk-model.json").calibration_slope, 6);
});

browserTest("a study is renamed and deleted in the list, and a first file that is refused starts none", async () => {
  const study = { task: "classify", data: "t.csv", labels: TOPICS, models: [encoder] };
  const home = folder({ "s/t.csv": abstracts(12), "s/study.yaml": JSON.stringify(study) });
  const app = await appIn(home);
  await app.call("start", { study: "s", kind: "run" });
  await app.settled("s");
  const { item } = await app.call("turn", { study: "s", expert: "Ann" });
  await app.call("answer", { study: "s", expert: "Ann", id: item.id, answers: { label: [TOPICS[0]] } });
  const page = await visit(app);
  await page.getByLabel("Start a study").setInputFiles(dropped("torn.xlsx", "PK\x03\x04 cut short"));
  await page.getByText("torn.xlsx can't be used").waitFor();
  expect(readdirSync(home)).toEqual(["s"]);

  await press(page, "Rename s");
  await fillIn(page, "New name", "Topics");
  await press(page, "Save the name");
  await press(page, "Delete Topics");
  expect(await page.getByRole("button", { name: "Delete it for good" }).isDisabled()).toBe(true);
  await page.getByLabel("Also delete 1 judgement by Ann").check();
  await checkScreen(page, "deleting");
  await press(page, "Delete it for good");
  await page.getByText("No study yet").waitFor();
  expect(readdirSync(home)).toEqual([]);
});
