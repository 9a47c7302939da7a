import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { PDF_STYLES, prosePdf, tablePdf, wordFile } from "../../scripts/lay-out.js";
import { browserTest, launch } from "../../test/browser.ts";
import { file } from "../../test/support.ts";
import { seededRandom } from "../core/random.ts";
import { readDocument } from "./read-document.ts";

const SENTENCES = [
  "There is no evidence of perineural invasion in any of the blocks.",
  "Lymphovascular invasion is present at the deep edge.",
  "The tumour measures 14 mm and lies 2.5 cm from the distal margin.",
  "Three of 15 lymph nodes contain metastatic carcinoma.",
  "The specimen was received in formalin and opened along its length.",
  "Staining for HER2 is negative, and 20% of nuclei show Ki67.",
  "The appendix and the terminal ileum are unremarkable.",
];
const FINDINGS = [
  ["Lymphovascular invasion", "Present"],
  ["Perineural invasion", "Not identified"],
  ["Tumour size", "14 mm"],
  ["Margins", "Clear"],
  ["Nodes examined", "15"],
];

const sentences = fc.array(fc.constantFrom(...SENTENCES), { minLength: 12, maxLength: 30 });
const numbered = sentences.map((all) =>
  all.map((sentence, i) => sentence.replace(/\.$/, ` in slide ${"ABCDEFG"[i % 7]}${i}.`)),
);
const styles = fc.record(
  Object.fromEntries(Object.entries(PDF_STYLES).map(([key, all]) => [key, fc.constantFrom(...all)])),
);
const textOf = async (content, name) => (await readDocument(file(content, name))).text;
const words = (text) => text.replace(/\s+/g, " ");
const settings = { seed: 24, numRuns: 40 };

test("a PDF gives its sentences back, whatever its columns, pages, font and order of drawing", () =>
  fc.assert(
    fc.asyncProperty(numbered, styles, async (all, style) => {
      expect(words(await textOf(prosePdf(all.join(" "), style), "a.pdf"))).toBe(all.join(" "));
    }),
    settings,
  ));

test("a PDF's table gives each value beside its name", () =>
  fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(FINDINGS, { minLength: 2 }), styles, async (rows, style) => {
      expect(await textOf(tablePdf(rows, style), "a.pdf")).toBe(rows.map((cells) => cells.join("\t")).join("\n"));
    }),
    settings,
  ));

test("a Word file gives its sentences back, however its runs are split and wrapped", () =>
  fc.assert(
    fc.asyncProperty(sentences, fc.nat(), async (all, seed) => {
      const random = seededRandom(seed);
      const pick = (list) => list[Math.floor(random() * list.length)];
      expect(words(await textOf(wordFile(all, pick), "a.docx"))).toBe(all.join(" "));
    }),
    settings,
  ));

browserTest(
  "what a browser prints is read as it looks: justified columns, centred cells, and drawn boxes and strokes",
  async () => {
    const browser = await launch();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    async function printed(html) {
      await page.setContent(html);
      return words(await textOf(await page.pdf({ margin: { top: "60px", left: "60px", right: "60px" } }), "a.pdf"));
    }
    const [first, second] = [SENTENCES.join(" "), SENTENCES.slice(2).join(" ")];
    const columns = `<h1>Report</h1><div style="columns: 2; text-align: justify"><h3>Gross</h3><p>${first}</p><h3>Microscopy</h3><p>${second}</p></div><p>Signed.</p>`;
    expect(await printed(columns)).toBe(`Report Gross ${first} Microscopy ${second} Signed.`);

    const rows = [...FINDINGS, ["Perineural invasion of large nerves", "Absent"], ["Comment", SENTENCES[2]]];
    const table = rows.map(([label, value]) => `<tr><td style="width: 120px">${label}<td>${value}`).join("");
    expect(await printed(`<table border="1" style="width: 420px">${table}</table>`)).toBe(rows.flat().join(" "));

    const marks =
      '<input type="checkbox" checked> Necrosis<br><input type="checkbox"> Ulceration<p>Stage: <s>pT3</s> <u>pT2</u></p>';
    expect(await printed(marks)).toBe("☒ Necrosis ☐ Ulceration Stage: pT2");
  },
);
