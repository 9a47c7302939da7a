import { closeSync, fsyncSync, openSync } from "node:fs";
import type { Index } from "usearch";
import { InputError, messageOf, OutsideError } from "../core/errors.ts";
import { move, remove } from "../core/held-files.ts";

/** Unit vectors under whole-number keys, in a graph that finds near ones without looking at most of them. */
export class Vectors {
  readonly #index: Index;

  private constructor(index: Index) {
    this.#index = index;
  }

  static async create(dimensions: number): Promise<Vectors> {
    const { Index, MetricKind, ScalarKind } = await import("usearch").catch((error: unknown) => {
      throw new OutsideError(
        `Indexes need the package usearch, which didn't install here (${messageOf(error)}). It comes built for Linux ` +
          "and macOS. Elsewhere, install a C++ compiler, and then coldread again.",
        { cause: error },
      );
    });
    const settings = { connectivity: 24, expansion_add: 128, expansion_search: 160, multi: false };
    return new Vectors(new Index({ dimensions, metric: MetricKind.Cos, quantization: ScalarKind.F16, ...settings }));
  }

  /** `view` leaves the file on disk, and allows no adding. */
  static async open(path: string, dimensions: number, how: "load" | "view"): Promise<Vectors> {
    const vectors = await Vectors.create(dimensions);
    try {
      vectors.#index[how](path);
    } catch (error) {
      throw new InputError(
        `${path} is damaged (${messageOf(error)}). Delete it, and run its coldread index command again.`,
        { cause: error },
      );
    }
    return vectors;
  }

  get size(): number {
    return this.#index.size();
  }

  /** On one thread, so that the same vectors always make the same graph. */
  add(keys: readonly number[], vectors: Float32Array[]): void {
    if (keys.length > 0) this.#index.add(keys.map(BigInt), vectors, 1);
  }

  nearest(vector: Float32Array, count: number): number[] {
    return Array.from(this.#index.search(vector, count, 1).keys, Number);
  }

  save(path: string): void {
    const draft = `${path}.${process.pid}.draft`;
    try {
      this.#index.save(draft);
      const descriptor = openSync(draft, "r+");
      fsyncSync(descriptor);
      closeSync(descriptor);
      move(draft, path);
    } catch (error) {
      remove(draft);
      if (error instanceof OutsideError) throw error;
      throw new OutsideError(`Can't write ${path}: ${messageOf(error)}. Check the disk and run again.`, {
        cause: error,
      });
    }
  }
}
