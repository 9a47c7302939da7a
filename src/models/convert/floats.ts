import { Float16Array } from "@petamoriken/float16";
import { InputError } from "../../core/errors.ts";

/** Weights as 32-bit numbers. `type` is their name in safetensors, and `path` is for the error. */
export function floatsOf(bytes: ArrayBuffer, type: string, path: string): Float32Array {
  if (type === "F32") return new Float32Array(bytes);
  if (type === "F16") return Float32Array.from(new Float16Array(bytes));
  if (type === "BF16") return widened(new Uint16Array(bytes));
  throw new InputError(`${path} holds ${type} weights. Only F32, F16 and BF16 can be converted; use a GGUF build.`);
}

/** BF16 is the upper half of an F32. */
function widened(halves: Uint16Array): Float32Array {
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = (halves[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}
