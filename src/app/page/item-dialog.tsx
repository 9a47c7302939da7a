import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isSameSet, type PersonsAnswers } from "../../core/review.ts";
import type { Results } from "../overview.ts";
import type { TableRow } from "../result-table.ts";
import { AnswerFields } from "./answer-fields.tsx";
import { Marked } from "./marked.tsx";
import { Fault, NameField, useName } from "./parts.tsx";
import type { TableProps } from "./props.ts";
import { call, useAction, useCall } from "./server.ts";

export function Answer({ row, column, results }: { row: TableRow; column: number; results: Results }): VNode {
  const [said = [], expert] = [row.answers[column], row.expert[column]];
  const { name = "", none } = results.questions[column] ?? {};
  const corrected = row.corrected?.[name];
  const isSame = expert?.toSorted().join() === said.toSorted().join();
  return (
    <>
      <span class={said[0] === none ? "quiet" : ""}>{said.join("; ") || "–"}</span>
      {isSame && (
        <span class="agrees" role="img" aria-label="as the expert" title="The expert says the same">
          ✓
        </span>
      )}
      {expert && !isSame && (
        <small class={row.differs ? "differs" : ""}>
          {results.reference}: {expert.join("; ") || "none"}
        </small>
      )}
      {row.doubts?.[column] && !corrected && (
        <small class="doubt" title={row.doubts[column]}>
          To check
        </small>
      )}
      {corrected?.length ? (
        <small class="corrected">{isSameSet(corrected, said) ? "Checked" : `Corrected: ${corrected.join("; ")}`}</small>
      ) : null}
      {row.disputed.includes(name) && <small class="differs">The experts disagree</small>}
    </>
  );
}

function Correction({
  row,
  results: { questions },
  fault,
  onSave,
}: {
  row: TableRow;
  results: Results;
  fault: string | undefined;
  onSave(answers: PersonsAnswers, by: string): void;
}): VNode {
  const standing = Object.fromEntries(
    questions.map(({ name }, i) => [name, row.corrected?.[name] ?? row.expert[i] ?? row.answers[i] ?? []]),
  );
  const [changed, setChanged] = useState<PersonsAnswers>({});
  const [by, setName] = useName();
  const lack = by.trim() === "" ? "Type your name first." : undefined;
  const [reminder, setReminder] = useState<string>();
  function save(answers: PersonsAnswers): void {
    const own = lack ?? (Object.keys(answers).length === 0 ? "Change an answer first." : undefined);
    setReminder(own);
    if (own === undefined) onSave(answers, by);
  }
  return (
    <details>
      <summary>Correct this answer</summary>
      <p class="quiet">
        A correction changes the table that you download. You have seen the model's answer, so it counts in no score.
      </p>
      <AnswerFields
        questions={questions}
        answers={{ ...standing, ...changed }}
        onChange={(name, values) => setChanged({ ...changed, [name]: values })}
      />
      <NameField hint="The trail says who made each correction." value={by} onChange={setName} />
      <Fault>{reminder ?? fault}</Fault>
      <div class="actions">
        <button type="button" class="primary" onClick={() => save(changed)}>
          Save the correction
        </button>
        {row.corrected && (
          <button
            type="button"
            onClick={() => save(Object.fromEntries(Object.keys(row.corrected ?? {}).map((name) => [name, []])))}
          >
            Take it back
          </button>
        )}
      </div>
    </details>
  );
}

export function ItemDialog({
  study,
  results,
  isTrial,
  id,
  onClose,
  onCorrected,
}: TableProps & { id: string; onClose(): void; onCorrected(): Promise<void> }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const { value: item, fault } = useCall("item", { study, isTrial, id });
  const action = useAction();
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const save = (answers: PersonsAnswers, by: string): unknown =>
    action.attempt(() =>
      call("correct", { study, id, answers, by, digest: item?.digest, seen: item?.seen }).then(onCorrected).then(close),
    );
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={`Item ${id}`}>
      <div class="title">
        <h2>{id}</h2>
        <button type="button" onClick={close}>
          Close
        </button>
      </div>
      <Fault>{fault ?? item?.fault}</Fault>
      {item && (
        <div class="sides">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus */}
          <article class="reading" aria-label="The text" tabIndex={0}>
            <Marked text={item.text} marks={item.marks} isNamed={results.columns.length > 1} />
            {item.marks.length > 0 && <p class="quiet">{item.caption}</p>}
          </article>
          <div>
            <dl>
              {results.columns.map((name, column) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>
                    <Answer row={item} column={column} results={results} />
                  </dd>
                </div>
              ))}
            </dl>
            {item.said.length > 0 && <p class="quiet">{item.said.join(" ")}</p>}
            {!isTrial && results.questions.length > 0 && (
              <Correction row={item} results={results} fault={action.fault} onSave={save} />
            )}
            <dl class="quiet">
              {item.notes.map(([about, note]) => (
                <div key={about}>
                  <dt>{about}</dt>
                  <dd>{note}</dd>
                </div>
              ))}
            </dl>
          </div>
        </div>
      )}
    </dialog>
  );
}
