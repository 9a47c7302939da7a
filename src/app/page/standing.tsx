// What the labels so far say.
import type { VNode } from "preact";
import { shareText } from "../../core/estimate.ts";
import type { Figure } from "../updates.ts";
import { Fault, Wide } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, useAction } from "./server.ts";
import { counted } from "./words.ts";

/** As in the report. A figure of fewer would also give away the model's answers. */
const FEWEST = 10;

function shareOf(row: Figure | undefined): string {
  if (row && row.n < FEWEST) return `Only ${counted(row.n, "answer")} so far`;
  const { value = null, low = null, high = null } = row ?? {};
  return value === null
    ? "–"
    : shareText({ defined: true, value, ...(low !== null && high !== null && { low, high }) });
}

function Figures({ figures }: { figures: readonly Figure[] }): VNode {
  const find = (name: string, label: string | null): Figure | undefined =>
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
  const { figures, learning, jobs, people } = overview;
  const { attempt, fault } = useAction();
  const hasEnough = figures?.some(({ metric, label, n }) => metric === "accuracy" && label === null && n >= FEWEST);
  return (
    <section class="standing">
      <div class="title">
        <h2>So far</h2>
        {jobs.update?.state === "running" && <span class="state running">Updating</span>}
      </div>
      <Fault>{fault}</Fault>
      {figures && hasEnough ? (
        <Figures figures={figures} />
      ) : (
        <p class="quiet">
          {figures || people.length < 2
            ? `Figures appear here after ${FEWEST} labels.`
            : "With several experts, the figures are only in the report, as they would show you what another has said."}
        </p>
      )}
      {learning === "on" && (
        <p>The model learns from each new label. It is scored only on items that it had not seen.</p>
      )}
      {learning === "possible" && (
        <button
          type="button"
          disabled={figures && !hasEnough}
          onClick={() => attempt(() => call("learn", { study }).then(refresh))}
        >
          Learn from these labels
        </button>
      )}
    </section>
  );
}
