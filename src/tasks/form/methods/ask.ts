// The exchange with a language model over one question: its answer, its quote, and its answer after that.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { LanguageModel, Prompt } from "../../../core/model.ts";
import { oneLine } from "../../../core/words.ts";
import { type AnswerForm, NOT_STATED } from "../../../fields/field.ts";
import { askProbabilities, type Probabilities } from "../../ask-probabilities.ts";
import { averaged, leastFor, type Reply } from "../decide/check-reply.ts";
import { findWords, locate } from "../evidence.ts";
import { type Asking, followingUp, prompts } from "./prompts.ts";

export interface Open extends Asking {
  readonly kind: AnswerForm["kind"];
  readonly options: readonly string[];
  /** Those whose evidence code can find, so that the model needn't quote. */
  readonly evident: readonly string[];
}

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

export const ASK = { choice: askChoice, figure: askFigure, words: askWords };
