// How many of a finite population are of a kind, from draws without replacement. The limits hold however often they are
// looked at: they are the prior-posterior ratio's of Waudby-Smith and Ramdas (2020).
import { logFactorial } from "./factorials.ts";

/** The prior is beta(1, this), which expects few. Any prior is valid, and a fitting one gives narrower limits. */
const PRIOR = 15;

const logFalling = (n: number, count: number): number => logFactorial(n) - logFactorial(n - count);

/** The furthest count from `inside`, towards `end`, that still passes. */
function lastPassing(inside: number, end: number, passes: (count: number) => boolean): number {
  let [good, bad] = [inside, end + Math.sign(end - inside)];
  while (Math.abs(bad - good) > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** With a chance of at most `alpha`, the true count ever lies outside. */
export function countLimits(total: number, drawn: number, hits: number, alpha: number): { low: number; high: number } {
  const misses = drawn - hits;
  const underPrior = Math.log(PRIOR) + logFactorial(hits) - logFalling(drawn + PRIOR, hits + 1);
  const under = (count: number): number =>
    logFalling(count, hits) + logFalling(total - count, misses) - logFalling(total, drawn);
  const passes = (count: number): boolean => under(count) - underPrior > Math.log(alpha);
  const likeliest = drawn === 0 ? 0 : Math.min(total - misses, Math.floor((hits * (total + 1)) / drawn));
  return { low: lastPassing(likeliest, hits, passes), high: lastPassing(likeliest, total - misses, passes) };
}
