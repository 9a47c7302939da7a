/** One user turn, split where the text that all items share ends, so that a back end can read that part once. */
export interface Prompt {
  readonly fixed: string;
  readonly item: string;
  /** Words put into the model's mouth before its answer, such as `Label:`. */
  readonly lead?: string;
}

export interface Choice {
  readonly option: string;
  /** The probability that the model names this option first. */
  readonly probability: number;
  /** Whether the option is part of the answer. */
  readonly chosen: boolean;
}

/** What a model says when `choose` lets it pick nothing. The prompt has to tell it so. */
export const NO_OPTION = "none of these";

export interface Sampling {
  readonly maxTokens: number;
  /** 0 is greedy. */
  readonly temperature: number;
  readonly seed?: number;
}

export interface LanguageModel {
  /**
   * Returns every option, the chosen ones first and in the order chosen. Where `min` equals `max` those are the most
   * probable; otherwise the model writes a list, separated by semicolons, and decides where it ends.
   */
  choose(prompt: Prompt, options: readonly string[], count: { min: number; max: number }): Promise<Choice[]>;
  write(prompt: Prompt, sampling: Sampling): Promise<string>;
  fits(prompt: Prompt): Promise<boolean>;
}

export interface Encoder {
  /** One unit vector for each text, however long the text is. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}

export type ModelKind = "encoder" | "language";

/** A model in memory. */
export type Reader =
  | { readonly kind: "encoder"; readonly encoder: Encoder; close(): Promise<void> }
  | { readonly kind: "language"; readonly model: LanguageModel; close(): Promise<void> };

/** What is known of a model without loading it. */
export interface ModelIdentity {
  readonly kind: ModelKind;
  /** SHA-256 of the weights. */
  readonly digest: string;
  /** Where the weights came from, in words fit for a methods section. */
  readonly origin: string;
}

export interface LoadSettings {
  readonly threads?: number | undefined;
  /** The most tokens that a prompt and its answer may hold. */
  readonly context: number;
}

/** `engine` names the software and hardware that the model runs on. */
export type LoadedModel = Reader & { readonly engine: string };

export interface Model extends ModelIdentity {
  load(settings: LoadSettings): Promise<LoadedModel>;
}
