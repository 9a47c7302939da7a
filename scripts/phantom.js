// Draws CT phantoms of a neck with a tumour in it, for the example, the tests and the benchmark.
import { gzipSync } from "node:zlib";

/** A .nii.gz file. `valueAt` takes LPS millimetres from the volume's centre. */
export function nifti(size, spacing, Type, valueAt) {
  const voxels = new Type(size[0] * size[1] * size[2]);
  const origin = size.map((length, axis) => (-(length - 1) * spacing[axis]) / 2);
  for (let z = 0, i = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++)
        voxels[i++] = valueAt(origin[0] + x * spacing[0], origin[1] + y * spacing[1], origin[2] + z * spacing[2]);
    }
  }
  const header = Buffer.alloc(352);
  header.writeInt32LE(348);
  for (const [i, value] of [3, ...size, 1, 1, 1, 1].entries()) header.writeInt16LE(value, 40 + 2 * i);
  header.writeInt16LE(Type === Int16Array ? 4 : 2, 70);
  header.writeInt16LE(8 * Type.BYTES_PER_ELEMENT, 72);
  for (const [i, value] of [1, ...spacing, 0, 0, 0, 0, 352].entries()) header.writeFloatLE(value, 76 + 4 * i);
  header.writeInt16LE(1, 254);
  for (const [axis, sign] of [-1, -1, 1].entries()) {
    header.writeFloatLE(sign * spacing[axis], 280 + 20 * axis);
    header.writeFloatLE(sign * origin[axis], 292 + 16 * axis);
  }
  header.write("n+1", 344);
  return gzipSync(Buffer.concat([header, Buffer.from(voxels.buffer)]));
}

/** A neck whose tumour has about this radius. `scale` enlarges the neck, and `noise` gives HU to add. */
export function neck({ radius, scale = 1, noise = () => 0 }) {
  function isTumour(x, y, z) {
    const [dx, dy] = [x - 14 * scale, y + 8 * scale];
    return Math.hypot(dx, dy * 1.15, z / 1.15) < radius * (1 + 0.08 * Math.sin(5 * Math.atan2(dy, dx) + z / 6));
  }
  function valueAt(mmX, mmY, mmZ) {
    const [x, y, z] = [mmX / scale, mmY / scale, mmZ / scale];
    const girth = Math.hypot(x / (50 - z / 5), y / 44);
    if (girth > 1) return -1000;
    if (isTumour(mmX, mmY, mmZ)) return 70 + noise();
    if (Math.hypot(x + z / 10, y + 20) < 7) return -950;
    const vertebra = Math.hypot(x / 1.3, y - 20) < 10 && Math.cos(z / 2.5) > -0.6;
    const jaw = z > 12 && y < -10 && girth > 0.72 && girth < 0.85;
    return (vertebra || jaw ? 700 : girth > 0.88 ? -90 : 40) + noise();
  }
  return { valueAt, isTumour };
}
