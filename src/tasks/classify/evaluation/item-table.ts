import { at } from "../../../core/at.ts";
import type { Cell, Section } from "../../../core/evaluation.ts";
import { clipped, counted } from "../../../core/words.ts";
import { isExact } from "../../../stats/f1.ts";
import { isScored } from "../systems.ts";
import type { PredictedRow } from "../types.ts";
import { contenders } from "./pools.ts";
import { type Design, matched } from "./tally.ts";

const MOST_ITEMS = 500;
const MOST_CELLS = 8000;
const TEXT_LENGTH = 2500;

/** Keeps the items that are most disagreed on, in bounded memory. */
export class ItemTable {
  readonly #design: Design;
  readonly #arms: readonly number[];
  readonly #most: number;
  #kept: { disagreement: number; cells: Cell[] }[] = [];
  #floor = -1;
  #total = 0;

  constructor(design: Design) {
    this.#design = design;
    this.#arms = contenders(design);
    this.#most = Math.min(MOST_ITEMS, Math.ceil(MOST_CELLS / this.#arms.length));
  }

  add({ item, arms }: PredictedRow): void {
    this.#total += 1;
    const { options } = this.#design;
    const gold = item.gold?.labels;
    const said = this.#arms.map((i) => at(arms, i));
    const tones = said.map((answer) => {
      if (answer.status !== "ok") return "wrong";
      if (!gold) return undefined;
      const sets = matched(gold, answer.labels, options.match);
      return isExact(sets) ? "right" : sets.predicted?.some((label) => sets.gold.includes(label)) ? "partly" : "wrong";
    });
    const disagreement = gold
      ? tones.reduce((sum, tone) => sum + (tone === "wrong" ? 2 : tone === "partly" ? 1 : 0), 0)
      : 1 - 1 / new Set(said.map((answer) => (answer.status === "ok" ? answer.labels[0] : answer))).size;
    if (disagreement <= this.#floor) return;

    const list = (labels: readonly string[]): string => clipped(labels.join("; "), 200) || "(no label)";
    const answers = said.map((answer, i): Cell => {
      const text =
        answer.status === "ok"
          ? list(answer.labels) + (answer.via ? ` (via ${list(answer.via)})` : "")
          : `${answer.status}: ${clipped(answer.reason, 200)}`;
      const tone = tones[i];
      return tone ? { text, tone } : text;
    });
    const cells: Cell[] = [
      clipped(item.id, 200),
      ...(options.data.group ? [clipped(item.group ?? "", 200)] : []),
      ...(options.data.text ? [{ text: clipped(item.input.text, TEXT_LENGTH), tone: "long" } as const] : []),
      ...(isScored(options) ? [gold ? list(gold) : "(blank)"] : []),
      ...answers,
    ];
    if (this.#kept.push({ disagreement, cells }) > 2 * this.#most)
      this.#floor = this.#trim().at(-1)?.disagreement ?? -1;
  }

  #trim(): { disagreement: number; cells: Cell[] }[] {
    this.#kept = this.#kept.sort((a, b) => b.disagreement - a.disagreement).slice(0, this.#most);
    return this.#kept;
  }

  section(): Section {
    const { options, systems } = this.#design;
    const rows = this.#trim().map(({ cells }) => cells);
    const scored = isScored(options);
    const head = ["Id", options.data.group, options.data.text && "Text", scored && "Gold"].filter(
      (name) => typeof name === "string",
    );
    const caption =
      (scored ? "✓ matches the expert, ~ matches in part and ✗ doesn't match. " : "") +
      (rows.length < this.#total
        ? `${rows.length} of ${counted(this.#total, "item")} are shown; predictions.csv has all.`
        : "");
    const names = this.#arms.map((i) => at(systems, i).name);
    return {
      title: "Items",
      blocks: [
        { kind: "table", title: "Disagreements first", caption, head: [...head, ...names], rows, searchable: true },
      ],
    };
  }
}
