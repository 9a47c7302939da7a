import { statSync } from "node:fs";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { readRange } from "../../core/read-range.ts";
import { floatsOf } from "./floats.ts";
import type { Tensor } from "./write-gguf.ts";

const entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** Lists a file's tensors. Their values are read one tensor at a time, when asked for. */
export function readSafetensors(path: string): Tensor[] {
  try {
    const headerSize = Number(new DataView(readPart(path, 0, 8)).getBigUint64(0, true));
    const { __metadata__: _, ...header } = JSON.parse(Buffer.from(readPart(path, 8, headerSize)).toString());
    return Object.entries(z.record(z.string(), entry).parse(header)).map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets;
      return { name, shape, values: () => floatsOf(readPart(path, 8 + headerSize + start, end - start), dtype, path) };
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path} is not a safetensors file: ${messageOf(error)}`, { cause: error });
  }
}

function readPart(path: string, start: number, length: number): ArrayBuffer {
  if (start + length > statSync(path).size) {
    throw new InputError(`${path} is cut short or is not a safetensors file. Download it again.`);
  }
  return readRange(path, start, length);
}
