import { at } from "../../../core/at.ts";
import type { Card, Cell, Mark, Section } from "../../../core/blocks.ts";
import { decimal } from "../../../core/estimate.ts";
import { clipped, counted } from "../../../core/words.ts";
import { DOESNT_APPLY } from "../../../fields/field.ts";
import { isSame } from "../../../fields/types.ts";
import { textOf } from "../../../fields/values.ts";
import { goldIn } from "../../../review/people.ts";
import type { Design } from "../evaluation/measure.ts";
import { type Filled, type PredictedRow, textsOf } from "../types.ts";
import { nounOf } from "./values.ts";

/** Of all cards together, so that the page stays small. */
const MOST_CHARACTERS = 4_000_000;
const LONGEST_TEXT = 50_000;

/** Gathers a card for each item, with the evidence marked beside the values, until the page would grow too large. */
export class Cards {
  readonly #design: Design;
  readonly #cards: Card[] = [];
  #characters = 0;
  #items = 0;

  constructor(design: Design) {
    this.#design = design;
  }

  add({ item: { id, input, gold }, arms }: PredictedRow): void {
    this.#items += 1;
    if (this.#characters > MOST_CHARACTERS) return;
    const { fields, lead } = this.#design;
    const said = at(arms, lead);
    const filled = said.status === "ok" ? said.fields : [];
    const values = filled.map(({ value, score, conflicts = [], moot }, i): Cell[] => {
      const field = at(fields, i);
      const expert = goldIn({ gold }, field.name);
      const shown = [
        moot ? DOESNT_APPLY : textOf(value, field.unit),
        ...conflicts.map((other) => `conflicts with ${textOf(other.value, field.unit)}`),
      ].join("; ");
      const judged: Cell =
        expert === undefined
          ? shown
          : isSame(field, value, expert)
            ? { text: shown, tone: "right" }
            : { text: `${shown} (expert: ${textOf(expert, field.unit)})`, tone: "wrong" };
      return [field.name, judged, value === null ? "" : decimal(score)];
    });
    const marksIn = (document: number): Mark[] =>
      filled.flatMap((own, i) => {
        const marksOf = ({ evidence }: Filled, tone: Mark["tone"]): Mark[] =>
          evidence
            .filter((place) => place.document === document)
            .map(({ start, end }) => ({ start, end, tone, label: at(fields, i).name }));
        return [...marksOf(own, "evidence"), ...(own.conflicts ?? []).flatMap((other) => marksOf(other, "spurious"))];
      });
    const card: Card = {
      title: clipped(id, 200),
      beside: { head: ["Field", "Value", "Score"], rows: values },
      parts: textsOf(input).map((text, i) => ({
        label: input.documents?.[i]?.id ?? "",
        text: clipped(text, LONGEST_TEXT),
        marks: marksIn(i),
      })),
      ...(said.status !== "ok" && { footer: `No answer: ${said.reason}` }),
    };
    this.#characters += JSON.stringify(card).length;
    this.#cards.push(card);
  }

  section(): Section {
    const { systems, lead } = this.#design;
    const [shown, noun] = [this.#cards.length, nounOf(this.#design)];
    const rest =
      shown < this.#items
        ? ` The first ${shown} of ${counted(this.#items, noun)} are shown; predictions.jsonl has all.`
        : "";
    const caption = `Each value's evidence is marked in the text. A score ranks the values by how sure they are.${rest}`;
    return {
      title: `Each ${noun}, with its evidence`,
      blocks: [{ kind: "cards", title: `The values of ${at(systems, lead).name}`, caption, cards: this.#cards }],
    };
  }
}
