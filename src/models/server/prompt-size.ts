import type { Prompt } from "../../core/model.ts";

/** A chat template's own tokens, and its system message. */
const FRAME = 40;
/** Enough for most medical English. Drug names and other languages can need more, which `ollama.ts` checks. */
const MARGIN = 1.25;

/** There is no tokenizer here, so this guesses: five letters are a token, and so is any other sign. */
export function estimatedTokens(text: string): number {
  let [count, letters] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    if (isLetter ? letters % 5 === 0 : code !== 32) count += 1;
    letters = isLetter ? letters + 1 : 0;
  }
  return count;
}

export const textOf = ({ fixed, item, tail = "", lead = "" }: Prompt): string => fixed + item + tail + lead;

export const sizeOf = (prompt: Prompt): number => FRAME + estimatedTokens(textOf(prompt));

/** A longer guess, for a server that would cut a prompt in silence. */
export function safeSizeOf(prompt: Prompt): number {
  const text = textOf(prompt);
  const furtherBytes = Buffer.byteLength(text) - text.length;
  return FRAME + Math.ceil(MARGIN * estimatedTokens(text) + furtherBytes / 2);
}

export function checkSize(
  promptTokens: number,
  answerTokens: number,
  context: number,
  advice = "Raise `context` if the server allows it",
): void {
  if (promptTokens + answerTokens <= context) return;
  throw new Error(
    `The prompt is too long: it is about ${promptTokens} tokens and the answer needs ${answerTokens}, but the context holds ${context}. ${advice}, or shorten the text.`,
  );
}
