// Which records to screen next. The page, the sheets and a replay all ask this, and it is told only what has been decided.
import { at } from "../../core/at.ts";
import { type Features, fitSvm } from "../../stats/svm.ts";

/** ASReview's values: the cost of errors, and how many times more the includes weigh than the excludes. */
const [COST, BALANCE] = [0.11, 9.8];
/** It learns again whenever the decisions have grown by so much. */
const GROWTH = 1 / 50;

export interface Lesson {
  readonly row: number;
  readonly isIncluded: boolean;
}

/** How many of the first decisions it has learnt from. */
function learntOf(count: number): number {
  let learnt = 0;
  for (let next = 0; next <= count; next += Math.max(1, Math.floor(next * GROWTH))) learnt = next;
  return learnt;
}

export class Ranking {
  readonly #features: Features;
  readonly #records: number;
  #last: { key: string; order: Uint32Array } | undefined;

  /** The features' row after the records' is that of the criteria. */
  constructor(features: Features, records: number) {
    [this.#features, this.#records] = [features, records];
  }

  /** The rows that are likeliest to be included, among those with no decision. `isExact` has it learn from the very last too. */
  next(lessons: readonly Lesson[], count: number, isExact = false): number[] {
    const learnt = isExact ? lessons : lessons.slice(0, learntOf(lessons.length));
    const key = learnt.map(({ row, isIncluded }) => (isIncluded ? row : ~row)).join();
    if (this.#last?.key !== key) this.#last = { key, order: this.#orderAfter(learnt) };
    const [decided, next] = [new Set(lessons.map(({ row }) => row)), [] as number[]];
    for (const row of this.#last.order) if (!decided.has(row) && next.push(row) === count) break;
    return next;
  }

  #orderAfter(lessons: readonly Lesson[]): Uint32Array {
    const weights = this.#weightsAfter(lessons);
    const scores = new Float64Array(this.#records).map((_, row) => this.#features.product(row, weights));
    return Uint32Array.from(scores.keys()).sort((a, b) => at(scores, b) - at(scores, a) || a - b);
  }

  /** Until there is a decision of each kind, it goes by likeness to the criteria. */
  #weightsAfter(lessons: readonly Lesson[]): Float32Array {
    const includes = lessons.filter(({ isIncluded }) => isIncluded);
    const excludes = lessons.length - includes.length;
    if (includes.length === 0 || excludes === 0) {
      const weights = new Float32Array(this.#features.width);
      this.#features.addTo(weights, this.#records, 1);
      return weights;
    }
    const costOf = (isIncluded: boolean): number =>
      ((COST * lessons.length) / (1 + BALANCE)) * (isIncluded ? BALANCE / includes.length : 1 / excludes);
    return fitSvm(
      this.#features,
      lessons.map(({ row, isIncluded }) => ({ row, isPositive: isIncluded, cost: costOf(isIncluded) })),
    );
  }
}
