import { at } from "../../../core/at.ts";
import type { Card, Mark, Section } from "../../../core/blocks.ts";
import { offsetsOf } from "../../../core/units.ts";
import { clipped, counted } from "../../../core/words.ts";
import { transcriptParts } from "../../../reasoning/describe.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { WorstFirst } from "../../../scoring/worst-first.ts";
import type { Design } from "../evaluation/coded-spans.ts";
import type { Entity, Gold, PredictedRow } from "../types.ts";

const MOST_CARDS = 100;
/** Over all cards and arms. */
const MOST_TEXTS = 240;
const TEXT_LENGTH = 5000;
/** With more arms, each but the first is folded away. */
const OPEN_ARMS = 2;

/** Keeps the texts with the most mistakes, with their entities marked. */
export class MarkedTexts {
  readonly #design: Design;
  readonly #cards: WorstFirst<Card>;
  #scored = false;

  constructor(design: Design) {
    this.#design = design;
    this.#cards = new WorstFirst(Math.min(MOST_CARDS, Math.ceil(MOST_TEXTS / contenders(design).length)));
  }

  add({ item: { id, group, input, gold }, arms }: PredictedRow): void {
    this.#scored ||= gold !== undefined;
    const { toUtf16 } = offsetsOf(input.text);
    const judged = contenders(this.#design).map((i) => {
      const said = at(arms, i);
      return {
        name: at(this.#design.systems, i).name,
        said,
        marks: marksOf(said.status === "ok" ? said.entities : [], gold),
      };
    });
    const mistakes = judged
      .flatMap(({ marks }) => marks)
      .filter(({ tone }) => tone === "missed" || tone === "spurious");
    this.#cards.add(mistakes.length, () => ({
      title: clipped(group === undefined ? id : `${id} (${group})`, 200),
      parts: judged.flatMap(({ name, said, marks }, i) => {
        const count = (wanted: Mark["tone"]): number => marks.filter(({ tone }) => tone === wanted).length;
        const counts = gold
          ? `${count("right")} right, ${count("missed")} missed, ${count("spurious")} spurious`
          : counted(marks.length, "entity", "entities");
        const ending =
          said.status !== "ok"
            ? ` (${said.status}: ${clipped(said.reason, 300)})`
            : said.looped
              ? " (stopped for repeating itself)"
              : "";
        return [
          {
            label: `${name}: ${counts}${ending}`,
            text: clipped(input.text, TEXT_LENGTH),
            marks: marks.map((mark) => ({ ...mark, start: toUtf16(mark.start), end: toUtf16(mark.end) })),
            folded: i > 0 && judged.length > OPEN_ARMS,
          },
          ...transcriptParts(name, (said.status === "ok" && said.transcripts) || []),
        ];
      }),
    }));
  }

  section(): Section {
    const cards = this.#cards.entries();
    const caption = [
      this.#scored &&
        "✓ with a solid line is right, a dashed line was missed, and ✗ with a wavy line is spurious. A span of the wrong type or length is both missed and spurious.",
      cards.length < this.#cards.total && `${cards.length} of ${counted(this.#cards.total, "text")} are shown.`,
      `Texts are cut at ${counted(TEXT_LENGTH, "character")}. predictions.jsonl has every entity.`,
    ]
      .filter(Boolean)
      .join(" ");
    return {
      title: "Entities in their texts",
      blocks: [{ kind: "cards", title: this.#scored ? "The most mistakes first" : "In input order", caption, cards }],
    };
  }
}

function marksOf(entities: readonly Entity[], gold: Gold | undefined): Mark[] {
  const keyOf = ({ start, end, type }: Entity): string => `${start} ${end} ${type}`;
  const [truth, said] = [new Set(gold?.map(keyOf)), new Set(entities.map(keyOf))];
  const mark = ({ start, end, type }: Entity, tone: Mark["tone"]): Mark => ({ start, end, tone, label: type });
  return [
    ...entities.map((entity) =>
      mark(entity, gold === undefined ? "plain" : truth.has(keyOf(entity)) ? "right" : "spurious"),
    ),
    ...(gold ?? []).filter((entity) => !said.has(keyOf(entity))).map((entity) => mark(entity, "missed")),
  ];
}
