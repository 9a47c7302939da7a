// Takes a tutorial's pictures, on a tour of the page with `minilm`. CHROMIUM names the browser.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { startApp } from "./start-app.js";

export async function takePictures(tutorial, kept, tour) {
  const folder = mkdtempSync(join(tmpdir(), "studies-"));
  const [app, browser] = [await startApp(folder), await chromium.launch({ executablePath: process.env.CHROMIUM })];
  const pathOf = (name) => join(import.meta.dirname, `../docs/pictures/${tutorial}-${name}.png`);
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 1000 } });
    await page.goto(app.address);
    await tour(page, {
      chooseModel: () => page.getByRole("radio", { name: "minilm" }).check(),
      look: (name, part = page.locator("main")) => kept.includes(name) && part.screenshot({ path: pathOf(name) }),
    });
  } finally {
    await Promise.all([browser.close(), app.kill()]);
    rmSync(folder, { recursive: true, maxRetries: 5 });
  }
}
