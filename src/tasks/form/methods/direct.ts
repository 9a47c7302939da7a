// A language model reads a document once, and is then asked about each field. What it says is stored as it is.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { LanguageHandle, LanguageModel, Prompt } from "../../../core/model.ts";
import { piecesOf } from "../../../core/sentences.ts";
import { oneLine } from "../../../core/words.ts";
import { type AnswerForm, type Mention, NOT_STATED, type Place, type Query } from "../../../fields/field.ts";
import { plainSpaced } from "../../../fields/pattern.ts";
import { sharedWords, stemsOf } from "../../../fields/prose/stems.ts";
import { withoutUnticked } from "../../../fields/prose/tick-boxes.ts";
import { askProbabilities, type Probabilities } from "../../ask-probabilities.ts";
import { averaged, checkReply, leastFor, type Reply } from "../decide/check-reply.ts";
import { merge } from "../decide/merge.ts";
import { isSettled, narrowed, readWords } from "../decide/words.ts";
import { findWords, locate } from "../evidence.ts";
import { type FillMethod, type Plan, type Reading, textsOf } from "../types.ts";
import { type Asking, describeAllowed, followingUp, prompts } from "./prompts.ts";

interface Open extends Asking {
  readonly kind: AnswerForm["kind"];
  readonly options: readonly string[];
  /** Those whose evidence code can find, so that the model needn't quote. */
  readonly evident: readonly string[];
}

/** The model is not asked what the user's own words have settled, nor for a figure where the text has none. */
export type Question = Open | { readonly kind: "skipped" };

const STRING_ENDS = ['",', '"}', '"\n'];
/** A quote in prose may be followed by anything. */
const QUOTE_ENDS = ['",', '".', '" ', '"\n'];
const MOST_FORKS = 3;
const QUOTE_TOKENS = 12;
const NUMBER_TOKENS = 8;
const WORDS_TOKENS = 24;
/** From this probability on, "not stated" is final. Below it, the model is asked for evidence. */
const SURELY_UNSTATED = 0.9;
/** From this one on, so is an answer whose evidence code can find. */
const SURELY_NAMED = 0.95;
/** A figure is evident if it occurs once, or within so many characters of half of the question's words. */
const NEAR = 60;

/** A long document is read in parts. Other scripts than Latin take more tokens, as they take more bytes. */
function splitDocument(text: string, { excerpt }: Plan): Place[] {
  const most = Math.max(100, Math.round((excerpt * text.length) / Math.max(1, Buffer.byteLength(text))));
  return piecesOf(text, most).map(([start, end]) => ({ start, end }));
}

/** For each query, what a model is shown of a document, and asked of that. */
function partsFor({ queries }: Plan, text: string): { query: Query; text: string }[] {
  const shown = withoutUnticked(text);
  return queries.map(({ query }) => narrowed(query, shown));
}

function findEvident(mentions: readonly Mention[], question: string, text: string): Mention[] {
  const asked = new Set(stemsOf(question));
  const byOption = grouped(mentions, ({ option }) => option);
  return mentions.filter(
    ({ option, start, end }) =>
      byOption.get(option)?.length === 1 ||
      2 * sharedWords(asked, text.slice(Math.max(0, start - NEAR), end + NEAR)) >= asked.size,
  );
}

function wordQuestion({ question, answer: form, find }: Query, lead: string | undefined, text: string): Question {
  const asking = { text, question, lead, allowed: describeAllowed(form), kind: form.kind };
  if (form.kind === "words") return { ...asking, options: [], evident: [] };
  if (form.kind === "choice") {
    const named = find(plainSpaced(text)).map(({ value }) => String(value));
    return { ...asking, options: form.choices.map(({ name }) => name), evident: [...new Set(named)] };
  }
  const found = form.candidates(plainSpaced(text));
  const listOptions = (own: readonly Mention[]): string[] => [...new Set(own.flatMap(({ option }) => option ?? []))];
  if (found.length === 0 && !form.isCount) return { kind: "skipped" };
  return {
    ...asking,
    options: listOptions(found),
    evident: listOptions(findEvident(found, question, text)),
    isCount: form.isCount,
  };
}

type Weigh = (prompt: Prompt) => Promise<Probabilities>;

const weigher =
  (model: LanguageModel, options: readonly string[]): Weigh =>
  (prompt) =>
    askProbabilities(model, prompt, [...new Set([...options, NOT_STATED])], { json: true, forks: MOST_FORKS });

/** In prose, 1234 is also spelt 1,234, and 0.62 is also .62. */
const spellingsOf = (count: string): string[] => [
  count,
  count.replace(/(?<=^\d+)(?=(?:\d{3})+$)/g, ","),
  count.replace(/(?<=^-?)0(?=\.)/, ""),
];

function countWeigher(model: LanguageModel, counts: readonly string[]): Weigh {
  const countOf = new Map(counts.flatMap((count) => spellingsOf(count).map((spelling) => [spelling, count] as const)));
  return async (prompt) => {
    const spelt = await askProbabilities(model, prompt, [...countOf.keys(), NOT_STATED], { forks: MOST_FORKS });
    return [...grouped(spelt, ([spelling]) => countOf.get(spelling) ?? NOT_STATED)]
      .map(([count, own]) => [count, own.reduce((sum, [, probability]) => sum + probability, 0)] as const)
      .sort((a, b) => b[1] - a[1]);
  };
}

/** The rest of a JSON value. A server that takes no lead starts the value, or the whole reply, afresh. */
async function write(model: LanguageModel, prompt: Prompt, maxTokens: number, until: string[]): Promise<string> {
  const reply = await model.write(prompt, { maxTokens, temperature: 0, until });
  const value = reply.replace(/^[\s`]*(?:json)?[\s{]*(?:"\w+":\s*)?["[]?/, "");
  return oneLine(until.reduce((kept, mark) => at(kept.split(mark), 0), value));
}

const bestStated = (probabilities: Probabilities): Probabilities[number] | undefined =>
  (new Map(probabilities).get(NOT_STATED) ?? 0) >= SURELY_UNSTATED
    ? undefined
    : probabilities.find(([option]) => option !== NOT_STATED);

const askQuote = (question: Open, model: LanguageModel): Promise<string> =>
  write(model, prompts.quote(question), QUOTE_TOKENS, QUOTE_ENDS);

/** It is asked at once, and again after its evidence has been put before it as the text has it. */
async function askTwice(question: Open, model: LanguageModel, weigh: Weigh, first: Prompt): Promise<Reply> {
  const probabilities = await weigh(first);
  const [best, probability = 0] = bestStated(probabilities) ?? [];
  if (best === undefined || (probability >= SURELY_NAMED && question.evident.includes(best))) return { probabilities };
  const quote = await askQuote(question, model);
  const place = locate(question.text, quote, question.question);
  if (place === undefined) return { probabilities, quote };
  const passage = oneLine(question.text.slice(place.start, place.end));
  return { probabilities, quote, afterQuote: await weigh(prompts.afterQuote(question, passage)) };
}

const askChoice = (question: Open, model: LanguageModel): Promise<Reply> =>
  askTwice(question, model, weigher(model, question.options), prompts.answer(question));

/** A count is first written freely, since the model may have added it up. It is then asked for the parts. */
async function askCount(question: Open, model: LanguageModel): Promise<Reply> {
  const prompt = prompts.answer(question);
  const reply = await write(model, prompt, NUMBER_TOKENS, ["\n"]);
  const written = /^-?\d+(?:\.\d+)?/.exec(reply.replace(/(?<=\d),(?=\d{3})/g, ""))?.[0] ?? "0";
  // The stop after "Answer: 2." would count for a 2.5 that the text has.
  const hasDecimals = /\.\d/.test(reply);
  const options = question.options.filter((option) => hasDecimals || !option.includes("."));
  const weigh = countWeigher(model, [...options, "0", written]);
  const said = await askTwice(question, model, weigh, followingUp(prompt));
  const [likeliest, probability] = at(averaged(said), 0);
  const mayBeSum =
    likeliest !== "0" &&
    likeliest !== NOT_STATED &&
    (!options.includes(likeliest) || probability < leastFor(likeliest));
  return mayBeSum ? { ...said, parts: await write(model, prompts.parts(question), WORDS_TOKENS, ["]"]) } : said;
}

async function askFigure(question: Open, model: LanguageModel): Promise<Reply> {
  if (question.isCount) return askCount(question, model);
  const probabilities = await weigher(model, question.options)(prompts.answer(question));
  const [best, probability = 0] = bestStated(probabilities) ?? [];
  const needsQuote = best !== undefined && probability >= leastFor(best) && !question.evident.includes(best);
  return { probabilities, quote: needsQuote ? await askQuote(question, model) : undefined };
}

async function askWords(question: Open, model: LanguageModel): Promise<Reply> {
  const prompt = prompts.answer(question);
  const quote = await write(model, prompt, WORDS_TOKENS, STRING_ENDS);
  const words = quote.replace(/"$/, "");
  if (words === NOT_STATED || !findWords(question.text, words)) return { probabilities: [[words || NOT_STATED, 1]] };
  return { probabilities: await weigher(model, [words])(followingUp(prompt)) };
}

const ASK = { choice: askChoice, figure: askFigure, words: askWords };

export const direct: FillMethod<Question, Reply> = {
  kind: "language",
  questions: (plan) => (input) =>
    textsOf(input).flatMap((text) => {
      const settled = plan.queries.map(({ query }) => isSettled(readWords(query, text)));
      const parts = partsFor(plan, text);
      return splitDocument(text, plan).flatMap(({ start, end }) =>
        plan.queries.map(({ field, query }, i): Question => {
          const part = at(parts, i);
          const shown = query.narrow
            ? part.text.slice(start, end).trim().replace(/ {9,}/g, "\n")
            : part.text.slice(start, end);
          return settled[i] || (query.narrow && shown === "")
            ? { kind: "skipped" }
            : wordQuestion(part.query, field.lead, shown);
        }),
      );
    }),
  prompts: (question) => (question.kind === "skipped" ? [] : [prompts.answer(question)]),
  answer: async (question, { model }: LanguageHandle) =>
    question.kind === "skipped" ? { probabilities: [] } : ASK[question.kind](question, model),
  readings(plan, text, nextReply) {
    const parts = partsFor(plan, text);
    const byPart = splitDocument(text, plan).map(({ start, end }) =>
      parts.map(({ query, text: shown }): Reading => {
        const reading = checkReply(query, shown.slice(start, end), nextReply());
        const evidence = reading.evidence.map((place) => ({ start: start + place.start, end: start + place.end }));
        return { ...reading, evidence };
      }),
    );
    return plan.queries.map(({ field }, i) =>
      merge(
        field,
        byPart.map((part) => ({ ...at(part, i), text })),
        "part of the document",
      ),
    );
  },
  describe: ({ excerpt }) => [
    `A language model read each document once, in parts where it had over ${excerpt} characters. It was asked each question that the form's own patterns, aliases and phrases had not settled. It could answer with a choice, a number or date, the document's own words, or "not stated", and was then asked for a quote, which code located in the document. A choice or a count was asked for again after that passage, and the two probabilities were averaged. A number or date had to stand in its passage, or to be the sum of numbers in the document. Of two fields that rested on one number, the less probable was left blank.`,
  ],
};
