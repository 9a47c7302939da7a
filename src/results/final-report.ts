// What the report says of the final data: how much was checked, and how much is still wrong.
import { at } from "../core/at.ts";
import type { Cell, TableBlock } from "../core/blocks.ts";
import { type Estimate, shareText } from "../core/estimate.ts";
import type { Evaluation, Metric } from "../core/evaluation.ts";
import type { PredictionRecord } from "../core/item.ts";
import { silent } from "../core/listener.ts";
import type { Review } from "../core/review.ts";
import { counted, listed } from "../core/words.ts";
import { rangeFault } from "../fields/breaches.ts";
import { titleOfField } from "../fields/values.ts";
import { Audit } from "../review/audit.ts";
import { auditVerdict, targetText } from "../review/audit-words.ts";
import { isChecked, isCorrected } from "../review/checking.ts";
import { applies, FinalData, type FinalValue, type Proposed } from "../review/final-data.ts";
import type { People } from "../review/people.ts";
import type { StoredDataset, StoredRun } from "./stored-run.ts";

/** The arm under which metrics.csv has them. */
const FINAL = "final-data";

/** Gathers a data set's proposals as its rows are decided. */
export class Proposals {
  readonly #byId = new Map<string, Proposed["proposals"]>();
  readonly #dataset: StoredDataset;

  constructor(dataset: StoredDataset) {
    this.#dataset = dataset;
  }

  add(id: string, records: readonly PredictionRecord[]): void {
    const { review } = this.#dataset.task;
    if (review.proposals) this.#byId.set(id, review.proposals(records.filter(({ arm }) => arm === review.arm)));
  }

  /** Only a form's finished run has any. */
  finalData(): FinalData | undefined {
    if (this.#byId.size === 0 || !this.#dataset.finished) return undefined;
    return new FinalData(
      Array.from(this.#dataset.stored(), ({ item: { id, gold } }) => ({
        item: { id, gold },
        proposals: this.#byId.get(id) ?? [],
      })),
    );
  }
}

/** Decides a stored data set's items for their final data alone. */
export function finalDataOf(
  run: StoredRun,
  index: number,
): { data: FinalData; review: Review; recordsOf(id: string): PredictionRecord[] } | undefined {
  const dataset = at(run.datasets({ soFar: false, listener: silent }), index);
  const [{ task }, proposals, records] = [dataset, new Proposals(dataset), new Map<string, PredictionRecord[]>()];
  for (const row of task.review.proposals ? dataset.decided() : []) {
    const own = task.records(row).filter(({ arm }) => arm === task.review.arm);
    records.set(row.item.id, own);
    proposals.add(row.item.id, own);
  }
  const data = proposals.finalData();
  return data && { data, review: task.review, recordsOf: (id) => records.get(id) ?? [] };
}

const count = (values: readonly FinalValue[], holds: (value: FinalValue) => boolean): number =>
  values.filter(holds).length;
const isPeoples = ({ standing }: FinalValue): boolean => standing?.final !== undefined;

/** A value that was out of range has changed from a blank, even if it is confirmed. */
const isChanged = (own: FinalValue): boolean =>
  isCorrected(own) || rangeFault(own.field, own.proposal.value) !== undefined;

function breachNotice(values: readonly FinalValue[]): string[] {
  const open = values.filter((own) => own.breach !== undefined && !isChecked(own));
  const blanked = count(open, ({ blank }) => blank === "out of range");
  const places = listed(
    open.map(({ id, field }) => `${field.name} of ${id}`),
    5,
  );
  const effect = blanked > 0 ? ` Of those, the final data leave ${blanked} blank until a person has checked them.` : "";
  return open.length > 0
    ? [
        `The form's ranges, branching or checks are broken by ${counted(open.length, "value")} (${places}), which come first in checking.${effect}`,
      ]
    : [];
}

function methodsOf(values: readonly FinalValue[], audit: Audit | undefined, { trail }: People): string {
  const [checked, blind] = [values.filter(isChecked), count(values, (own) => isPeoples(own) && !isChecked(own))];
  const reviewers = new Set(checked.flatMap(({ standing }) => standing?.corrections.map(({ by }) => by) ?? []));
  const order = trail.some(({ judgement }) => judgement.via === "checking") ? ", starting with the least sure," : "";
  const { audited = 0, wrong = 0, error } = audit?.summary() ?? {};
  const percentOf = (value = 0): string => shareText({ defined: true, value });
  return [
    checked.length > 0 &&
      `Of the ${counted(values.length, "value")} that applied, ${counted(reviewers.size, "reviewer")} checked ${checked.length.toLocaleString("en-US")} against the text${order} with the model's answer in sight, and changed ${count(checked, isChanged)}${blind > 0 ? `; another ${blind} were abstracted without it` : ""}.`,
    audit &&
      error?.defined &&
      `Those include a random audit of ${counted(audited, "value")}, of which ${wrong} ${wrong === 1 ? "was" : "were"} wrong and corrected. The share of the final data that is still wrong is estimated at ${percentOf(error.value)} (95% confidence interval ${percentOf(error.low)} to ${percentOf(error.high)}; target ${targetText(audit.target)}). Values were drawn singly and without replacement from all documents, and the interval is a confidence sequence (Waudby-Smith and Ramdas 2020), which holds whenever the audit is stopped${audit.round > 1 ? ` and allows for the ${counted(audit.round - 1, "earlier audit")}` : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function withFinalData(
  evaluation: Evaluation,
  data: FinalData,
  { people, task }: StoredDataset,
  seed: number,
): Evaluation {
  const all = data.under(people);
  const [values, audit] = [all.filter(applies), Audit.of(data, people, all, seed)];
  const parts = [undefined, ...people.asking.fields].map((field) => ({
    field,
    own: field ? values.filter((value) => value.field.name === field.name) : values,
    summary: audit?.isOutdated ? undefined : audit?.summary(field),
  }));
  const metrics = parts.flatMap(({ field, summary }): Metric | [] =>
    summary
      ? { arm: FINAL, label: field?.name, metric: "residual_error", estimate: summary.error, n: summary.audited }
      : [],
  );
  const errorCell = (error: Estimate): Cell => (error.defined ? { share: error } : "–");
  const table: TableBlock = {
    kind: "table",
    title: "The final data",
    caption: "They have people's values, and the model's elsewhere. Values that don't apply are not counted.",
    head: [
      "Field",
      "Values",
      "From a person",
      "Not as the model had it",
      ...(metrics.length > 0 ? ["Audited", "Wrong", "Still wrong"] : []),
    ],
    rows: parts.map(({ field, own, summary }) => [
      field ? titleOfField(field) : "All",
      own.length,
      count(own, isPeoples),
      count(own, isCorrected),
      ...(summary ? [summary.audited, summary.wrong, errorCell(summary.error)] : []),
    ]),
  };
  const checked = count(values, isChecked);
  const unaudited = `People have checked ${checked} of ${counted(values.length, "value")}. To learn how many are still wrong, audit a random sample (“Audit” in the app, or coldread sheet --audit 200).`;
  const standing = audit ? [auditVerdict(audit, audit.summary())] : checked > 0 ? [unaudited] : [];
  return {
    ...evaluation,
    files: task.dataFiles?.(data.rowsUnder(people)) ?? [],
    metrics: [...evaluation.metrics, ...metrics],
    verdict: [...standing, ...breachNotice(all), ...evaluation.verdict],
    evidence: [...(standing.length > 0 ? [table] : []), ...evaluation.evidence],
    methods: `${evaluation.methods} ${methodsOf(values, audit, people)}`.trim(),
  };
}
