/** A small DICOM writer, in explicit little endian. An attribute is `[tag, VR, value]`. */
function encode(attributes) {
  const parts = attributes
    .toSorted(([a], [b]) => a - b)
    .map(([tag, type, value]) => {
      const body =
        type === "SQ"
          ? Buffer.concat(
              value
                .map(encode)
                .flatMap((item) => [
                  Buffer.from([0xfe, 0xff, 0, 0xe0]),
                  Buffer.from(Uint32Array.of(item.length).buffer),
                  item,
                ]),
            )
          : Buffer.from(
              type === "US" ? Uint16Array.of(value).buffer : type === "OW" ? value.buffer : [value].flat().join("\\"),
            );
      const even = Buffer.concat([body, Buffer.alloc(body.length % 2, type === "UI" ? 0 : 32)]);
      const length = ["SQ", "OW"].includes(type)
        ? Buffer.from(Uint16Array.of(0, even.length & 0xffff, even.length >> 16).buffer)
        : Buffer.from(Uint16Array.of(even.length).buffer);
      return Buffer.concat([
        Buffer.from(Uint16Array.of(tag >>> 16, tag & 0xffff).buffer),
        Buffer.from(type),
        length,
        even,
      ]);
    });
  return Buffer.concat(parts);
}

const file = (modality, attributes) =>
  Buffer.concat([
    Buffer.alloc(128),
    Buffer.from("DICM"),
    encode([
      [0x00020010, "UI", "1.2.840.10008.1.2.1"],
      [0x00080060, "CS", modality],
      [0x00100010, "PN", "Zebedee^Quill"],
      ...attributes,
    ]),
  ]);

const pixels = (bits, data) => [
  [0x00280004, "CS", "MONOCHROME2"],
  [0x00280010, "US", 10],
  [0x00280011, "US", 12],
  [0x00280100, "US", bits],
  [0x7fe00010, "OW", data],
];
const ORIENTATION = [0x00200037, "DS", [1, 0, 0, 0, 1, 0]];
const SPACING = [0x00280030, "DS", [2, 1]];

/** 12 columns 1 mm apart and 10 rows 2 mm apart. A voxel is its column plus ten times `z`, in HU. */
export function slice(z, { series = 1, frame = "1.2.3.4.5", shift = 0, modality = "CT", without = [] } = {}) {
  // The top four bits are not part of the value.
  const data = Uint16Array.from({ length: 120 }, (_, i) => 0xf000 + 1024 + (i % 12) + 10 * z);
  return file(
    modality,
    [
      [0x0020000e, "UI", `1.2.3.9.${series}`],
      [0x00200011, "IS", series],
      [0x00200032, "DS", [0, shift, z]],
      ORIENTATION,
      [0x00200052, "UI", frame],
      SPACING,
      [0x00280101, "US", 12],
      [0x00281052, "DS", -1024],
      [0x00281053, "DS", 1],
      ...pixels(16, data),
    ].filter(([tag]) => !without.includes(tag)),
  );
}

export const rectangle = (left, top, right, bottom, z) => [
  left,
  top,
  z,
  right,
  top,
  z,
  right,
  bottom,
  z,
  left,
  bottom,
  z,
];

export function rtstruct(rois, frame = "1.2.3.4.5") {
  const entries = Object.entries(rois);
  return file("RTSTRUCT", [
    [
      0x30060020,
      "SQ",
      entries.map(([name], i) => [
        [0x30060022, "IS", i + 1],
        [0x30060024, "UI", frame],
        [0x30060026, "LO", name],
      ]),
    ],
    [
      0x30060039,
      "SQ",
      entries.map(([, contours], i) => [
        [
          0x30060040,
          "SQ",
          contours.map((points) => [
            [0x30060042, "CS", "CLOSED_PLANAR"],
            [0x30060050, "DS", points],
          ]),
        ],
        [0x30060084, "IS", i + 1],
      ]),
    ],
  ]);
}

/** Each frame is `[segment, z, the pixels that are set]`. */
export function seg(names, frames, thickness = 1) {
  const bits = new Uint8Array(2 * Math.ceil((120 * frames.length) / 16));
  for (const [i, [, , set]] of frames.entries())
    for (const pixel of set) bits[(120 * i + pixel) >> 3] |= 1 << ((120 * i + pixel) % 8);
  return file("SEG", [
    [0x00280008, "IS", frames.length],
    [
      0x00620002,
      "SQ",
      names.map((name, i) => [
        [0x00620004, "US", i + 1],
        [0x00620005, "LO", name],
      ]),
    ],
    [
      0x52009229,
      "SQ",
      [
        [
          [0x00209116, "SQ", [[ORIENTATION]]],
          [0x00289110, "SQ", [[SPACING, [0x00180050, "DS", thickness]]]],
        ],
      ],
    ],
    [
      0x52009230,
      "SQ",
      frames.map(([segment, z]) => [
        [0x00209113, "SQ", [[[0x00200032, "DS", [0, 0, z]]]]],
        [0x0062000a, "SQ", [[[0x0062000b, "US", segment]]]],
      ]),
    ],
    ...pixels(1, bits),
  ]);
}
