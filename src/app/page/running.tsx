import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Job } from "../jobs.ts";
import { Check, Fault, Notices } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useAction } from "./server.ts";
import { addressOf, duration } from "./words.ts";

function statusOf({ name, unit, done, total, secondsLeft }: NonNullable<Job["step"]>, isGoing: boolean): string {
  const amount = (count: number): string => (unit === "bytes" ? Math.round(count / 1e6) : count).toLocaleString("en");
  const what = name.includes("/") ? `Read by ${name.split("/")[0]}` : name;
  const left = isGoing && secondsLeft ? `, with ${duration(secondsLeft)} left` : "";
  return `${what}: ${amount(done)} of ${amount(total)}${unit === "bytes" ? " MB" : ""}${left}`;
}

export function Progress({ job: { step, state } }: { job: Job }): VNode {
  const status = step ? statusOf(step, state === "running") : "Reading the data, and loading the model…";
  return (
    <div class="progress">
      <progress aria-label="Progress" {...(step && { max: step.total, value: step.done })} />
      <p>{status}</p>
    </div>
  );
}

/** Consent is for one press, and for the very words that were shown. It is never stored. */
export function useConsent(leaving: string | undefined): {
  allowRemote: boolean;
  isLacking: boolean;
  question: VNode | null;
} {
  const [agreed, setAgreed] = useState<string>();
  const allowRemote = leaving !== undefined && agreed === leaving;
  const question = leaving ? (
    <div class="box caution">
      <p>{leaving}</p>
      <Check
        label="Send the texts to that server"
        value={allowRemote}
        onChange={(isOn) => setAgreed(isOn ? leaving : undefined)}
      />
    </div>
  ) : null;
  return { allowRemote, isLacking: leaving !== undefined && !allowRemote, question };
}

/** The way on, where the study has changed so that the experts' labels no longer fit it. */
export function SetAside({ study, overview: { jobs }, refresh }: StudyProps): VNode | null {
  const { attempt, fault } = useAction();
  const people = jobs.run?.misfits;
  if (people === undefined) return null;
  return (
    <div class="box">
      <p>You can go on without the answers of {people.join(", ")}. They stay in the trail, and count no longer.</p>
      <button type="button" onClick={() => attempt(() => call("withdraw", { study, people }).then(refresh))}>
        Set the labels aside
      </button>
      <Fault>{fault}</Fault>
    </div>
  );
}

export function Running({ study, overview, refresh }: StudyProps): VNode {
  const { state, jobs, leaving } = overview;
  const { attempt, fault, isBusy } = useAction();
  const { allowRemote, isLacking, question } = useConsent(leaving);
  const isRunning = state === "running";
  const press = (): unknown =>
    attempt(() =>
      (isRunning ? call("stop", { study }) : call("start", { study, kind: "run", allowRemote })).then(refresh),
    );
  if (isRunning && jobs.run?.state !== "running")
    return (
      <section class="panel narrow">
        <h2 aria-live="polite">Running outside the app</h2>
        <p class="quiet">A command is running this study. The results will be here when it ends.</p>
      </section>
    );
  return (
    <section class="panel narrow">
      <h2 aria-live="polite">
        {isRunning ? "Running" : state === "failed" ? "The run could not go on" : "The run is not finished"}
      </h2>
      {jobs.run && (isRunning || jobs.run.step) && <Progress job={jobs.run} />}
      <Fault>{fault ?? jobs.run?.fault}</Fault>
      <SetAside study={study} overview={overview} refresh={refresh} />
      <p class="quiet">
        {isRunning
          ? "You can close this page, or the app: the run goes on."
          : "Every finished answer is kept, so it goes on from where it was."}
      </p>
      {!isRunning && question}
      <div class="actions">
        <button type="button" class={isRunning ? "" : "primary"} disabled={!isRunning && isLacking} onClick={press}>
          {isRunning ? (isBusy ? "Stopping…" : "Stop") : "Resume"}
        </button>
        {!isRunning && <a href={addressOf(study, "setup")}>Change the set-up</a>}
      </div>
      <Notices notices={jobs.run?.notices ?? []} />
    </section>
  );
}
