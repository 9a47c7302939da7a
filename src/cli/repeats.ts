import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";

/** Makes it an error, in a command and those under it, for a flag to replace what an earlier one said. */
export function refuseLostFlags(command: Command): void {
  const earlier = new Map<string, { flag: string | undefined; value: unknown }>();
  for (const option of command.options) {
    command.on(`option:${option.name()}`, (text: string) => {
      const name = option.attributeName();
      const value: unknown = command.getOptionValue(name);
      const before = earlier.get(name);
      earlier.set(name, { flag: option.long, value });
      if (before === undefined || isDeepStrictEqual(value, before.value)) return;
      // A flag that gathers its repeats now holds more than it would alone.
      const alone: unknown = option.parseArg ? option.parseArg(text, undefined) : value;
      if (!isDeepStrictEqual(value, alone)) return;
      command.error(
        before.flag === option.long
          ? `Error: ${option.long} is given twice, but takes one value. Give it once.`
          : `Error: ${before.flag} and ${option.long} contradict each other. Give one.`,
      );
    });
  }
  for (const inner of command.commands) refuseLostFlags(inner);
}
