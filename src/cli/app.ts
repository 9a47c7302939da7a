import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { number } from "./flag-values.ts";
import { NO_GPU } from "./flags.ts";
import { print, terminal } from "./terminal.ts";

export function addApp(program: Command): void {
  const command = program
    .command("app")
    .description("do the whole job in a web page on this machine")
    .argument("[folder]", "where the studies are kept (default: this folder)")
    .option("--port <n>", "the port to listen on (default: any free one)", number)
    .option("--no-open", "only print the address")
    .option(...NO_GPU);
  command.action(async (folder = ".", { port = 0, open }: { port?: number; open: boolean }) => {
    if (!Number.isInteger(port) || port < 0 || port > 65_535)
      throw new InputError("`port` is a whole number up to 65535.");
    const address = await (await import("../app/server.ts")).startApp(folder, port);
    print(address);
    terminal.notice("Only that address opens the page. Ctrl-C closes the app; a study that is running goes on.");
    for (const signal of ["SIGINT", "SIGTERM"] as const)
      process.removeAllListeners(signal).once(signal, () => process.exit());
    if (!open) return;
    const browser = await (await import("open")).default(address).catch(() => undefined);
    browser?.on("error", () => terminal.notice("No browser could be opened. Copy the address into one."));
  });
}
