// One value beside its report, to be confirmed or corrected.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Place } from "../../fields/field.ts";
import type { ShownValue } from "../checking.ts";
import { AnswerFields, afterPicking, Choices, choicesOf, KEYS } from "./answer-fields.tsx";
import { Marked } from "./marked.tsx";
import { Fault, Sides } from "./parts.tsx";
import { call } from "./server.ts";

/** What is selected within an element, as offsets of its text. */
function selectionIn(element: HTMLElement): Place | undefined {
  const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
  if (!range || range.collapsed || !element.contains(range.commonAncestorContainer)) return undefined;
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  return { start, end: start + range.toString().length };
}

export interface CheckProps {
  readonly study: string;
  readonly value: ShownValue;
  readonly fault: string | undefined;
  onAnswer(words: readonly string[], evidence: Place | undefined): void;
  onLater: (() => void) | undefined;
  onUndo: (() => void) | undefined;
}

export function CheckValue({ study, value, fault, onAnswer, onLater, onUndo }: CheckProps): VNode {
  const { id, digest, text, marks, question, words, note } = value;
  const [answer, setAnswer] = useState<readonly string[]>(words);
  const [evidence, setEvidence] = useState<Place>();
  const [article, side] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const isChanged = answer.toSorted().join("\n") !== words.toSorted().join("\n");
  const isBlank = answer.join("").trim() === "";
  const save = (): unknown => !isBlank && onAnswer(answer, evidence);
  const choose = (values: string[]): void => (question.kind === "one" ? onAnswer(values, evidence) : setAnswer(values));

  async function pick(): Promise<void> {
    const place = article.current ? selectionIn(article.current) : undefined;
    if (place === undefined) return;
    setEvidence(place);
    const picked = await call("pick", { study, id, digest, field: question.name, evidence: place }).catch(() => []);
    if (picked.length > 0 && question.kind !== "several") setAnswer(picked);
    // Words that hold no figure must not seem to confirm the one that is there.
    else if (question.choices.length === 0) setAnswer([text.slice(place.start, place.end)]);
  }

  function onKey(event: KeyboardEvent): void {
    const { target } = event;
    const key = event.key.toLowerCase();
    const isIn = (controls: string): boolean => target instanceof Element && target.matches(controls);
    if (key === "enter" ? isIn("a, summary, button:not([aria-pressed])") : isIn("input[type=text], select")) return;
    const choice = question.choices.length > 0 ? choicesOf(question)[KEYS.indexOf(key)] : undefined;
    const box = side.current?.querySelector<HTMLInputElement>("input[type=text]");
    // A figure goes straight into the box, in place of what is there.
    if (box && /^[\d-]$/.test(key)) {
      box.focus();
      box.select();
      return;
    }
    const actions: Record<string, (() => unknown) | undefined> = {
      enter: save,
      s: onLater,
      u: onUndo,
      ...(box && { n: () => onAnswer([question.none ?? ""], undefined) }),
    };
    const act = choice ? () => choose(afterPicking(question, answer, choice.name)) : actions[key];
    if (act === undefined) return;
    event.preventDefault();
    act();
  }
  useEffect(() => {
    const mark = article.current?.querySelector("mark");
    article.current?.focus({ preventScroll: true });
    if (mark)
      article.current?.scrollBy(
        0,
        mark.getBoundingClientRect().top -
          article.current.getBoundingClientRect().top -
          article.current.clientHeight / 3,
      );
  }, []);

  const unit = question.unit && words[0] !== question.none ? ` ${question.unit}` : "";
  return (
    <Sides onKey={onKey}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus */}
      <article ref={article} class="panel reading" aria-label={`Report ${id}`} tabIndex={0} onMouseUp={pick}>
        <Marked text={text} marks={marks} isNamed={false} />
      </article>
      <div ref={side}>
        <p class="proposed" role="status">
          <small>
            {id} · {question.name}
          </small>
          <strong>{words.length > 0 ? words.join("; ") + unit : "No value"}</strong>
        </p>
        {note && <p class="box caution">{note}</p>}
        {question.choices.length > 0 ? (
          <div class="asked">
            <Choices hasKeys question={question} values={answer} onChange={choose} />
          </div>
        ) : (
          <AnswerFields
            questions={[question]}
            answers={{ [question.name]: answer }}
            onChange={(_, own) => setAnswer(own)}
          />
        )}
        <p class="quiet">
          {evidence
            ? `Picked: “${text.slice(evidence.start, evidence.end).slice(0, 80)}”`
            : "Select words in the report to take the answer from them."}
          {question.choices.length === 0 && ` N says “${question.none}”.`}
        </p>
        <Fault>{fault}</Fault>
        <div class="actions">
          <button type="button" class="primary" disabled={isBlank} onClick={save}>
            {isChanged ? "Save the correction" : "Confirm"} <kbd>Enter</kbd>
          </button>
          {onLater && (
            <button type="button" onClick={onLater}>
              Later <kbd>S</kbd>
            </button>
          )}
          <button type="button" disabled={!onUndo} onClick={onUndo}>
            Undo <kbd>U</kbd>
          </button>
        </div>
      </div>
    </Sides>
  );
}
