import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { test } from "vitest";

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((path) => join(path, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);

export const browserTest = test.skipIf(!executablePath && !process.env.CI);

export const launch = () =>
  chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
