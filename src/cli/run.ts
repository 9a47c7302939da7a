import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import type { SlurmInput } from "../index.ts";
import { runningShape } from "../study/options.ts";
import { number, repeated } from "./flag-values.ts";
import {
  addFlags,
  type Flags,
  flagKeys,
  withDataFlags,
  withGoldFlags,
  withModelFlags,
  withOutputFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";
import { print, printJson, terminal } from "./terminal.ts";

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("run a study file; a flag replaces the file's key of that name")
    .argument("<study>", "a study.yaml");
  withModelFlags(command.option("--data <file>", "the data, in place of the study's (repeatable)", repeated));
  addFlags(command, "Models", runningShape, "pools");
  withGoldFlags(withDataFlags(command))
    .optionsGroup("Slurm:")
    .option("--slurm <shards>", "submit the study as a job array, with a merge to follow", number)
    .option("--partition <name>", "as for sbatch")
    .option("--merge-partition <name>", "the merge's (default: with --gpus, the cluster's default)")
    .option("--gpus <count>", "for each shard, as for sbatch")
    .option("--mem <size>", "as for sbatch")
    .option("--time <limit>", "as for sbatch")
    .option("--sbatch <option>", "any other, such as --sbatch=--account=lab (repeatable)", repeated);
  withOutputFlags(command);
  command.action(
    async (file: string, { slurm, partition, mergePartition, gpus, mem, time, sbatch, ...given }: Flags) => {
      const { data, ...flags } = given;
      const override = flagKeys({ ...flags, file: data });
      const cluster = { partition, mergePartition, gpus, mem, time, sbatch };
      const stray = slurm === undefined ? Object.keys(flagKeys(cluster))[0] : undefined;
      if (stray) throw new InputError(`--${stray} is for --slurm.`);
      if (slurm === undefined) return carryOut(file, flags, override);
      if (flags.shard !== undefined) throw new InputError("--slurm makes its own shards. Leave out --shard.");

      const { submitToSlurm } = await import("../index.ts");
      const input = { ...cluster, shards: slurm, dryRun: flags.dryRun } as SlurmInput;
      const result = await submitToSlurm(file, input, {
        listener: terminal,
        override,
        allowRemote: flags.allowRemote === true,
      });
      if (flags.json) printJson(result);
      else if (flags.dryRun)
        for (const { command, path, script } of result.jobs) print(`${command}\n\n${path}:\n${script}`);
      else {
        const shards = result.jobs.map(({ id }) => id);
        const merge = shards.pop();
        print(
          `The shards are job ${shards.join(", ")}, and the merge job ${merge}. The report will be in ${result.out}, and the logs in its folder slurm.`,
        );
      }
    },
  );
}
