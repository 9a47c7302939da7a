// What the labels so far say.
import type { VNode } from "preact";
import { shareText } from "../../core/evaluation.ts";
import type { MetricRow } from "../../report/tables.ts";
import { Fault, Wide } from "./parts.tsx";
import { call, useAction } from "./server.ts";
import type { StudyProps } from "./study.tsx";
import { counted } from "./words.ts";

/** As in the report. A figure of fewer would also give away the model's answers. */
const FEWEST = 10;

function shareOf(row: MetricRow | undefined): string {
  if (row && row.n < FEWEST) return `Only ${counted(row.n, "answer")} so far`;
  const { value = null, low = null, high = null } = row ?? {};
  return value === null
    ? "–"
    : shareText({ defined: true, value, ...(low !== null && high !== null && { low, high }) });
}

function Figures({ figures }: { figures: readonly MetricRow[] }): VNode {
  const find = (name: string, label: string | null): MetricRow | undefined =>
    figures.find((row) => row.metric === name && row.label === label);
  const labels = [...new Set(figures.flatMap(({ label }) => label ?? []))];
  const hasShares = figures.some(({ metric }) => metric === "raw_prevalence");
  const [checked, random] = [find("accuracy", null)?.n ?? 0, find("expert_prevalence", labels[0] ?? null)?.n ?? 0];
  const columns = Object.entries(
    hasShares
      ? { ...(random >= FEWEST && { prevalence: "Corrected share" }), raw_prevalence: "The model's own share" }
      : { accuracy: "The model agrees" },
  );
  return (
    <>
      <p>
        The model gives the same answer as the expert in <strong>{shareOf(find("accuracy", null))}</strong>
        {hasShares ? "" : " of the fields"}, going by {counted(checked, "item")}. Brackets hold 95% intervals.
        {hasShares &&
          random < checked &&
          ` Only ${random} of those count as a random sample of the present texts, and a corrected share needs ${FEWEST}. Going on mends that.`}
      </p>
      <Wide label="Figures so far">
        <table>
          <thead>
            <tr>
              <th>{hasShares ? "Label" : "Field"}</th>
              {columns.map(([metric, title]) => (
                <th key={metric}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {labels.map((label) => (
              <tr key={label}>
                <td>{label}</td>
                {columns.map(([metric]) => (
                  <td key={metric}>{shareOf(find(metric, label))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
      <p class="quiet">
        Settle on a number of labels beforehand. Stopping when a figure looks good makes its interval too hopeful.
      </p>
    </>
  );
}

export function Standing({ study, overview, refresh }: StudyProps): VNode {
  const { figures, otherGold, learning, jobs, task, experts, hasReplacedGold } = overview;
  const { attempt, fault } = useAction();
  const wish = (wishes: { learn?: boolean; replaceGold?: boolean }): unknown =>
    attempt(() => call("wish", { study, ...wishes }).then(refresh));
  const hasEnough = figures.some(({ metric, label, n }) => metric === "accuracy" && label === null && n >= FEWEST);
  return (
    <section class="standing">
      <div class="title">
        <h2>So far</h2>
        {jobs.update?.state === "running" && <span class="state running">Updating</span>}
      </div>
      <Fault>{fault}</Fault>
      {otherGold ? (
        <>
          <p>
            This study is already scored against an expert's answers, from {otherGold}. Yours are saved, and not used.
          </p>
          <button type="button" onClick={() => wish({ replaceGold: true })}>
            Score against the labels from this page instead
          </button>
        </>
      ) : hasEnough ? (
        <Figures figures={figures} />
      ) : (
        <p class="quiet">Figures appear here after {FEWEST} labels.</p>
      )}
      {experts.length > 1 && !otherGold && (
        <p class="quiet">
          {task === "fill"
            ? "A form is scored against one expert: the one who has done the most."
            : "An item is scored against the expert who has done the most. The report says how far the experts agree."}
        </p>
      )}
      {hasReplacedGold && (
        <button
          type="button"
          onClick={() => attempt(() => call("leaveLabels", { study, isSetAside: false }).then(refresh))}
        >
          Score against the study's own answers again
        </button>
      )}
      {learning === "on" && (
        <p>The model learns from each new label. It is scored only on items that it had not seen.</p>
      )}
      {learning === "possible" && !otherGold && (
        <button type="button" disabled={!hasEnough} onClick={() => wish({ learn: true })}>
          Learn from these labels
        </button>
      )}
    </section>
  );
}
