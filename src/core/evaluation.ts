/** A statistic with its 95% interval, or the reason that it has no value. Counts and p-values have no interval. */
export type Estimate =
  | {
      readonly defined: true;
      readonly value: number;
      readonly low?: number | undefined;
      readonly high?: number | undefined;
      readonly note?: string | undefined;
    }
  | { readonly defined: false; readonly reason: string };

/** A row of `metrics.csv`, but for its data set. */
export interface Metric {
  readonly arm: string;
  readonly versus?: string | undefined;
  readonly endpoint?: string | undefined;
  readonly group?: string | undefined;
  readonly label?: string | undefined;
  readonly metric: string;
  readonly estimate: Estimate;
  readonly n: number;
  readonly note?: string | undefined;
}

export type Cell =
  string | number | Estimate | { readonly text: string; readonly tone: "right" | "partly" | "wrong" | "long" };

export interface TableBlock {
  readonly kind: "table";
  readonly title: string;
  readonly caption?: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  readonly searchable?: boolean;
  /** Shown only when the reader opens it. */
  readonly folded?: boolean;
}

interface Figure {
  /** The stem of its files in `figures/`. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  readonly folded?: boolean;
}

export interface BarsBlock extends Figure {
  readonly kind: "bars";
  readonly axis: string;
  /** Bars of one series share a colour. One with no series is grey, as a baseline is. */
  readonly bars: readonly {
    readonly label: string;
    readonly estimate: Estimate;
    readonly series?: number | undefined;
  }[];
}

export interface HeatMapBlock extends Figure {
  readonly kind: "heat-map";
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** `shade` runs from 0 to 1. */
  readonly cells: readonly (readonly ({ readonly shade: number; readonly text: string } | undefined)[])[];
}

export type Block =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "verbatim"; readonly title: string; readonly text: string }
  | TableBlock
  | BarsBlock
  | HeatMapBlock;

export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export interface Evaluation {
  readonly metrics: readonly Metric[];
  /** Plain sentences that say what the numbers show. */
  readonly verdict: readonly string[];
  /** The one table to print when a run ends. */
  readonly summary: TableBlock;
  readonly sections: readonly Section[];
  /** The table of items, which comes after the funnel. */
  readonly items: Section;
  /** The task's sentences for a paper's methods. */
  readonly methods: string;
}

export function decimal(value: number, digits = 2): string {
  return value
    .toFixed(digits)
    .replace(/^-(?=0\.0*$)/, "")
    .replace("-", "−");
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `0.62 (0.56 to 0.68)`. */
export function estimateText(estimate: Estimate, digits = 2): string {
  if (!estimate.defined) return "undefined";
  const { value, low, high } = estimate;
  const interval =
    low === undefined || high === undefined ? "" : ` (${decimal(low, digits)} to ${decimal(high, digits)})`;
  return decimal(value, digits) + interval;
}

export function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "number") return cell.toLocaleString("en-US");
  return "text" in cell ? cell.text : estimateText(cell);
}
