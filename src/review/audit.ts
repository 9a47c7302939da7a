// A random audit of the final data. Values are drawn one by one from all documents alike, so it doesn't matter that a
// document's errors go together; and the interval holds however often it is looked at.
import { at } from "../core/at.ts";
import type { Estimate } from "../core/estimate.ts";
import { digestOf, fractionOf } from "../core/hash.ts";
import type { Field } from "../fields/field.ts";
import { isSame } from "../fields/types.ts";
import { countLimits } from "../stats/confidence-sequence.ts";
import { notUndone } from "./checking.ts";
import { applies, type FinalData, type FinalValue } from "./final-data.ts";
import type { AuditRound } from "./judgement.ts";
import { isOfDataset, type People } from "./people.ts";
import { Frame } from "./places.ts";

export const USUAL_TARGET = 0.05;
/** All of a study's audits share this chance of being wrong: the first has half, the second a quarter, and so on. */
const ALPHA = 0.05;
/** After so many values, an estimate over the target says that checking is the shorter way. */
const FEWEST_TO_GIVE_UP = 150;

/** Some values as they stood when the audit began, and what has become of them. */
export interface AuditCounts {
  readonly total: number;
  readonly audited: number;
  readonly wrong: number;
  /** Of those not audited, how many have been changed since, or no longer apply. */
  readonly changed: number;
  /** How many apply now, and how many of those have come to apply with nobody's word on them. */
  readonly present: number;
  readonly unseen: number;
}

/** The share that is still wrong. What the audit found has been put right, so only the rest counts. */
export function residualError(
  { total, audited, wrong, changed, present, unseen }: AuditCounts,
  round: number,
): Estimate {
  if (audited === 0 || present === 0) return { defined: false, reason: "None of these values has been audited." };
  const limits = countLimits(total, audited, wrong, ALPHA / 2 ** round);
  const [low, high] = [Math.max(0, limits.low - wrong - changed), Math.min(present, limits.high - wrong + unseen)];
  const likeliest = (wrong / audited) * (total - audited + unseen) - changed;
  return {
    defined: true,
    value: Math.min(high, Math.max(low, likeliest)) / present,
    low: low / present,
    high: high / present,
  };
}

/** `unlikely` is advice, where `missed` is certain. */
export function outlookOf(error: Estimate, audited: number, target: number): "open" | "met" | "missed" | "unlikely" {
  if (!error.defined) return "open";
  if ((error.high ?? 1) <= target) return "met";
  if ((error.low ?? 0) > target) return "missed";
  return audited >= FEWEST_TO_GIVE_UP && error.value > target ? "unlikely" : "open";
}

/** The data when a round began. `order` has the places of the values that applied, in the order of their lots. */
interface Frozen {
  readonly key: string;
  readonly values: readonly FinalValue[];
  readonly frame: string;
  readonly order: readonly number[];
}

const frozenData = new WeakMap<FinalData, Frozen>();

function frozenAt(data: FinalData, people: People, begun: string, seed: number): Frozen {
  const key = `${begun} ${people.trail.findLastIndex(({ judgement }) => judgement.at <= begun)}`;
  const known = frozenData.get(data);
  if (known?.key === key) return known;
  const [values, frame] = [data.under(people.upTo(begun)), new Frame()];
  const lots = values.flatMap((own, place) => {
    if (!applies(own)) return [];
    frame.add(digestOf([own.id, own.field.name, own.value]));
    return { place, lot: fractionOf("audit", seed, begun, own.id, own.field.name) };
  });
  const frozen = {
    key,
    values,
    frame: String(frame),
    order: lots.sort((a, b) => a.lot - b.lot).map(({ place }) => place),
  };
  frozenData.set(data, frozen);
  return frozen;
}

const roundsOf = ({ log, asking }: People): AuditRound[] => log.audits.filter((own) => isOfDataset(own, asking));

/** The last round of a data set's audit. */
export class Audit {
  readonly target: number;
  /** Its number, among the rounds in which anything was audited. */
  readonly round: number;
  /** Whether the data have been read again, with other values, since it began. It then says nothing of them. */
  readonly isOutdated: boolean;
  /** How many audited values don't count yet, since one before them has no answer that holds. */
  readonly waiting: number;
  readonly #frozen: Frozen;
  readonly #values: readonly FinalValue[];
  /** The places that count: those audited, up to the first that has not been. */
  readonly #counted: ReadonlySet<number>;
  readonly #isAudited: (place: number) => boolean;

  /** `values` are the data under what people say now. */
  static of(data: FinalData, people: People, values: readonly FinalValue[], seed: number): Audit | undefined {
    const last = roundsOf(people).at(-1);
    return last && new Audit(last, frozenAt(data, people, last.begun, seed), people, values);
  }

  private constructor(
    { begun, frame, target }: AuditRound,
    frozen: Frozen,
    people: People,
    values: readonly FinalValue[],
  ) {
    [this.target, this.#frozen, this.#values, this.isOutdated] = [target, frozen, values, frozen.frame !== frame];
    const verdicts = notUndone(people.trail.filter(({ judgement }) => judgement.via === "audit"));
    const starts = roundsOf(people).map((own) => own.begun);
    const used = verdicts.flatMap(({ judgement }) => starts.findLast((start) => start < judgement.at) ?? []);
    this.round = new Set([...used, begun]).size;
    const keys = new Set(
      verdicts.flatMap(({ id, reworded, judgement }) =>
        judgement.at > begun && judgement.value !== undefined ? `${reworded?.field.name}\n${id}` : [],
      ),
    );
    this.#isAudited = (place) => {
      const { id, field, standing } = at(values, place);
      return standing?.final !== undefined && keys.has(`${field.name}\n${id}`);
    };
    const first = frozen.order.findIndex((place) => !this.#isAudited(place));
    this.#counted = new Set(this.isOutdated ? [] : frozen.order.slice(0, first < 0 ? undefined : first));
    this.waiting = keys.size - this.#counted.size;
  }

  next(count: number): FinalValue[] {
    const next: FinalValue[] = [];
    for (const place of this.isOutdated ? [] : this.#frozen.order) {
      if (next.length === count) break;
      if (!this.#isAudited(place)) next.push(at(this.#values, place));
    }
    return next;
  }

  /** Of one field, or of all. */
  counts(field?: Field): AuditCounts {
    const counts = { total: 0, audited: 0, wrong: 0, changed: 0, present: 0, unseen: 0 };
    for (let place = 0; place < this.#values.length; place++) {
      const [now, then] = [at(this.#values, place), at(this.#frozen.values, place)];
      if (field && now.field.name !== field.name) continue;
      counts.present += Number(applies(now));
      if (!applies(then)) {
        counts.unseen += Number(applies(now) && now.standing?.final === undefined);
        continue;
      }
      counts.total += 1;
      const isCounted = this.#counted.has(place);
      const isChanged = now !== then && !isSame(now.field, isCounted ? (now.given ?? null) : now.value, then.value);
      counts.audited += Number(isCounted);
      if (isCounted) counts.wrong += Number(isChanged);
      else counts.changed += Number(isChanged || !applies(now));
    }
    return counts;
  }

  summary(field?: Field): AuditCounts & { error: Estimate; outlook: ReturnType<typeof outlookOf> } {
    const counts = this.counts(field);
    const error = residualError(counts, this.round);
    // What has been corrected since can't lower the upper limit, as nobody has audited those corrections.
    const outlook = outlookOf(residualError({ ...counts, changed: 0 }, this.round), counts.audited, this.target);
    return { ...counts, error, outlook };
  }
}

/** Sets the target. The last round goes on, unless it is outdated or a new one is asked for. */
export function beginAudit(
  data: FinalData,
  people: People,
  seed: number,
  { target, isAnew }: { target?: number | undefined; isAnew: boolean },
): AuditRound {
  const last = roundsOf(people).at(-1);
  const goesOn = last && !isAnew && frozenAt(data, people, last.begun, seed).frame === last.frame;
  const begun = goesOn ? last.begun : (people.log.judgements.at(-1)?.at ?? "");
  return {
    kind: "audit",
    dataset: people.asking.dataset,
    begun,
    frame: frozenAt(data, people, begun, seed).frame,
    target: target ?? last?.target ?? USUAL_TARGET,
    turn: 1 + (last?.turn ?? 0),
  };
}
