// Screening: one record at a time, the likeliest include first.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Decision } from "../../fields/decision.ts";
import type { ScreeningTurn } from "../screening.ts";
import { Empty, Fault, Sides, TextField, Welcome } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useTurns } from "./server.ts";
import { counted } from "./words.ts";

const DECISIONS = [
  ["i", "include", "Include"],
  ["m", "maybe", "Maybe"],
  ["e", "exclude", "Exclude"],
] as const;

function Finds({ finds, draws, left }: ScreeningTurn): VNode {
  const [width, height] = [Math.max(1, draws + left), Math.max(5, 1.1 * finds.length)];
  const steps = finds.map((place, i) => `H${place}V${height - i - 1}`).join("");
  return (
    <figure class="finds">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${counted(finds.length, "include")} in ${counted(draws, "record")}`}
      >
        <path d={`M0 ${height}${steps}H${draws}`} />
      </svg>
      <small>
        Includes found, up to {finds.length}, as you go through all {counted(draws + left, "record")}
      </small>
    </figure>
  );
}

interface RecordProps {
  readonly turn: ScreeningTurn;
  readonly fault: string | undefined;
  onDecide(decision: Decision, reason: string): void;
  onUndo: (() => void) | undefined;
}

function Record({ turn, fault, onDecide, onUndo }: RecordProps): VNode {
  const { record, reasons, criteria, standing, mayStop } = turn;
  const [reason, setReason] = useState("");
  const [article, form] = [useRef<HTMLElement>(null), useRef<HTMLFormElement>(null)];
  const decide = (decision: Decision, why = decision === "exclude" ? reason : ""): unknown =>
    record && onDecide(decision, why);
  function onKey(event: KeyboardEvent): void {
    const { target } = event;
    if (target instanceof Element && target.matches("input")) return;
    const act = new Map<string, (() => unknown) | undefined>([
      ...DECISIONS.map(([key, decision]) => [key, () => decide(decision)] as const),
      ...reasons.map((own, i) => [String(i + 1), () => decide("exclude", own)] as const),
      ["r", () => form.current?.querySelector("input")?.focus()],
      ["u", onUndo],
    ]).get(event.key.toLowerCase());
    if (act) event.preventDefault();
    act?.();
  }
  useEffect(() => article.current?.focus({ preventScroll: true }), []);
  return (
    <Sides isEven={false} onKey={onKey}>
      <div>
        {record ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to take the focus
          <article ref={article} class="panel reading record" aria-label={`Record ${record.id}`} tabIndex={0}>
            {record.title && <h2>{record.title}</h2>}
            <small>{record.cited}</small>
            <p class={record.abstract ? "text" : "quiet"}>{record.abstract || "This record has no abstract."}</p>
          </article>
        ) : (
          <Empty title="That was the last one">You have screened every record.</Empty>
        )}
        <details open>
          <summary>The criteria</summary>
          <p class="text">{criteria}</p>
        </details>
      </div>
      <div>
        <div class="actions">
          {DECISIONS.map(([key, decision, title]) => (
            <button key={key} type="button" disabled={!record} onClick={() => decide(decision)}>
              {title} <kbd>{key.toUpperCase()}</kbd>
            </button>
          ))}
          <button type="button" disabled={!onUndo} onClick={onUndo}>
            Undo <kbd>U</kbd>
          </button>
        </div>
        <form
          ref={form}
          onSubmit={(event) => {
            event.preventDefault();
            decide("exclude");
          }}
        >
          <TextField
            label="Exclude, with a reason"
            hint="R goes to this box, and Enter excludes."
            value={reason}
            onChange={setReason}
          />
        </form>
        <div class="choices">
          {reasons.map((own, i) => (
            <button key={own} type="button" disabled={!record} onClick={() => decide("exclude", own)}>
              <kbd>{i + 1}</kbd>
              <span>{own}</span>
            </button>
          ))}
        </div>
        <Fault>{fault}</Fault>
        <p class={mayStop ? "box caution" : "box"}>{standing}</p>
        <Finds {...turn} />
      </div>
    </Sides>
  );
}

export function Screening({ study, overview, refresh }: StudyProps): VNode {
  const { turn, count, fault, go, leave } = useTurns<ScreeningTurn>(refresh);
  if (turn === undefined)
    return (
      <>
        <Fault>{fault}</Fault>
        <Welcome
          title="Screen the records"
          start="Start screening"
          names={overview.experts}
          onName={(reviewer) => go(() => call("screeningTurn", { study, reviewer }))}
        >
          You see the likeliest includes first, and the order learns from your decisions. You are told when you can
          stop. Each reviewer has their own order, and sees nothing of the others'.
        </Welcome>
      </>
    );
  const { reviewer, record, screened, found, last } = turn;
  return (
    <>
      <div class="actions who">
        <span role="status">
          <strong>{reviewer}</strong> has screened {screened.toLocaleString("en")}, and kept {found}. Each decision is
          saved at once.
        </span>
        <button type="button" class="link" onClick={leave}>
          Someone else
        </button>
      </div>
      <Record
        key={count}
        turn={turn}
        fault={fault}
        onDecide={(decision, reason) =>
          record &&
          go(() => call("decide", { study, reviewer, id: record.id, digest: record.digest, decision, reason }))
        }
        onUndo={last === undefined ? undefined : () => go(() => call("decide", { study, reviewer, id: last }))}
      />
    </>
  );
}
