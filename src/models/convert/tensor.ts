export interface Tensor {
  readonly name: string;
  /** Outermost dimension first, as PyTorch has it. */
  readonly shape: readonly number[];
  /** Kept at 32 bits, though it is a matrix. */
  readonly exact?: boolean;
  /** Its numbers in order, some whole rows at a time, so that a large one is never all in memory. */
  parts(): Iterable<Float32Array>;
}

export const countValues = ({ shape }: Pick<Tensor, "shape">): number =>
  shape.reduce((product, size) => product * size, 1);

export function readWhole(tensor: Tensor): Float32Array {
  const values = new Float32Array(countValues(tensor));
  let filled = 0;
  for (const part of tensor.parts()) {
    values.set(part, filled);
    filled += part.length;
  }
  return values;
}
