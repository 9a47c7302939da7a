import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { EVENT, type Outcome } from "../../../stats/survival/outcome.ts";
import type { Plan, PlannedEndpoint } from "../plan.ts";
import type { Datum, Observed, Reading, Silence } from "../types.ts";

/** What the evaluation keeps of a patient. */
export interface Kept {
  readonly id: string;
  readonly group: string | undefined;
  readonly row: number;
  readonly values: readonly Datum[];
  readonly features: readonly (readonly Datum[])[];
  readonly covariates: readonly Datum[];
  readonly modelled?: readonly Datum[] | undefined;
  readonly observed: readonly Observed[];
  /** By system, and then by endpoint. */
  readonly said: readonly (readonly (Omit<Reading, "rationale" | "transcript"> | Silence)[])[];
}

export interface Member extends Pick<Kept, "id" | "group" | "values" | "features" | "covariates"> {
  readonly outcome: Outcome;
  /** By system. */
  readonly calls: readonly (Reading | undefined)[];
}

type Where = Partial<Pick<Metric, "versus" | "group" | "label" | "note">>;

/** The patients who have an outcome for one endpoint, and the metrics that are found from them. */
export class Sample {
  readonly plan: Plan;
  readonly endpoint: PlannedEndpoint;
  readonly members: readonly Member[];
  readonly metrics: Metric[] = [];

  constructor(plan: Plan, place: number, patients: readonly Kept[]) {
    this.plan = plan;
    this.endpoint = at(plan.endpoints, place);
    this.members = patients.flatMap(({ observed, said, ...patient }) => {
      const { outcome } = at(observed, place);
      const calls = said.map((own) => at(own, place)).map((call) => (call.status === "ok" ? call : undefined));
      return outcome ? [{ ...patient, outcome, calls }] : [];
    });
  }

  /** The places of the systems that said something of someone. */
  get systems(): number[] {
    return [...this.plan.systems.keys()].filter((i) => this.members.some(({ calls }) => calls[i]));
  }

  /** Those whom all of these systems gave a call. */
  inAll(...systems: number[]): Member[] {
    return this.members.filter(({ calls }) => systems.every((i) => calls[i]));
  }

  /** The cohort itself has no name. */
  nameOf(system: number | undefined): string {
    return system === undefined ? "" : at(this.plan.systems, system).name;
  }

  add(system: number | undefined, metric: string, value: Estimate | number, n: number, where: Where = {}): void {
    const estimate = typeof value === "number" ? ({ defined: true, value } as const) : value;
    this.metrics.push({ arm: this.nameOf(system), endpoint: this.endpoint.name, metric, estimate, n, ...where });
  }

  find(system: number | undefined, metric: string, { versus, group, label }: Where = {}): Metric | undefined {
    const arm = this.nameOf(system);
    return this.metrics.find(
      (row) =>
        row.metric === metric && row.arm === arm && row.versus === versus && row.group === group && row.label === label,
    );
  }

  estimate(system: number | undefined, metric: string, where?: Where): Estimate {
    return this.find(system, metric, where)?.estimate ?? lacking("It was not computed.");
  }

  /** NaN where it is undefined. */
  value(system: number | undefined, metric: string, where?: Where): number {
    const estimate = this.estimate(system, metric, where);
    return estimate.defined ? estimate.value : Number.NaN;
  }
}

export const lacking = (reason: string): Estimate => ({ defined: false, reason });

export const competes = ({ endpoint }: Sample): boolean => endpoint.competing !== undefined;

export const withRisk = (members: readonly Member[], system: number, risk: string): Member[] =>
  members.filter(({ calls }) => calls[system]?.risk === risk);

export const eventsIn = (members: readonly Member[]): number =>
  members.filter(({ outcome }) => outcome.status === EVENT).length;

export const highsOf = (members: readonly Member[], system: number): number[] =>
  members.map(({ calls }) => Number(calls[system]?.risk === "high"));

/** Undefined unless every one has a score. */
export function scoresOf(members: readonly Member[], system: number): number[] | undefined {
  const scores = members.flatMap(({ calls }) => calls[system]?.score ?? []);
  return scores.length === members.length ? scores : undefined;
}

export const NO_SCORES = "The model has no score for some or all patients; see its balanced accuracy.";
