// A language model reads a document once, and then ends a sentence for each field.
import { at } from "../../../core/at.ts";
import type { LanguageHandle, LanguageModel, Prompt } from "../../../core/model.ts";
import { fold, oneLine } from "../../../core/words.ts";
import { endingsOf } from "../../labels/endings.ts";
import { SURE } from "../decide/join.ts";
import { type Field, NOT_STATED } from "../form.ts";
import { type FillMethod, type Mention, type Opinion, type Place, textsOf } from "../types.ts";
import { finderOf } from "../words/mentions.ts";
import { excerptOf, textOfExcerpt } from "../words/passages.ts";

export interface Question {
  readonly method: "fill";
  readonly prompt: Prompt;
  /** How the sentence may end, each with what it stands for. A text has none, since it is quoted. */
  readonly endings?: readonly (readonly [ending: string, owner: string])[];
  /** The answers whose words the form has found. For any other, the model is asked to quote. */
  readonly evident: readonly string[];
}

export interface Said {
  readonly chances: readonly (readonly [owner: string, chance: number])[];
  readonly quote?: string | undefined;
}

const OPENING = `Read this report, and answer from what it says. Where it doesn't say, answer "${NOT_STATED}".\n\nReport:\n`;
const [LONGEST_QUOTE, MOST_FORKS, MOST_CANDIDATES] = [12, 3, 60];
const UNSTATED = [NOT_STATED, "Not stated"].map((ending) => [ending, NOT_STATED] as const);
const YES_OR_NO = ["yes", "Yes", "no", "No"].map((ending) => [ending, ending.toLowerCase()] as const);

/** A field of several choices has a question for each, and any other has one. */
const questionCount = ({ type, choices }: Field): number => (type === "choices" ? choices.length : 1);

function questionsFor(field: Field, item: string, mentions: readonly Mention[]): Question[] {
  const { type, question, lead, choices } = field;
  const ask = (tail: string, own: string, keys: Pick<Question, "endings" | "evident">): Question => ({
    method: "fill",
    prompt: { fixed: OPENING, item, tail: `\n\n${tail}`, lead: own },
    ...keys,
  });
  const evident = [
    ...new Set(mentions.flatMap(({ value, option, isDenied }) => (isDenied ? [] : (option ?? String(value))))),
  ];
  if (type === "text") return [ask(`${question} Copy the report's words.`, lead, { evident: [] })];
  if (type === "yes-no") return [ask(question, lead, { endings: [...YES_OR_NO, ...UNSTATED], evident })];
  if (type === "choice") return [ask(question, lead, { endings: [...endingsOf(choices), ...UNSTATED], evident })];
  if (type === "choices")
    return choices.map(({ name, description }) =>
      ask(`${question} Is "${name}"${description ? ` (${description})` : ""} one?`, "Answer:", {
        endings: YES_OR_NO,
        evident: evident.includes(name) ? ["yes", "no"] : ["no"],
      }),
    );
  // A number or a date is one of those that the text has.
  const likeliest = [
    ...new Set(mentions.toSorted((a, b) => b.weight - a.weight).flatMap(({ option }) => option ?? [])),
  ].slice(0, MOST_CANDIDATES);
  return [
    ask(question, lead, {
      endings: [...likeliest.map((option) => [option, option] as const), ...UNSTATED],
      evident: likeliest,
    }),
  ];
}

async function chancesOf(
  model: LanguageModel,
  prompt: Prompt,
  endings: NonNullable<Question["endings"]>,
): Promise<Said["chances"]> {
  const ownerOf = new Map(endings);
  const totals = new Map([...ownerOf.values()].map((owner) => [owner, 0]));
  if (totals.size === 1) return [[NOT_STATED, 1]];
  const rough = { owners: [...ownerOf.values()], forks: MOST_FORKS };
  for (const { option, probability, chosen } of await model.choose(prompt, [...ownerOf.keys()], {
    min: 1,
    max: 1,
    rough,
  })) {
    const owner = ownerOf.get(option) ?? option;
    // A server may give no probabilities, and then what it chose has them all.
    totals.set(owner, (totals.get(owner) ?? 0) + (probability ?? Number(chosen)));
  }
  return [...totals].sort((a, b) => b[1] - a[1]);
}

async function quoteOf(model: LanguageModel, prompt: Prompt): Promise<string | undefined> {
  const { spans } = await model.quote(prompt, {
    passage: prompt.item,
    types: ["answer"],
    longest: LONGEST_QUOTE,
    terms: true,
    most: 1,
  });
  return spans[0] && prompt.item.slice(spans[0].start, spans[0].end);
}

async function answer({ prompt, endings, evident }: Question, { model }: LanguageHandle): Promise<Said> {
  if (endings === undefined) {
    const quote = await quoteOf(model, prompt);
    const isAnswer = quote !== undefined && fold(quote) !== NOT_STATED;
    return {
      quote,
      chances: await chancesOf(model, prompt, [
        ...(isAnswer ? [[oneLine(quote), oneLine(quote)] as const] : []),
        ...UNSTATED,
      ]),
    };
  }
  const chances = await chancesOf(model, prompt, endings);
  const [best, chance] = at(chances, 0);
  if (best === NOT_STATED || chance < SURE || evident.includes(best)) return { chances };
  return {
    chances,
    quote: await quoteOf(model, { ...prompt, lead: `${prompt.lead} ${best}. The report's words for that are:` }),
  };
}

function placeIn(text: string, { quote }: Said): Place | undefined {
  const start = quote === undefined ? -1 : text.indexOf(quote);
  return start < 0 ? undefined : { start, end: start + (quote?.length ?? 0) };
}

function opinionOf(
  { type, choices }: Field,
  text: string,
  answers: readonly (Said | undefined)[],
): Opinion | undefined {
  const said = answers.filter((own) => own !== undefined);
  if (said.length < answers.length) return undefined;
  if (type !== "choices") {
    const own = at(said, 0);
    return {
      chances: new Map(own.chances),
      placeOf: (value) => (value === own.chances[0]?.[0] ? placeIn(text, own) : undefined),
    };
  }
  const names = choices.map(({ name }) => name);
  return {
    chances: new Map(names.map((name, i) => [name, new Map(at(said, i).chances).get("yes") ?? 0])),
    placeOf: (value) => placeIn(text, at(said, names.indexOf(value))),
  };
}

export const direct: FillMethod<Question, Said> = {
  kind: "language",
  questions({ fields, excerpt, dateOrder }) {
    const finders = fields.map((field) => finderOf(field, dateOrder));
    return (input) =>
      textsOf(input).flatMap((text) => {
        const found = fields.map((field, i) => ({ field, mentions: at(finders, i)(text) }));
        const places = excerptOf(text, excerpt, found);
        const isRead = ({ start }: Mention): boolean =>
          places.some((place) => place.start <= start && start < place.end);
        return found.flatMap(({ field, mentions }) =>
          questionsFor(field, textOfExcerpt(text, places), mentions.filter(isRead)),
        );
      });
  },
  prompts: ({ prompt }) => [prompt],
  answer,
  opinions({ fields }, text, answers) {
    let next = 0;
    return fields.map((field) => {
      next += questionCount(field);
      return opinionOf(field, text, answers.slice(next - questionCount(field), next));
    });
  },
  describe: () => [
    "A language model read each document once, and was asked each field's question. Its answer was constrained to the field's choices, to the numbers or dates that the document held, or to an exact quote, or else to \"not stated\".",
  ],
};
