// How quickly the app answers with 100,000 abstracts. Usage: COLDREAD_TEST_DATA=DIR node bench/app.js
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startApp } from "../scripts/start-app.js";
import { abstractTable, check, measure, scratch } from "./measure.js";

const keys = {
  labels: "hallmarks-of-cancer",
  data: abstractTable(100_000),
  models: ["language"],
  out: join(scratch, "large"),
};
measure([JSON.stringify(keys)], fileURLToPath(new URL("scripted-run.js", import.meta.url)));
const app = await startApp(scratch);
const study = "large";

async function timed(name, input) {
  const start = performance.now();
  const result = await app.call(name, { study, ...input });
  return { result, milliseconds: Math.round(performance.now() - start) };
}

try {
  const opening = await timed("rows", { query: {} });
  console.log(`The table first opens in ${opening.milliseconds} ms.`);
  const [label] = opening.result.values[0];
  const queries = {
    "a late page": { page: 3000 },
    "one label": { answer: [0, label] },
    disagreements: { only: "differing" },
    "two words": { search: "tumor growth" },
    "a word that no text has": { search: "intelligentsia" },
    "sorting by score": { sort: "score" },
    "sorting by label": { sort: 0, descending: true },
    "sorting by id": { sort: "id", descending: true },
  };
  for (const [name, query] of Object.entries(queries)) {
    const { milliseconds } = await timed("rows", { query });
    check(`${name}: ${milliseconds} ms (target 300)`, milliseconds < 300);
  }

  let { result: turn, milliseconds: first } = await timed("turn", { expert: "A" });
  console.log(`Labelling first opens in ${first} ms.`);
  const times = [];
  for (let i = 0; i < 200; i++) {
    const { result, milliseconds } = await timed("answer", {
      expert: "A",
      id: turn.item.id,
      answers: { label: [label] },
    });
    turn = result;
    times.push(milliseconds);
  }
  times.sort((a, b) => a - b);
  check(
    `saving an answer and getting the next item: ${times[100]} ms, and at most ${times[199]} of 200 (target 100)`,
    times[199] < 100,
  );
  // As the page does, it asks for the figures after an answer.
  const lags = [];
  for (let i = 0; i < 10; i++) {
    const start = performance.now();
    turn = await app.call("answer", { study, expert: "A", id: turn.item.id, answers: { label: [label] } });
    const counted = async () =>
      (await app.call("overview", { study })).figures.find((own) => own.metric === "accuracy");
    while ((await counted())?.n !== turn.done) await setTimeout(1000);
    lags.push((performance.now() - start) / 1000);
  }
  lags.sort((a, b) => a - b);
  check(
    `the figures follow a label in ${lags[5].toFixed(1)} s, and at most ${lags[9].toFixed(1)} s (target 5)`,
    lags[9] < 5,
  );
  if (process.platform === "linux") console.log(/VmHWM.*/.exec(readFileSync(`/proc/${app.pid}/status`, "utf8"))[0]);
  const start = performance.now();
  await app.settled(study);
  console.log(`The report caught up ${((performance.now() - start) / 1000).toFixed(0)} s later.`);
} finally {
  await app.kill();
}
