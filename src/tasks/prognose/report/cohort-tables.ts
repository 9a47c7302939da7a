import { at } from "../../../core/at.ts";
import type { Block, Section } from "../../../core/blocks.ts";
import { decimal, type Estimate } from "../../../core/estimate.ts";
import { capital } from "../../../core/words.ts";
import type { Kept, Sample } from "../evaluation/sample.ts";
import { UNITS } from "../options.ts";
import type { Plan } from "../plan.ts";
import { tableOne } from "./table-one.ts";

const MOST_DOUBTS = 2000;

/** In the horizon's unit. */
export function medianText(sample: Sample, median: Estimate): string {
  const { horizon, options } = sample.plan;
  const shown = (value: number | undefined): string =>
    value === undefined
      ? "not reached"
      : decimal((value * UNITS[options.time.unit ?? "days"]) / UNITS[horizon.unit], 1);
  if (median.defined && median.low === undefined) return shown(median.value);
  return median.defined ? `${shown(median.value)} (${shown(median.low)} to ${shown(median.high)})` : "not reached";
}

export function cohortSection(
  { options, horizon }: Plan,
  patients: readonly Kept[],
  samples: readonly Sample[],
): Section {
  const counts = ["patients", "events", "events_by_horizon", "no_event_by_horizon", "censored_before_horizon"];
  const model = options["risk-model"];
  const all = [...options.variables, ...options.adjust, ...(typeof model === "object" ? model.variables : [])];
  const isNew = (_: unknown, i: number): boolean => all.findIndex(({ column }) => column === all[i]?.column) === i;
  const described = patients.map(({ group, values, covariates, modelled = [] }) => ({
    group,
    values: [...values, ...covariates, ...modelled].filter(isNew),
  }));
  const outcomes: Block = {
    kind: "table",
    title: "Outcomes",
    caption:
      "Median follow-up is by reverse Kaplan–Meier, with its 95% interval. A competing event by the horizon counts as no event.",
    head: [
      "Endpoint",
      "Patients",
      "Events",
      `Event by ${horizon.text}`,
      "No event by then",
      "Censored before",
      `Median follow-up (${horizon.unit})`,
    ],
    rows: samples.map((sample) => [
      capital(sample.endpoint.name),
      ...counts.map((metric) => sample.value(undefined, metric)),
      medianText(sample, sample.estimate(undefined, "median_follow_up")),
    ]),
  };
  return {
    title: "The cohort",
    blocks: samples.length === 0 ? [] : [tableOne(all.filter(isNew), described), outcomes],
  };
}

export function doubtSection({ endpoints }: Plan, patients: readonly Kept[]): Section {
  const rows = patients
    .toSorted((a, b) => a.row - b.row)
    .flatMap(({ row, id, observed }) =>
      observed.flatMap(({ doubts }, e) =>
        doubts.map(({ kind, detail }) => [String(row), id, at(endpoints, e).name, `${capital(kind)}. ${detail}`]),
      ),
    );
  const table: Block = {
    kind: "table",
    title: `Rows whose outcomes are missing or doubtful (${rows.length})`,
    caption: `${rows.length > MOST_DOUBTS ? `These are the first ${MOST_DOUBTS}. ` : ""}predictions.csv has each under outcome_note.`,
    head: ["Row", "Patient", "Endpoint", "What is odd, and what was done"],
    rows: rows.slice(0, MOST_DOUBTS),
    searchable: true,
  };
  return { title: "Outcomes to check", blocks: rows.length > 0 ? [table] : [] };
}

/** How far each arm's score moves, on average, when a variable or group is left out. */
export function influenceSection({ systems, endpoints }: Plan, patients: readonly Kept[]): Section {
  const blocks = systems.flatMap(({ name }, i): Block[] => {
    const moves = endpoints.map((_, e) =>
      patients
        .map(({ said }) => at(at(said, i), e))
        .flatMap((call) => (call.status === "ok" && call.influence ? [call.influence] : [])),
    );
    const groups = Object.keys(moves.flat()[0] ?? {});
    const mean = (all: (typeof moves)[number], group: string, of: (move: number) => number): number =>
      all.reduce((sum, own) => sum + of(own[group] ?? 0), 0) / all.length;
    groups.sort((a, b) => mean(moves.flat(), b, Math.abs) - mean(moves.flat(), a, Math.abs));
    const table: Block = {
      kind: "table",
      title: `What moves the score of ${name}`,
      caption:
        "The score with a variable minus the score without it: its mean size over the patients, and its mean. This describes the model, not the disease, and variables that overlap hide each other.",
      head: ["Left out", ...endpoints.flatMap(({ name }) => [`${name}: size`, `${name}: mean`])],
      rows: groups.map((group) => [
        group,
        ...moves.flatMap((all) =>
          [Math.abs, Number].map((of) => (all.length > 0 ? decimal(mean(all, group, of), 3) : "–")),
        ),
      ]),
    };
    return groups.length > 0 ? [table] : [];
  });
  return { title: "What the scores rest on", blocks };
}
