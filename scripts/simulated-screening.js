// A review in which the order finds some includes early, and has the rest, the `hard` share, scattered at random.
import { seededRandom } from "../dist/core/random.js";
import { stoppingP } from "../dist/stats/stopping.js";

/** The least p of the stopping test for as long as the recall is under 95%. */
export function leastEarlyP(seed, { records, includes, hard }) {
  const random = seededRandom("review", seed, records, includes, hard);
  const order = Array.from({ length: records }, (_, i) => ({
    isIncluded: i < includes,
    lot: random() * (i < includes * (1 - hard) ? 0.15 : 1),
  }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ isIncluded }) => isIncluded);
  const places = order.flatMap((isIncluded, place) => (isIncluded ? place : []));
  // The p is least just before an include.
  return Math.min(
    ...places.slice(0, Math.ceil(0.95 * includes)).map((place) => stoppingP(order.slice(0, place), records, 0.95)),
  );
}
