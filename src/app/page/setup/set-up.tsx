import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Fault } from "../parts.tsx";
import { ResultTable } from "../result-table.tsx";
import { Progress, useConsent } from "../running.tsx";
import { call, useAction, useCall } from "../server.ts";
import type { StudyProps } from "../study.tsx";
import { addressOf, counted, duration } from "../words.ts";
import { DataStep, READING_CHOICES } from "./data-step.tsx";
import { ModelStep } from "./model-step.tsx";
import { TaskStep } from "./task-step.tsx";
import { useSetup } from "./use-setup.ts";

const Step = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <section class="panel step">
    <h2>{title}</h2>
    {children}
  </section>
);

function RunStep({
  study,
  overview,
  refresh,
  items,
  flush,
}: StudyProps & { items: number | undefined; flush(): Promise<void> }): VNode {
  const { jobs, trial, leaving, state, hasSeveralDatasets, needsNoModel } = overview;
  const { attempt, fault } = useAction();
  const { allowRemote, isLacking, question } = useConsent(leaving);
  const isTrying = jobs.trial?.state === "running";
  const isBarred = isLacking || isTrying || state === "running";
  const start = (kind: "trial" | "run"): unknown =>
    attempt(async () => {
      await flush();
      await call("start", { study, kind, allowRemote });
      await refresh();
      if (kind === "run") location.hash = addressOf(study, "report");
    });
  return (
    <>
      {question}
      <div class="actions">
        {!hasSeveralDatasets && !needsNoModel && (
          <button type="button" disabled={isBarred} onClick={() => start("trial")}>
            Try it on five rows
          </button>
        )}
        <button type="button" class="primary" disabled={isBarred} onClick={() => start("run")}>
          Run it on {items === undefined ? "everything" : `all ${counted(items, "row")}`}
        </button>
        {isTrying && (
          <button type="button" onClick={() => attempt(() => call("stop", { study }).then(refresh))}>
            Stop
          </button>
        )}
        {state === "running" && <a href={addressOf(study, "report")}>It is running now</a>}
      </div>
      <Fault>{fault ?? jobs.trial?.fault}</Fault>
      {isTrying && jobs.trial && <Progress job={jobs.trial} />}
      {trial && (
        <>
          {overview.isTrialOutdated ? (
            <p class="box">The set-up has changed since this trial. Try it again to see the new answers.</p>
          ) : (
            <p role="status">
              Here is the trial. Open a row to see its evidence. If the answers are off, change the wording above and
              try again.
              {jobs.trial?.secondsEach && items
                ? ` At this pace, all the rows take ${duration(jobs.trial.secondsEach * items)}.`
                : ""}
            </p>
          )}
          <ResultTable isTrial study={study} results={trial} />
        </>
      )}
    </>
  );
}

export function SetUp(props: StudyProps): VNode {
  const { study, overview, refresh } = props;
  const [version, setVersion] = useState(0);
  const { value: reading, fault: readingFault } = useCall("reading", { study }, { version });
  const readAgain = (): void => setVersion((earlier) => earlier + 1);
  const { setup, fault, change, flush, reload } = useSetup(study, (changes) => {
    if (changes.task || READING_CHOICES.some((choice) => choice in changes)) readAgain();
    refresh();
  });
  if (overview.hasSeveralDatasets)
    return (
      <Step title="Run it">
        <p>This study has several data sets, so it is set up in its study.yaml. The table shows the first.</p>
        <RunStep {...props} items={undefined} flush={flush} />
      </Step>
    );
  if (!setup || !reading)
    return (fault ?? readingFault) ? <Fault>{fault ?? readingFault}</Fault> : <p class="quiet">Reading the data…</p>;
  const steps = { setup, reading, change };
  return (
    <div class="steps">
      <Step title="Your data">
        <DataStep {...steps} study={study} onReplaced={() => reload().then(readAgain)} />
      </Step>
      <Step title="What should the model do?">
        <TaskStep {...steps} />
      </Step>
      {setup.task && (
        <>
          <Step title="Which model?">
            {overview.needsNoModel ? (
              <p>None. With nothing ticked for a model to read, you get the survival of each group of {setup.group}.</p>
            ) : (
              <ModelStep key={setup.task} {...steps} />
            )}
          </Step>
          <Step title={overview.needsNoModel ? "Run it" : "Try it, then run it"}>
            <RunStep {...props} items={reading.understood?.items} flush={flush} />
          </Step>
        </>
      )}
      <div class="pinned">
        <Fault>{fault && `Not saved yet. ${fault}`}</Fault>
      </div>
    </div>
  );
}
