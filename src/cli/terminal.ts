import { SingleBar } from "cli-progress";
import type { Command } from "commander";
import type { Listener, Progress } from "../core/listener.ts";
import { withFlags } from "./flag-names.ts";

/** Users' text must not move the cursor or change colours. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

let command: Command | undefined;

/** From then on, messages name that command's flags. */
export function speakFor(running: Command): void {
  command = running;
}

export const worded = (message: string): string => (command ? withFlags(message, command) : message);

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

export function aligned(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

function duration(seconds: number): string {
  return seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}

/** In milliseconds. */
const LOG_EVERY = 15_000;

let current: { name: string; bar: SingleBar; from: number; since: number; shown: number } | undefined;

function stopBar(): void {
  current?.bar.stop();
  current = undefined;
}

/** The rate counts only what this process has done, so a resumed run doesn't look fast. */
function statusOf({ unit, done, total }: Progress): string {
  const rate = current ? (done - current.from) / ((performance.now() - current.since) / 1000) : 0;
  const amount = (value: number): string => (unit === "bytes" ? (value / 1e6).toFixed(0) : String(value));
  const speed =
    unit === "bytes"
      ? `${(rate / 1e6).toFixed(1)} MB/s`
      : rate >= 1
        ? `${rate.toFixed(1)} items/s`
        : `${(1 / rate).toFixed(1)} s/item`;
  const left = done < total ? `, ${duration((total - done) / rate)} left` : "";
  return `${amount(done)}/${amount(total)}${unit === "bytes" ? " MB" : ""}${rate > 0 ? `${unit === "steps" ? "" : `, ${speed}`}${left}` : ""}`;
}

/** Notices and progress go to standard error. In a log, progress is a line every 15 seconds. */
export const terminal: Listener = {
  notice(message) {
    stopBar();
    process.stderr.write(`${printable(worded(message))}\n`);
  },
  progress(step) {
    const payload = { name: printable(step.name), status: statusOf(step) };
    if (current?.name === step.name) {
      current.bar.update(step.done, payload);
      // Converting a model leaves the bar's own timer no turn.
      if (step.unit === "bytes" && performance.now() - current.shown > LOG_EVERY) {
        current.bar.render();
        current.shown = performance.now();
      }
    } else {
      stopBar();
      const bar = new SingleBar({
        format: process.stderr.isTTY ? "{name} {bar} {status}" : "{name}: {status}",
        barsize: 20,
        barCompleteChar: "█",
        barIncompleteChar: "░",
        linewrap: true,
        gracefulExit: false,
        noTTYOutput: true,
        notTTYSchedule: LOG_EVERY,
      });
      bar.start(step.total, step.done, { ...payload, status: statusOf(step) });
      current = { name: step.name, bar, from: step.done, since: performance.now(), shown: performance.now() };
    }
    if (step.done >= step.total) stopBar();
  },
};
