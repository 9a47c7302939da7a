import { existsSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { abstracts, appIn, encoder, holdMock, mock, TOPICS, topicOf } from "./app-support.ts";
import { coldread, folder, readCsv, readPredictions } from "./support.ts";

const studyWith = (model, more = "") =>
  `task: classify\ndata: papers.csv\nlabels: [${TOPICS}]\nmodels: ["${model}"]\n${more}`;
const homeWith = (model, more) => folder({ "s/papers.csv": abstracts(40), "s/study.yaml": studyWith(model, more) });

async function finished(home) {
  const app = await appIn(home);
  await app.call("start", { study: "s", kind: "run" });
  expect((await app.settled("s")).state).toBe("finished");
  return app;
}

async function runAgain(app) {
  await app.call("start", { study: "s", kind: "run" });
  return app.settled("s");
}

async function label(app, expert, answers) {
  const { item } = await app.call("turn", { study: "s", expert });
  await app.call("answer", { study: "s", expert, id: item.id, answers });
}

/** fetch would not send these headers. */
const statusOf = ({ port }, path, headers, method = "GET") =>
  new Promise((done, fail) => {
    const sent = request({ host: "127.0.0.1", port, path, method, headers }, ({ statusCode }) => {
      done(statusCode);
      sent.destroy();
    });
    sent.on("error", fail).flushHeaders();
  });

test("every request needs the token, the app's own host and its own origin", async () => {
  const app = await appIn(homeWith(encoder));
  const { cookie, origin, port, address } = app;
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  for (const path of ["/", "/app.js", "/file?study=s&name=report.html", "/?token=wrong", "/nothing"])
    expect(await statusOf(app, path, {}), path).toBe(401);
  expect(await statusOf(app, "/calls/studies", {}, "POST")).toBe(401);
  expect(await statusOf(app, "/", { cookie: `coldread-${port}=wrong` })).toBe(401);
  expect(await statusOf(app, "/", { cookie, host: `elsewhere.invalid:${port}` })).toBe(403);
  expect(await statusOf(app, "/", { cookie, origin: "http://elsewhere.invalid" })).toBe(403);
  expect(await statusOf(app, "/", { cookie, "sec-fetch-site": "same-site" })).toBe(403);
  expect(await statusOf(app, "/", { cookie, origin })).toBe(200);
  const { headers } = await fetch(address);
  expect(headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Strict/);
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  const taken = await coldread(["app", "--no-open", "--port", port]);
  expect([taken.code, taken.stderr]).toEqual([2, expect.stringContaining("Choose another with --port")]);
});

test("nothing outside the folder is served, read or written, and a huge upload is refused at once", async () => {
  const outer = folder({
    "secret.csv": "id,text\n1,hidden\n",
    "other/study.yaml": studyWith(encoder),
    "home/s/papers.csv": abstracts(9),
    "home/s/study.yaml": studyWith(encoder),
    "home/far/study.yaml": "task: classify\ndata: ../../secret.csv\n",
    "home/torn/study.yaml": "a: [",
  });
  const home = join(outer, "home");
  symlinkSync(join(outer, "other"), join(home, "link"));
  const app = await finished(home);
  const { studies } = await app.call("studies");
  expect(studies.map(({ id, state }) => `${id} ${state}`).sort()).toEqual([
    "far draft",
    "s finished",
    "torn unreadable",
  ]);
  await expect(app.call("overview", { study: "../other" })).rejects.toThrow("There is no study");
  expect(await app.call("reading", { study: "far" })).toMatchObject({
    rows: [],
    fault: expect.stringContaining("outside"),
  });

  symlinkSync(join(outer, "secret.csv"), join(home, "s/study-results/table-9.csv"));
  for (const name of ["../papers.csv", "../../../secret.csv", "run.db", "table-9.csv"])
    expect((await app.ask(`/file?${new URLSearchParams({ study: "s", name })}`)).ok, name).toBe(false);
  expect((await app.ask("/file?study=s&name=report.html")).headers.get("content-security-policy")).toMatch(/^sandbox/);
  await expect(app.call("change", { study: "s", changes: { model: "../../secret.csv" } })).rejects.toThrow(
    "Choose a model",
  );

  await app.ask("/upload?study=s&name=../../x.csv", { method: "PUT", body: "a" });
  expect([readdirSync(join(home, "s/.app/dropped")).length, existsSync(join(home, "x.csv"))]).toEqual([1, false]);
  expect(
    await statusOf(app, "/upload?study=s&name=big.csv", { cookie: app.cookie, "content-length": 2e9 }, "PUT"),
  ).toBe(413);
});

test("a model that sends texts away needs consent for each run", async () => {
  const app = await appIn(homeWith(`${mock.base}#mock:cloud`));
  expect((await app.call("overview", { study: "s" })).leaving).toContain("not on this machine");
  const asked = mock.bodies.length;
  await app.call("start", { study: "s", kind: "trial" });
  expect((await app.settled("s")).jobs.trial.fault).toContain("Send the texts to that server");
  expect(mock.bodies.length).toBe(asked);
  await app.call("start", { study: "s", kind: "trial", allowRemote: true });
  expect(await app.settled("s")).toMatchObject({ jobs: { trial: { state: "done" } }, isTrialOutdated: false });
  await app.call("change", { study: "s", changes: { multi: true } });
  expect((await app.settled("s")).isTrialOutdated).toBe(true);
});

test("a study whose store has no tables yet can be opened and run", async () => {
  const home = folder({
    "s/papers.csv": abstracts(9),
    "s/study.yaml": studyWith(encoder),
    "s/study-results/run.db": "",
  });
  utimesSync(join(home, "s/study-results/run.db"), 0, 0);
  const app = await appIn(home);
  expect((await app.settled("s")).state).toBe("draft");
  expect((await runAgain(app)).state).toBe("finished");
});

test("a run outlives the app, and the next app takes it up", async () => {
  const home = homeWith(mock.model);
  const release = holdMock({ after: 0 });
  const first = await appIn(home);
  await first.call("start", { study: "s", kind: "run" });
  await vi.waitUntil(() => mock.busy > 0, { timeout: 60_000 });
  await first.kill();
  const second = await appIn(home);
  expect((await second.call("overview", { study: "s" })).state).toBe("running");
  await expect(second.call("start", { study: "s", kind: "run" })).rejects.toThrow("at work");
  release();
  expect((await second.settled("s")).state).toBe("finished");
  expect(readPredictions(join(home, "s/study-results"))).toHaveLength(40);
});

test("an edit keeps what the page doesn't show", async () => {
  const home = folder();
  const app = await appIn(home);
  const [pathology, prognosis] = [
    await app.call("example", { name: "pathology" }),
    await app.call("example", { name: "prognosis" }),
  ];
  const textOf = (study, name = "study.yaml") => readFileSync(join(home, study, name), "utf8");
  const { fields } = await app.call("setup", { study: pathology });
  await app.call("change", {
    study: pathology,
    changes: { fields: fields.with(0, { ...fields[0], options: `${fields[0].options}, brain` }) },
  });
  const [before, after] = [
    parse(textOf(pathology, "form.yaml"), { schema: "failsafe" }).fields,
    parse(textOf(pathology)).form.fields,
  ];
  expect(after.site.choices).toEqual([
    ...Object.entries(before.site.choices).map(([name, keys]) => ({ name, ...keys })),
    "brain",
  ]);
  for (const name of ["n_stage", "size", "margins_clear"]) expect(after[name]).toMatchObject(before[name]);
  expect(textOf(pathology)).toContain("# The reports");

  const { endpoints } = await app.call("setup", { study: prognosis });
  await app.call("change", { study: prognosis, changes: { variables: ["Age", "Stage"], endpoints } });
  expect(parse(textOf(prognosis))).toMatchObject({
    variables: [{ column: "Age", unit: "years" }, "Stage"],
    endpoints: { recurrence: { competing: "death" } },
  });
  for (const study of [pathology, prognosis])
    expect((await coldread(["run", join(home, study, "study.yaml"), "--dry-run"])).code).toBe(0);
});

test("a cohort's unit of time and its codes for events are set with no YAML", async () => {
  const rows = Array.from({ length: 12 }, (_, i) => `${i},${50 + i},${1 + Number(i < 5)},${10 + 9 * i}`);
  const study = `task: prognose\ndata: c.csv\nvariables: [Age]\nendpoints: { death: "Status:Follow-up" }\nmodels: ["${mock.model}"]\n`;
  const home = folder({ "s/c.csv": ["id,Age,Status,Follow-up", ...rows].join("\n"), "s/study.yaml": study });
  const app = await appIn(home);
  expect((await runAgain(app)).jobs.run.fault).toMatch(/“(Codes for an event|Times are in)”/);
  await app.call("change", { study: "s", changes: { timeUnit: "months", eventYes: "2", eventNo: "1" } });
  expect((await runAgain(app)).state).toBe("finished");
  expect(readFileSync(join(home, "s/study-results/report.html"), "utf8")).toMatch(/12 patients, 5 died/);
});

test("experts are kept apart, see no model's answer, and can skip and undo", async () => {
  const home = homeWith(encoder, "multi: true\nallow-none: true\n");
  const app = await finished(home);
  const out = join(home, "s/study-results");
  async function answer(expert, labelsOf) {
    const turn = await app.call("turn", { study: "s", expert });
    expect(Object.keys(turn.item)).toEqual(["id", "digest", "text"]);
    await app.call("answer", { study: "s", expert, id: turn.item.id, answers: { label: labelsOf(turn.item.id) } });
    return turn.item.id;
  }
  const goldNow = async () => {
    expect((await app.settled("s")).jobs.update.fault).toBeUndefined();
    return Object.fromEntries(readPredictions(out).flatMap(({ id, gold }) => (gold ? [[id, gold]] : [])));
  };
  const first = await answer("Ann", () => ["lung", "bone"]);
  expect(await goldNow()).toEqual({ [first]: ["lung", "bone"] });
  await expect(app.call("answer", { study: "s", expert: "Ann", id: first, answers: {} })).rejects.toThrow(
    "no longer next",
  );
  await expect(app.call("undo", { study: "s", expert: "Ann", id: first === "0" ? "1" : "0" })).rejects.toThrow(
    "another tab",
  );
  expect((await app.call("undo", { study: "s", expert: "ann", id: first })).undone).toEqual({
    label: ["lung", "bone"],
  });
  expect(await goldNow()).toEqual({});

  await expect(answer("Ann", () => ["liver"])).rejects.toThrow('"liver" is no answer');
  const ids = [
    await answer("Ann", (id) => [topicOf(id)]),
    await answer("Ann", () => []),
    await answer("Ann", () => ["(none)"]),
  ];
  expect([await answer("Bo", () => ["(none)"]), await answer("Bo", () => ["bone"])]).toEqual(ids.slice(0, 2));
  expect(await goldNow()).toEqual({ [ids[1]]: ["bone"], [ids[2]]: [] });
  expect(await app.call("turn", { study: "s", expert: "Ann" })).toMatchObject({ done: 2, skipped: 1 });
  expect(await app.settled("s")).not.toHaveProperty("figures");
  expect(
    readCsv(out, "metrics.csv").some(({ arm, versus }) => /Ann/.test(arm + versus) && /Bo/.test(arm + versus)),
  ).toBe(true);
});

const goldIn = (home) =>
  Object.fromEntries(
    readPredictions(join(home, "s/study-results")).flatMap(({ id, gold }) => (gold ? [[id, String(gold)]] : [])),
  );

test("the page's labels stand beside a study's own gold, and a conflict is settled under a name", async () => {
  const home = folder({ "s/papers.csv": "id,text,gold\n0,On the lung.,lung\n", "s/study.yaml": studyWith(encoder) });
  const app = await finished(home);
  await label(app, "Ann", { label: ["skin"] });
  await app.settled("s");
  expect(goldIn(home)).toEqual({});
  const { count, dispute } = await app.call("conflicts", { study: "s" });
  expect([count, dispute.opinions.map(({ by }) => by)]).toEqual([1, ["Ann", "gold"]]);
  await app.call("settle", { study: "s", by: "Cy", id: "0", answers: { label: ["bone"] } });
  await app.settled("s");
  expect([goldIn(home), (await app.call("conflicts", { study: "s" })).count]).toEqual([{ 0: "bone" }, 0]);
  expect(readCsv(join(home, "s/study-results"), "audit.csv").map(({ by, via }) => `${by} ${via}`)).toEqual([
    "gold data",
    "Ann queue",
    "Cy settling",
  ]);
});

test("labels and corrections follow their texts to another id column, and never pass to other texts", async () => {
  const papers = abstracts(40)
    .replace(/^"(\d+)"/gm, '"$1","k$1"')
    .replace('"id"', '"id","key"');
  const home = folder({ "s/papers.csv": papers, "s/study.yaml": studyWith(encoder) });
  const app = await finished(home);
  const { item } = await app.call("turn", { study: "s", expert: "Ann" });
  await label(app, "Ann", { label: ["skin"] });
  await app.call("correct", { study: "s", id: "12", answers: { label: ["bone"] } });
  await app.call("change", { study: "s", changes: { id: "key" } });
  expect(await runAgain(app)).toMatchObject({ state: "finished", isOutdated: false });
  expect(goldIn(home)).toEqual({ [`k${item.id}`]: "skin" });
  expect(readCsv(join(home, "s/study-results"), "table.csv")[12].final_label).toBe("bone");
  expect(
    readCsv(join(home, "s/study-results"), "metrics.csv").find(({ metric }) => metric === "prevalence").note,
  ).not.toContain("picked");

  const stale = (await app.call("turn", { study: "s", expert: "Ann" })).item;
  writeFileSync(join(home, "s/papers.csv"), papers.replaceAll("Paper", "Letter"));
  expect((await runAgain(app)).jobs.run.notices.join()).toMatch(/2 judgements .* kept and not used/);
  expect(goldIn(home)).toEqual({});
  await expect(app.call("answer", { study: "s", expert: "Ann", ...stale, answers: {} })).rejects.toThrow(
    "no longer under its id",
  );
});

test("a label that is added stops the run of a study that the page's experts have labelled, until they are set aside", async () => {
  const home = homeWith(encoder);
  const app = await finished(home);
  await label(app, "Ann", { label: ["skin"] });
  await app.settled("s");
  writeFileSync(join(home, "s/study.yaml"), studyWith(encoder).replace("[lung", "[liver,lung"));
  expect((await runAgain(app)).jobs.run).toMatchObject({
    fault: expect.stringMatching(/Ann .* "liver"/),
    misfits: ["Ann"],
  });
  await app.call("withdraw", { study: "s", people: ["Ann"] });
  expect(await runAgain(app)).toMatchObject({ state: "finished", people: [], jobs: { run: { state: "done" } } });
  expect(readCsv(join(home, "s/study-results"), "audit.csv").map(({ value }) => value)).toEqual(["skin", "withdrawn"]);
});

test("two labels that swap names have to be asked about", async () => {
  const home = homeWith(encoder);
  const app = await finished(home);
  await label(app, "Ann", { label: ["skin"] });
  const [lung, skin, bone] = (await app.call("setup", { study: "s" })).labels;
  await app.call("change", {
    study: "s",
    changes: { labels: [{ ...lung, name: "skin" }, { ...skin, name: "lung" }, bone] },
  });
  await expect(runAgain(app)).rejects.toThrow('under "lung", "skin"');
  await app.call("start", { study: "s", kind: "run", renamings: { lung: "skin", skin: "lung" } });
  await app.settled("s");
  expect(Object.values(goldIn(home))).toEqual(["lung"]);
});

test("two apps on one folder lose no correction, and serve no download that lacks one", async () => {
  const home = homeWith(encoder);
  const apps = [await finished(home), await appIn(home)];
  for (let id = 0; id < 40; id += 2)
    await Promise.all(
      apps.map((app, i) => app.call("correct", { study: "s", id: String(id + i), answers: { label: ["bone"] } })),
    );
  async function download() {
    await apps[0].settled("s");
    const reply = await apps[0].ask("/file?study=s&name=table.csv&download");
    return reply.ok && reply.text();
  }
  expect((await vi.waitUntil(download, { timeout: 60_000 })).match(/was corrected/g)).toHaveLength(40);
});

test("results stay in sight through a stopped rerun, and a study that is only saved again is not out of date", async () => {
  const home = homeWith(encoder);
  const app = await finished(home);
  await app.call("change", { study: "s", changes: { group: "year" } });
  await app.call("change", { study: "s", changes: { group: "" } });
  expect((await app.settled("s")).isOutdated).toBe(false);
  const release = holdMock({ after: 0 });
  await app.call("change", { study: "s", changes: { model: mock.model } });
  await app.call("start", { study: "s", kind: "run" });
  await vi.waitUntil(() => mock.busy > 0, { timeout: 60_000 });
  await app.call("stop", { study: "s" });
  release();
  expect(await app.settled("s")).toMatchObject({
    state: "stopped",
    written: expect.any(String),
    downloads: expect.arrayContaining(["table.xlsx"]),
  });
});

test("a form takes other words for a choice, and phrases for yes; a row with no name is refused", async () => {
  const home = homeWith(encoder);
  const app = await appIn(home);
  const fields = [
    { name: "age", question: "Age?", type: "choice", options: "<70, >=70 = elderly = old" },
    { name: "lvi", question: "LVI?", type: "yes-no", options: "LVI, vascular invasion" },
  ];
  await app.call("change", { study: "s", changes: { task: "fill", fields } });
  expect(parse(readFileSync(join(home, "s/study.yaml"), "utf8")).form.fields).toMatchObject({
    age: { choices: ["<70", { name: ">=70", aliases: ["elderly", "old"] }] },
    lvi: { yes: ["LVI", "vascular invasion"] },
  });
  expect((await app.call("setup", { study: "s" })).fields).toMatchObject(fields);
  const nameless = [...fields, { name: "", question: "Size?", type: "number" }];
  await expect(app.call("change", { study: "s", changes: { fields: nameless } })).rejects.toThrow("Row 3 needs a name");
});

test("survival by a column needs no model", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => `T${1 + (i % 2)},${+(i % 3 > 0)},${20 + i}`);
  const home = folder({ "s/c.csv": ["T,dead,days", ...rows].join("\n"), "s/study.yaml": "data: c.csv" });
  const app = await appIn(home);
  const endpoints = [{ name: "death", event: "dead", time: "days" }];
  await app.call("change", { study: "s", changes: { task: "prognose", group: "T", endpoints } });
  expect((await runAgain(app)).downloads).toContain("figures/curves-death-by-t.png");
});

test("other files keep the choices of columns that they have too, and two of one name are refused", async () => {
  const home = homeWith(encoder, "group: year\n");
  const app = await appIn(home);
  async function drop(...files) {
    for (const body of files) await app.ask("/upload?study=s&name=new.csv", { method: "PUT", body });
    await app.call("useFiles", { study: "s", names: files.map(() => "new.csv"), role: "replacing" });
    return (await app.call("setup", { study: "s" })).group;
  }
  expect([await drop(abstracts(5)), await drop("id,text\n1,On the lung.\n")]).toEqual(["year", ""]);
  writeFileSync(join(home, "s/gold.csv"), "id,gold\n0,lung\n");
  writeFileSync(join(home, "s/study.yaml"), "data: { file: papers.csv, gold-file: gold.csv }\n");
  await drop(abstracts(5));
  expect(readFileSync(join(home, "s/study.yaml"), "utf8")).not.toContain("gold");
  await expect(drop(abstracts(5), abstracts(6))).rejects.toThrow("Two of the files are named new.csv");
});

test("a task that is left keeps its set-up, and another model keeps the rest", async () => {
  const home = homeWith(encoder, "methods: [blend]\nmulti: true\n");
  const app = await appIn(home);
  const stored = () => parse(readFileSync(join(home, "s/study.yaml"), "utf8"));
  const change = (changes) => app.call("change", { study: "s", changes });
  await change({ model: `${encoder}2` });
  const before = stored();
  expect(before.methods).toEqual(["blend"]);
  await change({ task: "extract" });
  expect(stored()).toEqual({
    task: "extract",
    data: { file: "papers.csv" },
    models: ["small"],
    methods: ["sentences"],
  });
  await change({ task: "classify" });
  expect(stored()).toEqual(before);
});

test("the table filters and sorts, and a correction never passes to another text", async () => {
  const home = homeWith(encoder);
  const app = await finished(home);
  const ids = async (query) => (await app.call("rows", { study: "s", query })).rows.map(({ id }) => Number(id));
  expect((await ids({ sort: "id", descending: true })).slice(0, 3)).toEqual([39, 38, 37]);
  expect(await ids({ page: 9 })).toHaveLength(15);
  expect(await ids({ search: "(.*" })).toEqual([]);
  expect(await ids({ search: "#1", answer: [0, "lung"] })).toEqual([12, 18]);
  await app.call("correct", { study: "s", id: "12", answers: { label: ["bone"] } });
  await app.call("correct", { study: "s", id: "18", answers: { label: ["lung"] } });
  await app.call("correct", { study: "s", id: "18", answers: { label: [] } });
  expect(await ids({ only: "corrected" })).toEqual([12]);
  await app.settled("s");
  writeFileSync(join(home, "s/papers.csv"), abstracts(40).replace("#12#", "Twelve"));
  await app.call("start", { study: "s", kind: "run" });
  await app.settled("s");
  expect(readCsv(join(home, "s/study-results"), "table.csv")[12].final_label).toBe("lung");

  await app.call("correct", { study: "s", id: "18", answers: { label: ["bone"] } });
  await app.settled("s");
  await app.call("change", { study: "s", changes: { labels: ["lung", "skin", "bones"].map((name) => ({ name })) } });
  await app.call("start", { study: "s", kind: "run", renamings: { bone: "" } });
  await app.settled("s");
  const { final_label, model_label, note } = readCsv(join(home, "s/study-results"), "table.csv")[18];
  expect([final_label, note]).toEqual([model_label, expect.stringContaining("(label: bone) no longer fits")]);
});

test("the figures follow a label before the report does, and are the report's own", async () => {
  const home = homeWith(encoder, "group: year\n");
  const app = await finished(home);
  for (let i = 0; i < 14; i++) {
    const { item } = await app.call("turn", { study: "s", expert: "Ann" });
    await app.call("answer", { study: "s", expert: "Ann", id: item.id, answers: { label: [TOPICS[i % 2]] } });
  }
  const early = await app.call("overview", { study: "s" });
  expect([early.isStale, early.figures.find(({ metric }) => metric === "accuracy").n]).toEqual([true, 14]);
  await expect.poll(async () => (await app.settled("s")).isStale, { timeout: 60_000 }).toBe(false);
  expect(early.figures).toEqual((await app.settled("s")).figures);
});

test("a study is renamed with no run, and is deleted only with the judgements that were named", async () => {
  const home = homeWith(encoder);
  const app = await finished(home);
  await app.call("change", { study: "s", changes: { title: "Skin and lung" } });
  expect(await app.settled("s")).toMatchObject({ title: "Skin and lung", isOutdated: false });
  await label(app, "Ann", { label: [TOPICS[0]] });
  expect(await app.call("loss", { study: "s" })).toMatchObject({ judgements: 1, people: ["Ann"] });
  await label(app, "Bo", { label: [TOPICS[0]] });
  await expect(app.call("delete", { study: "s", judgements: 1 })).rejects.toThrow(/haven't been asked about/);
  for (const study of ["..", ".here", "s/study-results"])
    await expect(app.call("delete", { study, judgements: 0 })).rejects.toThrow(/no study/);
  await app.settled("s");
  writeFileSync(join(home, "s/study-results/run.db"), "damaged ".repeat(100));
  await app.call("delete", { study: "s", judgements: 2 });
  expect(readdirSync(home)).toEqual([]);
});

test("a file that is refused leaves no copy, and one that a control can mend is kept", async () => {
  const home = folder({ "s/study.yaml": "title: s\n" });
  const app = await appIn(home);
  const copies = () =>
    readdirSync(join(home, "s"), { recursive: true }).filter((name) => /\.(csv|xlsx|json)$/.test(name));
  async function drop(name, body, role) {
    await app.ask(`/upload?study=s&name=${name}`, { method: "PUT", body });
    await app.call("useFiles", { study: "s", names: [name], role });
  }
  for (const role of ["added", "features"])
    await expect(drop("torn.xlsx", "PK\x03\x04 cut short", role)).rejects.toThrow(/torn\.xlsx/);
  await expect(drop("model.json", "{}", "features")).rejects.toThrow(/not a model\.json/);
  expect([copies(), readFileSync(join(home, "s/study.yaml"), "utf8")]).toEqual([[], "title: s\n"]);

  await expect(drop("scan.pdf", "%PDF-1.4 cut short")).rejects.toThrow(/scan\.pdf can't be used/);
  await drop("torn.csv", 'id,text\n1,"A cyst\n2,None\n');
  await drop("sizes.csv", 'id,text\n1,"A 5 cm mass\n2,No mass was seen\n');
  expect((await app.call("reading", { study: "s" })).fault).toMatch(/“Quotation marks are plain text”/);
  expect(copies().filter((name) => name.endsWith(".csv"))).toEqual([join("data", "sizes.csv")]);
  await app.call("change", { study: "s", changes: { plainQuotes: true } });
  expect((await app.call("reading", { study: "s" })).understood.items).toBe(2);
  await drop("more.csv", "id,text\n3,A cyst\n");
  await app.call("detach", { study: "s", file: "sizes.csv" });
  expect((await app.call("reading", { study: "s" })).files).toEqual(["more.csv"]);
});
