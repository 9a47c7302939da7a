import { type LlamaModel, LlamaVocabularyType, type Token } from "node-llama-cpp";
import { oneLine } from "../../core/words.ts";

/** What our converter adds to a file, where GGUF has no key for it. */
interface ConverterNotes {
  /** How many tokens the model was tuned on, which can be fewer than it has positions for. */
  readonly window?: number;
  /** Steps of its tokenizer that llama.cpp lacks for its kind of vocabulary. */
  readonly nfkc?: boolean;
  readonly lowercase?: boolean;
  readonly leading_space?: boolean;
  /** Tokens from this one on are bytes that the model lacks. A run of them is one unknown token. */
  readonly unknown_from?: number;
}

/** BERT drops these, where llama.cpp would part words at some of them. */
const CONTROLS = /[^\P{Cc}\t\n\r]/gu;

export const notesOf = (model: LlamaModel): ConverterNotes =>
  (model.fileInfo.metadata as { coldread?: ConverterNotes }).coldread ?? {};

/** Tokenizes as the encoder's own tokenizer does, without the tokens that open and close a text. */
export function encoderTokenizer(model: LlamaModel): (text: string) => Token[] {
  if (model.vocabularyType === LlamaVocabularyType.wpm) return (text) => model.tokenize(text.replace(CONTROLS, ""));
  const { nfkc, lowercase, leading_space: spaced, unknown_from: known = Number.POSITIVE_INFINITY } = notesOf(model);
  const unknown = model.fileInfo.metadata.tokenizer.ggml.unknown_token_id as Token;

  return (stated) => {
    const normal = nfkc ? oneLine(stated.normalize("NFKC")) : stated;
    const cased = lowercase ? normal.toLowerCase() : normal;
    const text = spaced ? cased.replace(/^ ?(?=.)/s, " ") : cased;
    const tokens = model.tokenize(text).map((token) => (token >= known ? unknown : token));
    return tokens.filter((token, i) => token !== unknown || tokens[i - 1] !== unknown);
  };
}
