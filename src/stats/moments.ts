/** The running mean and standard deviation (over n) of a stream of numbers, by Welford's method. */
export class Moments {
  count = 0;
  mean = 0;
  #squares = 0;

  add(value: number): this {
    const before = value - this.mean;
    this.mean += before / ++this.count;
    this.#squares += before * (value - this.mean);
    return this;
  }

  get variance(): number {
    return this.#squares / this.count;
  }

  /** How many standard deviations a value lies above the mean; 0 if there is no spread. */
  standardise(value: number): number {
    const deviation = Math.sqrt(this.variance);
    // Rounded, so that the order in which values were added leaves no trace.
    return deviation > 1e-9 ? Math.round(((value - this.mean) / deviation) * 1e6) / 1e6 : 0;
  }
}
