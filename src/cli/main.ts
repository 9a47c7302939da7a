#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { codeOf, InputError, messageOf, OutsideError } from "../core/errors.ts";
import { version } from "../core/package.ts";
import { addApp } from "./app.ts";
import { addClassify } from "./classify.ts";
import { addExtract } from "./extract.ts";
import { addFill } from "./fill.ts";
import { addFit } from "./fit.ts";
import { addHelp } from "./help.ts";
import { addIndex } from "./index-command.ts";
import { addInit } from "./init.ts";
import { addInspect } from "./inspect.ts";
import { addMerge } from "./merge.ts";
import { addModels } from "./models.ts";
import { addPrognose } from "./prognose.ts";
import { addRadiomics } from "./radiomics.ts";
import { refuseLostFlags } from "./repeats.ts";
import { addReport } from "./report.ts";
import { addRun } from "./run.ts";
import { addScore } from "./score.ts";
import { addScreen } from "./screen.ts";
import { addSheet } from "./sheet.ts";
import { speakFor, terminal } from "./terminal.ts";

// On a large machine V8 lets the heap grow fourfold between collections, and JSON.parse fills it with each short id.
setFlagsFromString("--heap-growing-percent=30");

// Each command imports the library when it runs, so that --help starts fast.
const program = new Command("coldread")
  .description("Have language models read biomedical text on this machine, and see how far they agree with experts.")
  .version(version)
  .enablePositionalOptions()
  .hook("preAction", (_, command) => {
    speakFor(command);
    if (command.opts().gpu === false) process.env.COLDREAD_NO_GPU = "1";
  })
  .exitOverride();
for (const add of [
  addApp,
  addClassify,
  addExtract,
  addFill,
  addScreen,
  addPrognose,
  addFit,
  addRadiomics,
  addRun,
  addScore,
  addIndex,
  addInspect,
  addSheet,
  addReport,
  addMerge,
  addModels,
  addInit,
])
  add(program);
addHelp(program);
refuseLostFlags(program);

for (const [signal, code] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const) {
  process.once(signal, () => {
    terminal.notice("Interrupted. Every finished answer is saved, and the same command goes on from there.");
    process.exit(code);
  });
}
// A reader such as `head` may leave early.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (/^E(NOSPC|DQUOT)$/.test(codeOf(error))) {
    terminal.notice(
      `Error: The disk is full (${messageOf(error)}). All that was finished is kept; make room and run again.`,
    );
    process.exitCode = 1;
  } else {
    const expected = error instanceof InputError || error instanceof OutsideError || /^E[A-Z]+$/.test(codeOf(error));
    terminal.notice(
      expected || !(error instanceof Error)
        ? `Error: ${messageOf(error)}`
        : `This is a fault in coldread. Please report it.\n${error.stack}`,
    );
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
