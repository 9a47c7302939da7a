// Goes through docs/risk-model.md on the page. The browser test calls it, and run by itself, after `npm run build`, it
// takes that page's pictures.
import { join } from "node:path";
import { takePictures } from "./take-pictures.js";

const example = (name) => join(import.meta.dirname, "../examples/risk-model", name);

export async function tour(page, { look }) {
  const press = (name) => page.getByRole("button", { name }).click();
  const open = (name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  const choose = (label, option) => page.getByLabel(label, { exact: true }).selectOption(option);
  const figure = (name = "") => page.frameLocator("iframe").getByRole("img", { name }).locator("svg").first();
  async function run() {
    await press("Run it on");
    await page.getByText("Finished", { exact: true }).waitFor({ timeout: 120_000 });
    await open("Report");
    await figure().waitFor();
  }
  await page.getByLabel("Start a study").setInputFiles(example("north.csv"));
  await page.getByRole("radio", { name: "Fit a risk model" }).check();
  for (const name of ["Age", "Sex", "Stage", "Smoking"])
    await page.getByRole("group", { name: "What the model reads" }).getByLabel(name, { exact: true }).check();
  await page.getByLabel("Outcome 1", { exact: true }).fill("death");
  await choose("Column that says who had it 1", "Status");
  await choose("Column with the time or the date 1", "Days");
  await page.getByLabel("Variable 1", { exact: true }).fill("Smoking");
  await page.getByLabel("Reference level 1", { exact: true }).fill("never");
  await look("set-up");
  await run();
  await look("forest", figure());

  await open("Downloads");
  await page.getByRole("link", { name: "The tables, for Word" }).waitFor();
  await look("downloads");
  await press("Validate it on another cohort");
  await page.getByLabel("Drop your files here").setInputFiles(example("south.csv"));
  await page.getByText("A Cox model needs no language model").waitFor();
  await look("validation");
  await run();
  await look("calibration", figure("Calibration of"));
}

if (process.argv[1] === import.meta.filename) await takePictures("risk-model", ["forest", "calibration"], tour);
