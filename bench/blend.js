// What blending costs: beside the time of embedding, and as the corpus grows.
// Usage: COLDREAD_TEST_DATA=DIR node bench/blend.js
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { abstractTable, check, measure, scratch } from "./measure.js";

const { THREADS } = process.env;
const keys = { labels: "hallmarks-of-cancer", multi: true };

const classify = ["classify", abstractTable(60), "--labels", keys.labels, "--multi", "--model", "minilm"];
const under = (style) =>
  measure([
    ...classify,
    "--similarity",
    style,
    "--out",
    join(scratch, "real"),
    ...(THREADS ? ["--threads", THREADS] : []),
  ]);
const [first, again, blended] = [under("sentences"), under("sentences"), under("blend")].map(({ seconds }) => seconds);
check(
  `60 abstracts: blending adds ${(blended - again).toFixed(2)} s to ${(first - again).toFixed(1)} s of embedding (target a tenth)`,
  blended - again <= (first - again) / 10,
);

const script = fileURLToPath(new URL("scripted-run.js", import.meta.url));
const [few, many] = [10_000, 100_000].map((count) =>
  measure(
    [JSON.stringify({ ...keys, data: abstractTable(count), models: ["encoder"], out: join(scratch, `${count}`) })],
    script,
  ),
);
check(
  `100,000 abstracts against 10,000: ${many.seconds.toFixed(1)} s against ${few.seconds.toFixed(1)} s (target 12 times)`,
  many.seconds <= 12 * few.seconds,
);
check(`their memory: ${many.megabytes.toFixed(0)} MB (target 1,000)`, many.megabytes < 1000);
