const SHAPE = [
  "Elongation",
  "Flatness",
  "LeastAxisLength",
  "MajorAxisLength",
  "Maximum2DDiameterColumn",
  "Maximum2DDiameterRow",
  "Maximum2DDiameterSlice",
  "Maximum3DDiameter",
  "MeshVolume",
  "MinorAxisLength",
  "Sphericity",
  "SurfaceArea",
  "SurfaceVolumeRatio",
  "VoxelVolume",
] as const;

const FIRST_ORDER = [
  "10Percentile",
  "90Percentile",
  "Energy",
  "Entropy",
  "InterquartileRange",
  "Kurtosis",
  "Maximum",
  "MeanAbsoluteDeviation",
  "Mean",
  "Median",
  "Minimum",
  "Range",
  "RobustMeanAbsoluteDeviation",
  "RootMeanSquared",
  "Skewness",
  "TotalEnergy",
  "Uniformity",
  "Variance",
] as const;

export type ShapeName = (typeof SHAPE)[number];
export type FirstOrderName = (typeof FIRST_ORDER)[number];
export type FeatureName = `original_shape_${ShapeName}` | `original_firstorder_${FirstOrderName}`;

/** Null where a feature is undefined, as the robust deviation of two voxels is. */
export type Features = Readonly<Record<FeatureName, number | null>>;

/** PyRadiomics' names, in its order. */
export const featureNames: readonly FeatureName[] = [
  ...SHAPE.map((name) => `original_shape_${name}` as const),
  ...FIRST_ORDER.map((name) => `original_firstorder_${name}` as const),
];

export function featuresOf(shape: Record<ShapeName, number>, firstOrder: Record<FirstOrderName, number>): Features {
  const values = [...SHAPE.map((name) => shape[name]), ...FIRST_ORDER.map((name) => firstOrder[name])];
  return Object.fromEntries(
    featureNames.map((name, i) => [name, Number.isFinite(values[i]) ? values[i] : null]),
  ) as Features;
}
