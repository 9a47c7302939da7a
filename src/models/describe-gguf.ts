import { InputError, messageOf } from "../core/errors.ts";
import type { ModelIdentity } from "../core/model.ts";
import { rerankerError } from "./encoder-names.ts";
import { remembered } from "./remembered.ts";

/** llama.cpp's codes for making one vector of a text's, and for scoring a pair of texts. */
const [POOLINGS, RANKING] = [[1, 2, 3], 4];

/** What a GGUF file's header says of its model. `weights` is their number format, and `chats` whether it has a template. */
export function describeGguf(
  path: string,
): Promise<Pick<ModelIdentity, "kind" | "correction"> & { weights: string; chats: boolean }> {
  return remembered("description", path, async () => {
    const { gguf, GGMLFileQuantizationType } = await import("@huggingface/gguf");
    const parsed = await gguf(path, { allowLocalFile: true }).catch((error: unknown) => {
      throw new InputError(
        `${path} is not a whole GGUF model (${messageOf(error)}). For safetensors or pytorch_model.bin, name the ` +
          "folder that holds them and config.json.",
        { cause: error },
      );
    });
    const metadata = new Map<string, unknown>(Object.entries(parsed.metadata));
    const architecture = metadata.get("general.architecture");
    const pooling = Number(metadata.get(`${architecture}.pooling_type`));
    const pooled = POOLINGS.includes(pooling);
    const hasScoringHead = parsed.tensorInfos.some(({ name }) => name.startsWith("cls."));
    if (pooling === RANKING || (hasScoringHead && !pooled)) throw rerankerError(path);
    if (!pooled && metadata.get(`${architecture}.attention.causal`) === false) {
      throw new InputError(
        `${path} is an encoder that doesn't say how to pool its tokens into one vector. Name its safetensors ` +
          "folder or hub repository instead, and coldread converts it.",
      );
    }
    const weights = GGMLFileQuantizationType[Number(metadata.get("general.file_type"))] ?? "";
    const kind = pooled ? "encoder" : "language";
    const chats = metadata.has("tokenizer.chat_template");
    return { kind, weights, chats, correction: wasMisread(kind, metadata) ? 1 : undefined };
  });
}

/** The first release left out XLM-R's opening token, and put stray spaces into SentencePiece's prompts. */
function wasMisread(kind: ModelIdentity["kind"], metadata: ReadonlyMap<string, unknown>): boolean {
  const vocabulary = metadata.get("tokenizer.ggml.model");
  if (kind === "encoder") return vocabulary === "t5";
  return vocabulary === "llama" && metadata.get("tokenizer.ggml.add_space_prefix") !== false;
}
