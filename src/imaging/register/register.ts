import { InputError } from "../../core/errors.ts";
import {
  AXES,
  type Box,
  boundsOf,
  countOf,
  dot,
  type Grid,
  locator,
  minus,
  padded,
  pointOf,
  type Region,
  sizeOf,
  type Triple,
  triple,
  type Volume,
  wholeBox,
} from "../grid.ts";
import type { Motion } from "../place.ts";
import { quietly } from "../quietly.ts";
import { fill, linear } from "../sample.ts";
import { bestShift, Correlation } from "./coarse.ts";

/** Takes a point `p` of the planning scan to `rotation · p + translation` in the other, in LPS millimetres. */
export interface Registration {
  /** By rows. */
  readonly rotation: readonly [Triple, Triple, Triple];
  readonly translation: Triple;
  /** Of the two scans' values around the tumour, once they are aligned. */
  readonly correlation: number;
}

/** In millimetres. A neck bends between scans, so only the anatomy this near the tumour is aligned. */
const AROUND = 60;
const PLAY = 30;
const FINEST = 1.5;
const COARSE = 6;
/** Metal, and the padding outside a CT's field of view, would outweigh the anatomy. */
const [AIR, BONE] = [-1000, 1500];
const LEAST_CORRELATION = 0.7;

const PARAMETERS = {
  Registration: "MultiResolutionRegistration",
  Transform: "EulerTransform",
  Metric: "AdvancedNormalizedCorrelation",
  Optimizer: "AdaptiveStochasticGradientDescent",
  Interpolator: "LinearInterpolator",
  ResampleInterpolator: "FinalNearestNeighborInterpolator",
  Resampler: "DefaultResampler",
  FixedImagePyramid: "FixedSmoothingImagePyramid",
  MovingImagePyramid: "MovingSmoothingImagePyramid",
  ImageSampler: "RandomCoordinate",
  NumberOfResolutions: "3",
  MaximumNumberOfIterations: "250",
  NumberOfSpatialSamples: "2048",
  NewSamplesEveryIteration: "true",
  AutomaticScalesEstimation: "true",
  AutomaticParameterEstimation: "true",
  AutomaticTransformInitialization: "false",
  RequiredRatioOfValidSamples: "0.1",
  MaximumNumberOfSamplingAttempts: "8",
  RandomSeed: "121212",
  WriteResultImage: "true",
};

/** Aligns a later scan rigidly with the planning scan, around the tumour. */
export async function register(planning: Volume, tumour: Region, later: Volume): Promise<Registration> {
  const voxelsIn = (length: number, { spacing }: Grid): Triple => triple((axis) => Math.ceil(length / spacing[axis]));
  const fixed = binned(planning, padded(tumour.box, voxelsIn(AROUND, planning.grid), planning.grid), FINEST);
  const shift = bestShift(binned(fixed, wholeBox(fixed.grid), COARSE), binned(later, wholeBox(later.grid), COARSE));
  const locate = locator(later.grid);
  const { low, high } = boundsOf(wholeBox(fixed.grid), 0, (index) =>
    locate(triple((axis) => pointOf(fixed.grid, index)[axis] + shift[axis])),
  );
  const near = { low: triple((axis) => Math.floor(low[axis])), high: triple((axis) => Math.ceil(high[axis])) };
  const moving = binned(later, padded(near, voxelsIn(PLAY, later.grid), later.grid), FINEST);

  const { elastixNode } = await import("@itk-wasm/elastix");
  const parameters = [Object.fromEntries(Object.entries(PARAMETERS).map(([name, value]) => [name, [value]]))];
  const shifted = { ...moving, grid: { ...moving.grid, origin: minus(moving.grid.origin, shift) } };
  const result = await quietly(() => elastixNode(parameters, { fixed: itkImage(fixed), moving: itkImage(shifted) }));
  const [found] = (result?.transformParameterObject ?? []) as Record<string, string[] | undefined>[];
  const [values, centre] = [
    found?.TransformParameters?.map(Number) ?? [],
    triple((axis) => Number(found?.CenterOfRotationPoint?.[axis])),
  ];
  const rotation = eulerRotation(triple((axis) => values[axis] ?? Number.NaN));
  const translation = triple(
    (axis) => centre[axis] - dot(rotation[axis], centre) + (values[3 + axis] ?? Number.NaN) + shift[axis],
  );

  const aligned = { grid: fixed.grid, voxels: new Float32Array(fixed.voxels.length) };
  fill(aligned, moving.grid, linear(moving, Number.NaN), motionOf({ rotation, translation }).forth);
  const match = new Correlation();
  for (const [i, value] of aligned.voxels.entries()) if (!Number.isNaN(value)) match.add(fixed.voxels[i] ?? 0, value);
  if (match.value >= LEAST_CORRELATION) return { rotation, translation, correlation: match.value };
  throw new InputError(
    `The scan can't be aligned with the planning scan: around the tumour their correlation is ${match.value.toFixed(2)}, under ${LEAST_CORRELATION}. ` +
      "Are they CTs of the same patient and region? If so, give this scan a contour of its own.",
  );
}

export function motionOf({ rotation, translation }: Omit<Registration, "correlation">): Motion {
  return {
    forth: (point) => triple((axis) => dot(rotation[axis], point) + translation[axis]),
    back: (point) =>
      triple((axis) =>
        dot(
          triple((row) => rotation[row][axis]),
          minus(point, translation),
        ),
      ),
  };
}

/** As ITK's transform file, which 3D Slicer and SimpleITK open. */
export function transformText({ rotation, translation }: Registration): string {
  return `#Insight Transform File V1.0
#Transform 0
Transform: AffineTransform_double_3_3
Parameters: ${[...rotation.flat(), ...translation].join(" ")}
FixedParameters: 0 0 0
`;
}

/** ITK turns about y, then x, then z. */
function eulerRotation(angles: Triple): Registration["rotation"] {
  const [[cx, cy, cz], [sx, sy, sz]] = [
    triple((axis) => Math.cos(angles[axis])),
    triple((axis) => Math.sin(angles[axis])),
  ];
  return [
    [cz * cy - sz * sx * sy, -sz * cx, cz * sy + sz * sx * cy],
    [sz * cy + cz * sx * sy, cz * cx, sz * sy - cz * sx * cy],
    [-cx * sy, sx, cx * cy],
  ];
}

/** A box of a volume, with voxels averaged in blocks of about `least` millimetres. */
function binned({ grid, voxels }: Volume, box: Box, least: number): Volume {
  const whole = sizeOf(box);
  const block = triple((axis) => Math.max(1, Math.min(whole[axis], Math.round(least / grid.spacing[axis]))));
  const size = triple((axis) => Math.max(0, Math.floor(whole[axis] / block[axis])));
  const means = new Float32Array(countOf(size));
  const share = 1 / countOf(block);
  for (let z = 0; z < size[2] * block[2]; z++) {
    for (let y = 0; y < size[1] * block[1]; y++) {
      let from = ((box.low[2] + z) * grid.size[1] + box.low[1] + y) * grid.size[0] + box.low[0];
      const row = (Math.floor(z / block[2]) * size[1] + Math.floor(y / block[1])) * size[0];
      for (let x = row; x < row + size[0]; x++) {
        let sum = 0;
        for (let i = 0; i < block[0]; i++) sum += Math.min(BONE, Math.max(AIR, voxels[from++] || 0));
        means[x] = (means[x] ?? 0) + sum * share;
      }
    }
  }
  const firstCentre = triple((axis) => box.low[axis] + (block[axis] - 1) / 2);
  const origin = pointOf(grid, firstCentre);
  return {
    grid: { ...grid, size, origin, spacing: triple((axis) => grid.spacing[axis] * block[axis]) },
    voxels: means,
  };
}

function itkImage({ grid, voxels }: Volume) {
  return {
    imageType: { dimension: 3, componentType: "float32", pixelType: "Scalar", components: 1 } as const,
    name: "image",
    origin: [...grid.origin],
    spacing: [...grid.spacing],
    direction: Float64Array.from(AXES.flatMap((row) => grid.axes.map((axis) => axis[row]))),
    size: [...grid.size],
    metadata: new Map(),
    data: voxels,
  };
}
