// A reviewer's turn on the page. It holds nothing that another reviewer said.
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { fold } from "../core/words.ts";
import { DECISION, type Decision } from "../fields/decision.ts";
import { judge } from "../review/queue.ts";
import { isKept, stoppingWords } from "../review/screening.ts";
import { meaningsIn, Screening, type Standing, screenOptions } from "../tools/screening.ts";
import { itemOf, type Shown } from "./labelling.ts";
import { again, appendJudgements, lastOnly, peopleOf, type ShownRun, textsOf } from "./shown-run.ts";

const MOST_REASONS = 9;

const [lastScreening, lastMeanings] = [lastOnly<Screening>(), lastOnly<void>()];

function standingOf(run: ShownRun, reviewer: string): Standing {
  const [key, { items, frame }] = [[run.out, run.record.started], textsOf(run)];
  const screening = lastScreening(key, () => {
    lastMeanings([], () => {});
    return new Screening(
      items.map(({ item }) => item),
      screenOptions(run.options),
    );
  });
  if (run.isFinished) lastMeanings(key, () => screening.useMeanings(again(run, (stored) => meaningsIn(stored, 0))));
  return screening.standingOf(peopleOf(run), reviewer, frame);
}

export interface ScreeningTurn {
  readonly reviewer: string;
  readonly record: (Shown & { readonly title: string; readonly abstract: string; readonly cited: string }) | undefined;
  readonly criteria: string;
  readonly screened: number;
  readonly found: number;
  readonly left: number;
  /** Where among the draws each include came, and how many draws there are. */
  readonly finds: readonly number[];
  readonly draws: number;
  readonly mayStop: boolean;
  readonly standing: string;
  /** The reviewer's own, in the order of their first use, so that each keeps its key. */
  readonly reasons: readonly string[];
  /** The id of the record that an undo would bring back. */
  readonly last: string | undefined;
}

/** `id` names a record to show in place of the next. */
export function screeningTurn(run: ShownRun, name: string, id?: string): ScreeningTurn {
  const [reviewer, { criteria, recall }] = [peopleOf(run).log.personNamed(name), screenOptions(run.options)];
  const { decisions, stopping, next } = standingOf(run, reviewer);
  const [item] = id === undefined ? next(1) : [itemOf(run, { id }).item as ReturnType<Standing["next"]>[number]];
  const reasons = [
    ...grouped(
      decisions.flatMap(({ reason }) => reason || []),
      fold,
    ).values(),
  ];
  const { text = "", title = "", citation = [] } = item?.input ?? {};
  const cited = [/^(JO|JF|T2|JA)$/, /^(PY|Y1)$/]
    .flatMap((tags) => citation.find(([tag]) => tags.test(tag))?.[1] ?? [])
    .join(", ");
  const isTitled = text.startsWith(title);
  return {
    reviewer,
    record: item && {
      id: item.id,
      digest: itemOf(run, item).digest,
      title: isTitled ? title : "",
      abstract: text.slice(isTitled ? title.length : 0).trim(),
      cited,
    },
    criteria,
    screened: decisions.length,
    found: decisions.filter(isKept).length,
    left: stopping.left,
    finds: stopping.included.flatMap((isIncluded, place) => (isIncluded ? place + 1 : [])),
    draws: stopping.included.length,
    mayStop: stopping.mayStop,
    standing: stoppingWords(stopping, recall),
    reasons: reasons.slice(0, MOST_REASONS).flatMap((own) => own.slice(0, 1)),
    last: decisions.findLast(({ isOnPage }) => isOnPage)?.id,
  };
}

/** With no decision, the reviewer's own is taken back. */
export function decide(run: ShownRun, name: string, shown: Shown, decision: Decision | undefined, reason = ""): void {
  const [item, people] = [itemOf(run, shown), peopleOf(run)];
  const by = people.log.personNamed(name);
  const isDecided = people
    .lastWordsOn(item.id)
    .some(({ judgement, value }) => judgement.by === by && judgement.via !== "settling" && value !== undefined);
  if (decision && isDecided)
    throw new InputError("You have screened this record already, perhaps in another tab. Load this page again.");
  const draw = { seed: run.record.study.seed, frame: textsOf(run).frame };
  appendJudgements(
    run,
    judge(run.asking, item, [[DECISION, decision]], {
      by,
      sawModel: false,
      via: "queue",
      draw,
      note: reason.trim() || undefined,
    }),
  );
}
