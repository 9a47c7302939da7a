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

/** In sigmas. Further away, a voxel has under a billionth of its weight. */
const REACH = 16;

/** The waves' cosines and sines, `offset` voxels from the middle. */
const wavesAt = (offset: number, scale: number): number[] =>
  WAVES.flatMap(({ frequency, damping }) =>
    [Math.cos, Math.sin].map((wave) => wave((frequency * offset) / scale) * Math.exp((-damping * offset) / scale)),
  );

interface Kernels {
  /** What one step multiplies each wave by, as two complex numbers. */
  readonly poles: Float64Array;
  readonly smoothing: Float64Array;
  readonly curvature: Float64Array;
}

/** `scale` is sigma in voxels. Smoothing keeps a constant; curvature takes it to 0, and a square to twice scale squared. */
function kernelsOf(scale: number): Kernels {
  const waves = span(0, Math.ceil(3 * REACH * scale)).map((offset) => wavesAt(offset, scale));
  const moment = (weights: ArrayLike<number>, power: number): number =>
    waves.reduce(
      (sum, own, offset) =>
        sum + (offset > 0 ? 2 : 1) * offset ** power * own.reduce((all, wave, i) => all + wave * (weights[i] ?? 0), 0),
      0,
    );
  const smoothing = Float64Array.from(SMOOTHING, (weight) => weight / moment(SMOOTHING, 0));
  const level = Float64Array.from(CURVATURE, (weight, i) => weight - moment(CURVATURE, 0) * (smoothing[i] ?? 0));
  return {
    poles: Float64Array.from(wavesAt(1, scale)),
    smoothing,
    curvature: level.map((weight) => (weight * 2 * scale ** 2) / moment(level, 2)),
  };
}

/** Adds what comes from one side of each voxel, with half of its own part. Beyond the line's end, the edge repeats. */
function sweep(
  values: Float64Array,
  first: number,
  last: number,
  kernels: Kernels,
  smooth: Float64Array,
  curved: Float64Array,
): void {
  const { poles, smoothing: s, curvature: c } = kernels;
  const [p, q, r, t] = [poles[0] ?? 0, poles[1] ?? 0, poles[2] ?? 0, poles[3] ?? 0];
  const [s0, s1, s2, s3, c0, c1, c2, c3] = [
    s[0] ?? 0,
    s[1] ?? 0,
    s[2] ?? 0,
    s[3] ?? 0,
    c[0] ?? 0,
    c[1] ?? 0,
    c[2] ?? 0,
    c[3] ?? 0,
  ];
  const [edge, step, origin] = [values[first] ?? 0, first <= last ? 1 : -1, Math.min(first, last)];
  let cosine = (edge * (1 - p)) / ((1 - p) * (1 - p) + q * q);
  let sine = (edge * q) / ((1 - p) * (1 - p) + q * q);
  let fastCosine = (edge * (1 - r)) / ((1 - r) * (1 - r) + t * t);
  let fastSine = (edge * t) / ((1 - r) * (1 - r) + t * t);
  for (let i = first; i !== last + step; i += step) {
    const value = values[i] ?? 0;
    const slow = p * cosine - q * sine + value / 2;
    const fast = r * fastCosine - t * fastSine + value / 2;
    sine = q * cosine + p * sine;
    fastSine = t * fastCosine + r * fastSine;
    cosine = slow + value / 2;
    fastCosine = fast + value / 2;
    smooth[i - origin] = (smooth[i - origin] ?? 0) + s0 * slow + s1 * sine + s2 * fast + s3 * fastSine;
    curved[i - origin] = (curved[i - origin] ?? 0) + c0 * slow + c1 * sine + c2 * fast + c3 * fastSine;
  }
}

/** Adds each line's smoothed and curved values, from `start` on, to the blocks that want them. */
function pass(
  { size: [width, height, depth], values }: Block,
  kernels: Kernels,
  start: number,
  into: { smooth?: Block; curved?: Block },
): void {
  const [smooth, curved, lines] = [new Float64Array(width), new Float64Array(width), height * depth];
  function addTo(target: Float64Array, line: number, own: Float64Array): void {
    for (let to = line, from = start; to < target.length; to += lines)
      target[to] = (target[to] ?? 0) + (own[from++] ?? 0);
  }
  for (let line = 0; line < lines; line++) {
    sweep(values, line * width, (line + 1) * width - 1, kernels, smooth.fill(0), curved.fill(0));
    sweep(values, (line + 1) * width - 1, line * width, kernels, smooth, curved);
    if (into.smooth) addTo(into.smooth.values, line, smooth);
    if (into.curved) addTo(into.curved.values, line, curved);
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
    const next = { curved: turned(smooth, kept), ...(axis < 2 && { smooth: turned(smooth, kept) }) };
    pass(smooth, kernels, start, next);
    if (curved) pass(curved, kernels, start, { smooth: next.curved });
    [smooth, curved] = [next.smooth ?? smooth, next.curved];
  }
  return curved;
}
