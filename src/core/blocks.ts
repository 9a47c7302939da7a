// The tables, figures and cards that a report is made of.
import { type Estimate, estimateText, shareText } from "./estimate.ts";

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

export function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "number") return cell.toLocaleString("en-US");
  if ("share" in cell) return shareText(cell.share);
  return "text" in cell ? cell.text : estimateText(cell);
}
