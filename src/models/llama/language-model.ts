import { type LlamaModel, type Token, TokenBias } from "node-llama-cpp";
import { at } from "../../core/at.ts";
import type { LanguageModel, Prompt } from "../../core/model.ts";
import { chooseOptions, type Decoder } from "../choose-options.ts";
import { chatFrame } from "./chat-frame.ts";

/** Raises the allowed tokens above all others without changing their odds against each other. */
const LIFT = { logit: 100 };

export async function llamaLanguageModel(model: LlamaModel, threads: number, limit: number): Promise<LanguageModel> {
  const frame = chatFrame(model.fileInfo.metadata.tokenizer.chat_template, {
    bos: model.tokens.bosString ?? "",
    eos: model.tokens.eosString ?? "",
  });
  const opening = model.tokenize(frame.before, true);
  const { bos, shouldPrependBosToken } = model.tokens;
  if (bos !== null && shouldPrependBosToken && opening[0] !== bos) opening.unshift(bos);
  const closing = model.tokenize(frame.after, true, "trimLeadingSpace");

  const contextSize = Math.min(limit, model.trainContextSize);
  const context = await model.createContext({ contextSize, threads });
  const strategy = (): never => {
    throw new Error(`The prompt and answer outgrew the context of ${contextSize} tokens.`);
  };
  const sequence = context.getSequence({ contextShift: { strategy } });
  const endTokens = [...model.iterateAllTokens()].filter((token) => model.isEogToken(token));

  /** Users' text is tokenized as plain text, so it can never end a turn. */
  const plain = (text: string): Token[] => model.tokenize(text, false, "trimLeadingSpace");
  const tokenize = (prompt: Prompt): { fixed: Token[]; all: Token[] } => {
    const fixed = [...opening, ...plain(prompt.fixed)];
    return { fixed, all: [...fixed, ...plain(prompt.item), ...closing, ...plain(prompt.lead ?? "")] };
  };
  const hasRoom = (promptTokens: number, answerTokens: number): boolean => promptTokens + answerTokens < contextSize;

  let loadedPrefix = "";

  /** Leaves just the shared prefix in the context, read as a batch of its own so that no item depends on the last. */
  async function begin(prompt: Prompt, answerTokens: number): Promise<Token[]> {
    const { fixed, all } = tokenize(prompt);
    if (!hasRoom(all.length, answerTokens)) {
      const advice = contextSize < model.trainContextSize ? "Raise --context" : "Take a model with a longer context";
      throw new Error(
        `The prompt is ${all.length} tokens long and the answer needs ${answerTokens + 1}, but the context holds ` +
          `${contextSize}. ${advice}, or shorten the text.`,
      );
    }
    if (loadedPrefix === fixed.join()) {
      await sequence.adaptStateToTokens(fixed, false);
    } else {
      loadedPrefix = "";
      await sequence.clearHistory();
      if (fixed.length > 0) await sequence.evaluateWithoutGeneratingNewTokens(fixed);
      await sequence.takeCheckpoint();
      loadedPrefix = fixed.join();
    }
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

  const firstTokens = (texts: readonly string[]): Token[] => texts.flatMap((text) => plain(text).slice(0, 1));
  const marks = { more: firstTokens([";", ","]), stop: [...endTokens, ...firstTokens(["\n", "\n\n", "."])] };

  return {
    async choose(prompt, options, count) {
      let tokens: Token[] = [];
      const decoder: Decoder<Token> = {
        ...marks,
        tokenize: (text) => plain(` ${text}`),
        async begin(answerTokens) {
          tokens = await begin(prompt, answerTokens);
        },
        async odds(answer, allowed) {
          const result = await odds([...tokens, ...answer], allowed);
          if (answer.length === 0) await sequence.takeCheckpoint();
          return result;
        },
      };
      return chooseOptions(decoder, options, count);
    },

    async write(prompt, { maxTokens, temperature, seed = 0 }) {
      const tokens = await begin(prompt, maxTokens);
      const written: Token[] = [];
      for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), { temperature, seed })) {
        if (written.push(token) >= maxTokens) break;
      }
      return model.detokenize(written);
    },

    fits: async (prompt) => hasRoom(tokenize(prompt).all.length, 0),
  };
}
