// A reviewer's way through the records of a search: what they have decided, in which order, and whether they may stop.
import { grouped } from "../core/grouped.ts";
import { counted } from "../core/words.ts";
import type { Decision } from "../fields/decision.ts";
import { fewestMissed, stoppingP } from "../stats/stopping.ts";
import { likestSample } from "./draws.ts";
import type { People, Placed } from "./people.ts";

/** The test is repeated after every record, so this is well under the 5% of reviews that may stop too early. */
export const STOPPING_P = 0.01;

export interface Decided {
  readonly id: string;
  readonly decision: Decision;
  readonly reason: string | undefined;
  /** For a record that the queue or a batch offered, the frame of all the records at that time. Others are no draws. */
  readonly frame: string | undefined;
  readonly isOnPage: boolean;
}

/** A maybe goes on to the full text. */
export const isKept = ({ decision }: Pick<Decided, "decision">): boolean => decision !== "exclude";

/** In the order in which the records were put before them. A decision that is changed keeps its place. */
export function decisionsOf({ trail, log }: People, reviewer: string): Decided[] {
  const standing = new Map<string, { id: string; first: Placed; last: Placed }>();
  for (const placed of trail) {
    const { id, value, judgement } = placed;
    if (id === undefined || judgement.by !== reviewer || judgement.via === "settling" || judgement.sawModel) continue;
    if (typeof value === "string") standing.set(id, { id, first: standing.get(id)?.first ?? placed, last: placed });
    else standing.delete(id);
  }
  const batches = log.samples.filter((own) => own.reviewer !== undefined && own.by === undefined);
  return [...grouped([...standing.values()], ({ first }) => first.judgement.at).values()].flatMap((together) => {
    const ids = together.flatMap(({ first: { judgement } }) => (judgement.origin ? judgement.item : []));
    const batch = ids.length > 0 ? likestSample(batches, new Set(ids)) : undefined;
    const ranks = new Map(batch?.offered.map((id, rank) => [id, rank]));
    return together
      .toSorted((a, b) => (ranks.get(a.first.judgement.item) ?? -1) - (ranks.get(b.first.judgement.item) ?? -1))
      .map(({ id, first: { judgement }, last }) => ({
        id,
        decision: last.value as Decision,
        reason: last.judgement.note,
        frame: judgement.draw?.frame ?? (ranks.has(judgement.item) ? batch?.frame : undefined),
        isOnPage: last.judgement.via === "queue",
      }));
  });
}

export interface Stopping {
  /** Of the draws, in their order. */
  readonly included: readonly boolean[];
  readonly left: number;
  readonly p: number;
  readonly mayStop: boolean;
  /** How many more exclusions in a row would let the reviewer stop. */
  readonly toGo: number;
}

/**
 * `left` counts the records that the reviewer has yet to decide on. Draws from before a search was added to say nothing
 * of its new records, so they give the count of includes and no more.
 */
export function stoppingOf(decisions: readonly Decided[], left: number, frame: string, recall: number): Stopping {
  const draws = decisions.filter((own) => own.frame !== undefined);
  const [included, fresh] = [draws.map(isKept), draws.length - 1 - draws.findLastIndex((own) => own.frame !== frame)];
  const pAfter = (more: number): number =>
    stoppingP(included.concat(Array(more).fill(false)), included.length + left, recall, fresh + more);
  const p = pAfter(0);
  let [tooFew, enough] = [0, p < STOPPING_P ? 0 : left];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    [tooFew, enough] = pAfter(middle) < STOPPING_P ? [tooFew, middle] : [middle, enough];
  }
  return { included, left, p, mayStop: p < STOPPING_P, toGo: enough };
}

export function stoppingWords({ included, left, p, mayStop, toGo }: Stopping, recall: number): string {
  if (left === 0) return "Every record has been screened.";
  const target = `${Number((100 * recall).toPrecision(6))}%`;
  const missed = fewestMissed(included.filter(Boolean).length, recall);
  if (!mayStop)
    return `It is too early to stop: fewer than ${target} of the includes may have been found. If no more turn up, that is ruled out after another ${toGo.toLocaleString("en-US")} of the ${counted(left, "record")} left.`;
  const grounds =
    p === 0
      ? "too few records are left for that"
      : `the last records would then have had more includes (p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`})`;
  return `Screening can stop, with ${counted(left, "record")} left. A recall under ${target} would need ${counted(missed, "include")} among those, and ${grounds}.`;
}
