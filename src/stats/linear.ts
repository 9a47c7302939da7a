import { CholeskyDecomposition, Matrix, solve } from "ml-matrix";

export type Rows = readonly (readonly number[])[];

export const inner = (a: ArrayLike<number>, b: ArrayLike<number>): number => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
};

export function unit(vector: readonly number[]): number[] {
  const norm = Math.sqrt(inner(vector, vector)) || 1;
  return vector.map((value) => value / norm);
}

/**
 * Damps what some unit vectors have in common (that they are all about cancer, say), so that what tells them apart is
 * left. With them as the rows of E, this is (EEᵀ + I)⁻¹E, solved in whichever form is smaller.
 */
export function setApart(vectors: number[][]): number[][] {
  const matrix = new Matrix(vectors);
  const few = matrix.rows <= matrix.columns;
  const wide = few ? matrix : matrix.transpose();
  const solved = solve(wide.mmul(wide.transpose()).add(Matrix.eye(wide.rows)), wide);
  return (few ? solved : solved.transpose()).to2DArray().map(unit);
}

/** Solves systems with one symmetric matrix. Undefined if it is singular, or all but, or has overflowed. */
export function solverOf(matrix: Matrix): ((vector: readonly number[]) => number[]) | undefined {
  if (!Number.isFinite(matrix.sum())) return undefined;
  const decomposition = new CholeskyDecomposition(Matrix.add(matrix, matrix.transpose()).div(2));
  const pivots = decomposition.lowerTriangularMatrix.diag();
  if (!decomposition.isPositiveDefinite() || pivots.some((pivot, i) => !(pivot ** 2 > 1e-11 * matrix.get(i, i))))
    return undefined;
  return (vector) => decomposition.solve(Matrix.columnVector([...vector])).getColumn(0);
}

/**
 * Gives any row in as few numbers as there are of these rows, with its products with them unchanged. A ridge fit lies
 * among its rows, so it is the same on those, and far quicker where features outnumber patients.
 */
export function projectorOnto(rows: Rows): (row: readonly number[]) => number[] {
  const basis: number[][] = [];
  for (const row of rows) {
    const rest = [...row];
    for (const axis of basis) {
      const along = inner(rest, axis);
      for (let j = 0; j < rest.length; j++) rest[j] = (rest[j] ?? 0) - along * (axis[j] ?? 0);
    }
    if (inner(rest, rest) > 1e-14 * inner(row, row)) basis.push(unit(rest));
  }
  return (row) => basis.map((axis) => inner(row, axis));
}

/**
 * Learns each column's mean and standard deviation (over n) from some rows, and standardises any row by them. A
 * missing value, NaN, is given the mean.
 */
export function scalerOf(rows: Rows): { scale(row: readonly number[]): number[]; deviations: number[] } {
  const columns = (rows[0] ?? []).map((_, j) => {
    const known = rows.map((row) => row[j] ?? Number.NaN).filter((value) => !Number.isNaN(value));
    const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
    const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / rows.length);
    return { mean, deviation: deviation > 1e-12 * Math.abs(mean) ? deviation : Number.POSITIVE_INFINITY };
  });
  return {
    scale: (row) => columns.map(({ mean, deviation }, j) => ((row[j] ?? Number.NaN) - mean) / deviation || 0),
    deviations: columns.map(({ deviation }) => deviation),
  };
}
