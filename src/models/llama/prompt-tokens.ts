import { type LlamaModel, LlamaVocabularyType, type Token } from "node-llama-cpp";
import type { Prompt } from "../../core/model.ts";
import { MORE_MARKS, STOP_MARKS } from "../choose-options.ts";
import type { ChatFrame } from "./chat-frame.ts";

/** How one model spells prompts and answers. It needs the vocabulary alone. */
export interface PromptTokens {
  /** The prompt's tokens, and the openings of it that later prompts may share. */
  ofPrompt(prompt: Prompt): { shared: Token[][]; all: Token[] };
  /** Text that goes on from other text. */
  ofText(text: string): Token[];
  /** The tokens that go on with a list, and those that end it. */
  readonly more: readonly Token[];
  readonly stop: readonly Token[];
}

/** A prompt is tokenized in pieces, so that users' text is plain text and can never end a turn. */
export function promptTokens(model: LlamaModel, frame: ChatFrame): PromptTokens {
  // SentencePiece puts a space before whatever it is given. Behind a line end, which merges with nothing, it can't.
  const lineEnd = model.tokenize("\n");
  const addsSpace = model.vocabularyType === LlamaVocabularyType.spm && lineEnd.length > 1;
  const ofText = (text: string, special = false): Token[] =>
    addsSpace
      ? model.tokenize(`\n${text}`, special).slice(lineEnd.length)
      : model.tokenize(text, special, "trimLeadingSpace");

  /** Its models did learn that space at the start, and after a special token. */
  function extended(tokens: readonly Token[], text: string, special = false): Token[] {
    const last = tokens.at(-1);
    const startsAfresh = addsSpace && (last === undefined || model.isSpecialToken(last));
    return [...tokens, ...(startsAfresh ? model.tokenize(text, special) : ofText(text, special))];
  }

  // A space that ends the frame's opening, as in "[INST] ", belongs to the first word's token.
  const before = addsSpace ? frame.before.replace(/ $/, "") : frame.before;
  const space = frame.before.slice(before.length);
  const opening = model.tokenize(before, true);
  const { bos, shouldPrependBosToken } = model.tokens;
  if (bos !== null && shouldPrependBosToken && opening[0] !== bos) opening.unshift(bos);

  function ofPrompt({ fixed, item, tail, lead = "" }: Prompt): ReturnType<PromptTokens["ofPrompt"]> {
    const first = extended(opening, fixed && space + fixed);
    const second = extended(first, fixed ? item : space + item);
    const turn = extended(extended(second, tail ?? ""), frame.after, true);
    return { shared: tail === undefined ? [first] : [first, second], all: extended(turn, lead) };
  }
  const firstTokens = (texts: readonly string[]): Token[] => texts.flatMap((text) => ofText(text).slice(0, 1));
  const ends = [...model.iterateAllTokens()].filter((token) => model.isEogToken(token));
  return { ofPrompt, ofText, more: firstTokens(MORE_MARKS), stop: [...new Set([...ends, ...firstTokens(STOP_MARKS)])] };
}
