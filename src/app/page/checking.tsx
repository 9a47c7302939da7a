// Checking a form's least sure values, and auditing a random sample of the final data.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Checking as Way } from "../../review/checking.ts";
import type { Offer } from "../../review/offers.ts";
import type { CheckTurn } from "../checking.ts";
import { CheckValue } from "./check-value.tsx";
import { Empty, Fault, TextField, Welcome } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useAction, useTurns } from "./server.ts";
import { addressOf, counted } from "./words.ts";

const INTRODUCTIONS: Readonly<Record<Way, readonly [title: string, about: string, start: string]>> = {
  checking: [
    "Check the least sure values",
    "You see one value at a time beside its report, the likeliest to be wrong first. Confirm it or correct it, and stop when corrections become rare. The audit then says how many errors are left.",
    "Start checking",
  ],
  audit: [
    "Audit the final data",
    "You see values that are drawn at random from the final data, and confirm or correct each. That shows how many of all the values are still wrong. You are told when you can stop: if 1% are wrong, it takes about 160. Check the least sure values first.",
    "Start the audit",
  ],
};

const percentIn = (typed: string): number => Number(typed.replace(",", ".").replace("%", ""));

function Start({
  via,
  usual,
  onStart,
}: {
  via: Way;
  usual: number;
  onStart(name: string, target: number): void;
}): VNode {
  const [target, setTarget] = useState(String(Number((100 * usual).toPrecision(6))));
  const [title, about, start] = INTRODUCTIONS[via];
  return (
    <Welcome
      {...{ title, start }}
      names={[]}
      more={
        via === "audit" && (
          <TextField
            label="The most that may be wrong, in %"
            hint="From 0.1 to 50"
            value={target}
            onChange={setTarget}
          />
        )
      }
      isReady={percentIn(target) >= 0.1 && percentIn(target) <= 50}
      onName={(name) => onStart(name, percentIn(target) / 100)}
    >
      {about}
    </Welcome>
  );
}

function Offered({ study, offer }: { study: string; offer: Offer }): VNode {
  const [isTaken, setTaken] = useState(false);
  const { attempt, fault } = useAction();
  const { field, words, times } = offer;
  const lesson =
    "choice" in offer ? `“${words}” meant “${offer.choice}” under ${field}` : `${field} stood after “${words}”`;
  return (
    <div class="box actions">
      <span>
        In {times} corrections, {lesson}.{" "}
        {isTaken && "The form now says so. Run the study again under “Set up”; what you have checked stays."} {fault}
      </span>
      {!isTaken && (
        <button
          type="button"
          onClick={() => attempt(() => call("takeOffer", { study, field, words }).then(() => setTaken(true)))}
        >
          Add that to the form
        </button>
      )}
    </div>
  );
}

export function Checking({ study, overview, refresh, via }: StudyProps & { via: Way }): VNode {
  const { turn, count, fault, go, leave } = useTurns<CheckTurn>(refresh);
  const [passed, setPassed] = useState<[string, string][]>([]);
  const [goesOn, setGoesOn] = useState(false);
  const begin = (by: string, target: number, isAnew = false): Promise<void> =>
    go(() => (via === "audit" ? call("audit", { study, by, target, isAnew }) : call("checkTurn", { study, by, via })));
  if (turn === undefined)
    return (
      <>
        <Fault>{fault}</Fault>
        <Start via={via} usual={overview.auditTarget} onStart={begin} />
      </>
    );

  const { by, value, left, checked, corrected, last, offers, audit } = turn;
  const checker = { study, by, via, passed };
  const undo = last && ((): unknown => go(() => call("undoVerdict", { ...checker, ...last })));
  const isOver = audit !== undefined && audit.outlook !== "open" && !goesOn;
  function later(): void {
    const own: [string, string][] = [...passed, [value?.id ?? "", value?.question.name ?? ""]];
    setPassed(own);
    go(() => call("checkTurn", { ...checker, passed: own }));
  }
  return (
    <>
      <div class="actions who">
        <span role="status">
          {audit?.verdict ??
            `${counted(checked, "value")} checked, ${corrected} of them corrected, and ${left.toLocaleString("en-US")} to go.`}{" "}
          Each is saved at once, under the name <strong>{by}</strong>.
        </span>
        <button type="button" class="link" onClick={leave}>
          Someone else
        </button>
      </div>
      {value && !isOver ? (
        <CheckValue
          key={count}
          study={study}
          value={value}
          fault={fault}
          onAnswer={(words, evidence) => {
            const { id, digest, seen, question } = value;
            go(() => call("verdict", { ...checker, id, digest, seen, field: question.name, words, evidence }));
          }}
          onLater={via === "checking" ? later : undefined}
          onUndo={undo}
        />
      ) : (
        <>
          <Fault>{fault}</Fault>
          {audit?.outlook === "met" ? (
            <Empty title="You can stop">
              The <a href={addressOf(study, "report")}>report</a> has the sentence for your methods, and the data are
              under <a href={addressOf(study, "downloads")}>Downloads</a>.
            </Empty>
          ) : audit ? (
            <Empty title="The target is not met">
              <a href={addressOf(study, "check")}>Check more values</a>, and then start a new audit here.
            </Empty>
          ) : (
            <Empty title="Every value has been checked">
              An <a href={addressOf(study, "audit")}>audit</a> by someone else shows how many errors are left.
            </Empty>
          )}
          <div class="actions centred">
            {audit && audit.outlook !== "met" && (
              <button type="button" onClick={() => begin(by, audit.target, true)}>
                Start a new audit
              </button>
            )}
            {value && (
              <button type="button" onClick={() => setGoesOn(true)}>
                Go on with this audit
              </button>
            )}
            <button type="button" disabled={!undo} onClick={undo}>
              Undo the last
            </button>
          </div>
        </>
      )}
      {offers.map((offer) => (
        <Offered key={offer.field + offer.words} study={study} offer={offer} />
      ))}
    </>
  );
}
