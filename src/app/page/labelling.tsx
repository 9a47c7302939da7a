import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ExpertQuestion, PersonsAnswers } from "../../core/review.ts";
import type { Turn } from "../labelling.ts";
import { AnswerFields, afterPicking, Choices, choicesOf, KEYS } from "./answer-fields.tsx";
import { Empty, Fault, Sides, Welcome } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useTurns } from "./server.ts";
import { Standing } from "./standing.tsx";

/** A half-filled form outlasts a look at another tab. */
const unsaved = new Map<string, PersonsAnswers>();

function Item({
  place,
  questions,
  turn,
  fault,
  onAnswer,
  onUndo,
}: {
  /** The study, the expert and the item. */
  place: string;
  questions: readonly ExpertQuestion[];
  turn: Turn;
  fault: string | undefined;
  onAnswer(answers: PersonsAnswers): void;
  onUndo(): void;
}): VNode {
  const [answers, setAnswers] = useState(turn.undone ?? unsaved.get(place) ?? {});
  useEffect(() => void unsaved.set(place, answers), [answers]);
  const text = useRef<HTMLElement>(null);
  const only = questions.length === 1 && questions[0]?.choices.length ? questions[0] : undefined;
  const isBlank = Object.values(answers).flat().join("") === "";
  const pick = (name: string, values: string[]): void =>
    only?.kind === "one" ? onAnswer({ [name]: values }) : setAnswers({ ...answers, [name]: values });
  const [isAsked, setAsked] = useState(false);
  const open = questions.filter(({ name }) => (answers[name] ?? []).join("").trim() === "");
  const save = (): unknown => (isBlank ? setAsked(true) : onAnswer(answers));
  // Enter is soon pressed in a box, with the rest of the form still to come.
  const saveWhole = (): unknown => (open.length > 0 ? setAsked(true) : save());
  const reminder = isBlank
    ? "Give an answer first, or skip this text."
    : `There is no answer yet to: ${open.map(({ question }) => question).join(" ")} Give one, or press “Save with blanks”.`;

  function onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    const isIn = (controls: string): boolean => target instanceof Element && target.matches(controls);
    // Enter presses any other button or link that has the focus.
    const isFree =
      key === "Enter"
        ? !isIn("a, summary, button:not([aria-pressed])") && !(only?.kind === "one" && isIn("button"))
        : !isIn("input[type=text], select");
    const choice = only && choicesOf(only)[KEYS.indexOf(key.toLowerCase())];
    const actions: Record<string, () => unknown> = { enter: saveWhole, s: () => isBlank && onAnswer({}), u: onUndo };
    const act =
      only && choice
        ? () => pick(only.name, afterPicking(only, answers[only.name] ?? [], choice.name))
        : actions[key.toLowerCase()];
    if (!isFree || act === undefined) return;
    event.preventDefault();
    act();
    document
      .querySelector(`[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]`)
      ?.scrollIntoView({ block: "nearest" });
  }
  useEffect(() => {
    text.current?.focus({ preventScroll: true });
    if (!only) scrollTo(0, 0);
  }, []);

  return (
    <Sides onKey={onKey}>
      {turn.item ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus
        <article ref={text} class="panel text reading" aria-label={`Text ${turn.done + 1}`} tabIndex={0}>
          {turn.item.text}
        </article>
      ) : (
        <Empty title="That was the last one">You have seen every item.</Empty>
      )}
      <div>
        {turn.item && (
          <div class={only ? "asked" : ""}>
            {only ? (
              <Choices
                hasKeys
                question={only}
                values={answers[only.name] ?? []}
                onChange={(values) => pick(only.name, values)}
              />
            ) : (
              <AnswerFields questions={questions} answers={answers} onChange={pick} />
            )}
          </div>
        )}
        <div class="pinned">
          <Fault>{fault ?? (isAsked && open.length > 0 ? reminder : undefined)}</Fault>
        </div>
        <div class="actions">
          {only?.kind !== "one" && (
            <button type="button" class="primary" disabled={!turn.item} onClick={save}>
              {open.length > 0 && !isBlank ? (
                "Save with blanks"
              ) : (
                <>
                  Save <kbd>Enter</kbd>
                </>
              )}
            </button>
          )}
          <button type="button" disabled={!turn.item} onClick={() => onAnswer({})}>
            Skip <kbd>S</kbd>
          </button>
          <button type="button" disabled={turn.last === undefined} onClick={onUndo}>
            Undo <kbd>U</kbd>
          </button>
        </div>
      </div>
    </Sides>
  );
}

export function Labelling(props: StudyProps): VNode {
  const {
    study,
    overview: { questions, experts },
    refresh,
  } = props;
  const { turn, count, fault, go, leave } = useTurns<Turn>(refresh);
  if (turn === undefined)
    return (
      <>
        <Fault>{fault}</Fault>
        <Welcome
          title="Label a random sample"
          start="Start labelling"
          names={experts}
          onName={(expert) => go(() => call("turn", { study, expert }))}
        >
          You see one text at a time, without the model's answer. Your labels show how often the model is right. Aim for
          100; wherever you stop, they are a random sample. Label before you read the table, so that the model doesn't
          sway you.
        </Welcome>
      </>
    );
  const { expert, done, skipped, item, last } = turn;
  return (
    <>
      <div class="actions who">
        <span role="status">
          <strong>{expert}</strong> has done {done}
          {skipped > 0 && `, and skipped ${skipped}`}. Each answer is saved at once.
        </span>
        <button type="button" class="link" onClick={leave}>
          Someone else
        </button>
      </div>
      <Item
        key={count}
        place={JSON.stringify([study, expert, item?.digest, questions])}
        questions={questions}
        turn={turn}
        fault={fault}
        onAnswer={(answers) =>
          item && go(() => call("answer", { study, expert, id: item.id, digest: item.digest, answers }))
        }
        onUndo={() => last !== undefined && go(() => call("undo", { study, expert, id: last }))}
      />
      <Standing {...props} />
    </>
  );
}
