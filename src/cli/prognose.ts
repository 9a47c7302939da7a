import type { Command } from "commander";
import { eventsShape, prognoseShape, timeShape } from "../tasks/prognose/options.ts";
import {
  addFlags,
  type Flags,
  studyKeys,
  withDataFlags,
  withModelFlags,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

const shape = { ...prognoseShape, ...timeShape, "events.yes": eventsShape.yes, "events.no": eventsShape.no };

export const withEndpointFlags = (command: Command): Command =>
  addFlags(
    command,
    "Outcomes",
    shape,
    "endpoints horizon time-unit start last origin events.yes events.no nonpositive competing including censoring",
  );

export function withOutcomeFlags(command: Command): Command {
  addFlags(withEndpointFlags(command), "Outcomes", shape, "censored adjust reference risk-model baseline recalibrate");
  command.option("--baseline-reversed", "In the baseline's column, lower is riskier.");
  return addFlags(
    command,
    "A patient's record",
    shape,
    "variables feature-sets feature-where feature-id shown-features scans cox",
  );
}

/** Flags as the keys of a prognosis. */
export function prognosisKeys<Input>(
  file: string | readonly string[],
  { start, last, origin, nonpositive, eventYes, eventNo, baselineReversed, ...flags }: Flags,
  task = "prognose",
): Input {
  const events = (eventYes ?? eventNo) === undefined ? undefined : { yes: eventYes, no: eventNo };
  const baseline = baselineReversed ? { column: flags.baseline, reversed: true } : flags.baseline;
  const prognosis = { task, time: { start, last, origin, nonpositive }, events };
  return studyKeys(file, { ...flags, baseline }, prognosis);
}

export function addPrognose(program: Command): void {
  const command = program
    .command("prognose")
    .description("give each patient a high or low risk with its reasons, and validate it against outcomes")
    .argument("<cohort>", "a table with a row for each patient");
  addFlags(withOutcomeFlags(command), "A patient's record", prognoseShape, "notes background prompt");
  addFlags(command, "Answers", prognoseShape, "rationales rationale-tokens explain");
  command.option("--no-rationales", "Gives none, which is much faster.");
  withOutputFlags(withScoringFlags(withDataFlags(withModelFlags(command)), prognoseShape));
  command.action((file: string, flags: Flags) => carryOut(prognosisKeys(file, flags), flags));
}
