import {
  GGMLFileQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";
import { replaceFile } from "../../core/replace-file.ts";
import { F32, type NumberFormat, Q4_K, Q8_0 } from "./quantize.ts";
import { countValues, type Tensor } from "./tensor.ts";

/** A bare number is written as an unsigned integer. */
type Value =
  string | boolean | number | { readonly float: number } | readonly string[] | Int32Array | Float32Array | Int8Array;
export type Metadata = Readonly<Record<string, Value | undefined>>;

/** llama.cpp's kinds of token. */
export const TOKEN = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 } as const;

const ALIGNMENT = 32;

/** How matrices are stored. Everything else stays at 32 bits. */
export type Precision = "Q8_0" | "Q4_K_S";

const padding = (bytes: number): number => (ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT;
const countBytes = (tensor: Tensor, { blockValues, blockBytes }: NumberFormat): number =>
  (countValues(tensor) / blockValues) * blockBytes;

export function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: readonly Tensor[],
  { precision = "Q8_0", progress }: { precision?: Precision; progress?: (done: number, total: number) => void } = {},
): void {
  const entries = Object.entries({
    ...metadata,
    "general.file_type": GGMLFileQuantizationType[precision],
    "general.quantization_version": 2,
  }).flatMap(([key, value]) => (value === undefined ? [] : [[key, typed(value)]]));
  const counts = {
    version: { value: 3, type: GGUFValueType.UINT32 },
    tensor_count: { value: BigInt(tensors.length), type: GGUFValueType.UINT64 },
  };
  const all: GGUFTypedMetadata = { ...counts, ...Object.fromEntries(entries) };
  const header = [serializeGgufMetadata(all, { alignment: 1 })];
  let total = 0;
  for (const tensor of tensors) {
    const format = chooseFormat(tensor, precision);
    header.push(describe(tensor, format, total));
    total += countBytes(tensor, format) + padding(countBytes(tensor, format));
  }
  function* parts(): Iterable<Uint8Array> {
    const opening = Buffer.concat(header);
    yield* [opening, new Uint8Array(padding(opening.length))];
    let done = 0;
    for (const tensor of tensors) {
      progress?.(done, total);
      const format = chooseFormat(tensor, precision);
      for (const values of tensor.parts()) yield format.encode(values);
      const size = countBytes(tensor, format);
      yield new Uint8Array(padding(size));
      done += size + padding(size);
    }
    progress?.(total, total);
  }
  replaceFile(path, parts(), { isCostly: true });
}

function typed(value: Value): { value: unknown; type: GGUFValueType; subType?: GGUFValueType } {
  if (typeof value === "string") return { value, type: GGUFValueType.STRING };
  if (typeof value === "boolean") return { value, type: GGUFValueType.BOOL };
  if (typeof value === "number") return { value, type: GGUFValueType.UINT32 };
  if ("float" in value) return { value: value.float, type: GGUFValueType.FLOAT32 };
  return { value: [...value], type: GGUFValueType.ARRAY, subType: memberType(value) };
}

function memberType(list: Iterable<unknown>): GGUFValueType {
  if (list instanceof Int32Array) return GGUFValueType.INT32;
  if (list instanceof Float32Array) return GGUFValueType.FLOAT32;
  return list instanceof Int8Array ? GGUFValueType.INT8 : GGUFValueType.STRING;
}

function chooseFormat({ name, exact, shape }: Tensor, precision: Precision): NumberFormat {
  const [, width = 0] = shape;
  // On CPUs with AMX, llama.cpp gets the product wrong where a row is a single block.
  const fits = ({ blockValues }: NumberFormat): boolean => width % blockValues === 0 && width > Q8_0.blockValues;
  if (exact || shape.length !== 2 || !fits(Q8_0)) return F32;
  // Every probability comes straight from the table of tokens, and reading doesn't multiply by it.
  const isTokenTable = /^(token_embd|output)\./.test(name);
  return precision === "Q8_0" || isTokenTable || !fits(Q4_K) ? Q8_0 : Q4_K;
}

function describe(tensor: Tensor, format: NumberFormat, offset: number): Uint8Array {
  const name = Buffer.from(tensor.name);
  const bytes = Buffer.alloc(8 + name.length + 4 + 8 * tensor.shape.length + 4 + 8);
  let end = bytes.writeBigUInt64LE(BigInt(name.length));
  end += name.copy(bytes, end);
  end = bytes.writeUInt32LE(tensor.shape.length, end);
  for (const size of tensor.shape.toReversed()) end = bytes.writeBigUInt64LE(BigInt(size), end);
  end = bytes.writeUInt32LE(format.type, end);
  bytes.writeBigUInt64LE(BigInt(offset), end);
  return bytes;
}
