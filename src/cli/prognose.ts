import type { Command } from "commander";
import {
  type Flags,
  named,
  number,
  repeated,
  studyKeys,
  valuesByName,
  withComparisonFlags,
  withDataFlags,
  withExample,
  withModelFlags,
  withNewName,
  withOutputFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

/** Takes `NAME=EVENT:TIME`, or a name alone for an endpoint with no outcomes. */
const endpoints = (value: string, earlier: Record<string, string | null> = {}): Record<string, string | null> =>
  value.includes("=") ? named(value, earlier) : withNewName(earlier, value, null);

const values = (list: string, earlier: readonly string[] = []): string[] => [...earlier, ...list.split(",")];

export function withOutcomeFlags(command: Command): Command {
  return command
    .optionsGroup("Outcomes:")
    .option("--endpoint <name=event:time>", "an endpoint's event and time columns (repeatable)", endpoints)
    .option("--horizon <time>", "when risk is judged, such as 18m (default: 5y)")
    .option("--time-unit <unit>", "days, weeks, months or years (default: as the columns' names say, or days)")
    .option("--start <column>", "the date that time starts at, where time columns hold dates")
    .option("--last <column>", "the date of the last follow-up, for patients whose time is blank")
    .option("--origin <text>", 'that start in words, such as "the start of radiotherapy"')
    .option("--event-yes <values>", "the values that mean an event (default: 1, yes, dead and the like)", values)
    .option("--event-no <values>", "those that mean none", values)
    .option("--competing <endpoint>", "this endpoint, such as death, competes with the others")
    .option("--including <endpoint>", "it counts as their event")
    .option("--censoring <endpoint>", "it censors them")
    .option("--nonpositive <rule>", "for a time of zero or less: zero (default), exclude or error")
    .option("--censored <rule>", "for patients censored before the horizon: weight (default), drop or low")
    .option("--adjust <columns>", "covariates of an adjusted hazard ratio", repeated)
    .option("--reference <group>", "with --group, the group that hazard ratios are against (default: the first)")
    .option("--baseline <column>", "a column, such as stage, to use as a baseline by itself")
    .option("--baseline-reversed", "in that column, lower is riskier")
    .option("--recalibrate", "turn scores into risks by cross-validation, for Brier scores and calibration")
    .optionsGroup("A patient's record:")
    .option("--variables <columns>", "the columns that models and the logistic baseline read", repeated)
    .option("--feature-set <name=file>", "a table of features, joined by id; each makes an arm (repeatable)", named)
    .option("--feature-where <column=value>", "keep those tables' rows with this value", valuesByName)
    .option("--feature-id <column>", "their id column")
    .option("--shown-features <names>", "the features that a model sees (default: all, up to 110)", repeated)
    .option("--cox", "add a penalised Cox baseline (default: where a set has over 32 features)");
}

/** Flags as the keys of a prognosis. */
export function prognosisKeys<Input>(
  file: string | readonly string[],
  { start, last, origin, nonpositive, eventYes, eventNo, baselineReversed, ...flags }: Flags,
): Input {
  const events = (eventYes ?? eventNo) === undefined ? undefined : { yes: eventYes, no: eventNo };
  const baseline = baselineReversed ? { column: flags.baseline, reversed: true } : flags.baseline;
  const prognosis = { task: "prognose", time: { start, last, origin, nonpositive }, events };
  return studyKeys(file, { ...flags, baseline }, prognosis);
}

export function addPrognose(program: Command): void {
  const command = program
    .command("prognose")
    .description("give each patient a high or low risk with its reasons, and validate it against outcomes")
    .argument("<cohort>", "a table with a row for each patient");
  withOutcomeFlags(command)
    .option("--notes <columns>", "columns of free text that models read too", repeated)
    .option("--background <text>", "what the prompt says of all the patients")
    .option("--prompt <file>", "a prompt template to use in place of ours; each repeat makes an arm", repeated)
    .option("--scans <table>", "a table of scans, whose radiomics become feature sets")
    .optionsGroup("Answers:")
    .option("--rationales <n>", "give rationales for the first N patients alone", number)
    .option("--no-rationales", "give none, which is much faster")
    .option("--rationale-tokens <n>", "the most tokens in one (default: 200)", number)
    .option("--explain", "show how the score moves when each variable or group is left out");
  for (const add of [withModelFlags, withDataFlags]) add(command);
  withOutputFlags(withComparisonFlags(command, "auc (default) or balanced_accuracy"));
  withExample(command, "prognose cohort.xlsx --variables Age,Sex,T,N --endpoint death=Status:Days --baseline Stage");
  command.action((file: string, flags: Flags) => carryOut(prognosisKeys(file, flags), flags));
}
