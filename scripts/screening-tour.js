// Goes through docs/screening.md on the page, as two reviewers who differ on one record. The browser test calls it, and
// run by itself, after `npm run build`, it takes that page's pictures.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { records } from "./screening-example.js";
import { takePictures } from "./take-pictures.js";

const example = (name) => join(import.meta.dirname, "../examples/screening", name);

/** Presses the keys for the record on the screen. */
async function screen(page, keys) {
  const shown = await page.locator("article").elementHandle();
  const heading = await page.locator("article h2").innerText();
  const { flaw } = records.find(({ title }) => title === heading);
  const place = (await page.locator(".choices span").allInnerTexts()).indexOf(flaw);
  await page.keyboard.type(keys ?? (flaw === undefined ? "i" : place < 0 ? `r${flaw}\n` : String(place + 1)));
  await shown.waitForElementState("hidden");
}

export async function tour(page, { chooseModel, look }) {
  const press = (name) => page.getByRole("button", { name }).click();
  const open = (name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  async function startAs(name) {
    await page.getByLabel("Your name").fill(name);
    await press("Start screening");
    await page.locator("article").waitFor();
  }
  await page.getByLabel("Start a study").setInputFiles([example("pubmed.nbib"), example("embase.ris")]);
  await page.getByRole("radio", { name: "Screen for a review" }).check();
  await page.getByLabel("Eligibility criteria").fill(readFileSync(example("criteria.txt"), "utf8"));
  await chooseModel();
  await look("set-up");
  await press("Run it on");
  await page.getByText("Finished", { exact: true }).waitFor({ timeout: 300_000 });

  await startAs("Ann");
  await screen(page, "e");
  await screen(page, "u");
  for (let count = 0; count < 60; count++) await screen(page);
  await look("record");
  while (!(await page.getByText("Screening can stop").isVisible())) await screen(page);
  await look("stop");

  await press("Someone else");
  await startAs("Bo");
  await look("second");
  await screen(page, "m");
  for (let count = 0; count < 20; count++) await screen(page);

  await open("Conflicts");
  await press("says Ann");
  await page.getByText("Nothing to settle").waitFor();
  await open("Downloads");
  await page.getByRole("link", { name: "The includes, as RIS" }).waitFor({ timeout: 60_000 });
  await open("Report");
  await page.getByText("are being added").waitFor({ state: "hidden" });
  await page.frameLocator("iframe").getByText("Of 1 conflict, 1 was settled").waitFor({ state: "attached" });
  await look("prisma", page.frameLocator("iframe").locator(".drawing svg").first());
}

/** The tutorial's last step. */
export async function updateSearch(page) {
  await page.getByRole("navigation").getByRole("link", { name: "Set up" }).click();
  await page.getByLabel("Add more files").setInputFiles(example("update.ris"));
  await page.getByText("update.ris: 200 rows").waitFor();
  await page.getByRole("button", { name: "Run it on" }).click();
  await page.getByRole("button", { name: "Go on as Ann" }).click();
}

if (process.argv[1] === import.meta.filename) await takePictures("screening", ["record", "prisma"], tour);
