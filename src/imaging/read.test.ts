import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rectangle, rtstruct, seg, slice } from "../../test/dicom.ts";
import { file, folder, root } from "../../test/support.ts";
import { InputError } from "../core/errors.ts";
import { radiomics } from "../index.ts";
import { filesOf } from "./files-of.ts";
import { readScan } from "./read.ts";

const fixture = (name) => join(root, "test/fixtures/imaging", name);
const [ct, mask] = [fixture("synthetic/ct.nii.gz"), fixture("synthetic/mask.nii.gz")];

test.each([
  "plain.mha",
  "packed.mha",
  "apart.mhd",
  "packed.mhd",
  "plain.nrrd",
  "packed.nrrd",
  "wide.nrrd",
  "detached.nhdr",
  "plain.nii",
  "pair.hdr",
  "pair.img",
  "second.nii.gz",
  "four-axes.nii",
])("%s is read as it was written", async (name) => {
  const { grid, voxels } = await readScan(fixture(`formats/${name}`));
  expect([...voxels]).toEqual(Array.from({ length: 24 }, (_, i) => 100 * i - 1000));
  const expected = [4, 3, 2, 0.5, 0.75, 2, -10, 20, 30, 0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, -1];
  expect([grid.size, grid.spacing, grid.origin, grid.axes].flat(2)).toEqual(
    expected.map((value) => expect.closeTo(value, 6)),
  );
});

const samples = Object.fromEntries(
  ["plain.mha", "packed.mha", "plain.nrrd", "packed.nrrd", "plain.nii", "second.nii.gz"].map((name) => [
    name,
    readFileSync(fixture(`formats/${name}`)),
  ]),
);

test.each(Object.entries(samples))(
  "%s, cut anywhere or garbled, gives a clear error or a volume of its stated size",
  async (_, bytes) => {
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (place, value) => {
        await expect(readScan(file(bytes.subarray(0, place)))).rejects.toThrow(InputError);
        const read = await readScan(file(Buffer.from(bytes).fill(value, place, place + 1))).catch((error) => error);
        expect(
          read instanceof InputError || read.voxels?.length === read.grid?.size.reduce((a, b) => a * b),
          String(read.stack),
        ).toBe(true);
      }),
      { numRuns: 60 },
    );
  },
);

test("a header that claims an impossible size is refused at once", async () => {
  const header = gunzipSync(readFileSync(mask));
  const claim = (size) => Buffer.from(header).fill(Buffer.from(Int16Array.of(size).buffer), 42, 48);
  await expect(readScan(file(claim(30000)))).rejects.toThrow("impossible size 30000 × 30000 × 30000");
  await expect(readScan(file(claim(-5)))).rejects.toThrow("impossible size");
  await expect(readScan(file(gzipSync(claim(1000))))).rejects.toThrow("too short for the 1,000,000,352 bytes");
});

const nrrd = (fields, voxels) =>
  file(
    Buffer.concat([
      Buffer.from(`NRRD0004\ntype: uchar\nencoding: raw\nspace: right-anterior-superior\n${fields.join("\n")}\n\n`),
      Buffer.from(voxels),
    ]),
  );
const block = (origin, voxels) =>
  nrrd(["sizes: 2 2 2", "space directions: (-3,0,0) (0,-3,0) (0,0,5)", `space origin: (${origin})`], voxels);

test("a mask's only label is used, several are listed, and one that lies elsewhere gives both extents", async () => {
  const notices = [];
  const listener = { notice: (text) => notices.push(text), progress() {} };
  const { intratumoral } = await radiomics({ image: ct, mask: block("0,110,240", Array(8).fill(255)) }, { listener });
  expect(intratumoral.original_shape_VoxelVolume / 360).toBeCloseTo(1, 0);
  expect(notices.join()).toContain("on another grid");
  await expect(radiomics({ image: ct, mask: fixture("synthetic/mask-multilabel.nii.gz") })).rejects.toThrow(
    "several labels: 1, 2, 255",
  );
  await expect(radiomics({ image: ct, mask: block("0,110,0", Array(8).fill(1)) })).rejects.toThrow(
    /doesn't overlap.*z -2.5 to 7.5 mm.*z 211.3 to 281.3 mm/,
  );
  await expect(radiomics({ image: ct, mask: block("0,110,210", Array(8).fill(1)) })).rejects.toThrow(
    "4 of its 8 voxels outside",
  );
});

const stack = (heights, options) =>
  Object.fromEntries(heights.map((z, i) => [`ct/${options?.series ?? ""}s${(7 * i) % 11}.dcm`, slice(z, options)]));
const even = stack([0, 3, 6, 9, 12]);
const square = [3, 6].map((z) => rectangle(1.5, 3, 6.5, 13, z));
function measure(files, options = {}) {
  const home = folder({ mask: rtstruct({ GTV: square }), ...files });
  return radiomics({ image: join(home, "ct"), mask: join(home, "mask"), margin: 0, ...options });
}
const summary = ({ intratumoral }) => [intratumoral.original_shape_VoxelVolume, intratumoral.original_firstorder_Mean];

test("slices are ordered by position, other files are passed over, and a contour inside another is a hole", async () => {
  const files = { ...even, "ct/rs.dcm": rtstruct({ Other: square }), "ct/notes.txt": "Hello" };
  expect(summary(await measure(files))).toEqual([5 * 10 * 6, 4 + 45]);
  const holed = rtstruct({ Body: [], "GTV 1": [...square, rectangle(3.5, 7, 4.5, 9, 6)] });
  expect(summary(await measure({ ...files, mask: holed }, { roi: "gtv 1" }))).toEqual([
    49 * 6,
    expect.closeTo((50 * 49 - 64) / 49, 12),
  ]);
  expect(summary(await measure({ ...even, ...stack([0, 3], { series: 2 }) }, { series: 1 }))).toEqual([300, 49]);
});

test.each([
  ["no preamble", { "ct/s7.dcm": slice(3).subarray(132), mask: rtstruct({ GTV: square }).subarray(132) }],
  ["no header either", { "ct/s7.dcm": slice(3).subarray(160), mask: rtstruct({ GTV: square }).subarray(160) }],
  ["the modality OT", stack([0, 3, 6, 9, 12], { modality: "OT" })],
  ["raw data beside it", { "ct/raw.dcm": slice(0, { series: 9, without: [0x7fe00010] }) }],
  ["a contour that is there twice", { mask: rtstruct({ GTV: [...square, square[0]] }) }],
])("DICOM with %s is read", async (_, files) =>
  expect(summary(await measure({ ...even, ...files }))).toEqual([300, 49]),
);

test("a SEG's only frame is as thick as it says", async () => {
  const thick = seg(["Tumour"], [[1, 6, [13, 14, 25]]], 9);
  expect(summary(await measure({ ...even, mask: thick }))[0]).toBe(3 * 2 * 9);
});

test("a header's data file is among its files, whatever its name", () => {
  const home = folder({
    "a.mhd": "NDims = 3\nElementDataFile = other.raw\n",
    "b.nrrd": "NRRD0004\ndata file: other.raw\n",
    "other.raw": "1",
  });
  for (const name of ["a.mhd", "b.nrrd"])
    expect(filesOf(join(home, name))).toEqual([join(home, name), join(home, "other.raw")]);
});

test("an sform that was left as the identity gives way to the qform", async () => {
  const bytes = gunzipSync(readFileSync(fixture("synthetic/ct.nii.gz")));
  bytes.writeInt16LE(1, 254);
  bytes.fill(Buffer.from(Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0).buffer), 280, 328);
  expect([(await readScan(file(bytes))).grid.spacing, (await readScan(file(bytes))).grid.origin]).toEqual([
    (await readScan(ct)).grid.spacing,
    (await readScan(ct)).grid.origin,
  ]);
});

test("64-bit integers stay whole numbers, which resampling truncates", async () => {
  const header = "NRRD0004\ntype: int64\nencoding: raw\nsizes: 2 1 1\nspacings: 1 1 1\n\n";
  const { voxels } = await readScan(
    file(Buffer.concat([Buffer.from(header), Buffer.from(BigInt64Array.of(-5n, 7n).buffer)])),
  );
  expect(voxels).toEqual(Int32Array.of(-5, 7));
});

test("a SEG's frames go by their own positions, with gaps between them", async () => {
  const segmentation = seg(
    ["Node", "Tumour"],
    [
      [1, 3, [0, 1]],
      [2, 9, [13, 14, 25]],
      [2, 3, [14]],
    ],
  );
  expect(summary(await measure({ ...even, mask: segmentation }, { roi: "Tumour" }))).toEqual([
    4 * 6,
    (91 + 92 + 91 + 32) / 4,
  ]);
});

test("a segmentation from 3D Slicer is chosen from by name, in any layer", async () => {
  const fields = ["sizes: 2 2 2 1", "space directions: none (-1,0,0) (0,-2,0) (0,0,3)", "space origin: (-4,-4,6)"];
  const segments = [
    "Segment0_Name:=Node",
    "Segment0_Layer:=0",
    "Segment0_LabelValue:=1",
    "Segment1_Name:=GTV",
    "Segment1_Layer:=1",
    "Segment1_LabelValue:=1",
  ];
  const layered = readFileSync(nrrd([...fields, ...segments], [1, 1, 1, 1, 1, 1, 1, 0]));
  expect(summary(await measure({ ...even, mask: layered }, { roi: "GTV" }))).toEqual([3 * 6, (64 + 65 + 64) / 3]);
});

test.each([
  [/missing slice.* 6 mm and 12 mm/, stack([0, 3, 6, 12, 15])],
  [/doubled slice at 3 mm/, stack([0, 3, 3, 6, 9])],
  [/IM0006 is a DICOM file that is cut short/, { ...even, "ct/IM0006": "" }],
  [/s7.dcm has no rescale intercept/, { ...even, "ct/s7.dcm": slice(3, { without: [0x00281052, 0x00281053] }) }],
  [/uneven spacing/, stack([0, 3, 6, 10, 14, 17])],
  [/2 series: number 2 \(CT, 2 files\), number 1 \(CT, 5 files\)/, { ...even, ...stack([0, 3], { series: 2 }) }],
  [/tilted gantry/, Object.fromEntries([0, 3, 6, 9].map((z) => [`ct/${z}`, slice(z, { shift: z / 3 })]))],
  [/s0.dcm is a DICOM file that is cut short/, { ...even, "ct/s0.dcm": slice(0).subarray(0, -20) }],
  [/s0.dcm is a DICOM file that is cut short/, { ...even, "ct/s0.dcm": "" }],
  [
    /no ROI "GTVp". Did you mean "GTV"\? Its ROIs: "Body" \(1\), "GTV" \(2\)/,
    { ...even, mask: rtstruct({ Body: square, GTV: square }) },
    { roi: "GTVp" },
  ],
  [/several ROIs/, { ...even, mask: rtstruct({ Body: square, GTV: square }) }],
  [/is empty/, { ...even, mask: rtstruct({ GTV: [] }) }],
  [
    /frame of reference is 1.2.3.4.6, and the image's is 1.2.3.4.5/,
    { ...even, mask: rtstruct({ GTV: square }, "1.2.3.4.6") },
  ],
  [/beyond the image/, stack([6, 9, 12])],
  [/thinner slices/, { ...even, mask: rtstruct({ GTV: [...square, rectangle(1.5, 3, 6.5, 13, 4)] }) }],
])("bad DICOM gives the error %s", (message, files, options) =>
  expect(measure(files, options)).rejects.toThrow(message),
);

test("a slice or a contour that is cut anywhere gives a clear error", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(["ct/s7.dcm", slice(3)], ["mask", rtstruct({ GTV: square })]),
      fc.nat(),
      async ([name, bytes], place) => {
        await expect(measure({ ...even, [name]: bytes.subarray(0, place % bytes.length) })).rejects.toThrow(InputError);
      },
    ),
  ));
