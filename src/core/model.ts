/** One user turn, split where the text that all items share ends, so that a back end can read that part once. */
export interface Prompt {
  readonly fixed: string;
  readonly item: string;
  /** Ends the turn, where several things are asked of one item. A back end can then read the item once too. */
  readonly tail?: string;
  /** Words put into the model's mouth before its answer, such as `Label:`. */
  readonly lead?: string;
  /** Marks a further step of the question that was just asked. A back end needn't read again what the two share. */
  readonly followsUp?: true;
  /**
   * Marks a short question that recurs between others. It is plain text to go on from, with no chat template where the
   * back end allows that. It doesn't make the model forget the prompt that it interrupts, and its answer is remembered.
   */
  readonly aside?: true;
}

export interface Choice {
  readonly option: string;
  /** The probability that the model names this option first, if its back end tells. */
  readonly probability: number | undefined;
  /** Whether the option is part of the answer. */
  readonly chosen: boolean;
}

export const probabilitiesOf = (choices: readonly Choice[]): [option: string, probability: number][] =>
  choices.flatMap(({ option, probability }) => (probability === undefined ? [] : [[option, probability]]));

/** What a model says when `choose` lets it pick nothing. The prompt has to tell it so. */
export const NO_OPTION = "none of these";

/** In a list, such an option's last sign and the mark after it may be one token. */
export const endsInSign = (option: string): boolean => /[^\p{L}\p{N}\p{M}]$/u.test(option);

/** A number may stand in quotes or bare, and models differ in which they write. */
export const jsonSpellings = (option: string): string[] => [
  JSON.stringify(option),
  ...(/^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(option) ? [option] : []),
];

/** How many options are chosen. */
export interface Wanted {
  readonly min: number;
  readonly max: number;
  /**
   * Each option's groups, where a group is scored by its best option. The probabilities of the others may be left out,
   * but for the next best where the best is shared, which breaks that tie.
   */
  readonly groups?: readonly (readonly string[])[];
  /** Bounds the cost of many options, for a caller that only sums their probabilities by owner. */
  readonly rough?: Rough;
  /** Has the options spelt as JSON values. */
  readonly json?: true | undefined;
}

/** Options that the model is not asked to tell apart share their probability, in equal parts for each owner. */
export interface Rough {
  /** What each option stands for. Options of one owner are never told apart. */
  readonly owners: readonly string[];
  /** The most places, after the first, at which the model is asked how its answer goes on. The likeliest come first. */
  readonly forks: number;
}

/** A sampled token is one of the `topK` likeliest (0 for any), and of the likeliest that make up the share `topP`. */
export interface Nucleus {
  readonly topK?: number | undefined;
  readonly topP?: number | undefined;
}

/** What a local model uses where neither is given. A server then uses its own. */
export const [USUAL_TOP_K, USUAL_TOP_P] = [40, 0.95];

export interface Sampling extends Nucleus {
  readonly maxTokens: number;
  /** 0 is greedy. */
  readonly temperature: number;
  readonly seed?: number;
  /** Makes it invalid where a server says that it cut the reply off. */
  readonly whole?: boolean;
  /** The caller has no use for what follows the first of these, so a back end may stop there. */
  readonly until?: readonly string[];
}

/** What may be quoted: a slice of `passage` of at most `longest` words, with one of the types. */
export interface Quoting {
  readonly passage: string;
  readonly types: readonly string[];
  readonly longest: number;
  /**
   * Asks for one line that has each term once, with no type or number. A span is then a term's first occurrence. The
   * model is made to give at least one, so the caller has to sift them.
   */
  readonly terms?: true;
  /** The most terms on that line. */
  readonly most?: number;
}

/** A slice of a text, end excluded, with its type. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly type: string;
}

export interface Quoted {
  /** In the passage's UTF-16 offsets. */
  readonly spans: readonly Span[];
  /** Whether the model was stopped for going round in circles. */
  readonly looped: boolean;
  /** What a model that was not held to the passage gave beside the spans, and is no slice of it. */
  readonly rejected?: readonly string[];
}

/** A running count of the tokens in prompts, each counted whole, and in answers. */
export interface Tokens {
  read: number;
  written: number;
  /** What a server says that it ran. */
  version?: string | undefined;
}

/** Each verb adds what it cost to `spent`. */
export interface LanguageModel {
  /**
   * Returns every option, the chosen ones first and in the order chosen. Where `min` equals `max` those are the most
   * probable; otherwise the model writes a list, separated by semicolons, and decides where it ends.
   */
  choose(prompt: Prompt, options: readonly string[], count: Wanted, spent?: Tokens): Promise<Choice[]>;
  /** The prompt has to hold `quoteInstruction`, or examples of `termLine`. */
  quote(prompt: Prompt, wanted: Quoting, spent?: Tokens): Promise<Quoted>;
  write(prompt: Prompt, sampling: Sampling, spent?: Tokens): Promise<string>;
  /** Whether the context holds the prompt and this many tokens more. */
  fits(prompt: Prompt, answerTokens?: number): Promise<boolean>;
}

export interface Encoder {
  /** One unit vector for each text, however long the text is. `prefix` opens each of a text's windows. */
  embed(texts: readonly string[], spent?: Tokens, prefix?: string): Promise<Float32Array[]>;
}

export interface Passage {
  /** The id of the document that it is from. */
  readonly source: string;
  readonly text: string;
}

/** An index of passages, opened with its encoder. */
export interface Retriever {
  /** The passages nearest to `query`, the nearest first, but for those of any document that holds the text `own`. */
  search(query: string, count: number, own: string): Promise<Passage[]>;
}

/** What an arm adds around each decision. It is part of the question, so it holds only what affects the answer. */
export interface Technique {
  /** The most tokens in a chain of thought. */
  readonly tokens: number;
  /** Without it, there is one greedy chain. */
  readonly sampling?:
    | (Nucleus & { readonly chains: number; readonly temperature: number; readonly seed: number })
    | undefined;
  /** `index` is the index's digest. */
  readonly retrieval?: { readonly index: string; readonly passages: number | "fit" } | undefined;
}

/** In place of a model's name, for a task that can do without one. It is a kind of its own. */
export const NO_MODEL = "none";

export type ModelKind = "encoder" | "language" | typeof NO_MODEL;

export interface EncoderHandle {
  readonly kind: "encoder";
  readonly encoder: Encoder;
  readonly spent?: Tokens;
}

export interface LanguageHandle {
  readonly kind: "language";
  readonly model: LanguageModel;
  /** The index of the arm that it is reading for. */
  readonly retriever?: Retriever | undefined;
  /** What the encoder that its arm follows made of the item. */
  readonly encoded?: unknown;
}

/** A model in memory. */
export type ModelHandle = EncoderHandle | LanguageHandle;

/** What is known of a model without loading it. */
export interface ModelIdentity {
  readonly kind: ModelKind;
  /** SHA-256 of the weights, or of a server's name for them. */
  readonly digest: string;
  /** Where the weights came from, in words fit for a methods section. */
  readonly origin: string;
  readonly served?: true | undefined;
  /** Set where an earlier release ran these weights wrongly. It is part of an answer's key, so old answers aren't used. */
  readonly correction?: number | undefined;
}

export interface LoadSettings {
  readonly threads?: number | undefined;
  /** The most tokens that a prompt and its answer may hold. */
  readonly context: number;
  /** For a server. `concurrency` is for a GPU too. */
  readonly concurrency?: number | undefined;
  readonly timeout?: number | undefined;
  readonly retries?: number | undefined;
}

/** `engine` names the software and hardware that the model runs on. `slots` is how many questions it takes at once. */
export type LoadedModel = ModelHandle & {
  readonly engine: string;
  readonly slots?: number;
  /** Where each slot has a model of its own. */
  readonly perSlot?: readonly LanguageModel[];
  close(): Promise<void>;
};

export interface Model extends ModelIdentity {
  load(settings: LoadSettings): Promise<LoadedModel>;
}
