// llama.cpp's number formats. The loops here see every weight, so they are plain and allocate nothing.
import { GGMLQuantizationType } from "@huggingface/gguf";
import { f16round, setFloat16 } from "@petamoriken/float16";

export interface NumberFormat {
  readonly type: GGMLQuantizationType;
  /** How many values share a block, and the block's size. */
  readonly blockValues: number;
  readonly blockBytes: number;
  encode(values: Float32Array): Uint8Array;
}

const { fround } = Math;

export const F32: NumberFormat = {
  type: GGMLQuantizationType.F32,
  blockValues: 1,
  blockBytes: 4,
  encode: ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
};

/** Each block is a half-precision scale and 32 signed bytes. Rounding follows llama.cpp, in single precision. */
export const Q8_0: NumberFormat = {
  type: GGMLQuantizationType.Q8_0,
  blockValues: 32,
  blockBytes: 34,
  encode(values) {
    const bytes = new Uint8Array((values.length / 32) * 34);
    const view = new DataView(bytes.buffer);
    for (let from = 0, to = 0; from < values.length; from += 32, to += 34) {
      let largest = 0;
      for (let i = 0; i < 32; i++) largest = Math.max(largest, Math.abs(values[from + i] ?? 0));
      const scale = fround(largest / 127);
      const inverse = scale === 0 ? 0 : fround(1 / scale);
      setFloat16(view, to, scale, true);
      for (let i = 0; i < 32; i++) {
        const steps = fround((values[from + i] ?? 0) * inverse);
        // The store truncates toward zero, so halves round away from it.
        bytes[to + 2 + i] = steps + (Number(steps > 0) - 0.5);
      }
    }
    return bytes;
  },
};

const RUN = 32;
const RUNS_IN_BLOCK = 8;
const TOP_STEP = 15;
const TOP_MULTIPLE = 63;

/** A run's range is tried as so many steps. With more than 15, its extremes give way to the rest. */
const STEP_COUNTS = [14.4, 15, 15.6];

/**
 * Each block has eight runs of 32 steps from 0 to 15, and a value is `step * scale - offset`. A run's scale and offset
 * are 6-bit multiples of the block's two half-precision units.
 */
export const Q4_K: NumberFormat = {
  type: GGMLQuantizationType.Q4_K,
  blockValues: RUN * RUNS_IN_BLOCK,
  blockBytes: 144,
  encode(values) {
    const bytes = new Uint8Array((values.length / 256) * 144);
    const view = new DataView(bytes.buffer);
    const fits = { scales: new Float64Array(RUNS_IN_BLOCK), offsets: new Float64Array(RUNS_IN_BLOCK) };
    for (let from = 0, to = 0; from < values.length; from += 256, to += 144) {
      for (let run = 0; run < RUNS_IN_BLOCK; run++) fitRun(values, from + run * RUN, fits, run);
      const scaleUnit = f16round(largestOf(fits.scales) / TOP_MULTIPLE);
      const offsetUnit = f16round(largestOf(fits.offsets) / TOP_MULTIPLE);
      setFloat16(view, to, scaleUnit, true);
      setFloat16(view, to + 2, offsetUnit, true);
      for (let run = 0; run < RUNS_IN_BLOCK; run++) {
        const scale = toMultiple(fits.scales[run] ?? 0, scaleUnit);
        const offset = toMultiple(fits.offsets[run] ?? 0, offsetUnit);
        packMultiples(bytes, to + 4, run, scale, offset);
        const inverse = scale === 0 ? 0 : 1 / (scale * scaleUnit);
        // Two runs share 32 bytes, the first in their low halves.
        const first = to + 16 + RUN * (run >> 1);
        for (let i = 0; i < RUN; i++) {
          const step = toStep(((values[from + run * RUN + i] ?? 0) + offset * offsetUnit) * inverse);
          bytes[first + i] = (bytes[first + i] ?? 0) | (step << (4 * (run & 1)));
        }
      }
    }
    return bytes;
  },
};

function largestOf(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, values[i] ?? 0);
  return largest;
}

const toStep = (steps: number): number => Math.max(0, Math.min(TOP_STEP, (steps + 0.5) | 0));
const toMultiple = (value: number, unit: number): number =>
  unit === 0 ? 0 : Math.min(TOP_MULTIPLE, (value / unit + 0.5) | 0);

/** Rounds a run to each count of steps, fits a line through the result by least squares, and keeps the best. */
function fitRun(
  values: Float32Array,
  from: number,
  { scales, offsets }: Record<"scales" | "offsets", Float64Array>,
  run: number,
): void {
  let lowest = 0;
  let highest = Number.NEGATIVE_INFINITY;
  let sum = 0;
  for (let i = from; i < from + RUN; i++) {
    const value = values[i] ?? 0;
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    sum += value;
  }
  scales[run] = (highest - lowest) / TOP_STEP;
  offsets[run] = -lowest;
  let mostExplained = 0;
  for (let trial = 0; trial < STEP_COUNTS.length && highest > lowest; trial++) {
    const count = STEP_COUNTS[trial] ?? TOP_STEP;
    const inverse = count / (highest - lowest);
    const shift = (TOP_STEP - count) / 2 - lowest * inverse + 0.5;
    let sumSteps = 0;
    let sumSquares = 0;
    let sumProducts = 0;
    for (let i = from; i < from + RUN; i++) {
      const value = values[i] ?? 0;
      const step = (value * inverse + shift) | 0;
      sumSteps += step;
      sumSquares += step * step;
      sumProducts += step * value;
    }
    const covariance = sumProducts - (sumSteps * sum) / RUN;
    const scale = covariance / (sumSquares - (sumSteps * sumSteps) / RUN);
    const offset = (scale * sumSteps - sum) / RUN;
    if (offset >= 0 && scale * covariance > mostExplained) {
      mostExplained = scale * covariance;
      scales[run] = scale;
      offsets[run] = offset;
    }
  }
}

/** Sixteen 6-bit numbers in 12 bytes. Those of the last four runs keep their top bits beside those of the first four. */
function packMultiples(bytes: Uint8Array, start: number, run: number, scale: number, offset: number): void {
  const place = start + run;
  if (run < 4) {
    bytes[place] = scale;
    bytes[place + 4] = offset;
    return;
  }
  bytes[place + 4] = (scale & 15) | ((offset & 15) << 4);
  bytes[place - 4] = (bytes[place - 4] ?? 0) | ((scale >> 4) << 6);
  bytes[place] = (bytes[place] ?? 0) | ((offset >> 4) << 6);
}
