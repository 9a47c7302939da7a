// A general solver also finds the eigenvectors, and takes longer than all the other features together.

/** Each halves the interval, which starts at 1. */
const HALVINGS = 42;

/** Householder's reflections, on the lower triangle. The diagonal is left in the matrix; this gives the squares beside it. */
function tridiagonalise(matrix: Float64Array, size: number): Float64Array {
  const [squares, product] = [new Float64Array(size), new Float64Array(size)];
  for (let last = size - 1; last > 0; last--) {
    const row = last * size;
    let square = 0;
    for (let j = 0; j < last; j++) square += (matrix[row + j] ?? 0) * (matrix[row + j] ?? 0);
    squares[last] = square;
    if (last === 1 || square < 1e-200) continue;
    const lead = matrix[row + last - 1] ?? 0;
    const norm = lead < 0 ? -Math.sqrt(square) : Math.sqrt(square);
    const half = square + lead * norm;
    matrix[row + last - 1] = lead + norm;

    for (let i = 0; i < last; i++) {
      const own = matrix[row + i] ?? 0;
      let sum = (matrix[i * size + i] ?? 0) * own;
      for (let j = 0, cell = i * size; j < i; j++, cell++) {
        const value = matrix[cell] ?? 0;
        sum += value * (matrix[row + j] ?? 0);
        product[j] = (product[j] ?? 0) + value * own;
      }
      product[i] = sum;
    }
    let along = 0;
    for (let i = 0; i < last; i++) along += (product[i] ?? 0) * (matrix[row + i] ?? 0);
    for (let i = 0; i < last; i++) {
      const own = matrix[row + i] ?? 0;
      const other = ((product[i] ?? 0) - (own * along) / (2 * half)) / half;
      product[i] = other;
      for (let j = 0, cell = i * size; j <= i; j++, cell++)
        matrix[cell] = (matrix[cell] ?? 0) - own * (product[j] ?? 0) - other * (matrix[row + j] ?? 0);
    }
  }
  return squares;
}

/** The largest absolute eigenvalue of a symmetric matrix, where that is at most 1. It reads, and spoils, the lower triangle. */
export function spectralRadius(matrix: Float64Array, size: number): number {
  const squares = tridiagonalise(matrix, size);
  /** Whether the bound less the matrix, and the bound plus it, are both positive definite. */
  function isAbove(bound: number): boolean {
    let less = 1;
    let plus = 1;
    for (let i = 0; i < size && less > 0 && plus > 0; i++) {
      const diagonal = matrix[i * size + i] ?? 0;
      less = bound - diagonal - (squares[i] ?? 0) / less;
      plus = bound + diagonal - (squares[i] ?? 0) / plus;
    }
    return less > 0 && plus > 0;
  }
  let low = 0;
  for (let round = 0, step = 0.5; round < HALVINGS; round++, step /= 2) if (!isAbove(low + step)) low += step;
  return low;
}
