import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { neck, nifti } from "../scripts/phantom.js";
import { pointOf } from "../src/imaging/grid.ts";
import { readScan, readTumour } from "../src/imaging/read.ts";
import { eachRun } from "../src/imaging/region.ts";
import { motionOf, register } from "../src/imaging/register/register.ts";
import { radiomics } from "../src/index.ts";
import { rectangle, rtstruct, slice } from "./dicom.ts";
import { coldread, csv, folder, outside, outsideTest, readCsv, root } from "./support.ts";

const own = (name) => join(root, "test/fixtures/imaging", name);
const real = (name) => outside(`../imaging/${name}`);
const json = (path) => JSON.parse(readFileSync(path, "utf8"));

const SETTINGS = {
  default: {},
  paper: { preset: "larynx-ct" },
  paperNoRange: { preset: "larynx-ct", range: null },
  paperClamped: { preset: "larynx-ct", clamp: true },
};

/** Every region under every setting has PyRadiomics' features, or fails as it does. */
async function expectPyradiomics({ image, mask, roi, label, results }, path) {
  for (const [setting, options] of Object.entries(SETTINGS)) {
    const expected = results[results.paperMaskOnImageGrid ? `${setting}MaskOnImageGrid` : setting];
    if (expected === undefined) continue;
    const run = (expanded) =>
      radiomics({ image: path(image), mask: path(mask), ...(roi ? { roi } : { label }), ...options, expanded });
    if (expected.ring === undefined) {
      await expect(run(false)).rejects.toThrow(/is empty|has no label/);
      continue;
    }
    const { intratumoral: tumour, peritumoral: ring } = await run(false);
    for (const [region, actual] of Object.entries({ tumour, ring, expanded: (await run(true)).peritumoral })) {
      expect(actual === null, `${setting} ${region}`).toBe("error" in expected[region]);
      for (const family of ["shape", "firstorder"]) {
        for (const [name, value] of Object.entries(expected[region][family] ?? {})) {
          // These two are square roots of rounding noise where a region is flat.
          const tolerance = /^(Least|Flat)/.test(name) && value < 1e-3 ? 1e-6 : 1e-9 * Math.max(1, Math.abs(value));
          expect(
            Math.abs(actual[`original_${family}_${name}`] - value),
            `${setting} ${region} ${name}`,
          ).toBeLessThanOrEqual(tolerance);
        }
      }
    }
  }
}

test.each(Object.entries(json(own("expected.json")).cases))("%s agrees with PyRadiomics", (_, stated) =>
  expectPyradiomics(stated, own),
);

describe("real scans", () => {
  const cases = [
    "ibsi1-digital",
    "ibsi1-ct",
    "ibsi1-ct-dicom",
    "sarcoma-ct",
    "sarcoma-ct-dicom",
    "brain1",
    "breast1",
    "liver-seg",
    "head-neck-ct",
  ];
  outsideTest.each(cases)("%s agrees with PyRadiomics", (id) =>
    expectPyradiomics(json(real("expected.json")).cases[id], real),
  );

  outsideTest.each(["jpeg-lossless", "jpeg-ls", "jpeg2000", "rle", "deflate"])(
    "%s DICOM has the voxels of the plain series",
    async (kind) => {
      const [packed, plain] = [
        await readScan(real(`sarcoma-ct/dicom-${kind}`)),
        await readScan(real("sarcoma-ct/dicom")),
      ];
      expect(packed.grid).toEqual(plain.grid);
      expect(Buffer.from(packed.voxels.buffer).equals(Buffer.from(plain.voxels.buffer))).toBe(true);
    },
  );

  outsideTest.each(["digital", "A", "C"])("the IBSI convention meets all 28 references of %s", async (name) => {
    const { cases, ibsi } = json(real("expected.json"));
    const { settings, features } = ibsi[name];
    const { image, mask } = cases[ibsi[name].case];
    const options = {
      "bin-width": settings.binWidth,
      range: settings.resegmentRange,
      spacing: settings.resampledPixelSpacing,
    };
    const { intratumoral } = await radiomics({
      image: real(image),
      mask: real(mask),
      convention: "ibsi",
      margin: 0,
      ...options,
    });
    expect(Object.keys(features)).toHaveLength(28);
    for (const [feature, { reference, tolerance }] of Object.entries(features)) {
      const value = intratumoral[`original_shape_${feature}`] ?? intratumoral[`original_firstorder_${feature}`];
      expect(
        Math.abs(value - reference) <= tolerance || Number(value.toPrecision(3)) === reference,
        `${feature} is ${value}`,
      ).toBe(true);
    }
  });

  outsideTest("a JPEG slice that is damaged inside is named, and gives no numbers", async () => {
    const from = real("sarcoma-ct/dicom-jpeg-lossless");
    const names = readdirSync(from);
    const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(from, name))]));
    const bytes = files[names[7]];
    bytes.fill(Buffer.from([0xff, 0xd9]), bytes.length - 2000, bytes.length - 1998);
    await expect(readScan(folder(files))).rejects.toThrow(`pixels of ${names[7]} can't be decoded`);
  });

  outsideTest.each(["sarcoma", "head-neck"])(
    "the %s pair is registered within 0.5 mm, wherever the couch was",
    async (name) => {
      const { fixed, fixedMask, moving, fixedToMovingLps: truth } = json(real("registration/expected.json"))[name];
      const [planning, later] = [await readScan(real(fixed)), await readScan(real(moving))];
      const tumour = readTumour(real(fixedMask), {}, planning, []);
      const couch = [150, -320, 900];
      const { forth } = motionOf(
        await register(planning, tumour, {
          ...later,
          grid: { ...later.grid, origin: later.grid.origin.map((value, axis) => value + couch[axis]) },
        }),
      );
      const errors = [];
      eachRun(tumour, (first, last, y, z) => {
        for (let x = first; x <= last; x++) {
          const point = pointOf(tumour.grid, [x, y, z]);
          errors.push(
            Math.hypot(
              ...forth(point).map(
                (value, axis) =>
                  value - couch[axis] - [...point, 1].reduce((sum, part, i) => sum + part * truth[axis][i], 0),
              ),
            ),
          );
        }
      });
      const mean = errors.reduce((a, b) => a + b) / errors.length;
      if (process.env.COLDREAD_SHOW_SIMULATIONS) console.log(`${name}: ${mean} mm`);
      expect(mean).toBeLessThan(0.5);
    },
  );
});

test("the command prints JSON, and exits with 2 where the tumour can't be measured", async () => {
  const run = (mask) =>
    coldread([
      "radiomics",
      own("synthetic/ct.nii.gz"),
      own(`synthetic/${mask}.nii.gz`),
      "--spacing",
      "1.3,1.3,3.9",
      "--range=-200,400",
      "--json",
    ]);
  const { paper } = json(own("expected.json")).cases["syn-lps"].results;
  expect(JSON.parse((await run("mask")).stdout).peritumoral.original_firstorder_Mean).toBeCloseTo(
    paper.ring.firstorder.Mean,
    9,
  );
  expect(await run("mask-single-voxel")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("The tumour has no features"),
  });
});

test("a cohort gives the four sets, carries a contour, lets bad cases fail alone, names nobody, and resumes", async () => {
  const { valueAt, isTumour } = neck({ radius: 11 });
  const draw = (Type, value) => nifti([56, 52, 24], [2, 2, 3], Type, value);
  const home = folder({
    "pre.nii.gz": draw(Int16Array, valueAt),
    "mask.nii.gz": draw(Uint8Array, isTumour),
    "mid.nii.gz": draw(Int16Array, (x, y, z) => valueAt(x - 4, y + 2, z - 3)),
    "dot.nii.gz": draw(Uint8Array, (x, y, z) => x === 1 && y === 1 && z === 1.5),
    ...Object.fromEntries([0, 3, 6, 9].map((z) => [`Zebedee/Quill.${z}.IMA`, slice(z)])),
    ...Object.fromEntries([0, 3, 9, 12].map((z) => [`Zebedee 2/Quill.${z}.IMA`, slice(z)])),
    "Quill.dcm": rtstruct({ GTV: [3, 6].map((z) => rectangle(1.5, 3, 6.5, 13, z)) }),
    "Quill 2.dcm": rtstruct({ GTV: [] }, "1.2.3.4.777"),
    "Quill 3.dcm": rtstruct({ "GTV Zebedee": [] }),
    "scans.csv": csv([
      ["Patient ID", "Time point", "Image", "Mask", "ROI"],
      ["007", "Pre-RT", "pre.nii.gz", "mask.nii.gz", ""],
      ["007", "Mid-RT", "mid.nii.gz", "", ""],
      ["dot", "pre", "pre.nii.gz", "dot.nii.gz", ""],
      ["dicom", "pre", "Zebedee", "Quill.dcm", "GTV"],
      ["gap", "pre", "Zebedee 2", "Quill.dcm", "GTV"],
      ["other", "pre", "Zebedee", "Quill 2.dcm", "GTV"],
      ["named", "pre", "Zebedee", "Quill 3.dcm", "GTV"],
      ["lost", "pre", "Zebedee 3/Quill.nii", "Quill.dcm", ""],
    ]),
  });
  const run = () => coldread(["radiomics", "--cohort", join(home, "scans.csv"), "--out", join(home, "out"), "--json"]);
  const first = await run();
  expect([first.code, JSON.parse(first.stdout).computed]).toEqual([1, 8]);
  const out = join(home, "out");
  const rows = readCsv(out, "features.csv");
  expect(rows.slice(0, 4).map(({ id, set, contour }) => [id, set, contour])).toEqual([
    ["007", "pre-intratumoral", "own"],
    ["007", "pre-peritumoral", "own"],
    ["007", "mid-intratumoral", "carried from pre"],
    ["007", "mid-peritumoral", "carried from pre"],
  ]);
  // The shift is a whole number of voxels, so the carried contour holds the same ones.
  expect([rows[2].voxels, rows[2].original_firstorder_Mean]).toEqual([rows[0].voxels, "70"]);
  const shift = /^Parameters: (.*)$/m
    .exec(readFileSync(join(out, rows[2].transform), "utf8"))[1]
    .split(" ")
    .slice(9);
  expect(shift.map(Number)).toEqual([4, -2, 3].map((value) => expect.closeTo(value, 0)));
  expect(readFileSync(join(out, rows[2].picture), "latin1").slice(1, 4)).toBe("PNG");
  expect(
    rows
      .filter(({ region }) => region === "intratumoral")
      .slice(2)
      .map(({ reason }) => reason),
  ).toEqual(
    [/single voxel/, /^$/, /missing slice/, /another scan/, /no ROI "GTV".$/, /no such file/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  for (const entry of readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()))
    expect(entry.name + readFileSync(join(entry.parentPath, entry.name), "latin1")).not.toMatch(
      /Zebedee|Quill|1\.2\.3\.4\./,
    );

  writeFileSync(
    join(home, "dot.nii.gz"),
    draw(Uint8Array, (x, y, z) => isTumour(x, y, z) && z > 0),
  );
  expect(JSON.parse((await run()).stdout)).toMatchObject({
    computed: 1 + 4,
    sets: { "pre-intratumoral": { measured: 3, failed: 4 } },
  });
  const one = { image: join(home, "pre.nii.gz"), mask: join(home, "mask.nii.gz"), out };
  await expect(radiomics(one)).rejects.toThrow("holds a cohort's results");
  expect(readCsv(out, "features.csv").slice(0, 4)).toEqual(rows.slice(0, 4));
});
