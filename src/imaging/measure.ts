// A patch's tumour and ring, from their voxels to their features.
import { counted, listed } from "../core/words.ts";
import { firstOrderOf } from "./features/first-order.ts";
import { extentOf, levelsOf, tooManyLevels } from "./features/levels.ts";
import { acrossSlices, classesOf, type Features, featureNamesOf } from "./features/names.ts";
import { planeShapeOf, shapeOf } from "./features/shape.ts";
import { filteredValues } from "./filters/filtered.ts";
import { countOf, type Region, sizeOf, type Volume } from "./grid.ts";
import { dimensionsOf, eachRun, expanded, inBox, trimmed, voxelCount, without } from "./region.ts";
import type { Patch } from "./resample.ts";
import { boundsOfRange, type Settings } from "./settings.ts";
import { type Lattice, latticeOf } from "./texture/lattice.ts";
import { TEXTURES, textureOf } from "./texture/texture.ts";

export type Measurement =
  | { readonly status: "ok"; readonly features: Features; readonly voxels: number; readonly voxelsInRange: number }
  | { readonly status: "failed"; readonly reason: string };

/** The ring around a patch's tumour, or the two together. */
export function peritumoralOf({ tumour }: Patch, settings: Settings): Region | undefined {
  if (settings.margin === 0) return undefined;
  const whole = expanded(tumour, settings.margin);
  return settings.expanded ? whole : without(whole, tumour);
}

/** What the range leaves of a region, with the image's values there. */
interface Voxels {
  readonly whole: Region;
  readonly voxels: number;
  readonly inRange: Region;
  readonly values: Float64Array;
  readonly lowEnd: number | undefined;
}

/** A range that is not absolute comes from the region's own values. */
function boundsIn(image: Volume, whole: Region, settings: Settings): readonly [low: number, high: number] {
  const [mode, [low, high]] = [settings["range-mode"], boundsOfRange(settings)];
  if (mode === undefined) return [low, high];
  const all = voxelsOf(image, whole, { ...settings, range: null, "range-mode": undefined });
  if (typeof all === "string") return [low, high];
  const { most, mean } = extentOf(all.values);
  const deviation = Math.sqrt(all.values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / all.voxels);
  const valueAt = (bound: number): number => (mode === "relative" ? most * bound : mean + deviation * bound);
  return [valueAt(low), Number.isFinite(high) ? valueAt(high) : high];
}

/** Or why the region has no features. PyRadiomics refuses the same regions. */
function voxelsOf(image: Volume, untrimmed: Region, settings: Settings): Voxels | string {
  const { clamp } = settings;
  const whole = trimmed(untrimmed);
  if (whole === undefined) return "It has no voxels at this spacing.";
  const voxels = voxelCount(whole);
  if (dimensionsOf(whole.box) < 2)
    return `It is ${voxels === 1 ? "a single voxel" : `a single line of ${voxels} voxels`}, which has no shape.`;

  const [low, high] = boundsIn(image, whole, settings);
  const [[width, height], { box }] = [image.grid.size, whole];
  const [boxWidth, boxHeight] = sizeOf(box);
  const values = new Float64Array(voxels);
  const inside = new Uint8Array(whole.inside.length);
  let [kept, unknown] = [0, 0];
  eachRun(whole, (first, last, y, z) => {
    const row = (z * height + y) * width;
    const boxRow = ((z - box.low[2]) * boxHeight + y - box.low[1]) * boxWidth - box.low[0];
    for (let x = first; x <= last; x++) {
      const value = image.voxels[row + x] ?? 0;
      if (!Number.isFinite(value)) unknown += 1;
      else if (clamp || (value >= low && value <= high)) {
        values[kept++] = Math.min(high, Math.max(low, value));
        inside[boxRow + x] = 1;
      }
    }
  });
  if (unknown > 0) return `The image has no number at ${counted(unknown, "voxel")} of it.`;
  const inRange = trimmed({ ...whole, inside });
  if (inRange === undefined || dimensionsOf(inRange.box) < 2)
    return `The range ${low} to ${high} leaves ${kept} of its ${voxels} voxels, too few to measure. Is the image in Hounsfield units?`;
  return { whole, voxels, inRange, values: values.subarray(0, kept), lowEnd: settings.range ? low : undefined };
}

/** One region's features, as they come in image by image. */
class Measuring {
  readonly #own: Voxels;
  readonly #settings: Settings;
  readonly #classes: ReadonlySet<string>;
  readonly #lattice: Lattice | undefined;
  readonly #found = new Map<string, number>();
  #fault: string | undefined;
  /** The images whose values all fall into one bin. */
  readonly flattened: string[] = [];
  readonly lacksOutline: boolean;

  constructor(own: Voxels, settings: Settings) {
    const { whole, inRange, values } = own;
    const { convention } = settings;
    this.#own = own;
    this.#settings = settings;
    this.#classes = classesOf(settings);
    const across = acrossSlices(settings);
    const hasTexture = TEXTURES.some((name) => this.#classes.has(name));
    this.#lattice = hasTexture ? latticeOf(inRange, values.length, across) : undefined;
    // PyRadiomics takes the shape from the whole mask, but only after cutting it to the box of what is in range.
    const uncut = convention === "ibsi" ? whole : inBox(whole, inRange.box);
    const solid = settings["range-shape"] ? inRange : uncut;
    if (this.#classes.has("shape")) this.#keep("original", { shape: shapeOf(solid, convention) });
    const isFlat = across !== undefined && sizeOf(solid.box)[across] === 1;
    this.lacksOutline = this.#classes.has("shape2D") && !isFlat;
    if (this.#classes.has("shape2D") && isFlat) this.#keep("original", { shape2D: planeShapeOf(solid, across) });
    if (settings.original !== false) this.add("original", values);
  }

  get region(): Region {
    return this.#own.inRange;
  }

  #keep(image: string, classes: Readonly<Record<string, object | undefined>>): void {
    for (const [family, values = {}] of Object.entries(classes))
      for (const [name, value] of Object.entries(values)) this.#found.set(`${image}_${family}_${name}`, value);
  }

  /** False if some value is no number, and then that image has no features. */
  add(image: string, values: Float64Array): boolean {
    const settings = this.#settings;
    const extent = extentOf(values);
    if (!Number.isFinite(extent.mean)) return false;
    const grey = levelsOf(values, extent, settings, image === "original" ? this.#own.lowEnd : undefined);
    const isBinned = this.#lattice !== undefined || this.#classes.has("firstorder");
    if (isBinned && grey.counts.length === 2) this.flattened.push(image);
    if (this.#classes.has("firstorder"))
      this.#keep(image, {
        firstorder: firstOrderOf(values, extent, grey.counts, countOf(this.region.grid.spacing), settings),
      });
    if (this.#lattice === undefined || this.#fault) return true;
    this.#fault = tooManyLevels(grey, image);
    if (!this.#fault)
      this.#keep(
        image,
        textureOf(this.#lattice, grey, this.#classes, { countsLone: settings.convention === "pyradiomics" }),
      );
    return true;
  }

  finish(names: readonly string[]): Measurement {
    if (this.#fault) return { status: "failed", reason: this.#fault };
    const numberFor = (name: string): number | null =>
      Number.isFinite(this.#found.get(name)) ? (this.#found.get(name) ?? null) : null;
    const features = Object.fromEntries(names.map((name) => [name, numberFor(name)])) as Features;
    return { status: "ok", features, voxels: this.#own.voxels, voxelsInRange: this.#own.values.length };
  }
}

/** Each region's features, or why it has none. The regions share the filtering. */
export function measure(
  patch: Patch,
  regions: readonly Region[],
  settings: Settings,
  notices: string[],
): Measurement[] {
  const each = regions
    .map((region) => voxelsOf(patch.image, region, settings))
    .map((own) => (typeof own === "string" ? own : new Measuring(own, settings)));
  const measurable = each.filter((own) => typeof own !== "string");
  const lacking = new Set<string>();
  for (const [image, own, values] of filteredValues(patch, measurable, settings)) {
    if (values === undefined) lacking.add(`The image is too thin for ${image}, so its features are blank.`);
    else if (!own.add(image, values))
      lacking.add("The image has voxels with no number near the region, so some filtered features are blank.");
  }
  if (measurable.some((own) => own.lacksOutline))
    lacking.add("shape2D is for a region in one slice, so it is blank for one that has several.");
  const flattened = [...new Set(measurable.flatMap((own) => own.flattened))];
  if (flattened.length > 0)
    notices.push(
      `A region has one grey level in ${listed(flattened, 3)}, so its texture, Entropy and Uniformity say nothing. Give a smaller \`bin-width\`, or a \`bin-count\`.`,
    );
  notices.push(...lacking);
  const names = featureNamesOf(settings);
  return each.map((own) => (typeof own === "string" ? { status: "failed", reason: own } : own.finish(names)));
}
