import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import writeExcel from "write-excel-file/node";
import { mockServer } from "../scripts/mock-server.js";
import { rectangle, rtstruct, slice } from "./dicom.ts";
import { commandsOf, linesOf, TUTORIALS, wordsOf } from "./manual.ts";
import { fillSheet } from "./sheets.ts";
import { coldread, csv, folder, readCsv, root } from "./support.ts";

/** Gives the first of whatever it is offered. */
const mock = await mockServer(({ input, response_format: format }) => {
  if (input) return { data: input.map(({ length }, index) => ({ index, embedding: [1, length % 5, length % 7] })) };
  const { label, labels } = format?.json_schema.schema.properties ?? {};
  return JSON.stringify(
    label ? { label: label.enum[0] } : labels ? { labels: labels.items.enum.slice(0, 1) } : { entities: [] },
  );
});
afterAll(mock.close);

const texts = ["Aspirin eased the fever.", "A lung tumour grew.", "The skin healed."];
const table = (head, row) => [["id", "text", ...head], ...texts.map((text, i) => [i + 1, text, ...row(i)])];
const labelled = table(["label", "a1", "a2", "b1", "b2", "expert", "gpt", "llama"], (i) => [
  ...Array(8).fill(["lung", "skin"][i % 2]),
]);
const cohort = table(["Age", "Sex", "T", "N", "Stage", "Status", "Days", "risk", "probability"], (i) => [
  60 + i,
  "male",
  i,
  0,
  "III",
  i % 2,
  900 * (i + 1),
  "high",
  i / 4,
]);
const pubtator = "1|t|Fever.\n1|a|It rose.\n1\t0\t5\tFever\tSpecificDisease\tD1\n";
const workbook = (rows) => writeExcel(rows.map((row) => row.map((value) => ({ value })))).toBuffer();
const span = JSON.stringify([[0, 1, "Disease"]]);

/** Every file that the manual's commands name. */
const files = {
  "answers.xlsx": await workbook(labelled),
  "cohort.xlsx": await workbook(cohort),
  "abstracts.csv": csv(labelled),
  "trials.csv": csv(labelled),
  "calls.csv": csv(cohort),
  "notes.csv": csv(table(["expert", "spacy"], () => [span, span])),
  "labels.yaml": "- lung\n- skin\n",
  "study.yaml": "task: classify\ndata: abstracts.csv\nlabels: labels.yaml\n",
  "export.nbib": texts.map((text, i) => `PMID- ${i + 1}\nTI  - A title.\nAB  - ${text}\n`).join("\n"),
  "baseline/1.xml.gz": gzipSync(
    "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>9</PMID><Article><ArticleTitle>On bones.</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
  ),
  "NCBIdevelopset_corpus.txt": pubtator,
  "gold.pubtator": pubtator,
  "tagger-output/1.txt": "Fever. It rose.",
  "tagger-output/1.ann": "T1\tSpecificDisease 0 5\tFever\n",
  "results/predictions.jsonl": '{"id": "1", "arm": "m", "entities": []}\n',
  ...Object.fromEntries([0, 3, 6, 9].map((z) => [`ct/${z}.dcm`, slice(z)])),
  "rtstruct.dcm": rtstruct({ GTV: [3, 6].map((z) => rectangle(1.5, 3, 6.5, 13, z)) }),
  "scans.csv": "id,image,mask\nP1,ct,rtstruct.dcm\n",
};

const pages = [
  "README.md",
  ...readdirSync(join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

test.each(pages.filter((page) => commandsOf(page).length > 0 && !TUTORIALS.includes(page)))(
  "the commands of %s run, with a mock for the model",
  async (page) => {
    const cwd = folder(files);
    cpSync(join(root, "examples"), join(cwd, "examples"), {
      recursive: true,
      filter: (path) => !path.endsWith("-results"),
    });
    const model = (kind) => ["--model", `${mock.base}${kind}#smollm3`];
    const isForm = page.endsWith("fill.md");
    if (isForm) cpSync(join(cwd, "examples/pathology"), cwd, { recursive: true });
    if (page.includes("scoring"))
      await coldread(["classify", "export.nbib", "--labels", "immunotherapy-hallmarks", ...model("")], { cwd });
    for (const line of commandsOf(page)) {
      const words = wordsOf(line.replace(/ --model \S+/, ""));
      const asks = /^coldread (classify|extract|fill|prognose|run|index)/.test(line);
      const extra = asks
        ? [...model(/ index|minilm/.test(line) ? "/embeddings" : ""), ...(isForm ? [] : ["--limit", "3"])]
        : [];
      const { code, stdout, stderr } = await coldread([...words, ...extra], { cwd });
      expect(code, `${line}\n${stderr}`).toBe(0);
      const label = line.includes("immunotherapy") ? "Tumor genome and epigenome" : "inducing angiogenesis";
      const [made] = words[0] === "sheet" ? /\S+\.xlsx/.exec(stdout) : [];
      if (made) await fillSheet(made, () => (isForm ? "breast" : label));
    }
    if (isForm) {
      expect(readdirSync(join(cwd, "survival/figures")).join()).toMatch(/t.stage.*\.png/);
      const groups = readCsv(join(cwd, "survival"), "metrics.csv").map(({ group }) => group);
      expect([...new Set(groups)].filter(Boolean)).toEqual(["T1", "T2", "T3", "T4"]);
    }
  },
);

test.each(pages)("%s has only commands that PowerShell 5 reads as a Unix shell does, and no dead link", (page) => {
  const unquoted = linesOf(page).map((line) => line.replace(/"[^"$`]*"/g, ""));
  expect(unquoted.filter((line) => /[,&|<>*$;@'(){}\\]|^\w+=| -- /.test(line))).toEqual([]);
  const anchorsOf = (path) =>
    Array.from(readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = Array.from(readFileSync(join(root, page), "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g));
  const dead = links.filter(([, file, anchor]) => {
    const path = file ? join(root, dirname(page), file) : join(root, page);
    return !existsSync(path) || (anchor !== "" && !anchorsOf(path).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test("each help fits a screen and has an example, and --help-all has its flags and more", async () => {
  const { stdout } = await coldread(["--help"]);
  const commands = stdout
    .split("Commands:")[1]
    .split("Example:")[0]
    .match(/(?<=^ {2})[a-z]+/gm);
  expect(commands.length).toBeGreaterThan(10);
  for (const name of ["", ...commands]) {
    const [brief, whole] = await Promise.all(
      ["--help", "--help-all"].map((flag) => coldread([name, flag].filter(Boolean))),
    );
    const lines = brief.stdout.trimEnd().split("\n");
    expect([lines.length <= 24, lines.filter((line) => line.length > 80)], name).toEqual([true, []]);
    expect(brief.stdout).toContain(`Example:\n  coldread ${name}`);
    for (const flag of brief.stdout.match(/--[a-z-]+/g)) expect(whole.stdout, name).toContain(flag);
  }
});
