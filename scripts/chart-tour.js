// Goes through docs/chart-review.md on the page, as a reader who knows the right values. The browser test calls it, and
// run by itself, after `npm run build`, it takes that page's pictures.
import { join } from "node:path";
import { patients } from "./chart-example.js";
import { takePictures } from "./take-pictures.js";

const example = (name) => join(import.meta.dirname, "../examples/chart-review", name);
const KEYS = "1234567890";

/** Confirms the value on the screen or corrects it, by the keyboard. Gives whether it was wrong. */
async function judge(page, pickedWords) {
  const shown = await page.locator(".proposed").elementHandle();
  const [id, field] = (await page.locator(".proposed small").innerText()).split(" · ");
  const right = patients.find((own) => own.id === id).values[field];
  const isWrong = (await page.locator(".proposed strong").innerText()).replace(" mm", "") !== right;
  const choices = await page.locator(".choices button span").allInnerTexts();
  if (isWrong && pickedWords[right]) await select(page, pickedWords[right]);
  if (!isWrong) await page.keyboard.press("Enter");
  else if (choices.length > 0) await page.keyboard.press(KEYS[choices.indexOf(right)]);
  else await page.keyboard.type(right === "not stated" ? "n" : `${right}\n`);
  await shown.waitForElementState("hidden");
  return isWrong;
}

async function select(page, words) {
  const isThere = await page.locator("article").evaluate((article, words) => {
    const node = [...article.firstChild.childNodes].find(({ nodeValue }) => nodeValue?.includes(words));
    const start = node?.nodeValue.indexOf(words);
    if (node) getSelection().setBaseAndExtent(node, start, node, start + words.length);
    return Boolean(node) && article.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
  }, words);
  if (isThere) await page.getByText("Picked:").waitFor();
}

export async function tour(page, { chooseModel, look }) {
  const press = (name) => page.getByRole("button", { name }).click();
  const open = (name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  const choose = (label, value) => page.getByLabel(label, { exact: true }).selectOption(value);
  async function run() {
    await press("Run it on");
    await page.frameLocator("iframe").getByRole("heading", { level: 1 }).waitFor({ timeout: 300_000 });
  }
  await page.getByLabel("Start a study").setInputFiles([example("reports.csv"), example("dictionary.csv")]);
  await chooseModel();
  await page.getByText("Ranges, branching and checks").first().click();
  await look("form", page.locator(".step").nth(1));
  await run();

  await open("Check");
  await page.getByLabel("Your name").fill("Dr Ames");
  await press("Start checking");
  await page.locator(".proposed").waitFor();
  await look("check");
  for (let rightInARow = 0; rightInARow < 15; )
    rightInARow = (await judge(page, { Ductal: "no special type" })) ? 0 : rightInARow + 1;
  await look("offer");

  await open("Audit");
  await press("Start the audit");
  const end = page.getByRole("heading", { name: /You can stop|is not met/ });
  for (await page.locator(".proposed").waitFor(); !(await end.isVisible()); ) await judge(page, {});
  await look("audit");

  await open("Downloads");
  await page.getByRole("link", { name: "For REDCap" }).waitFor({ timeout: 60_000 });
  await look("downloads");
  await press("Analyse survival");
  await page.getByLabel("Join a follow-up table").setInputFiles(example("follow-up.csv"));
  await page.getByText("joined with follow-up.csv").waitFor();
  await choose("Split results by", "grade");
  await page.getByLabel("Outcome 1", { exact: true }).fill("death");
  await choose("Column that says who had it 1", "dead");
  await choose("Column with the time or the date 1", "days");
  await page.getByRole("group", { name: "Adjust for" }).getByLabel("age", { exact: true }).check();
  await page.getByLabel("Group 1", { exact: true }).fill("Grade 1 or 2");
  await page.getByLabel("Its values 1", { exact: true }).fill("Grade 1, Grade 2");
  await page.getByText("None. With nothing ticked").waitFor();
  await look("analysis");
  await run();
  await look("survival", page.frameLocator("iframe").locator(".drawing svg").first());
}

if (process.argv[1] === import.meta.filename) await takePictures("chart", ["form", "check", "audit", "survival"], tour);
