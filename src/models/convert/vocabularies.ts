// An encoder's tokenizer, as llama.cpp wants it. The kind of vocabulary is independent of the architecture.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { type Checkpoint, readJson, requireJson, unconvertible } from "./checkpoint.ts";
import { type Metadata, TOKEN } from "./write-gguf.ts";

const step = z.object({
  type: z.string().optional(),
  lowercase: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  precompiled_charsmap: z.string().nullish(),
});
const steps = step
  .extend({ normalizers: z.array(step).optional(), pretokenizers: z.array(step).optional() })
  .nullish()
  .transform((one) => (one ? (one.normalizers ?? one.pretokenizers ?? [one]) : []));

const idsShape = z.record(z.string(), z.int());
export const mergesShape = z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))]));

/** `tokenizer.json`. Early ones don't name their model's type, so it is told from what the model has. */
const tokenizerShape = z.object({
  normalizer: steps,
  pre_tokenizer: steps,
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean().optional() })).default([]),
  model: z.object({
    vocab: z.union([idsShape, z.array(z.tuple([z.string(), z.number()]))]),
    merges: mergesShape.optional(),
  }),
});
type Tokenizer = z.output<typeof tokenizerShape>;

const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).padStart(2, "0").toUpperCase()}>`);

/** How many tokens a vocabulary has beyond the model's own. */
export const addedTokens = (vocabulary: Metadata): number =>
  vocabulary["coldread.unknown_from"] === undefined ? 0 : BYTES.length;

export async function vocabularyOf(checkpoint: Checkpoint, size: number, lowersInput: boolean): Promise<Metadata> {
  const tokenizer = (await readJson(checkpoint, "tokenizer.json", tokenizerShape)) ?? (await fromLists(checkpoint));
  const { vocab, merges } = tokenizer.model;
  if (!Array.isArray(vocab) && merges === undefined)
    return wordPieces(checkpoint, tokenizer, new Map(Object.entries(vocab)), size, lowersInput);

  const lowers = lowersInput || tokenizer.normalizer.some(({ type, lowercase }) => type === "Lowercase" || lowercase);
  const ids = new Map(Array.isArray(vocab) ? vocab.map(([token], id) => [token, id]) : Object.entries(vocab));
  const bytes = tokenizer.pre_tokenizer.find(({ type }) => type === "ByteLevel");
  // With SentencePiece's byte pairs, llama.cpp spells any other character in bytes, and crashes without them.
  const lacksBytes = !bytes && !Array.isArray(vocab) && !ids.has("<0x00>");
  const lacking = lacksBytes ? BYTES.map((token, i) => [token, size + i] as const) : [];
  const common = {
    ...pieces(checkpoint, tokenizer, new Map([...ids, ...lacking]), size + lacking.length),
    "coldread.lowercase": lowers || undefined,
  };
  if (bytes)
    return {
      "tokenizer.ggml.model": "gpt2",
      "tokenizer.ggml.pre": "gpt-2",
      "tokenizer.ggml.merges": merges,
      "coldread.leading_space": bytes.add_prefix_space || undefined,
      ...common,
    };
  if (!tokenizer.pre_tokenizer.some(({ type }) => type === "Metaspace"))
    throw unconvertible(checkpoint, "its tokenizer parts words in a way that llama.cpp doesn't have");
  const charactersMap = tokenizer.normalizer.find(({ type }) => type === "Precompiled")?.precompiled_charsmap;
  const nfkc = tokenizer.normalizer.some(({ type }) => type === "NFKC") || undefined;
  if (!Array.isArray(vocab)) {
    return {
      "coldread.unknown_from": lacking[0]?.[1],
      "tokenizer.ggml.model": "llama",
      // SentencePiece numbers its pieces in the order in which they are merged.
      "tokenizer.ggml.scores": Float32Array.from({ length: size + lacking.length }, (_, id) => -id),
      "tokenizer.ggml.add_space_prefix": false,
      "coldread.leading_space": true,
      // The map of characters is all but NFKC.
      "coldread.nfkc": nfkc ?? Boolean(charactersMap),
      ...common,
    };
  }
  return {
    "tokenizer.ggml.model": "t5",
    "tokenizer.ggml.scores": Float32Array.from({ length: size }, (_, id) => vocab[id]?.[1] ?? 0),
    "tokenizer.ggml.add_space_prefix": true,
    "tokenizer.ggml.remove_extra_whitespaces": true,
    "tokenizer.ggml.precompiled_charsmap": charactersMap
      ? new Int8Array(Buffer.from(charactersMap, "base64"))
      : undefined,
    "coldread.nfkc": nfkc,
    ...common,
  };
}

/** From before `tokenizer.json`: BERT's `vocab.txt`, or RoBERTa's `vocab.json` and `merges.txt`. */
async function fromLists(checkpoint: Checkpoint): Promise<Tokenizer> {
  const linesOf = (path: string): string[] =>
    readFileSync(path, "utf8")
      .replace(/\r?\n$/, "")
      .split(/\r?\n/);
  const plain = { normalizer: [], pre_tokenizer: [], added_tokens: [] };
  const words = await checkpoint.file("vocab.txt");
  if (words) return { ...plain, model: { vocab: Object.fromEntries(linesOf(words).map((token, id) => [token, id])) } };
  const pairs = await checkpoint.file("merges.txt");
  if (pairs === undefined)
    throw unconvertible(
      checkpoint,
      "it has no tokenizer.json, vocab.txt or merges.txt",
      "Python's transformers writes the first with AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER).",
    );
  const merges = linesOf(pairs).filter((line) => !line.startsWith("#version"));
  const vocab = await requireJson(checkpoint, "vocab.json", idsShape);
  return { ...plain, pre_tokenizer: [{ type: "ByteLevel" }], model: { vocab, merges } };
}

/** The list of tokens, and the two that open and close a text. BigBird has both pairs of names, and uses BERT's. */
function pieces(
  checkpoint: Checkpoint,
  { added_tokens: added }: Tokenizer,
  own: Map<string, number>,
  size: number,
): Metadata {
  const ids = new Map([...own, ...added.map(({ content, id }) => [content, id] as const)]);
  const [opening, closing] = [ids.get("[CLS]") ?? ids.get("<s>"), ids.get("[SEP]") ?? ids.get("</s>")];
  const unknown = ids.get("<unk>") ?? ids.get("[UNK]");
  if (opening === undefined || closing === undefined || unknown === undefined)
    throw unconvertible(checkpoint, "its vocabulary lacks the tokens that open and close a text");
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(TOKEN.unused);
  for (const [token, id] of ids)
    if (id < size) [tokens[id], types[id]] = [token, /^<0x\w\w>$/.test(token) ? TOKEN.byte : TOKEN.normal];
  for (const { id, special } of added) types[id] = special ? TOKEN.control : TOKEN.userDefined;
  [types[opening], types[closing], types[unknown]] = [TOKEN.control, TOKEN.control, TOKEN.unknown];
  return {
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.unknown_token_id": unknown,
    "tokenizer.ggml.bos_token_id": opening,
    "tokenizer.ggml.eos_token_id": closing,
    "tokenizer.ggml.add_bos_token": true,
    "tokenizer.ggml.add_eos_token": true,
  };
}

async function wordPieces(
  checkpoint: Checkpoint,
  { normalizer }: Tokenizer,
  ids: Map<string, number>,
  size: number,
  lowersInput: boolean,
): Promise<Metadata> {
  const casing = z.object({ do_lower_case: z.boolean().optional(), strip_accents: z.boolean().nullish() });
  const config = await readJson(checkpoint, "tokenizer_config.json", casing);
  const special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
  if (special.some((token) => !ids.has(token))) throw unconvertible(checkpoint, "its vocabulary is not BERT's kind");
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(TOKEN.unused);
  for (const [token, id] of ids) {
    // llama.cpp marks the start of a word, where WordPiece marks its continuation.
    tokens[id] = special.includes(token) ? token : token.startsWith("##") ? token.slice(2) : `▁${token}`;
    types[id] = special.includes(token) ? TOKEN.control : TOKEN.normal;
  }
  // Where no file says, transformers lowers the case, even for a cased vocabulary.
  const lowercase = config?.do_lower_case ?? normalizer[0]?.lowercase ?? true;
  return {
    "tokenizer.ggml.model": "bert",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.normalizer.lowercase": lowercase || lowersInput,
    "tokenizer.ggml.normalizer.strip_accents": config?.strip_accents ?? lowercase,
    "tokenizer.ggml.padding_token_id": ids.get("[PAD]"),
    "tokenizer.ggml.unknown_token_id": ids.get("[UNK]"),
    "tokenizer.ggml.bos_token_id": ids.get("[CLS]"),
    "tokenizer.ggml.eos_token_id": ids.get("[SEP]"),
    // Misspelt in the format itself.
    "tokenizer.ggml.seperator_token_id": ids.get("[SEP]"),
    "tokenizer.ggml.mask_token_id": ids.get("[MASK]"),
  };
}
