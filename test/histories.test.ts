// Whatever is done to a study, and in whatever order, each judgement stays with its text.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { answerItem, turnOf, undoAnswer } from "../src/app/labelling.ts";
import { openProject } from "../src/app/projects.ts";
import { settleRenamings } from "../src/app/renamings.ts";
import { changeSetup, readSetup } from "../src/app/setup.ts";
import { begunRun, peopleOf, textsOf } from "../src/app/shown-run.ts";
import { openRun, report } from "../src/index.ts";
import { readLog } from "../src/review/log.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, folder, root } from "./support.ts";

const FIRST_NAMES = ["lung", "skin", "bone", "liver"];
const TEXTS = Array.from(
  { length: 7 },
  (_, i) => `Example Hospital, Department of Pathology, on its usual paper. Case ${i}.`,
);

/** Dies in the middle of a write, with part of it in the file. */
const DYING_WRITER = `
  const file = new (require("libsql"))(process.argv[1]);
  file.exec("PRAGMA cache_size = 1; BEGIN IMMEDIATE; DELETE FROM entries");
  for (let i = 0; i < 50; i++) file.prepare("INSERT INTO entries VALUES (?, ?)").run(String(i), "x".repeat(4000));
  process.kill(process.pid, "SIGKILL");`;

/** A study whose rows have no ids, beside what each person has really said of each text, in the labels' first names. */
async function newStudy() {
  const home = folder({ "study.yaml": `task: classify\ndata: t.csv\nlabels: [${FIRST_NAMES}]\n` });
  const out = join(home, "study-results");
  const said = new Map(["Ann", "Bo", "Cy", "Di"].map((person) => [person, new Map()]));
  const names = new Map(FIRST_NAMES.map((name) => [name, name]));
  const present = () => [...new Set(names.values())];
  const pick = (list, n) => list[n % list.length];
  let [order, renames] = [TEXTS, 0];

  async function rerun(signal) {
    writeFileSync(join(home, "t.csv"), csv([["text"], ...order.map((text) => [text])]));
    const study = { ...parse(readFileSync(join(home, "study.yaml"), "utf8")), out };
    await runScripted(home, study, { lm: mentionReader() }, signal).catch((error) =>
      expect(error.message).toBe("Killed"),
    );
  }
  /** Runs as far as the writing of the outputs, which takes most of the time. */
  const rerunAndKill = () =>
    rerun({
      throwIfAborted() {
        if (new Error().stack.includes("answer-missing")) throw new Error("Killed");
      },
    });
  async function rename(renamed) {
    const rows = (await readSetup(openProject(home, ".here"))).labels.map((row) => ({
      ...row,
      name: renamed[row.name] ?? row.name,
    }));
    const labels = rows.filter((row, i) => rows.findIndex(({ name }) => name === row.name) === i);
    await changeSetup(openProject(home, ".here"), { labels });
    await settleRenamings(openProject(home, ".here"), {
      ...Object.fromEntries(present().map((own) => [own, own])),
      ...renamed,
    });
    for (const [first, name] of names) names.set(first, renamed[name] ?? name);
    await rerunAndKill();
  }
  const steps = {
    label(n) {
      const [person, first] = [pick(["Ann", "Bo"], n), pick(FIRST_NAMES, n >> 1)];
      const { item } = turnOf(begunRun(out), person);
      if (item) answerItem(begunRun(out), person, item, { label: [names.get(first)] });
      if (item) said.get(person).set(item.text, first);
    },
    undo(n) {
      const { last } = turnOf(begunRun(out), pick(["Ann", "Bo"], n));
      const own = said.get(pick(["Ann", "Bo"], n));
      if (last === undefined) return expect(own.size).toBe(0);
      expect(undoAnswer(begunRun(out), pick(["Ann", "Bo"], n), last).item.text).toBe([...own.keys()].at(-1));
      own.delete([...own.keys()].at(-1));
    },
    rename: (n) => rename({ [pick(present(), n)]: `name ${++renames}` }),
    renameBack: (n) =>
      present().includes(pick(FIRST_NAMES, n)) || rename({ [names.get(pick(FIRST_NAMES, n))]: pick(FIRST_NAMES, n) }),
    swap: (n) => rename({ [pick(present(), n)]: pick(present(), n + 1), [pick(present(), n + 1)]: pick(present(), n) }),
    merge: (n) => present().length > 2 && rename({ [pick(present(), n)]: pick(present(), n + 1) }),
    reorder(n) {
      order = order.map((_, i) => order[(i * (2 + (n % 5)) + n) % order.length]);
      return rerunAndKill();
    },
    rerun: () => rerun(),
    /** The file is given as it is, or with one cell changed or cleared. */
    async giveFile(n) {
      const person = pick(["Cy", "Di"], n);
      const own = said.get(person);
      if (n % 3 > 0) own.set(pick(TEXTS, n >> 2), pick(FIRST_NAMES, n >> 1));
      else if (n % 5 > 2) own.delete([...own.keys()][0]);
      const file = join(home, `${person}.csv`);
      writeFileSync(
        file,
        csv([["id", "text", "label"], ...TEXTS.map((text, i) => [i + 1, text, own.get(text) ?? ""])]),
      );
      await report(out, { gold: { "gold-file": file } }).catch((error) =>
        expect(error.message).toMatch(/not finished/),
      );
    },
    kill() {
      if (readLog(out).size > 0)
        spawnSync(process.execPath, ["-e", DYING_WRITER, join(out, "judgements.db")], { cwd: root });
    },
  };
  function check() {
    const run = begunRun(out);
    const found = textsOf(run).items.flatMap(({ item }) =>
      (peopleOf(run).goldOf(item).standings.get("label")?.blind ?? []).map(
        ({ by, value }) => `${by} ${item.input.text} ${value}`,
      ),
    );
    const expected = [...said].flatMap(([by, own]) =>
      Array.from(own, ([text, first]) => `${by} ${text} ${names.get(first)}`),
    );
    expect(found.sort()).toEqual(expected.sort());
  }
  await rerunAndKill();
  // One judgement always stands, since a study that has none keeps no record of its labels' first names.
  const { item: opening } = turnOf(begunRun(out), "Eve");
  answerItem(begunRun(out), "Eve", opening, { label: [FIRST_NAMES[0]] });
  said.set("Eve", new Map([[opening.text, FIRST_NAMES[0]]]));
  return { steps, check };
}

const STEPS =
  "label label label label undo rename renameBack swap merge reorder reorder rerun giveFile giveFile kill".split(" ");

test("through any history, no judgement is lost or moved to another text", async () => {
  const history = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(999)), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(history, async (own) => {
      const { steps, check } = await newStudy();
      for (const [step, n] of own) {
        await steps[step](n);
        check();
      }
    }),
    { numRuns: Number(process.env.COLDREAD_HISTORIES ?? 8), endOnFailure: true },
  );
}, 1_800_000);

test("the order of people's files changes no figure", async () => {
  const labelsOfOne = fc.array(fc.constantFrom("", "lung", "lung", "lung", "skin", "lung;skin", "skin;lung"), {
    minLength: 14,
    maxLength: 14,
  });
  await fc.assert(
    fc.asyncProperty(fc.tuple(labelsOfOne, labelsOfOne, labelsOfOne), async (labels) => {
      const files = labels.map((own, i) => [
        `e${i}.csv`,
        csv([["id", "label"], ...own.map((label, id) => [id, label])]),
      ]);
      const home = folder({
        "t.csv": csv([["id", "text"], ...labels[0].map((_, id) => [id, `${id % 3 ? "lung" : "skin"} ${id}`])]),
        ...Object.fromEntries(files),
      });
      async function figures(out, first, later) {
        const study = {
          data: { file: "t.csv", "gold-file": first },
          labels: "lung,skin",
          multi: true,
          match: "first",
          out,
        };
        await runScripted(home, study, { lm: mentionReader() });
        await report(out, { folder: home, gold: { "gold-file": later } });
        const run = openRun(out, { folder: home });
        const { metrics, datasets } = run.evaluate();
        run.close();
        return [metrics.filter(({ metric }) => !/seconds/.test(metric)), datasets];
      }
      expect(await figures("a", ["e0.csv", "e1.csv"], "e2.csv")).toEqual(
        await figures("b", "e2.csv", ["e1.csv", "e0.csv"]),
      );
    }),
    { numRuns: 2 },
  );
});

test("two processes that add at once, and are killed, lose nothing that they were told was saved", async () => {
  const home = folder();
  const script = `
    import { writeSync } from "node:fs";
    import { appendTo } from "${pathToFileURL(join(root, "dist/review/log.js"))}";
    for (let i = 0; ; i++) {
      appendTo(process.argv[1], [{ kind: "judgement", by: process.argv[2], item: String(i) }]);
      writeSync(1, i + "\\n");
      await new Promise((done) => setTimeout(done, 2));
    }`;
  async function write(by) {
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, home, by]);
    let told = "";
    child.stdout.on("data", (text) => {
      told += text;
    });
    while (told.split("\n").length < 40 && child.exitCode === null) await setTimeout(3);
    child.kill("SIGKILL");
    await once(child, "close");
    return told
      .trim()
      .split("\n")
      .map((item) => `${by} ${item}`);
  }
  const told = (await Promise.all(["Ann", "Bo"].map(write))).flat();
  expect(told.length).toBeGreaterThan(76);
  expect(readLog(home).judgements.map(({ by, item }) => `${by} ${item}`)).toEqual(expect.arrayContaining(told));
});
