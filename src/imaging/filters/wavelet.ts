// One undecimated level of the coif1 wavelet, as PyWavelets has it.
import type { Box } from "../grid.ts";
import { type Block, gathered, type Source, span, turned } from "./block.ts";

const C0 = -0.015655728135791993;
const C1 = -0.07273261951252645;
const C2 = 0.3848648468648578;
const C3 = 0.8525720202116004;
const C4 = 0.3378976624574818;
const C5 = -0.07273261951252645;

/** A value takes in so many voxels before it, and after it. */
const [BEFORE, AFTER] = [2, 3];

function lowAndHigh(source: Source, slot: number, block: Block): [Block, Block] {
  const width = block.size[0] | 0;
  const lines = (block.size[1] * block.size[2]) | 0;
  const kept = width - BEFORE - AFTER;
  const [low, high] = [turned(source, slot, block, kept), turned(source, slot + 1, block, kept)];
  const { values } = block;
  const lows = low.values;
  const highs = high.values;
  for (let line = 0; line < lines; line++) {
    let from = line * width;
    let a = values[from++] ?? 0;
    let b = values[from++] ?? 0;
    let c = values[from++] ?? 0;
    let d = values[from++] ?? 0;
    let e = values[from++] ?? 0;
    for (let to = line; to < lows.length; to += lines) {
      const f = values[from++] ?? 0;
      lows[to] = C0 * f + C1 * e + C2 * d + C3 * c + C4 * b + C5 * a;
      highs[to] = -C5 * f + C4 * e - C3 * d + C2 * c - C1 * b + C0 * a;
      a = b;
      b = c;
      c = d;
      d = e;
      e = f;
    }
  }
  return [low, high];
}

function* bands(source: Source, block: Block, letters: string): Iterable<[string, Block]> {
  if (letters.length === 3) return yield [`wavelet-${letters}`, block];
  const [low, high] = lowAndHigh(source, 1 + 2 * letters.length, block);
  yield* bands(source, low, `${letters}L`);
  yield* bands(source, high, `${letters}H`);
}

/** The eight images within `box`, one at a time. The crop wraps around, and an axis of odd length first gets its first slice again. */
export function waveletsOf(source: Source, box: Box): Iterable<[string, Block]> {
  const { low, high } = source.crop;
  const block = gathered(source, (axis) => {
    const length = high[axis] - low[axis] + 1;
    const period = length + (length % 2);
    return span(box.low[axis] - BEFORE, box.high[axis] + AFTER).map(
      (index) => low[axis] + (((index - low[axis] + period) % period) % length),
    );
  });
  return bands(source, block, "");
}
