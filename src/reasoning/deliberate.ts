import { fractionOf } from "../core/hash.ts";
import type { LanguageHandle, LanguageModel, Passage, Prompt, Retriever, Sampling, Technique } from "../core/model.ts";

/** A text that a model is about to be asked about. */
export interface Subject {
  /** What every question about it opens with. */
  readonly opening: Pick<Prompt, "fixed" | "item">;
  /** What is looked up, and the whole text that it is from, which is never retrieved. */
  readonly query: string;
  readonly own: string;
  /** The most tokens that a question and its answer take. Passages leave room for them. */
  readonly room: number;
}

/** A question that follows the opening, and the words that begin its answer. */
export interface Ask {
  readonly tail: string;
  readonly lead: string;
}

/** The passages and the reasoning behind an answer. */
export interface Transcript {
  readonly passages: readonly Passage[];
  /** Whether there were fewer passages to be had than the technique asks for. */
  readonly short?: boolean | undefined;
  readonly steps: readonly {
    readonly about: string;
    readonly chains: readonly { readonly reasoning: string; readonly answer: string }[];
  }[];
}

export interface Decision<T> {
  /** Names the step in the transcript. */
  readonly about: string;
  ask(chain: number): Ask;
  /** Answers under the task's constraint. The prompt ends with the chain's reasoning. */
  decode(prompt: Prompt, chain: number): Promise<T>;
  show(answer: T, chain: number): string;
}

export interface Deliberation {
  readonly transcript: Transcript;
  /** Has each chain reason freely and then answer. Gives each chain's answer, to be voted on. */
  decide<T>(decision: Decision<T>): Promise<T[]>;
}

const BACKGROUND = "\n\nBackground from other documents. It may help, but the question is about the text above alone.";
const THINK = "\n\nThink it through step by step first, and give the answer after that.";
const BEGINNING = "Let's think step by step.";
/** No context that we know of holds more passages. */
const MOST_PASSAGES = 4096;

/** How each chain of a step is drawn. Every chain has a seed of its own. */
export function samplingsOf({ tokens, sampling }: Technique, step: string): Sampling[] {
  if (sampling === undefined) return [{ maxTokens: tokens, temperature: 0 }];
  const first = Math.floor(fractionOf("chain", sampling.seed, step) * 2 ** 30);
  return Array.from({ length: sampling.chains }, (_, chain) => ({
    maxTokens: tokens,
    temperature: sampling.temperature,
    topK: sampling.topK,
    topP: sampling.topP,
    seed: first + chain,
  }));
}

/** Retrieves the subject's passages, if the technique has any, and lets a task make decisions about it. */
export async function deliberate(
  { model, retriever }: LanguageHandle,
  technique: Technique,
  subject: Subject,
): Promise<Deliberation> {
  const passages = await retrieve(model, retriever, technique, subject);
  const steps: Transcript["steps"][number][] = [];

  async function decide<T>({ about, ask, decode, show }: Decision<T>): Promise<T[]> {
    const answers: T[] = [];
    const chains: { reasoning: string; answer: string }[] = [];
    for (const [chain, sampling] of samplingsOf(technique, about).entries()) {
      const question = ask(chain);
      const prompt = thinking(subject.opening, passages, question);
      const reasoning = (await model.write(prompt, sampling)).trimEnd();
      const answer = await decode(answering(prompt, reasoning, question), chain);
      answers.push(answer);
      chains.push({ reasoning: reasoning.trim(), answer: show(answer, chain) });
    }
    steps.push({ about, chains });
    return answers;
  }
  const wanted = technique.retrieval?.passages ?? 0;
  return { transcript: { passages, short: passages.length < (wanted === "fit" ? 1 : wanted), steps }, decide };
}

/** The prompt that a decision is decoded from, with placeholders for what is retrieved and reasoned. */
export function outlineOf(opening: Subject["opening"], question: Ask, { retrieval }: Technique): Prompt {
  const passages = retrieval ? [{ source: "", text: "{a retrieved passage; the others follow in the same way}" }] : [];
  return answering(thinking(opening, passages, question), " {the model's reasoning}", question);
}

function thinking({ fixed, item }: Subject["opening"], passages: readonly Passage[], { tail }: Ask): Prompt {
  const numbered = passages.map(({ text }, i) => `\n[${i + 1}] ${text}`).join("");
  return { fixed, item: item + (numbered && BACKGROUND + numbered), tail: tail + THINK, lead: BEGINNING };
}

function answering(prompt: Prompt, reasoning: string, { lead }: Ask): Prompt {
  return { ...prompt, lead: `${prompt.lead}${reasoning}\n\n${lead}` };
}

async function retrieve(
  model: LanguageModel,
  retriever: Retriever | undefined,
  { retrieval, tokens }: Technique,
  { opening, query, own, room }: Subject,
): Promise<Passage[]> {
  if (retrieval === undefined) return [];
  if (retriever === undefined) throw new TypeError("This method needs an index.");
  if (retrieval.passages !== "fit") return retriever.search(query, retrieval.passages, own);

  // Written text can take more tokens when it is read back than it took to write.
  const fits = (passages: readonly Passage[]): Promise<boolean> =>
    model.fits(thinking(opening, passages, { tail: "", lead: "" }), Math.ceil(1.25 * tokens) + room);
  let found: Passage[] = [];
  for (let count = 16; count <= MOST_PASSAGES; count *= 4) {
    found = await retriever.search(query, count, own);
    if (found.length < count || !(await fits(found))) break;
  }
  let [fitting, tooMany] = [0, found.length + 1];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (await fits(found.slice(0, middle))) fitting = middle;
    else tooMany = middle;
  }
  return found.slice(0, fitting);
}
