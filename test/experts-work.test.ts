import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import readExcelFile from "read-excel-file/node";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { addClassify } from "../src/cli/classify.ts";
import { refuseLostFlags } from "../src/cli/repeats.ts";
import { inspect, report, sheet } from "../src/index.ts";
import { mentionReader, runScripted } from "./scripted.ts";
import { csv, folder, metric, readPredictions } from "./support.ts";

const labels = ["lung", "skin"];
const notes = Array.from({ length: 12 }, (_, i) => [`00${i}`, `Case ${i} of the ${labels[i % 2]}`, "skin"]);
/** An expert who rated these notes, and agrees with the model on all but the first `odd` of them. */
const expert = (from, to, odd) =>
  csv([["id", "label"], ...notes.slice(from, to).map(([id], i) => [id, labels[(from + i + Number(i < odd)) % 2]])]);
const study = { data: "notes.csv", labels };
const accuracy = (result) => {
  const { value, n } = metric(result, "lm/direct", "accuracy");
  return { value, n };
};

async function finishedRun(keys = {}) {
  const dir = folder({
    "notes.csv": csv([["id", "text", "old"], ...notes]),
    "a.csv": expert(0, 8, 2),
    "b.csv": expert(0, 10, 0),
  });
  const again = (changes = {}) => runScripted(dir, { ...study, ...keys, ...changes }, { lm: mentionReader() });
  const { out } = await again();
  const joinGold = (...files) => report(out, { folder: dir, gold: { "gold-file": files } });
  const saved = () => ({ ...parse(readFileSync(join(out, "study.yaml"), "utf8")), out });
  return { dir, out, again, joinGold, saved };
}

test("repeating a run keeps the gold that was joined to it, even if the file has changed or gone", async () => {
  const { dir, again, joinGold, saved } = await finishedRun();
  await joinGold("a.csv");
  expect(accuracy(await again(saved()))).toEqual({ value: 0.75, n: 8 });
  writeFileSync(join(dir, "a.csv"), "id,label\n000,\n");
  expect(accuracy(await again())).toEqual({ value: 0.75, n: 8 });
  rmSync(join(dir, "a.csv"));
  writeFileSync(join(dir, "notes.csv"), csv([["id", "text", "old"], ["new", "More lung", ""], ...notes.toReversed()]));
  expect(accuracy(await again())).toEqual({ value: 0.75, n: 8 });
  expect((await again({ limit: 2 })).notices).toContain("8 judgements by a are kept and not used");
  expect(accuracy(await again())).toEqual({ value: 0.75, n: 8 });
});

test("joined gold follows a run that shrinks, grows or gains a label, and stands beside gold that is newly named", async () => {
  const { again, joinGold } = await finishedRun();
  await joinGold("a.csv");
  expect(accuracy(await again({ limit: 4 }))).toEqual({ value: 0.5, n: 4 });
  expect(accuracy(await again())).toEqual({ value: 0.75, n: 8 });
  const gained = await again({ labels: [...labels, "bone"] });
  expect([accuracy(gained), gained.notices]).toEqual([
    { value: 0.75, n: 8 },
    expect.stringContaining('before the study had "bone"'),
  ]);
  // The column says "skin" throughout, and so disagrees with a on four. Of the other eight, the model says lung of three.
  expect(accuracy(await again({ data: { file: "notes.csv", gold: "old" } }))).toEqual({ value: 5 / 8, n: 8 });
});

test("a second gold file is a second expert, in a report, a repeat and the saved study", async () => {
  const { again, joinGold, saved } = await finishedRun();
  for (const make of [() => joinGold("a.csv", "b.csv"), again, () => again(saved())]) {
    const result = await make();
    // They disagree on the first two, and the last two of the ten were rated only by b.
    expect(accuracy(result)).toEqual({ value: 1, n: 8 });
    // They agree on 6 of 8, and each says "lung" of half: (0.75 - 0.5) / (1 - 0.5).
    expect(metric(result, "expert:a", "kappa", { versus: "expert:b" })).toMatchObject({ value: 0.5, n: 8 });
  }
});

test("a gold file's ids are joined after a spreadsheet has dropped their zeros", async () => {
  const dir = folder({
    "notes.csv": csv([["id", "text", "old"], ...notes]),
    "gold.csv": "id,label\n1,skin\n2,lung\n0010,lung\n",
  });
  const found = await inspect({ data: { file: "notes.csv", "gold-file": "gold.csv" } }, { folder: dir });
  expect([found.labels, found.warnings.join()]).toEqual([
    { lung: 2, skin: 1 },
    expect.stringMatching(/leading zeros.*"1" for "001"/),
  ]);
});

test("a sheet of a study or of a run has its labels, and a sample of its items", async () => {
  const { dir, out } = await finishedRun({ limit: 6, top: 2, seed: 7 });
  const contents = async (input) => {
    const made = await sheet(input, { folder: dir });
    const [{ data: rows }, { data: choices }] = await readExcelFile(made.out);
    rmSync(made.out);
    return { head: rows[0], ids: rows.slice(1).map(([id]) => id), choices: choices.slice(1).map(([name]) => name) };
  };
  const ids = [
    ...new Set(
      readPredictions(out)
        .filter(({ status }) => status === "ok")
        .map(({ id }) => id),
    ),
  ];
  const whole = { head: ["id", "text", "label 1", "label 2"], ids, choices: labels };
  expect(await contents("out/study.yaml")).toEqual(whole);
  const sampled = await contents({ data: "out/study.yaml", sample: 3 });
  expect(ids.filter((id) => sampled.ids.includes(id))).toHaveLength(3);
  rmSync(join(dir, "notes.csv"));
  expect(await contents("out")).toEqual(whole);
  expect(await contents({ data: "out", sample: 3 })).toEqual(sampled);
  await expect(contents({ data: { file: "out", text: "old" } })).rejects.toThrow(/`text` is for a data file/);
});

function parsed(line) {
  const program = new Command();
  addClassify(program);
  const command = program.commands[0].action(() => {});
  refuseLostFlags(command.exitOverride().configureOutput({ writeErr() {} }));
  return command.parse(["data", ...line.split(" ")], { from: "user" }).opts();
}

test.each([
  ["--labels a,b --labels c", /--labels is given twice/],
  ["--sample 5 --sample=6", /--sample is given twice/],
  ["--exclude 1 --exclude 2", /--exclude is given twice/],
  ["--calibrate --no-calibrate", /contradict/],
  ["--map a,b=x --map a=y", /two new names/],
])("%s is refused", (line, message) => expect(() => parsed(line)).toThrow(message));

test("flags that gather their repeats, or say the same twice, are taken", () => {
  expect(parsed("--gold-file a --gold-file b --seed 1 --seed 1 --multi --multi --map a=x --map b=y")).toMatchObject({
    goldFile: ["a", "b"],
    seed: 1,
    map: { a: "x", b: "y" },
  });
});
