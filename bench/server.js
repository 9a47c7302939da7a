// Times 5,000 items against a server that answers in 50 ms, with 32 at a time.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mentioned, mockServer } from "../scripts/mock-server.js";

const [ITEMS, AT_ONCE, DELAY] = [5000, 32, 50];

if (process.send) process.send((await mockServer((body) => sleep(DELAY, mentioned(body)))).model);
else {
  const { run } = await import("../dist/index.js");
  const server = fork(import.meta.filename);
  const [model] = await once(server, "message");
  const home = mkdtempSync(join(tmpdir(), "coldread-bench-"));
  const text = "The tumour was resected, and the patient was followed for five years. ".repeat(20);
  writeFileSync(
    join(home, "t.csv"),
    `id,text\n${Array.from({ length: ITEMS }, (_, i) => `${i},"${i} ${text}"\n`).join("")}`,
  );
  const times = [];
  const listener = { notice() {}, progress: () => times.push(performance.now()) };
  const start = performance.now();
  await run(
    {
      task: "classify",
      data: join(home, "t.csv"),
      labels: "lung,skin",
      models: [model],
      concurrency: AT_ONCE,
      out: join(home, "out"),
    },
    { listener },
  );
  const share = (time) => `${Math.round((100 * ITEMS * DELAY) / AT_ONCE / time)}%`;
  console.log(
    `Of the ideal ${(1000 * AT_ONCE) / DELAY} items/s: ${share(times.at(-1) - times[0])} while asking, and ${share(performance.now() - start)} with reading and the report.`,
  );
  server.kill();
  rmSync(home, { recursive: true });
}
