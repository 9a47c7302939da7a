import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { EigenvalueDecomposition } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { quantile } from "../src/core/quantile.ts";
import { chooseRoi, withoutRoiName } from "../src/imaging/choose-roi.ts";
import { extentOf } from "../src/imaging/features/levels.ts";
import { quantilesOf } from "../src/imaging/features/quantiles.ts";
import { spectralRadius } from "../src/imaging/texture/spectral-radius.ts";
import { radiomics } from "../src/index.ts";
import { coldread, file, folder, outside, outsideTest, readCsv, root } from "./support.ts";

const own = (name) => join(root, "test/fixtures/imaging", name);
const real = (name) => outside(`../imaging/${name}`);
const json = (path) => JSON.parse(readFileSync(path, "utf8"));

const FILTERS = ["log:1", "log:3", "log:5", "wavelet"];
const SETTINGS = {
  default: {},
  paper: { preset: "larynx-ct" },
  paperNoRange: { preset: "larynx-ct", range: null },
  paperClamped: { preset: "larynx-ct", clamp: true },
  binWidth1: { "bin-width": 1 },
  binCount32: { "bin-count": 32 },
  scattered: { "bin-width": 5, range: [100, 140] },
};

/** Gives how many values were compared. */
async function expectPyradiomics({ image, mask, results }, path) {
  let compared = 0;
  for (const [setting, expected] of Object.entries(results)) {
    const filter = expected.tumour.filtered && FILTERS;
    const found = await radiomics({
      image: path(image),
      mask: path(mask),
      ...SETTINGS[setting],
      features: "all",
      filter,
    });
    for (const [region, actual] of Object.entries({ tumour: found.intratumoral, ring: found.peritumoral })) {
      const { filtered, ...original } = expected[region] ?? {};
      for (const [imageName, classes] of Object.entries({ original, ...filtered }))
        for (const [family, values] of Object.entries(classes).filter(([, own]) => typeof own === "object"))
          for (const [name, value] of Object.entries(values)) {
            const key = `${imageName}_${family}_${name}`;
            const tolerance =
              (imageName !== "original" && family === "firstorder" ? 1e-4 : 1e-6) * Math.max(1, Math.abs(value));
            expect(
              Math.abs((actual[key] ?? Number.NaN) - value),
              `${setting} ${region} ${key}: ${actual[key]} for ${value}`,
            ).toBeLessThanOrEqual(tolerance);
            compared += 1;
          }
    }
  }
  return compared;
}

test.each(Object.entries(json(own("texture.json")).cases))(
  "the texture of %s agrees with PyRadiomics",
  async (_, stated) => {
    expect(await expectPyradiomics(stated, own)).toBeGreaterThanOrEqual(150);
  },
);

describe("real scans", () => {
  outsideTest.each(["ibsi1-digital", "sarcoma-ct", "sarcoma-ct-dicom", "head-neck-ct", "brain1", "breast1"])(
    "%s agrees with PyRadiomics",
    async (id) => {
      expect(await expectPyradiomics(json(real("texture.json")).cases[id], real)).toBeGreaterThanOrEqual(150);
    },
  );

  outsideTest.each(["digital", "C"])("the IBSI convention meets all 74 references of %s", async (name) => {
    const { cases, ibsi } = json(real("expected.json"));
    const { image, mask } = cases[ibsi[name].case];
    const { binWidth, resegmentRange: range, resampledPixelSpacing: spacing } = ibsi[name].settings;
    const settings = { convention: "ibsi", features: "all", margin: 0, "bin-width": binWidth, range, spacing };
    const { intratumoral } = await radiomics({ image: real(image), mask: real(mask), ...settings });
    const met = Object.entries(json(real("texture.json")).ibsi[name].features).flatMap(([family, features]) =>
      Object.entries(features).filter(([feature, { reference, tolerance }]) => {
        const value = intratumoral[`original_${family}_${feature}`];
        return [value, Number(value.toPrecision(3))].some((own) => Math.abs(own - reference) <= tolerance + 1e-12);
      }),
    );
    expect(met).toHaveLength(74);
  });
});

const scan = { image: own("synthetic/ct.nii.gz"), mask: own("synthetic/mask.nii.gz") };

test.each(["parameters", "ties"])("%s.yaml gives PyRadiomics' features, whatever the ring", async (stem) => {
  const expected = json(own(`${stem}.json`));
  for (const margin of [0, 12]) {
    const { intratumoral } = await radiomics({ ...scan, params: own(`${stem}.yaml`), margin });
    expect(Object.keys(intratumoral).sort()).toEqual(Object.keys(expected).sort());
    for (const [name, value] of Object.entries(expected))
      expect(Math.abs(intratumoral[name] - value), name).toBeLessThanOrEqual(1e-4 * Math.max(1, Math.abs(value)));
  }
});

test.each(json(own("settings.json")))(
  "$name gives PyRadiomics' features",
  async ({ params, image, mask, expected }) => {
    const files = { image: own(`synthetic/${image}.nii.gz`), mask: own(`synthetic/${mask}.nii.gz`) };
    for (const margin of [0, 12]) {
      const { intratumoral } = await radiomics({
        ...files,
        params: file(JSON.stringify(params), "params.yaml"),
        margin,
      });
      expect(Object.keys(intratumoral).sort()).toEqual(Object.keys(expected).sort());
      for (const [name, value] of Object.entries(expected))
        expect(Math.abs(intratumoral[name] - value), name).toBeLessThanOrEqual(1e-6 * Math.max(1, Math.abs(value)));
    }
  },
);

test("shape2D is blank, with a notice, for a tumour in several slices", async () => {
  const notices = [];
  const listener = { notice: (text) => notices.push(text), progress() {} };
  const { intratumoral } = await radiomics({ ...scan, features: "shape2D", "force-2d": 0, margin: 0 }, { listener });
  expect(Object.values(intratumoral)).toEqual(Array(9).fill(null));
  expect(notices.join()).toContain("shape2D is for a region in one slice");
});

test.each([
  ["setting: {weightingNorm: manhattan, gldm_a: 1}", /setting.weightingNorm: only null.*setting.gldm_a/],
  ["setting: {interpolator: sitkGaussian}", /interpolator: only sitkBSpline/],
  ["setting: {binwidth: 5}", /setting.binwidth: coldread doesn't have it/],
  ["imageType: {LBP3D: {}}", /imageType.LBP3D/],
  ["imageType: {Wavelet: {binWidth: 5}}", /imageType.Wavelet.binWidth/],
  ["imageType: {LoG: {}}", /no sigma/],
  ["featureClass: {shape2D: }", /shape2D needs .* force2D/],
  ["featureClass: {glcm: [Homogeneity1]}", /glcm_Homogeneity1/],
  ["voxelSetting: {kernelRadius: 2}", /voxelSetting: .* no voxel maps/],
  ["setting: [", /params.yaml can't be followed/],
])("the parameter file %j is refused by name", async (text, message) => {
  await expect(radiomics({ ...scan, params: file(text, "params.yaml") })).rejects.toThrow(message);
});

test.each([
  ["setting: {binWidth: 010}", {}, { features: "all", "bin-width": 10 }],
  ["imageType: {}\nsetting: {interpolator: sitkBSpline}", {}, { features: "all" }],
  ["imageType: {Original: {}, Wavelet: {}}", { filter: "none" }, { features: "all" }],
  ["setting: {resampledPixelSpacing: [1, 1, 1]}", { spacing: null }, { features: "all" }],
  ["setting: {resampledPixelSpacing: [1, 1, 1], interpolator: }", {}, { features: "all" }],
  [
    "setting: {interpolator: sitkBSpline, resegmentMode: sigma, resegmentRange: [-3, 3]}",
    { preset: "larynx-ct" },
    { features: "all", preset: "larynx-ct", interpolator: "bspline" },
  ],
  ["setting: {binCount: 8}", { spacing: [2, 2, 2] }, { features: "all", "bin-count": 8, spacing: [2, 2, 2] }],
  [
    "setting: {resampledPixelSpacing: [1, 1, 1], interpolator: sitkLinear}",
    { preset: "larynx-ct" },
    { features: "all", preset: "larynx-ct" },
  ],
])("the parameter file %j beside %j is as %j", async (text, beside, keys) => {
  const read = await radiomics({ ...scan, ...beside, params: file(text, "params.yaml") });
  expect(read).toEqual(await radiomics({ ...scan, ...keys }));
});

test.each([
  ["setting: {resampledPixelSpacing: [1, 1, 1]}", { convention: "ibsi" }, "the interpolator is linear"],
  ["imageType: {Wavelet: {}}", { filter: "none" }, "has to be a `filter`"],
])("the parameter file %j is refused beside %j", async (text, beside, message) => {
  await expect(radiomics({ ...scan, ...beside, params: file(text, "params.yaml") })).rejects.toThrow(message);
});

test("a structure that a number chooses among several is named, and is saved as its number alone", () => {
  const rois = ["Cord", "GTV"].map((name, i) => ({ name, label: i + 1 }));
  const notices = [];
  chooseRoi(rois, { label: 1 }, "rt.dcm", notices);
  chooseRoi(rois, { roi: "GTV" }, "rt.dcm", notices);
  expect(notices).toEqual(['The label chose ROI number 1, "Cord".']);
  expect(notices.map(withoutRoiName)).toEqual(["The label chose ROI number 1."]);
});

test("the command gives 1,130 features with their identifiers, and by default the 32", async () => {
  const cwd = folder();
  const flags = ["--features", "all", ...FILTERS.flatMap((name) => ["--filter", name]), "--out", "all"];
  const { stdout } = await coldread(["radiomics", scan.image, scan.mask, ...flags], { cwd });
  expect(stdout).toMatch(/^wavelet-LLH_glcm_Idm .* WF0Z$/m);
  const names = readCsv(join(cwd, "all"), "identifiers.csv").map(({ feature }) => feature);
  expect(Object.keys(readCsv(join(cwd, "all"), "features.csv")[0]).slice(-1130)).toEqual(names);
  const [usual, spelt] = [await radiomics(scan), await radiomics({ ...scan, features: "firstorder,shape" })];
  expect([Object.keys(usual.intratumoral).length, spelt]).toEqual([32, usual]);
  await expect(radiomics({ ...scan, filter: "log" })).rejects.toThrow("log:SIGMA");
});

test("what can't be computed says why", async () => {
  const notices = [];
  const thin = await radiomics(
    { ...scan, filter: "log:50", spacing: [1, 1, 1], margin: 0 },
    { listener: { notice: (text) => notices.push(text) } },
  );
  expect([thin.intratumoral["log-sigma-50-0-mm-3D_firstorder_Mean"], notices]).toEqual([
    null,
    [expect.stringContaining("too thin")],
  ]);
  expect((await radiomics({ ...scan, features: "glcm", "bin-width": 0.001 })).reasons.intratumoral).toContain(
    "bins wider",
  );
});

test("quantiles by buckets are those of the sorted values", () => {
  const value = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ min: -1e9, max: 1e9, noNaN: true }));
  const shares = [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1];
  const agrees = (list) => {
    const values = Float64Array.from(list, (one) => one + 0);
    expect(quantilesOf(values, extentOf(values), shares)).toEqual(
      shares.map((share) => quantile(values.toSorted(), share)),
    );
  };
  fc.assert(fc.property(fc.array(value, { minLength: 1, maxLength: 200, size: "max" }), agrees), { seed: 1 });
});

test("the spectral radius is that of a general solver", () => {
  const agrees = (size, cells) => {
    const rows = Array.from({ length: size }, (_, i) =>
      Array.from({ length: size }, (_, j) => cells[8 * Math.max(i, j) + Math.min(i, j)] / 30),
    );
    const { realEigenvalues } = new EigenvalueDecomposition(rows, { assumeSymmetric: true });
    expect(spectralRadius(Float64Array.from(rows.flat()), size)).toBeCloseTo(
      Math.max(...realEigenvalues.map(Math.abs)),
      10,
    );
  };
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 8 }),
      fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 64, maxLength: 64 }),
      agrees,
    ),
    { seed: 1 },
  );
});
