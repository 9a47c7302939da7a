import { at } from "../../../core/at.ts";
import type { Card, Section } from "../../../core/blocks.ts";
import { decimal } from "../../../core/estimate.ts";
import { capital, clipped } from "../../../core/words.ts";
import { transcriptParts } from "../../../reasoning/describe.ts";
import { clinicalLines, featureText } from "../methods/prompts.ts";
import type { Plan } from "../plan.ts";
import type { PredictedRow, Reading } from "../types.ts";

export const RESEARCH_USE = "For research use only. This is not a medical device, and must not guide a patient's care.";

/** Of all cards together, so that the page stays small. */
const MOST_CHARACTERS = 4_000_000;
const LONGEST_RECORD = 20_000;

function readingParts(arm: string, endpoint: string, reading: Reading): Card["parts"] {
  const { risk, score, rationale = "", flagged = [], influence, transcript } = reading;
  const moves = Object.entries(influence ?? {}).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const moved = moves.map(([group, move]) => `${group} ${move > 0 ? "+" : ""}${decimal(move, 3)}`);
  const order = transcript ? "reasoned first, and then chose" : "chose first, and explained afterwards";
  return [
    {
      heading: `${capital(endpoint)}: ${risk} risk`,
      label: `${arm}${score === undefined ? "" : `, score ${decimal(score)}`}${rationale ? `. It ${order}.` : ""}`,
      // It may have run into its limit of tokens.
      text: rationale.replace(/[\p{L}\d,]$/u, "$& …"),
      marks: flagged.map((span) => ({ ...span, tone: "spurious", label: "not in the record" }) as const),
    },
    ...(moves.length > 0 ? [{ label: "What each input adds to the score", text: moved.join("; ") }] : []),
    ...(transcript && (transcript.passages.length > 0 || (transcript.steps[0]?.chains.length ?? 0) > 1)
      ? transcriptParts(arm, [transcript])
      : []),
  ];
}

/** Gathers a card for each patient, until the page would grow too large. */
export class Cards {
  readonly #plan: Plan;
  readonly #cards: Card[] = [];
  #characters = 0;
  #patients = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  add({ item: { id, input }, arms }: PredictedRow): void {
    const plan = this.#plan;
    const models = [...plan.systems.entries()].filter(([, { role }]) => role === "model");
    this.#patients += 1;
    if (models.length === 0 || this.#characters > MOST_CHARACTERS) return;
    const answers = plan.endpoints.flatMap(({ words }, e) =>
      models.flatMap(([i, { name }]) => {
        const said = at(at(arms, i), e);
        return said.status === "ok"
          ? readingParts(name, words, said)
          : [{ heading: `${capital(words)}: no answer`, label: name, text: said.reason }];
      }),
    );
    const record = clinicalLines(plan, input).map(({ text }) => text);
    const parts = [
      ...(record.length > 0
        ? [{ label: "The record that the model read", text: clipped(record.join("\n"), LONGEST_RECORD), columns: true }]
        : []),
      ...answers,
      ...plan.sets.map(({ name }, set) => ({
        label: `Features: ${name}`,
        text: featureText(plan, input, set),
        folded: true,
        columns: true,
      })),
    ];
    const footer = `Risks are within ${plan.horizon.text} of ${plan.origin}. A score is the model's probability of answering "high", and is not the patient's risk. ${RESEARCH_USE}`;
    const card = { title: `Patient ${id}`, parts, footer };
    this.#characters += JSON.stringify(card).length;
    this.#cards.push(card);
  }

  section(): Section {
    const { length } = this.#cards;
    const rest =
      length < this.#patients ? ` The first ${length} of ${this.#patients} are shown; predictions.csv has all.` : "";
    const caption = `Each is printed on a page of its own; search for an id first to print that card alone. A rationale can be wrong and still read well. Only its numbers are checked, and only for being somewhere in the record.${rest}`;
    return {
      title: "Each patient",
      blocks:
        length > 0
          ? [{ kind: "cards", title: "A card for each patient", caption, cards: this.#cards, paged: true }]
          : [],
    };
  }
}
