import { statSync } from "node:fs";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { readRange } from "../../core/read-range.ts";
import { floatsOf } from "./floats.ts";
import { countValues, type Tensor } from "./tensor.ts";

const VALUES_AT_ONCE = 1 << 16;

const entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** Lists a file's tensors. Their values are read when asked for. */
export function readSafetensors(path: string): Tensor[] {
  try {
    const headerSize = Number(new DataView(readPart(path, 0, 8)).getBigUint64(0, true));
    const { __metadata__: _, ...header } = JSON.parse(Buffer.from(readPart(path, 8, headerSize)).toString());
    return Object.entries(z.record(z.string(), entry).parse(header)).map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets;
      const width = shape.at(-1) ?? 1;
      const rowBytes = ((end - start) / countValues({ shape })) * width;
      const step = Math.ceil(VALUES_AT_ONCE / width) * rowBytes;
      function* parts(): Iterable<Float32Array> {
        for (let from = start; from < end; from += step)
          yield floatsOf(readPart(path, 8 + headerSize + from, Math.min(step, end - from)), dtype, path);
      }
      return { name, shape, parts };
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
