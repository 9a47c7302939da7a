import {
  GGMLFileQuantizationType,
  GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";
import { setFloat16 } from "@petamoriken/float16";
import { replaceFile } from "../../core/replace-file.ts";

export interface Tensor {
  readonly name: string;
  /** Outermost dimension first, as PyTorch has it. */
  readonly shape: readonly number[];
  /** Kept at 32 bits, though it is a matrix. */
  readonly exact?: boolean;
  values(): Float32Array;
}

/** A bare number is written as an unsigned integer. */
type Value =
  string | boolean | number | { readonly float: number } | readonly string[] | Int32Array | Float32Array | Int8Array;
export type Metadata = Readonly<Record<string, Value | undefined>>;

/** llama.cpp's kinds of token. */
export const TOKEN = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 } as const;

const ALIGNMENT = 32;
const BLOCK = 32;
const BLOCK_BYTES = 2 + BLOCK;

/** Matrices are stored at 8 bits (Q8_0), which runs about twice as fast as 32; the rest stays as it is. */
export function writeGguf(path: string, metadata: Metadata, tensors: readonly Tensor[]): void {
  const entries = Object.entries({
    ...metadata,
    "general.file_type": GGMLFileQuantizationType.Q8_0,
    "general.quantization_version": 2,
  }).flatMap(([key, value]) => (value === undefined ? [] : [[key, typed(value)]]));
  const counts = {
    version: { value: 3, type: GGUFValueType.UINT32 },
    tensor_count: { value: BigInt(tensors.length), type: GGUFValueType.UINT64 },
  };
  const all: GGUFTypedMetadata = { ...counts, ...Object.fromEntries(entries) };
  const header = [serializeGgufMetadata(all, { alignment: 1 })];
  let offset = 0;
  for (const tensor of tensors) {
    header.push(describe(tensor, offset));
    const count = tensor.shape.reduce((product, size) => product * size, 1);
    offset += Math.ceil((isQuantized(tensor) ? (count / BLOCK) * BLOCK_BYTES : count * 4) / ALIGNMENT) * ALIGNMENT;
  }
  function* parts(): Iterable<Uint8Array> {
    yield* aligned(Buffer.concat(header));
    for (const tensor of tensors) {
      const values = tensor.values();
      yield* aligned(isQuantized(tensor) ? quantize(values) : new Uint8Array(values.buffer));
    }
  }
  replaceFile(path, parts());
}

function aligned(bytes: Uint8Array): Uint8Array[] {
  return [bytes, new Uint8Array((ALIGNMENT - (bytes.length % ALIGNMENT)) % ALIGNMENT)];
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

/** On CPUs with AMX, llama.cpp gets the product wrong where a row is a single block. */
function isQuantized({ exact, shape }: Tensor): boolean {
  const [, width = 0] = shape;
  return shape.length === 2 && width % BLOCK === 0 && width > BLOCK && !exact;
}

function describe(tensor: Tensor, offset: number): Uint8Array {
  const name = Buffer.from(tensor.name);
  const bytes = Buffer.alloc(8 + name.length + 4 + 8 * tensor.shape.length + 4 + 8);
  let end = bytes.writeBigUInt64LE(BigInt(name.length));
  end += name.copy(bytes, end);
  end = bytes.writeUInt32LE(tensor.shape.length, end);
  for (const size of tensor.shape.toReversed()) end = bytes.writeBigUInt64LE(BigInt(size), end);
  end = bytes.writeUInt32LE(isQuantized(tensor) ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32, end);
  bytes.writeBigUInt64LE(BigInt(offset), end);
  return bytes;
}

/** Q8_0: each block is a half-precision scale and 32 signed bytes. Rounding follows llama.cpp, in single precision. */
function quantize(values: Float32Array): Uint8Array {
  const bytes = new Uint8Array((values.length / BLOCK) * BLOCK_BYTES);
  const view = new DataView(bytes.buffer);
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < BLOCK; i++) largest = Math.max(largest, Math.abs(values[from + i] ?? 0));
    const scale = Math.fround(largest / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    setFloat16(view, to, scale, true);
    for (let i = 0; i < BLOCK; i++) {
      const steps = Math.fround((values[from + i] ?? 0) * inverse);
      // The store truncates toward zero, so halves round away from it.
      bytes[to + 2 + i] = steps + (Number(steps > 0) - 0.5);
    }
  }
  return bytes;
}
