import { type BufferReader, Parser } from "pickleparser";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";

/** The type of a storage's numbers, by its name in safetensors, and the bytes of each. */
const STORAGE_TYPES: Readonly<Record<string, { type: string; bytes: number }>> = {
  "torch.FloatStorage": { type: "F32", bytes: 4 },
  "torch.HalfStorage": { type: "F16", bytes: 2 },
  "torch.BFloat16Storage": { type: "BF16", bytes: 2 },
  "torch.DoubleStorage": { type: "F64", bytes: 8 },
  "torch.LongStorage": { type: "I64", bytes: 8 },
  "torch.IntStorage": { type: "I32", bytes: 4 },
  "torch.ByteStorage": { type: "U8", bytes: 1 },
  "torch.BoolStorage": { type: "BOOL", bytes: 1 },
};

const count = z.int().min(0);
const storageShape = z.object({ key: z.string(), type: z.string(), bytes: count });
/** A run of numbers that lies outside the pickle. Several tensors can share one. */
export type Storage = z.output<typeof storageShape>;

/** A tensor, as a view of a storage. The offset and strides count numbers, not bytes. */
export const viewShape = z.object({
  storage: storageShape,
  offset: count,
  shape: z.array(count),
  strides: z.array(count),
});
export type View = z.output<typeof viewShape>;

const viewOf = (storage: unknown, offset: unknown, shape: unknown, strides: unknown): View =>
  viewShape.parse({ storage, offset, shape, strides });

/** All that a pickle may call. Each stands in for the Python function of its name, and only describes data. */
const CALLABLES = new Map<string, (...given: unknown[]) => unknown>([
  ["collections.OrderedDict", (pairs = []) => new Map(z.array(z.tuple([z.unknown(), z.unknown()])).parse(pairs))],
  ["torch._utils._rebuild_tensor", viewOf],
  ["torch._utils._rebuild_tensor_v2", viewOf],
  ["torch._utils._rebuild_parameter", (tensor) => tensor],
  ...Object.entries(STORAGE_TYPES).map(([name, numbers]) => [name, () => numbers] as const),
]);

const storageId = z.tuple([z.literal("storage"), z.function(), z.string()], z.unknown());
const numbersShape = z.object({ type: z.string(), bytes: count });

/** Reads the next of PyTorch's pickles, and adds the storages that it mentions to `storages`. No code in it is run. */
export function unpickle(reader: BufferReader, path: string, storages = new Map<string, Storage>()): unknown {
  function callable(module: string, name: string): (...given: unknown[]) => unknown {
    const known = CALLABLES.get(`${module}.${name}`);
    if (known) return known;
    throw new InputError(
      `${path} is refused: it would call ${quoted(`${module}.${name}`)}, and a file of weights needs no code. ` +
        "If you trust it, save the model as safetensors with Python's transformers.",
    );
  }
  function storage(id: unknown): Storage {
    const [, numbers, key] = storageId.parse(id);
    const found = { key, ...numbersShape.parse(numbers()) };
    storages.set(key, found);
    return found;
  }
  const parser = new Parser({
    nameResolver: { resolve: callable },
    persistentResolver: { resolve: storage },
    unpicklingTypeOfDictionary: "Map",
  });
  return parser.read(reader);
}
