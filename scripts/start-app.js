// Starts the built app in a process of its own, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

export async function startApp(folder, ...flags) {
  const main = join(import.meta.dirname, "../dist/cli/main.js");
  const child = spawn(process.execPath, [main, "app", folder, "--no-open", ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [address] = await once(createInterface(child.stdout), "line");
  const { origin, port, searchParams } = new URL(address);
  const cookie = `coldread-${port}=${searchParams.get("token")}`;
  const ask = (path, request = {}) => fetch(origin + path, { ...request, headers: { cookie, ...request.headers } });

  async function call(name, input = {}) {
    const response = await ask(`/calls/${name}`, { method: "POST", body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()).result;
  }
  /** The study's overview, once no job is running. */
  async function settled(study) {
    const overview = await call("overview", { study });
    if (Object.values(overview.jobs).every(({ state }) => state !== "running")) return overview;
    await setTimeout(100);
    return settled(study);
  }
  async function kill() {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }
  return { address, origin, port, cookie, pid: child.pid, ask, call, settled, kill };
}
