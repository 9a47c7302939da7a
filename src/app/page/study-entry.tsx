// A study in the list, where it can be renamed or deleted.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Loss } from "../delete-project.ts";
import type { Listed } from "../overview.ts";
import { Check, Fault, TextField } from "./parts.tsx";
import { call, useAction } from "./server.ts";
import { addressOf, counted, isOfCohort, TASKS, type TaskName } from "./words.ts";

const STATES: Readonly<Record<Listed["state"], string>> = {
  draft: "Not run yet",
  running: "Running",
  stopped: "Not finished",
  failed: "Needs attention",
  finished: "Finished",
  unreadable: "Can't be opened",
};

export const State = ({ state }: Pick<Listed, "state">): VNode => <span class={`state ${state}`}>{STATES[state]}</span>;

interface QuestionProps {
  readonly action: string;
  readonly isReady: boolean;
  readonly children: VNode | readonly (VNode | false)[];
  onYes(): void;
  onNo(): void;
}

const Question = ({ action, isReady, children, onYes, onNo }: QuestionProps): VNode => (
  <form
    class="question"
    onSubmit={(event) => {
      event.preventDefault();
      onYes();
    }}
  >
    {children}
    <div class="actions">
      <button type="submit" class="primary" disabled={!isReady}>
        {action}
      </button>
      <button type="button" onClick={onNo}>
        Cancel
      </button>
    </div>
  </form>
);

export function Entry({ onChanged, ...listed }: Listed & { onChanged(): Promise<void> }): VNode {
  const { id: study, title, task, state, items, changed, fault } = listed;
  const [asked, setAsked] = useState<{ name?: string; loss?: Loss; isSure?: boolean }>({});
  const action = useAction();
  const { name, loss, isSure = false } = asked;
  const close = (): void => setAsked({});
  const change = (work: () => Promise<void>): unknown => action.attempt(() => work().finally(close).then(onChanged));
  const facts = [
    TASKS[task as TaskName]?.title,
    items !== undefined && counted(items, isOfCohort(task) ? "patient" : "item"),
    changed > 0 && new Date(changed).toLocaleDateString(undefined, { dateStyle: "medium" }),
  ];
  return (
    <li>
      <div class="about">
        {fault ? <strong>{title}</strong> : <a href={addressOf(study)}>{title}</a>}
        <small>{fault ?? facts.filter(Boolean).join(" · ")}</small>
      </div>
      <State state={state} />
      {!fault && (
        <button type="button" class="link" aria-label={`Rename ${title}`} onClick={() => setAsked({ name: title })}>
          Rename
        </button>
      )}
      <button
        type="button"
        class="link"
        aria-label={`Delete ${title}`}
        onClick={() => action.attempt(async () => setAsked({ loss: await call("loss", { study }) }))}
      >
        Delete
      </button>
      <Fault>{action.fault}</Fault>
      {name !== undefined && (
        <Question
          action="Save the name"
          isReady={name.trim() !== ""}
          onYes={() => change(() => call("change", { study, changes: { title: name.trim() } }))}
          onNo={close}
        >
          <TextField label="New name" value={name} onChange={(typed) => setAsked({ name: typed })} />
        </Question>
      )}
      {loss && (
        <Question
          action="Delete it for good"
          isReady={loss.judgements === 0 || isSure}
          onYes={() => change(() => call("delete", { study, judgements: loss.judgements }))}
          onNo={close}
        >
          <p role="alert">This deletes the folder {loss.folder}, with its data, its results and all else in it.</p>
          {loss.judgements > 0 && (
            <Check
              label={`Also delete ${counted(loss.judgements, "judgement")} by ${loss.people.join(", ")}, which no run can make again`}
              value={isSure}
              onChange={(ticked) => setAsked({ loss, isSure: ticked })}
            />
          )}
        </Question>
      )}
    </li>
  );
}
