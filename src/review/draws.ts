// How the items that an expert saw were chosen. Each item has a lot between 0 and 1, and a draw takes the lowest.
import { lotOf } from "../core/hash.ts";
import type { RecordedSample, Sample } from "./judgement.ts";
import type { Digested, Places } from "./places.ts";

/** What a draw did with an item. One that is `missed` had a low lot but wasn't offered, so the draw was of other items. */
export type Fate = "outside" | "passed" | "drawn" | "missed";

export const offeredIn = ({ offered, digests }: RecordedSample): Digested[] =>
  digests?.map((digest, i) => ({ id: offered[i] ?? "", digest })) ?? [];

/** Gives an item's fate in each of the samples' draws. */
export function fatesIn(samples: readonly RecordedSample[], places: Places): (id: string) => Fate[] {
  const presentIds = (sample: RecordedSample): readonly (string | undefined)[] =>
    sample.digests ? offeredIn(sample).map(places.of) : sample.offered;
  const offered = new Set(samples.flatMap(presentIds));
  const draws = samples.flatMap((sample) => {
    const ids = presentIds(sample);
    const hasMoved = ids.some((id, i) => id !== undefined && id !== sample.offered[i]);
    return sample.draws.map(({ seed, bound, among: listed }): ((id: string) => Fate) => {
      // Lots and the list of positives go by the ids of that time.
      if (listed && hasMoved) return () => "missed";
      const among = listed && new Set(listed);
      const taken = new Set(ids.filter((_, i) => lotOf(seed, sample.offered[i] ?? "") <= bound));
      const isOfThese = sample.frame === places.frame;
      return (id) => {
        if (among && !among.has(id)) return "outside";
        if (isOfThese) return taken.has(id) ? "drawn" : "passed";
        return lotOf(seed, id) > bound ? "passed" : offered.has(id) ? "drawn" : "missed";
      };
    });
  });
  return (id) => draws.map((fateOf) => fateOf(id));
}

/** The sample that these items are most like. They have to be half alike, or else too many on it to be there by chance. */
export function likestSample<S extends RecordedSample>(samples: readonly S[], ids: ReadonlySet<string>): S | undefined {
  const rated = samples.map((sample) => {
    const shared = sample.offered.filter((id) => ids.has(id)).length;
    const isSmall = sample.draws.every(({ bound, among }) => among || bound <= 0.5);
    const isPart = isSmall && shared >= Math.max(10, 0.9 * ids.size);
    return { sample, isPart, likeness: shared / (sample.offered.length + ids.size - shared) };
  });
  const fitting = rated.filter(({ likeness, isPart }) => likeness >= 0.5 || isPart);
  return fitting.sort((a, b) => b.likeness - a.likeness)[0]?.sample;
}

/** Notes that these people have returned a sample. */
export function handedBack(sample: RecordedSample | undefined, people: readonly string[]): Sample[] {
  if (sample === undefined) return [];
  const { offered, draws, digests, frame } = sample;
  return people.map((by) => ({ kind: "sample", offered, draws, digests, frame, by }));
}
