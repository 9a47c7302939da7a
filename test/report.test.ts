import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { browserTest, launch } from "./browser.ts";
import { mentionReader, runScripted, wordEncoder } from "./scripted.ts";
import { csv, folder } from "./support.ts";

const markup = (place) => `</svg><script>${place}()</script>&lt`;
const labels = [markup("label"), "skin"];

function run(
  dir = folder({
    "notes.csv": csv([
      ["id", "text", "gold", "site"],
      ["1", "A skin rash.", "skin", "\u0001"],
      [markup("id"), `${markup("text")} skin`, labels[0], markup("group")],
      ...Array.from({ length: 10 }, (_, i) => [`x${i}`, "Dry skin.", "skin", "leg"]),
    ]),
  }),
  methods = ["direct", "free"],
) {
  const study = { title: markup("title"), data: { file: "notes.csv", group: "site" }, labels, methods };
  return runScripted(dir, study, { words: wordEncoder(), lm: mentionReader({ reply: () => markup("reply") }) });
}

browserTest("the report needs no network, has no errors, and shows markup as text", async () => {
  const url = pathToFileURL((await run()).report).href;
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(url);

    expect(await page.locator("h2:visible").allInnerTexts()).toEqual([
      "What was found",
      "How far to trust it",
      "Details",
    ]);
    expect(await page.locator("table:visible").count()).toBe(0);
    for (const summary of await page.locator(".section > summary").all()) await summary.click();
    const text = await page.locator("body").innerText();
    for (const place of ["title", "id", "text", "label", "group", "reply"]) expect(text).toContain(markup(place));
    expect(await page.locator("svg text").allTextContents()).toContain(markup("label"));
    expect(await page.locator("script").count()).toBe(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    const ids = () => page.locator(".items tbody tr:visible td:first-child").allInnerTexts();
    expect((await ids()).slice(0, 2)).toEqual([markup("id"), "1"]);
    expect(text.split("Names in the files")[0]).not.toMatch(/\barms?\b|pool:|baseline:|lm\/direct/i);
    await page.getByRole("searchbox").fill("RASH");
    expect(await ids()).toEqual(["1"]);
    expect([requests, errors]).toEqual([[url], []]);
  } finally {
    await browser.close();
  }
});

test("each figure is also a well-formed SVG and a PNG, and a later run removes those that it doesn't draw", async () => {
  const { out } = await run();
  const names = readdirSync(join(out, "figures"));
  expect(names).toEqual(
    expect.arrayContaining(["scores.svg", "agreement-tier-1.svg", "f1-by-label.svg", "confusions-lm-free.svg"]),
  );
  for (const name of names.filter((name) => name.endsWith(".svg"))) {
    expect(() => new SaxesParser().write(readFileSync(join(out, "figures", name), "utf8")).close()).not.toThrow();
    expect(readFileSync(join(out, "figures", name.replace(/svg$/, "png"))).toString("latin1", 1, 4)).toBe("PNG");
  }
  await run(join(out, ".."), ["direct"]);
  expect(readdirSync(join(out, "figures")).join()).not.toContain("free");
});

test("the report stays under 10 MB, and says what it leaves out", async () => {
  const rows = Array.from({ length: 600 }, (_, i) => [`${'"'.repeat(2600)}${i}`, "a"]);
  const dataset = { task: "classify", data: { file: "t.csv", text: "text" }, pred: "said", labels: "a,b" };
  const { report } = await runScripted(folder({ "t.csv": csv([["text", "said"], ...rows]) }), {
    datasets: [dataset, dataset],
  });
  expect(statSync(report).size).toBeLessThan(10_000_000);
  expect(readFileSync(report, "utf8")).toMatch(/left out to keep this page small.*500 of 600 items are shown/s);
});
