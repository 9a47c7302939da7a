// The Laplacian of a Gaussian by ITK's recursive approximation (Deriche's). A sampled Gaussian gives other features.
import { AXES, type Axis, type Box, sizeOf, triple } from "../grid.ts";
import { type Block, gathered, type Source, span, turned } from "./block.ts";

/** A kernel is a sum of two damped waves. It has the weights of the first one's cosine and sine, and then the second's. */
type Weights = readonly [number, number, number, number];

const WAVES = [
  { frequency: 0.6681, damping: 1.3932 },
  { frequency: 2.0787, damping: 1.3732 },
];
const SMOOTHING: Weights = [1.353, 1.8151, -0.3531, 0.0902];
const CURVATURE: Weights = [-1.3563, 5.2318, 0.3446, -2.2355];

const NOTHING = new Float64Array(0);

/** In sigmas. Further away, a voxel has under a billionth of its weight. */
const REACH = 16;

/** The waves' cosines and sines, `offset` voxels from the middle. */
const wavesAt = (offset: number, scale: number): number[] =>
  WAVES.flatMap(({ frequency, damping }) =>
    [Math.cos, Math.sin].map((wave) => wave((frequency * offset) / scale) * Math.exp((-damping * offset) / scale)),
  );

/** Each wave is a recursion of its own on the last two states, and a kernel is a sum of those four states. */
interface Kernels {
  readonly feedback: Float64Array;
  readonly smoothing: Float64Array;
  readonly curvature: Float64Array;
}

/** `scale` is sigma in voxels. Smoothing keeps a constant; curvature takes it to 0, and a square to twice scale squared. */
function kernelsOf(scale: number): Kernels {
  const waves = span(0, Math.ceil(2 * REACH * scale)).map((offset) => wavesAt(offset, scale));
  const moment = (weights: ArrayLike<number>, power: number): number =>
    waves.reduce(
      (sum, own, offset) =>
        sum + (offset > 0 ? 2 : 1) * offset ** power * own.reduce((all, wave, i) => all + wave * (weights[i] ?? 0), 0),
      0,
    );
  const smoothing = Float64Array.from(SMOOTHING, (weight) => weight / moment(SMOOTHING, 0));
  const level = Float64Array.from(CURVATURE, (weight, i) => weight - moment(CURVATURE, 0) * (smoothing[i] ?? 0));
  const curvature = level.map((weight) => (weight * 2 * scale ** 2) / moment(level, 2));
  const [p = 0, q = 0, r = 0, t = 0] = wavesAt(1, scale);
  const onStates = ([a = 0, b = 0, c = 0, d = 0]: Float64Array): Float64Array =>
    Float64Array.of(a, b * q - a * p, c, d * t - c * r);
  return {
    feedback: Float64Array.of(2 * p, -(p * p + q * q), 2 * r, -(r * r + t * t)),
    smoothing: onStates(smoothing),
    curvature: onStates(curvature),
  };
}

/**
 * Adds each line's smoothed and curved values, starting at `from`, to the blocks that want them. It runs along the line
 * and then back, as if the edges went on for ever. Both ways take in a voxel's own part, so that is taken off once.
 */
function pass(
  { size, values }: Block,
  { feedback, smoothing, curvature }: Kernels,
  from: number,
  into: { smooth?: Block; curved?: Block },
): void {
  // One by one, and whole numbers marked as such, or V8 would keep them boxed.
  const width = size[0] | 0;
  const lines = (size[1] * size[2]) | 0;
  const start = from | 0;
  const end = (start + ((into.smooth ?? into.curved)?.size[2] ?? 0)) | 0;
  const smooth = into.smooth?.values ?? NOTHING;
  const curved = into.curved?.values ?? NOTHING;
  const a1 = feedback[0] ?? 0;
  const a2 = feedback[1] ?? 0;
  const b1 = feedback[2] ?? 0;
  const b2 = feedback[3] ?? 0;
  const s0 = smoothing[0] ?? 0;
  const s1 = smoothing[1] ?? 0;
  const s2 = smoothing[2] ?? 0;
  const s3 = smoothing[3] ?? 0;
  const c0 = curvature[0] ?? 0;
  const c1 = curvature[1] ?? 0;
  const c2 = curvature[2] ?? 0;
  const c3 = curvature[3] ?? 0;
  const [slows, fasts] = [new Float64Array(width + 1), new Float64Array(width + 1)];
  for (let line = 0; line < lines; line++) {
    const row = line * width;
    let slow = (values[row] ?? 0) / (1 - a1 - a2);
    let fast = (values[row] ?? 0) / (1 - b1 - b2);
    let slowBefore = slow;
    let fastBefore = fast;
    slows[0] = slow;
    fasts[0] = fast;
    for (let i = 0; i < end; i++) {
      const value = values[row + i] ?? 0;
      const nextSlow = value + a2 * slowBefore + a1 * slow;
      const nextFast = value + b2 * fastBefore + b1 * fast;
      slowBefore = slow;
      fastBefore = fast;
      slows[i + 1] = slow = nextSlow;
      fasts[i + 1] = fast = nextFast;
    }
    slow = slowBefore = (values[row + width - 1] ?? 0) / (1 - a1 - a2);
    fast = fastBefore = (values[row + width - 1] ?? 0) / (1 - b1 - b2);
    for (let i = width - 1; i >= start; i--) {
      const value = values[row + i] ?? 0;
      const nextSlow = value + a2 * slowBefore + a1 * slow;
      const nextFast = value + b2 * fastBefore + b1 * fast;
      slowBefore = slow;
      fastBefore = fast;
      slow = nextSlow;
      fast = nextFast;
      if (i >= end) continue;
      const slowHere = slow + (slows[i + 1] ?? 0) - value;
      const slowBeside = slowBefore + (slows[i] ?? 0);
      const fastHere = fast + (fasts[i + 1] ?? 0) - value;
      const fastBeside = fastBefore + (fasts[i] ?? 0);
      const to = (i - start) * lines + line;
      if (smooth !== NOTHING)
        smooth[to] = (smooth[to] ?? 0) + s0 * slowHere + s1 * slowBeside + s2 * fastHere + s3 * fastBeside;
      if (curved !== NOTHING)
        curved[to] = (curved[to] ?? 0) + c0 * slowHere + c1 * slowBeside + c2 * fastHere + c3 * fastBeside;
    }
  }
}

/** The image within `box`. Undefined, as in PyRadiomics, where the crop is too thin for this sigma. */
export function laplacianOf(source: Source, box: Box, sigma: number): Block | undefined {
  const { crop, image } = source;
  const scales = triple((axis) => sigma / image.grid.spacing[axis]);
  if (AXES.some((axis) => sizeOf(crop)[axis] < Math.max(4, Math.ceil(scales[axis]) + 1))) return undefined;
  const reach = (axis: Axis): number => Math.ceil(REACH * scales[axis]) + 1;
  const first = triple((axis) => Math.max(crop.low[axis], box.low[axis] - reach(axis)));
  let smooth = gathered(source, (axis) => span(first[axis], Math.min(crop.high[axis], box.high[axis] + reach(axis))));
  // `curved` is the sum of the second derivatives so far, each smoothed along the other axes so far.
  let curved: Block | undefined;
  for (const axis of AXES) {
    const [kernels, start, kept] = [kernelsOf(scales[axis]), box.low[axis] - first[axis], sizeOf(box)[axis]];
    const free = axis === 1 ? 0 : 2;
    const next = {
      curved: turned(source, free + 1, smooth, kept),
      ...(axis < 2 && { smooth: turned(source, free, smooth, kept) }),
    };
    next.curved.values.fill(0);
    next.smooth?.values.fill(0);
    pass(smooth, kernels, start, next);
    if (curved) pass(curved, kernels, start, { smooth: next.curved });
    [smooth, curved] = [next.smooth ?? smooth, next.curved];
  }
  return curved;
}
