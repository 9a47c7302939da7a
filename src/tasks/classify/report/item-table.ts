import { at } from "../../../core/at.ts";
import type { Block, Card, Cell, Section } from "../../../core/blocks.ts";
import { clipped, counted } from "../../../core/words.ts";
import { transcriptParts } from "../../../reasoning/describe.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { WorstFirst } from "../../../scoring/worst-first.ts";
import { isExact } from "../../../stats/f1.ts";
import { type Design, matched } from "../evaluation/coded-labels.ts";
import type { PredictedRow } from "../types.ts";
import { goldLabels } from "../types.ts";

const MOST_ITEMS = 500;
const MOST_CELLS = 8000;
const MOST_CARDS = 40;
const TEXT_LENGTH = 2500;

/** Keeps the items that are most disagreed on, in bounded memory. */
export class ItemTable {
  readonly #design: Design;
  readonly #arms: readonly number[];
  readonly #rows: WorstFirst<Cell[]>;
  readonly #cards = new WorstFirst<Card>(MOST_CARDS);

  constructor(design: Design) {
    this.#design = design;
    this.#arms = contenders(design);
    this.#rows = new WorstFirst(Math.min(MOST_ITEMS, Math.ceil(MOST_CELLS / this.#arms.length)));
  }

  add({ item, arms }: PredictedRow): void {
    const { options, systems } = this.#design;
    const gold = goldLabels(item);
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

    const list = (labels: readonly string[]): string => clipped(labels.join("; "), 200) || "(no label)";
    const answers = (): Cell[] =>
      said.map((answer, i): Cell => {
        const text =
          answer.status === "ok"
            ? list(answer.labels) + (answer.via ? ` (via ${list(answer.via)})` : "")
            : `${answer.status}: ${clipped(answer.reason, 200)}`;
        const tone = tones[i];
        return tone ? { text, tone } : text;
      });
    this.#rows.add(disagreement, () => [
      clipped(item.id, 200),
      ...(options.data.group ? [clipped(item.group ?? "", 200)] : []),
      ...(options.data.text ? [{ text: clipped(item.input.text, TEXT_LENGTH), tone: "long" } as const] : []),
      ...(this.#design.context.judged.isScored ? [gold ? list(gold) : "(blank)"] : []),
      ...answers(),
    ]);
    const transcripts = said.map((answer) => (answer.status === "ok" && answer.transcript ? [answer.transcript] : []));
    if (transcripts.flat().length === 0) return;
    this.#cards.add(disagreement, () => ({
      title: clipped(item.id, 200),
      parts: [
        { label: "Text", text: clipped(item.input.text, TEXT_LENGTH) },
        ...(gold ? [{ label: "Expert", text: list(gold) }] : []),
        ...transcripts.flatMap((own, i) => transcriptParts(at(systems, at(this.#arms, i)).name, own)),
      ],
    }));
  }

  section(): Section {
    const { options, systems } = this.#design;
    const rows = this.#rows.entries();
    const scored = this.#design.context.judged.isScored;
    const head = ["Id", options.data.group, options.data.text && "Text", scored && "Expert"].filter(
      (name) => typeof name === "string",
    );
    const caption =
      (scored ? "✓ matches the expert, ~ matches in part and ✗ doesn't match. " : "") +
      (rows.length < this.#rows.total
        ? `${rows.length} of ${counted(this.#rows.total, "item")} are shown; table.csv has all.`
        : "");
    const names = this.#arms.map((i) => at(systems, i).name);
    const cards = this.#cards.entries();
    const reasoning: Block = {
      kind: "cards",
      title: "Reasoning and retrieved passages",
      caption: `${cards.length} of ${counted(this.#cards.total, "item")}, disagreements first; predictions.jsonl has all.`,
      cards,
    };
    return {
      title: "The items and their labels",
      blocks: [
        {
          kind: "table",
          title: scored || names.length > 1 ? "Disagreements first" : "In the file's order",
          caption,
          head: [...head, ...names],
          rows,
          searchable: true,
        },
        ...(cards.length > 0 ? [reasoning] : []),
      ],
    };
  }
}
