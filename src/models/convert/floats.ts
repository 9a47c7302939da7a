import { Float16Array } from "@petamoriken/float16";
import { InputError } from "../../core/errors.ts";

/** Weights as 32-bit numbers. `type` is their name in safetensors, and `path` is for the error. */
export function floatsOf(bytes: ArrayBuffer, type: string, path: string): Float32Array {
  if (type === "F32") return new Float32Array(bytes);
  if (type === "F16") return Float32Array.from(new Float16Array(bytes));
  // BF16 is the upper half of an F32.
  if (type === "BF16")
    return new Float32Array(new Uint32Array(new Uint16Array(bytes)).map((half) => half << 16).buffer);
  throw new InputError(`${path} holds ${type} weights. Only F32, F16 and BF16 can be converted; use a GGUF build.`);
}
