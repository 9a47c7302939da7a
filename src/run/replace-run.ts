import type { Listener } from "../core/listener.ts";
import { StoredRun } from "../results/stored-run.ts";
import { checkFit, fitNotices } from "../review/fit.ts";
import type { Draft } from "../review/judgement.ts";
import type { Store } from "../store/store.ts";
import type { RunRecord } from "../study/run-record.ts";

/**
 * Makes a study's new items the folder's run. What outlasts a run is carried over, and what its gold files say is added
 * to the log. It throws where people's judgements no longer fit.
 */
export function replaceRun(store: Store, fresh: RunRecord, drafts: readonly Draft[], listener: Listener): RunRecord {
  const { learns, statedSample, written } = store.readRun<RunRecord>() ?? {};
  const isStated = fresh.study.datasets.some(({ data }) => data["gold-sample"]);
  const record = { ...fresh, learns, statedSample: isStated ? undefined : statedSample, written };
  const run = new StoredRun(store, record, store.readLog().with(drafts));
  for (const people of record.datasets.map((_, index) => run.people(index))) {
    checkFit(people);
    for (const notice of fitNotices(people)) listener.notice(notice);
  }
  store.appendToLog(drafts);
  store.writeRun(record);
  return record;
}
