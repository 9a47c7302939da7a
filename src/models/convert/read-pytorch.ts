import { readFileSync, statSync } from "node:fs";
import { unzipSync } from "fflate";
import { BufferReader } from "pickleparser";
import * as z from "zod";
import { at } from "../../core/at.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { floatsOf } from "./floats.ts";
import type { Tensor } from "./tensor.ts";
import { type Storage, unpickle, type View, viewShape } from "./unpickle.ts";

/** The most that Node.js reads in one piece. */
const MOST_BYTES = 2 ** 31 - 1;
/** The older form opens with a pickle of a number that marks it. */
const OLD_MARK = Buffer.from("8a0a6cfc9c46f9206aa850192e", "hex");

/** What `torch.save` wrote: a pickled map of tensors, and the bytes of their storages. */
interface Saved {
  readonly tensors: unknown;
  bytesOf(storage: Storage): Uint8Array | undefined;
}

/** Lists the tensors of a `pytorch_model.bin`, in the zip form or the one from before PyTorch 1.6. */
export function readPytorch(path: string): Tensor[] {
  if (statSync(path).size > MOST_BYTES)
    throw new InputError(`${path} is over 2 GB, the limit for PyTorch's format. Use safetensors or a GGUF build.`);
  const file = readFileSync(path);
  const orDamaged = <T>(read: () => T): T => {
    try {
      return read();
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = error instanceof z.ZodError ? "it holds something other than tensors by name" : messageOf(error);
      throw new InputError(`${path} is cut short or is not a file of PyTorch's weights (${cause}).`, { cause: error });
    }
  };
  return orDamaged(() => {
    const saved = file.toString("latin1", 0, 2) === "PK" ? zipForm(file, path) : olderForm(file, path);
    return [...z.map(z.string(), viewShape).parse(saved.tensors)].map(([name, view]) => ({
      name,
      shape: view.shape,
      parts: () => [orDamaged(() => valuesOf(view, saved, path))],
    }));
  });
}

function zipForm(file: Buffer, path: string): Saved {
  // All lies in one folder, of any name.
  const entry = (wanted: string): Uint8Array | undefined => {
    const found = unzipSync(file, {
      filter: ({ name, originalSize }) => name.slice(name.indexOf("/") + 1) === wanted && originalSize <= MOST_BYTES,
    });
    return Object.values(found)[0];
  };
  const pickle = entry("data.pkl");
  if (pickle === undefined) throw new Error("it has no data.pkl");
  if (Buffer.from(entry("byteorder") ?? []).toString() === "big") throw new Error("its numbers are big-endian");
  return { tensors: unpickle(new BufferReader(pickle), path), bytesOf: ({ key }) => entry(`data/${key}`) };
}

/** Pickles of the mark, the version, the machine, the tensors and the storages' keys; then each storage, after its length. */
function olderForm(file: Buffer, path: string): Saved {
  const reader = new BufferReader(file);
  const mark = file.subarray(0, 32).indexOf(OLD_MARK);
  if (mark < 0) {
    // A bare pickle is no file of weights either, but the user should hear if it holds code.
    if (file[0] === 0x80) unpickle(reader, path);
    throw new Error("it doesn't begin as one");
  }
  reader.skip(mark + OLD_MARK.length);
  const storages = new Map<string, Storage>();
  const [, , tensors, keys] = Array.from({ length: 4 }, () => unpickle(reader, path, storages));
  const contents = new Map<string, Uint8Array>();
  for (const key of z.array(z.string()).parse(keys)) {
    const length = reader.uint64() * (storages.get(key)?.bytes ?? 0);
    reader.skip(length);
    contents.set(key, file.subarray(reader.position - length, reader.position));
  }
  return { tensors, bytesOf: ({ key }) => contents.get(key) };
}

/** A view's numbers in row order. Models that came from TensorFlow have their matrices stored transposed. */
function valuesOf({ storage, offset, shape, strides }: View, saved: Saved, path: string): Float32Array {
  const bytes = saved.bytesOf(storage);
  if (bytes === undefined) throw new Error("a tensor's numbers are missing");
  const stored = floatsOf(new Uint8Array(bytes).buffer, storage.type, path);
  const total = shape.reduce((product, size) => product * size, 1);
  const last = shape.reduce((place, size, axis) => place + (size - 1) * at(strides, axis), offset);
  if (last >= stored.length || total > stored.length) throw new Error("a tensor is larger than its numbers");

  const values = new Float32Array(total);
  let filled = 0;
  function fill(axis: number, start: number): void {
    const [size = 1, stride = 1] = [shape[axis], strides[axis]];
    if (axis < shape.length - 1) for (let i = 0; i < size; i++) fill(axis + 1, start + i * stride);
    else for (let i = 0; i < size; i++) values[filled++] = stored[start + i * stride] ?? 0;
  }
  fill(0, offset);
  return values;
}
