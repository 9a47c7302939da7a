// Goes through docs/abstracts.md on the page. Run it after `npm run build`, to take that page's pictures.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { topicOf } from "./abstracts-example.js";
import { takePictures } from "./take-pictures.js";

const example = (name) => join(import.meta.dirname, "../examples/abstracts", name);
const labels = parse(readFileSync(example("labels.csv")), { columns: true });

await takePictures("abstracts", ["label", "shares"], async (page, { chooseModel, look }) => {
  const press = (name) => page.getByRole("button", { name }).click();
  const open = (name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  await page.getByLabel("Start a study").setInputFiles(example("abstracts.csv"));
  await page.getByLabel("Split results by").selectOption("year");
  await page.getByRole("radio", { name: "Sort texts by label" }).check();
  for (const [i, { name, description }] of labels.entries()) {
    await page.getByLabel(`Label ${i + 1}`, { exact: true }).fill(name);
    await page.getByLabel(`Description ${i + 1}`, { exact: true }).fill(description);
  }
  await chooseModel();
  await press("Run it on");
  await page.getByText("Finished", { exact: true }).waitFor({ timeout: 300_000 });

  await open("Label a sample");
  await page.getByLabel("Your name").fill("Ann");
  await press("Start labelling");
  for (let count = 1; count <= 60; count++) {
    const topic = topicOf(await page.getByLabel(`Text ${count}`, { exact: true }).innerText());
    await page.keyboard.press(String(1 + labels.findIndex(({ name }) => name === topic)));
  }
  await page.getByText("going by 60 items").waitFor();
  await look("label");
  await press("Learn from these labels");
  await page.getByText("The model learns from each new label").waitFor({ timeout: 120_000 });
  await page.getByText("Updating").waitFor({ state: "hidden", timeout: 120_000 });
  await open("Report");
  await look("shares", page.frameLocator("iframe").locator(".drawing svg").first());
});
