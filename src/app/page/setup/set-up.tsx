import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Fault, Select } from "../parts.tsx";
import type { StudyProps } from "../props.ts";
import { ResultTable } from "../result-table.tsx";
import { Progress, useConsent } from "../running.tsx";
import { call, useAction, useCall } from "../server.ts";
import { addressOf, counted, duration } from "../words.ts";
import { DataStep, READING_CHOICES } from "./data-step.tsx";
import { ModelStep } from "./model-step.tsx";
import { TaskStep } from "./task-step.tsx";
import { type StepProps, useSetup } from "./use-setup.ts";

const Step = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <section class="panel step">
    <h2>{title}</h2>
    {children}
  </section>
);

/** No name is a space. */
const UNANSWERED = " ";

function RunStep({
  study,
  overview,
  refresh,
  items,
  saves,
  flush,
  reload,
}: StudyProps & { saves: number; reload(): Promise<void>; items: number | undefined; flush(): Promise<void> }): VNode {
  const { jobs, trial, leaving, state, hasSeveralDatasets, needsNoModel } = overview;
  const { attempt, fault } = useAction();
  const { allowRemote, isLacking, question } = useConsent(leaving);
  const isTrying = jobs.trial?.state === "running";
  const { value: asked = [], again } = useCall("renamings", { study }, { version: saves });
  const [renamings, setRenamings] = useState<Record<string, string>>({});
  const isBarred = isLacking || isTrying || state === "running";
  const start = (kind: "trial" | "run"): unknown =>
    attempt(async () => {
      await flush();
      await again();
      await call("start", { study, kind, allowRemote, renamings });
      setRenamings({});
      await Promise.all([again(), reload()]);
      await refresh();
      if (kind === "run") location.hash = addressOf(study, overview.task === "screen" ? "screen" : "report");
    });
  return (
    <>
      {asked.length > 0 && (
        <div class="box">
          <p>Experts have judged under names that have changed. Their answers follow a new name, or a merge.</p>
          {asked.map(({ name, options }) => (
            <Select
              key={name}
              label={`What has become of “${name}”?`}
              options={[
                [UNANSWERED, "Choose…"],
                ...options.map((own) => [own, `It is now “${own}”`] as const),
                ["", "It is gone"],
              ]}
              value={renamings[name] ?? UNANSWERED}
              onChange={(own) => own !== UNANSWERED && setRenamings({ ...renamings, [name]: own })}
            />
          ))}
        </div>
      )}
      {question}
      <div class="actions">
        {!hasSeveralDatasets && !needsNoModel && overview.task !== "screen" && (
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
  const { value: titles } = useCall("titles", {});
  const [saves, setSaves] = useState(0);
  const readAgain = (): void => setVersion((earlier) => earlier + 1);
  const { setup, fault, change, flush, reload } = useSetup(study, (changes) => {
    if (changes.task || READING_CHOICES.some((choice) => choice in changes)) readAgain();
    setSaves((earlier) => earlier + 1);
    refresh();
  });
  if (overview.hasSeveralDatasets)
    return (
      <Step title="Run it">
        <p>This study has several data sets, so it is set up in its study.yaml. The table shows the first.</p>
        <RunStep {...props} items={undefined} saves={saves} flush={flush} reload={reload} />
      </Step>
    );
  if (!setup || !reading || !titles)
    return (fault ?? readingFault) ? <Fault>{fault ?? readingFault}</Fault> : <p class="quiet">Reading the data…</p>;
  const control: StepProps["control"] = (choice) => ({
    label: titles[choice],
    value: setup[choice],
    onChange: (value) => change({ [choice]: value }),
  });
  const steps = { setup, reading, change, control };
  return (
    <div class="steps">
      <Step title="Your data">
        <DataStep {...steps} study={study} onReplaced={() => reload().then(readAgain)} />
      </Step>
      <Step title="What should the model do?">
        <TaskStep {...steps} />
        {overview.formNotices.length > 0 && <p class="box">{overview.formNotices.join("\n")}</p>}
      </Step>
      {setup.task && (
        <>
          <Step title="Which model?">
            {overview.needsNoModel ? (
              <p>
                {setup.task === "fit" || reading.attached.includes("a risk model to validate")
                  ? "None. A Cox model needs no language model."
                  : `None. With nothing ticked for a model to read, you get the survival of each group of ${setup.group}.`}
              </p>
            ) : (
              <ModelStep key={setup.task} {...steps} />
            )}
          </Step>
          <Step title={overview.needsNoModel || setup.task === "screen" ? "Run it" : "Try it, then run it"}>
            <RunStep {...props} items={reading.understood?.items} saves={saves} flush={flush} reload={reload} />
          </Step>
        </>
      )}
      <div class="pinned">
        <Fault>{fault && `Not saved yet. ${fault}`}</Fault>
      </div>
    </div>
  );
}
