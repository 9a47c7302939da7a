// One undecimated level of the coif1 wavelet, as PyWavelets has it.
import type { Axis, Box } from "../grid.ts";
import { type Block, gathered, type Source, span, turned } from "./block.ts";

const C0 = -0.015655728135791993;
const C1 = -0.07273261951252645;
const C2 = 0.3848648468648578;
const C3 = 0.8525720202116004;
/** PyWavelets has it one step lower in single precision. */
const SINGLE_C3 = Math.fround(C3) - 2 ** -24;
const C4 = 0.3378976624574818;
const C5 = -0.07273261951252645;

/** A value takes in so many voxels before it, and after it. */
const [BEFORE, AFTER] = [2, 3];

/** PyWavelets sums a single-precision image in single precision, which shows in a band's median, as that is near 0. */
const plus = (sum: number, weight: number, value: number): number =>
  Math.fround(sum + Math.fround(Math.fround(weight) * value));

function lowAndHigh(source: Source, slot: number, block: Block): [Block, Block] {
  const width = block.size[0] | 0;
  const lines = (block.size[1] * block.size[2]) | 0;
  const kept = width - BEFORE - AFTER;
  const [low, high] = [turned(source, slot, block, kept), turned(source, slot + 1, block, kept)];
  const { values } = block;
  const isSingle = source.image.voxels instanceof Float32Array;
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
      if (isSingle) {
        lows[to] = plus(plus(plus(plus(plus(plus(0, C0, f), C1, e), C2, d), SINGLE_C3, c), C4, b), C5, a);
        highs[to] = plus(plus(plus(plus(plus(plus(0, -C5, f), C4, e), -SINGLE_C3, d), C2, c), -C1, b), C0, a);
      } else {
        lows[to] = C0 * f + C1 * e + C2 * d + C3 * c + C4 * b + C5 * a;
        highs[to] = -C5 * f + C4 * e - C3 * d + C2 * c - C1 * b + C0 * a;
      }
      a = b;
      b = c;
      c = d;
      d = e;
      e = f;
    }
  }
  return [low, high];
}

/** The same values, with the first axis last. */
function passedOver(source: Source, slot: number, block: Block): Block {
  const [width, next] = [block.size[0] | 0, turned(source, slot, block, block.size[0])];
  const lines = (block.size[1] * block.size[2]) | 0;
  for (let line = 0, from = 0; line < lines; line++)
    for (let i = 0; i < width; i++) next.values[i * lines + line] = block.values[from++] ?? 0;
  return next;
}

/**
 * The eight images within `box`, one at a time, or four if an axis is `skipped`. The crop wraps around, and an axis of
 * odd length first gets its first slice again.
 */
export function waveletsOf(source: Source, box: Box, skipped: Axis | undefined): Iterable<[string, Block]> {
  function* bands(block: Block, axis: number, letters: string): Iterable<[string, Block]> {
    const slot = 1 + 2 * axis;
    if (axis === 3) return yield [`wavelet-${letters}`, block];
    if (axis === skipped) return yield* bands(passedOver(source, slot, block), axis + 1, letters);
    const [low, high] = lowAndHigh(source, slot, block);
    yield* bands(low, axis + 1, `${letters}L`);
    yield* bands(high, axis + 1, `${letters}H`);
  }
  const { low, high } = source.crop;
  const block = gathered(source, (axis) => {
    if (axis === skipped) return span(box.low[axis], box.high[axis]);
    const length = high[axis] - low[axis] + 1;
    const period = length + (length % 2);
    return span(box.low[axis] - BEFORE, box.high[axis] + AFTER).map(
      (index) => low[axis] + (((index - low[axis] + period) % period) % length),
    );
  });
  return bands(block, 0, "");
}
