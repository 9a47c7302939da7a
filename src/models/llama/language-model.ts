import { type LlamaContext, LlamaGrammarEvaluationState, type LlamaModel, type Token, TokenBias } from "node-llama-cpp";
import { at } from "../../core/at.ts";
import { messageOf, OutsideError } from "../../core/errors.ts";
import { type LanguageModel, type Prompt, type Tokens, USUAL_TOP_K, USUAL_TOP_P } from "../../core/model.ts";
import { quoteForm } from "../../core/quotes.ts";
import { type Recall, withAsides } from "../asides.ts";
import { chooseOptions, type Decoder } from "../choose-options.ts";
import { type ChatFrame, chatFrame } from "./chat-frame.ts";
import { promptTokens } from "./prompt-tokens.ts";
import { sampleInTurn } from "./sample-in-turn.ts";

/** Raises the allowed tokens above all others without changing their odds against each other. */
const LIFT = { logit: 100 };
const LEAST_ASIDE_CONTEXT = 1024;
/** Tokens that are read together. The usual 512 outgrow a core's cache, and under 64 attention takes a slower path. */
const CPU_BATCH = 128;

/** Gives a model for each slot. They share one context, which decodes together what they are asked at one time. */
export async function llamaLanguageModels(
  model: LlamaModel,
  threads: number,
  limit: number,
  slots: number,
): Promise<LanguageModel[]> {
  const contextSize = Math.min(limit, model.trainContextSize);
  async function open(size: number, frame: ChatFrame): Promise<LanguageModel[]> {
    const batchSize = model.gpuLayers === 0 ? CPU_BATCH : undefined;
    const context = await model.createContext({ contextSize: size, threads, sequences: slots, batchSize });
    if (slots > 1) sampleInTurn(context);
    return Array.from({ length: slots }, () => slotOf(context, size, frame));
  }
  const marks = { bos: model.tokens.bosString ?? "", eos: model.tokens.eosString ?? "" };
  const chatting = await open(contextSize, chatFrame(model.fileInfo.metadata.tokenizer.chat_template, marks));

  // Asides have a smaller context of their own, which takes no memory until one is asked.
  const asideSize = Math.min(contextSize, Math.max(LEAST_ASIDE_CONTEXT, Math.ceil(contextSize / 4)));
  let asides: Promise<LanguageModel[]> | undefined;
  async function asideOf(slot: number): Promise<LanguageModel> {
    asides ??= open(asideSize, { before: "", after: "" }).catch((error: unknown) => {
      throw new OutsideError(
        `The model has no room for its work: ${messageOf(error)}. Close other programs. Or lower \`context\`.`,
      );
    });
    return at(await asides, slot);
  }
  const recall: Recall = new Map();
  return chatting.map((main, slot) => withAsides(main, () => asideOf(slot), recall));
}

function slotOf(context: LlamaContext, contextSize: number, frame: ChatFrame): LanguageModel {
  const { model } = context;
  const { ofPrompt, ofText, more, stop } = promptTokens(model, frame);

  const strategy = (): never => {
    throw new Error(`The prompt and answer outgrew the context of ${contextSize} tokens.`);
  };
  const sequence = context.getSequence({ contextShift: { strategy } });
  const hasRoom = (promptTokens: number, answerTokens: number): boolean => promptTokens + answerTokens < contextSize;
  const advice = contextSize < model.trainContextSize ? "Raise `context`" : "Take a model with a longer context";

  let loaded: string[] = [];
  let lastWritten: Prompt | undefined;

  /** Leaves just the shared openings in the context, each read as a batch of its own so that no answer depends on the last. */
  async function begin(prompt: Prompt, answerTokens: number, spent?: Tokens): Promise<Token[]> {
    const { shared, all } = ofPrompt(prompt);
    const goesOn = prompt.followsUp || (lastWritten !== undefined && continues(prompt, lastWritten));
    lastWritten = undefined;
    if (!hasRoom(all.length, answerTokens)) {
      throw new Error(
        `The prompt is ${all.length} tokens long and the answer needs ${answerTokens + 1}, but the context holds ` +
          `${contextSize}. ${advice}, or shorten the text.`,
      );
    }
    if (spent) spent.read += all.length;
    const keys = shared.map(String);
    const fresh = keys.findIndex((key, i) => key !== loaded[i]);
    const kept = fresh < 0 ? keys.length : fresh;
    loaded = [];
    const start = goesOn ? all.slice(0, -1) : shared[kept - 1];
    await (start === undefined ? sequence.clearHistory() : sequence.adaptStateToTokens(start, false));
    for (const tokens of shared.slice(kept)) {
      const unread = tokens.slice(sequence.nextTokenIndex);
      if (unread.length > 0) await sequence.evaluateWithoutGeneratingNewTokens(unread);
      await sequence.takeCheckpoint();
    }
    loaded = keys;
    return all;
  }

  /** The odds of each allowed token after `tokens`. Only what the context lacks is read. */
  async function odds(tokens: Token[], allowed: readonly Token[]): Promise<number[]> {
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const unread = tokens.slice(sequence.nextTokenIndex, -1);
    // Copying the whole vocabulary is slow, but the token that ends a turn can't be lifted.
    const lifted = allowed.every((token) => !model.isEogToken(token));
    const only = lifted
      ? { topK: allowed.length, tokenBias: TokenBias.for(model).set([...allowed], LIFT) }
      : { topK: 0 };
    const generateNext = { probabilities: true, options: { temperature: 1, topP: 1, ...only } };
    const results = await sequence.controlledEvaluate([...unread, [at(tokens, tokens.length - 1), { generateNext }]]);
    const probabilities = results.at(-1)?.next.probabilities;
    if (probabilities === undefined) throw new Error("The model gave no probabilities.");
    return allowed.map((token) => probabilities.get(token) ?? 0);
  }

  return {
    async choose(prompt, options, count, spent) {
      let tokens: Token[] = [];
      const decoder: Decoder<Token> = {
        more,
        stop,
        tokenize: async (text) => ofText(` ${text}`),
        async begin(answerTokens) {
          tokens = await begin(prompt, answerTokens, spent);
        },
        async odds(answer, allowed) {
          const result = await odds([...tokens, ...answer], allowed);
          if (answer.length === 0) await sequence.takeCheckpoint();
          return result;
        },
      };
      const choices = await chooseOptions(decoder, options, count);
      for (const { option, chosen } of choices) if (spent && chosen) spent.written += ofText(` ${option}`).length;
      return choices;
    },

    async quote(prompt, wanted, spent) {
      const form = quoteForm(wanted);
      const tokens = await begin(prompt, 1, spent);
      const grammar = await model.llama.createGrammar({ grammar: form.grammar });
      const settings = { temperature: 0, grammarEvaluationState: new LlamaGrammarEvaluationState({ model, grammar }) };
      const written: Token[] = [];
      let reply = "";
      for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), settings)) {
        written.push(token);
        if (spent) spent.written += 1;
        reply = model.detokenize(written, true);
        const enough = form.enough(reply);
        if (enough !== undefined) return form.parse(enough);
        if (!hasRoom(tokens.length, written.length + 1)) {
          throw new Error(
            `The prompt of ${tokens.length} tokens and its list of entities outgrew the context of ${contextSize}. ` +
              `${advice}, or lower \`chunk\`.`,
          );
        }
      }
      return form.parse(reply);
    },

    async write(prompt, { maxTokens, temperature, seed = 0, topK = USUAL_TOP_K, topP = USUAL_TOP_P, until }, spent) {
      const tokens = await begin(prompt, maxTokens, spent);
      const written: Token[] = [];
      for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), {
        temperature,
        seed,
        topK,
        topP,
      })) {
        if (written.push(token) >= maxTokens) break;
        if (until?.some((mark) => model.detokenize(written).includes(mark))) break;
      }
      if (spent) spent.written += written.length;
      const text = model.detokenize(written, false, tokens.slice(-3));
      lastWritten = prompt.tail === undefined ? undefined : { ...prompt, lead: (prompt.lead ?? "") + text.trimEnd() };
      return text;
    },

    fits: async (prompt, answerTokens = 0) => hasRoom(ofPrompt(prompt).all.length, answerTokens),
  };
}

/** Whether a prompt takes up a chain of thought that was just written, which then needn't be read again. */
function continues(prompt: Prompt, written: Prompt): boolean {
  const sameTurn = prompt.fixed === written.fixed && prompt.item === written.item && prompt.tail === written.tail;
  return sameTurn && prompt.lead !== written.lead && (prompt.lead ?? "").startsWith(written.lead ?? "");
}
