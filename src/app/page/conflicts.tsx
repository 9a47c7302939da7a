// Where people disagree, someone says which value holds.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Dispute } from "../labelling.ts";
import { AnswerFields } from "./answer-fields.tsx";
import { Empty, Fault, NameField, useName } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useAction, useCall } from "./server.ts";
import { counted } from "./words.ts";

function Verdict({
  dispute,
  isBarred,
  onSettle,
}: {
  dispute: Dispute;
  isBarred: boolean;
  onSettle(words: readonly string[]): void;
}): VNode {
  const { question, opinions } = dispute;
  const [own, setOwn] = useState<readonly string[]>([]);
  return (
    <>
      <fieldset class="choices">
        <legend>{question.question}</legend>
        {opinions.map(({ by, words }) => (
          <button key={by} type="button" disabled={isBarred} onClick={() => onSettle(words)}>
            <span>
              {words.join("; ")} {typeof question.unit === "string" && /^[-\d]/.test(words.join()) && question.unit}
              <small>says {by}</small>
            </span>
          </button>
        ))}
      </fieldset>
      <details>
        <summary>Another answer</summary>
        <AnswerFields
          questions={[question]}
          answers={{ [question.name]: own }}
          onChange={(_, words) => setOwn(words)}
        />
        <button type="button" disabled={isBarred || own.join("").trim() === ""} onClick={() => onSettle(own)}>
          Settle on this
        </button>
      </details>
    </>
  );
}

export function Conflicts({ study }: StudyProps): VNode {
  const [[by, setName], [place, setPlace], [last, setLast]] = [useName(), useState(0), useState<Dispute>()];
  const { value, fault, again } = useCall("conflicts", { study, place });
  const action = useAction();
  if (value === undefined) return <Fault>{fault}</Fault>;
  const { count, dispute } = value;
  const settle = (own: Dispute, words: readonly string[]): unknown =>
    action.attempt(async () => {
      const { item, question, seen, sawModel } = own;
      // Taking a settlement back leaves the others as they were.
      const replaced = words.length > 0 ? seen : undefined;
      await call("settle", {
        study,
        by,
        id: item.id,
        digest: item.digest,
        seen: replaced,
        sawModel,
        answers: { [question.name]: words },
      });
      setLast(words.length > 0 ? own : undefined);
      await again();
    });
  return (
    <>
      <div class="actions who">
        <span role="status">
          {counted(count, "conflict")} left. The model's answer is not shown, and each is saved at once under your name.
        </span>
        {last && (
          <button type="button" class="link" onClick={() => settle(last, [])}>
            Undo the last
          </button>
        )}
      </div>
      <Fault>{fault ?? action.fault}</Fault>
      {dispute ? (
        <div class="sides even" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus */}
          <article class="panel text reading" aria-label={`Text ${dispute.item.id}`} tabIndex={0}>
            {dispute.item.text}
          </article>
          <div>
            <NameField hint="Type it first. The trail says who settled each conflict." value={by} onChange={setName} />
            <Verdict
              key={dispute.item.id + dispute.question.name}
              dispute={dispute}
              isBarred={by.trim() === ""}
              onSettle={(words) => settle(dispute, words)}
            />
            <div class="actions">
              <button type="button" disabled={count < 2} onClick={() => setPlace(place + 1)}>
                Leave it for now
              </button>
            </div>
          </div>
        </div>
      ) : (
        <Empty title="Nothing to settle">The experts agree wherever more than one has answered.</Empty>
      )}
    </>
  );
}
