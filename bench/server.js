// Times 5,000 items against a server that answers in 50 ms, with 32 at a time.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mentioned, mockServer } from "../scripts/mock-server.js";
import { check, scratch, writeRows } from "./measure.js";

const [ITEMS, AT_ONCE, DELAY] = [5000, 32, 50];

if (process.send) {
  const { model, close } = await mockServer((body) => sleep(DELAY, mentioned(body)));
  process.once("disconnect", close).send(model);
} else {
  const { run } = await import("../dist/index.js");
  const server = fork(import.meta.filename);
  const [model] = await once(server, "message");
  const text = "The tumour was resected, and the patient was followed for five years. ".repeat(20);
  const data = writeRows("t.csv", "id,text\n", ITEMS, (i) => `${i},"${i} ${text}"\n`);
  const times = [];
  const listener = { notice() {}, progress: () => times.push(performance.now()) };
  const start = performance.now();
  await run(
    {
      task: "classify",
      data,
      labels: "lung,skin",
      models: [model],
      concurrency: AT_ONCE,
      out: join(scratch, "out"),
    },
    { listener },
  );
  const [asking, whole] = [times.at(-1) - times[0], performance.now() - start].map(
    (time) => (100 * ITEMS * DELAY) / AT_ONCE / time,
  );
  check(
    `a server's throughput is ${asking.toFixed(0)}% of the ideal (target 80%), and ${whole.toFixed(0)}% with reading and the report`,
    asking >= 80,
  );
  server.disconnect();
}
