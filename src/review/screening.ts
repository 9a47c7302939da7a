// A reviewer's way through the records of a search: what they have decided, in which order, and whether they may stop.
import { grouped } from "../core/grouped.ts";
import { counted, listed } from "../core/words.ts";
import type { Decision } from "../fields/decision.ts";
import { fewestMissed, stoppingP } from "../stats/stopping.ts";
import { likestSample } from "./draws.ts";
import type { Sample } from "./judgement.ts";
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
  /** The records just before it in its batch that were left blank, and still are. */
  readonly passedOver: readonly string[];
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
  const theirs = log.samples.filter((own) => (own.by ?? own.reviewer) === reviewer);
  const decided = new Set([...standing.values()].flatMap(({ id, first }) => [id, first.judgement.item]));
  return [...grouped([...standing.values()], ({ first }) => first.judgement.at).values()].flatMap((together) => {
    const ids = together.flatMap(({ first: { judgement } }) => (judgement.origin ? judgement.item : []));
    const batch = ids.length > 0 ? (likestSample(batches, new Set(ids)) ?? holding(theirs, ids)) : undefined;
    const ranks = new Map(batch?.offered.map((id, rank) => [id, rank]));
    const rankOf = (own: { first: Placed } | undefined): number => (own && ranks.get(own.first.judgement.item)) ?? -1;
    return together
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .map(({ id, first, last }, i, sorted) => ({
        id,
        decision: last.value as Decision,
        reason: last.judgement.note,
        frame: first.judgement.draw?.frame ?? (ranks.has(first.judgement.item) ? batch?.frame : undefined),
        isOnPage: last.judgement.via === "queue",
        passedOver: (batch?.offered ?? [])
          .slice(rankOf(sorted[i - 1]) + 1, Math.max(0, rankOf(sorted[i])))
          .filter((other) => !decided.has(other)),
      }));
  });
}

/** A batch may come back with only a few of its rows filled in. */
function holding(batches: readonly Sample[], ids: readonly string[]): Sample | undefined {
  const fitting = batches.filter(({ offered }) => ids.every((id) => offered.includes(id)));
  return fitting.sort((a, b) => a.offered.length - b.offered.length)[0];
}

export interface Stopping {
  /** Of the draws, in their order. */
  readonly included: readonly boolean[];
  readonly left: number;
  readonly p: number;
  /** The test assumes that no record was left for later, as those are the likeliest to be includes. */
  readonly skipped: readonly string[];
  readonly mayStop: boolean;
  /** How many more exclusions in a row would let the reviewer stop. */
  readonly toGo: number;
}

/**
 * `open` has the records that are to be screened. Draws from before a search was added to, or before decisions that came
 * from elsewhere, were made among other records than those that are left. So they give the count of includes and no more.
 */
export function stoppingOf(
  decisions: readonly Decided[],
  open: Pick<ReadonlySet<string>, "size" | "has">,
  frame: string,
  recall: number,
): Stopping {
  const [draws, left] = [decisions.filter((own) => own.frame !== undefined), open.size - decisions.length];
  const included = draws.map(isKept);
  const fresh = decisions.length - 1 - decisions.findLastIndex((own) => own.frame !== frame);
  const skipped = [...new Set(draws.flatMap(({ passedOver }) => passedOver))].filter((id) => open.has(id));
  const pAfter = (more: number): number =>
    stoppingP(included.concat(Array(more).fill(false)), included.length + left, recall, fresh + more);
  const p = pAfter(0);
  let [tooFew, enough] = [0, p < STOPPING_P ? 0 : left];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    [tooFew, enough] = pAfter(middle) < STOPPING_P ? [tooFew, middle] : [middle, enough];
  }
  return { included, left, p, skipped, mayStop: p < STOPPING_P && skipped.length === 0, toGo: enough };
}

export function stoppingWords({ included, left, p, skipped, mayStop, toGo }: Stopping, recall: number): string {
  if (left === 0) return "Every record has been screened.";
  if (skipped.length > 0)
    return `It is too early to stop: a batch has ${counted(skipped.length, "row")} with no decision before others that have one (${listed(skipped, 5)}). Those come first from now on.`;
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
