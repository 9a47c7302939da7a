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

/** A statistic in the real sample, and in each resample. */
export interface Sampled {
  readonly value: number;
  readonly draws: Float64Array;
}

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
  | string
  | number
  | Estimate
  | { readonly share: Estimate }
  | { readonly text: string; readonly tone: "right" | "partly" | "wrong" | "long" };

export interface TableBlock {
  readonly kind: "table";
  readonly title: string;
  readonly caption?: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  readonly searchable?: boolean;
  /** Whether it is a manuscript's Table 1. */
  readonly isFirst?: true;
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

/** An estimate, and another value to be marked beside it. */
interface Marked {
  readonly estimate: Estimate;
  readonly ring?: number | undefined;
}

export interface BarsBlock extends Figure {
  readonly kind: "bars";
  readonly axis: string;
  /** For shares, whose axis ends where they do. */
  readonly percent?: true;
  /** Bars of one series share a colour. One with no series is grey, as a baseline is. */
  readonly bars: readonly (Marked & { readonly label: string; readonly series?: number | undefined })[];
}

export interface HeatMapBlock extends Figure {
  readonly kind: "heat-map";
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** `shade` runs from 0 to 1. */
  readonly cells: readonly (readonly ({ readonly shade: number; readonly text: string } | undefined)[])[];
}

/** Step curves of shares over time, with bands and numbers at risk. */
export interface CurvesBlock extends Figure {
  readonly kind: "curves";
  readonly x: string;
  readonly y: string;
  /** Where the curves start, where time ends, and a time to mark. */
  readonly start: 0 | 1;
  readonly end: number;
  readonly horizon: number;
  readonly ticks: readonly number[];
  readonly notes: readonly string[];
  readonly banded: boolean;
  readonly series: readonly {
    readonly label: string;
    /** Which colour it has. By default, that of its place. */
    readonly style?: number;
    readonly steps: readonly Readonly<Record<"time" | "value" | "low" | "high" | "censored", number>>[];
    /** At each tick. */
    readonly atRisk: readonly number[];
  }[];
}

export interface Axis {
  readonly label: string;
  readonly domain: readonly [number, number];
  readonly ticks?: readonly number[];
  readonly percent?: true;
}

export interface LinesBlock extends Figure {
  readonly kind: "lines";
  readonly x: Axis;
  readonly y: Axis;
  /** Makes it square, with the line on which x is y. */
  readonly diagonal?: true;
  readonly series: readonly {
    readonly label: string;
    /** Marks each point. */
    readonly dotted?: true;
    /** Grey, as a baseline is. */
    readonly quiet?: boolean;
    readonly points: readonly {
      readonly x: number;
      readonly value: number;
      readonly low?: number | undefined;
      readonly high?: number | undefined;
    }[];
  }[];
}

/** Shares in each group, with a panel for each label. */
export interface PanelsBlock extends Figure {
  readonly kind: "panels";
  readonly groups: readonly string[];
  /** Whether the groups are years, or periods such as 2015–2018, in their order. */
  readonly overTime: boolean;
  /** What the points are, and the rings. */
  readonly keys: readonly string[];
  readonly panels: readonly { readonly title: string; readonly points: readonly Marked[] }[];
}

/** Steps down a page. Each has a box of lines, and beside that what leaves at this step. */
export interface FlowBlock extends Figure {
  readonly kind: "flow";
  readonly steps: readonly {
    readonly phase: string;
    readonly box: readonly string[];
    readonly aside: readonly string[];
    readonly besides?: readonly string[];
  }[];
}

/** A row with no ratio is a reference level. */
export interface ForestBlock extends Figure {
  readonly kind: "forest";
  readonly rows: readonly { readonly heading: string; readonly label: string; readonly ratio: Estimate | undefined }[];
}

export type FigureBlock = ForestBlock | FlowBlock | BarsBlock | HeatMapBlock | CurvesBlock | LinesBlock | PanelsBlock;

/** A stretch of a card's text, in UTF-16 offsets. Marks may overlap. */
export interface Mark {
  readonly start: number;
  readonly end: number;
  readonly tone: "plain" | "evidence" | "right" | "missed" | "spurious";
  readonly label: string;
}

export interface Card {
  readonly title: string;
  readonly footer?: string;
  /** A small table that stays beside the parts. */
  readonly beside?: Pick<TableBlock, "head" | "rows">;
  readonly parts: readonly {
    /** Stands out before the label. */
    readonly heading?: string;
    readonly label: string;
    readonly text: string;
    readonly marks?: readonly Mark[];
    readonly folded?: boolean;
    /** For many short lines. */
    readonly columns?: boolean;
  }[];
}

export interface CardsBlock {
  readonly kind: "cards";
  readonly title: string;
  readonly caption: string;
  readonly cards: readonly Card[];
  /** Each is printed on a page of its own. */
  readonly paged?: boolean;
}

export type Block =
  | { readonly kind: "text"; readonly text: string; readonly alarm?: true }
  | { readonly kind: "points"; readonly points: readonly string[] }
  | { readonly kind: "verbatim"; readonly title: string; readonly text: string }
  | TableBlock
  | CardsBlock
  | FigureBlock;

export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

/** A score that can be averaged over the data sets that have it. */
export interface Headline {
  readonly metric: string;
  readonly title: string;
  /** The least that it can be. The most is 1. */
  readonly floor: 0 | -1;
  /** How many items it rests on. */
  readonly n: number;
  /** By the name of the arm or baseline. */
  readonly scores: ReadonlyMap<string, Sampled>;
}

/** A CSV file, its heading first, or a file of another kind. One that is for people opens in Excel as it should, and the others in R. */
export type DataFile = { readonly name: string; readonly notice?: string | undefined } & (
  | { readonly rows: readonly (readonly (string | number | undefined)[])[]; readonly isForPeople?: true }
  | { readonly ending: "ris" | "json" | "docx"; readonly parts: readonly (string | Uint8Array)[] }
);

export interface Evaluation {
  /** Empty without gold. */
  readonly headlines: readonly Headline[];
  /** What kind of data set this is, beside the tags that a study gives it. */
  readonly tags: Readonly<Record<string, string>>;
  readonly metrics: readonly Metric[];
  /** What a reader has to know before any number, such as that an arm is useless. They come before the verdict. */
  readonly alarms?: readonly string[];
  /** What was found, in plain sentences, and the one figure that shows it. */
  readonly found: readonly string[];
  readonly figure?: FigureBlock | undefined;
  /** How far to trust that, and the few blocks that show it. No section repeats a figure that these two have. */
  readonly verdict: readonly string[];
  readonly evidence: readonly Block[];
  /** The one table to print when a run ends. */
  readonly summary: TableBlock;
  /** The details, which are folded. */
  readonly sections: readonly Section[];
  /** The table of items, which comes after the funnel. */
  readonly items: Section;
  /** The task's sentences for a paper's methods. */
  readonly methods: string;
  /** What a finished run writes beside the report. */
  readonly files?: readonly DataFile[];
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

/** A ratio gets more decimals where two would show nothing of its interval. */
export function ratioText(ratio: Estimate): string {
  const width = ratio.defined ? (ratio.high ?? 1) - (ratio.low ?? 0) : 1;
  return estimateText(ratio, Math.min(6, Math.max(2, Math.ceil(0.5 - Math.log10(width)))));
}

/** `9.6% (6.1% to 14%)`. A share gets a decimal only where it is small. */
export function shareText(share: Estimate): string {
  if (!share.defined) return "undefined";
  const [value, low, high] = [share.value, share.low, share.high].map((part) => {
    const isRound = part === undefined || part === 0 || part === 1 || (part >= 0.0995 && part < 0.995);
    return part === undefined
      ? undefined
      : `${decimal(100 * part, isRound ? 0 : part < 0.001 || part > 0.999 ? 2 : 1)}%`;
  });
  return low === undefined || high === undefined || share.low === share.high
    ? `${value}`
    : `${value} (${low} to ${high})`;
}

export function pText(p: Estimate): string {
  return !p.defined ? "–" : p.value < 0.001 ? "<0.001" : p.value.toFixed(3);
}

export const pClause = (p: Estimate): string => `p = ${pText(p)}`.replace("= <", "< ");

export function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "number") return cell.toLocaleString("en-US");
  if ("share" in cell) return shareText(cell.share);
  return "text" in cell ? cell.text : estimateText(cell);
}
