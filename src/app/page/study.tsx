import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Overview } from "../overview.ts";
import { Downloads } from "./downloads.tsx";
import { Labelling } from "./labelling.tsx";
import { Empty, Fault, Heading, Notices } from "./parts.tsx";
import { ResultTable } from "./result-table.tsx";
import { Running, SetAside } from "./running.tsx";
import { fileAddress, useCall } from "./server.ts";
import { SetUp } from "./setup/set-up.tsx";
import { State } from "./studies.tsx";
import { addressOf } from "./words.ts";

export interface StudyProps {
  readonly study: string;
  readonly overview: Overview;
  /** Asks for the overview again. */
  refresh(): Promise<void>;
}

const TABS = { setup: "Set up", report: "Report", table: "Table", label: "Label a sample", downloads: "Downloads" };

function Results({ tab, ...props }: StudyProps & { tab: string }): VNode {
  const { study, overview } = props;
  const { results, jobs, state } = overview;
  if (state === "draft")
    return (
      <Empty title="No results yet">
        <a href={addressOf(study, "setup")}>Set the study up</a>, and run it.
      </Empty>
    );
  if (results === undefined || state === "running") return <Running {...props} />;
  const isBehind = jobs.update?.state === "running" && tab !== "label";
  const views: Record<string, VNode> = {
    table: <ResultTable study={study} results={results} />,
    label: <Labelling {...props} questions={results.questions} />,
    downloads: <Downloads {...props} />,
  };
  return (
    <>
      <Fault>{jobs.run?.fault && `The last run: ${jobs.run.fault}`}</Fault>
      <Fault>
        {jobs.update?.fault &&
          `The report lacks your latest labels or corrections, which are saved. ${jobs.update.fault}`}
      </Fault>
      <SetAside {...props} />
      {overview.isOutdated && (
        <p class="box">The set-up has changed since these results. Run the study again to bring them up to date.</p>
      )}
      {views[tab] ?? (
        <>
          {isBehind && <p class="box">Your latest labels are being added to the report…</p>}
          <iframe
            class="report"
            title="The report"
            src={fileAddress(study, "report.html", { version: String(results.version) })}
          />
          <Notices notices={[...new Set([jobs.run, jobs.update].flatMap((job) => job?.notices ?? []))]} />
        </>
      )}
    </>
  );
}

export function Study({ study, tab }: { study: string; tab: string }): VNode {
  const { value: overview, fault, again: refresh } = useCall("overview", { study }, { every: 1000 });
  const isDraft = overview && overview.state === "draft";
  useEffect(() => {
    if (tab === "" && isDraft !== undefined) location.replace(addressOf(study, isDraft ? "setup" : "report"));
  }, [tab, isDraft]);
  if (overview === undefined || tab === "") return <Fault>{fault}</Fault>;
  const takesLabels = ["classify", "fill"].includes(overview.task ?? "classify") && !overview.hasSeveralDatasets;
  const isShown: Record<string, boolean> = { label: takesLabels, table: !overview.needsNoModel };
  const props = { study, overview, refresh };
  return (
    <>
      <div class="title">
        <Heading>{overview.title}</Heading>
        <State state={overview.state} />
      </div>
      <nav class="tabs" aria-label="The study">
        {Object.entries(TABS)
          .filter(([name]) => isShown[name] ?? true)
          .map(([name, title]) => (
            <a key={name} href={addressOf(study, name)} aria-current={name === tab ? "page" : undefined}>
              {title}
            </a>
          ))}
      </nav>
      <Fault>{fault}</Fault>
      {tab === "setup" ? <SetUp {...props} /> : <Results {...props} tab={tab} />}
    </>
  );
}
