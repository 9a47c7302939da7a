import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Checking } from "./checking.tsx";
import { Conflicts } from "./conflicts.tsx";
import { Downloads } from "./downloads.tsx";
import { Labelling } from "./labelling.tsx";
import { Empty, Fault, Heading, Notices } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { ResultTable } from "./result-table.tsx";
import { Running, SetAside } from "./running.tsx";
import { Screening } from "./screening.tsx";
import { fileAddress, useCall } from "./server.ts";
import { SetUp } from "./setup/set-up.tsx";
import { State } from "./study-entry.tsx";
import { addressOf } from "./words.ts";

const TABS = {
  setup: "Set up",
  screen: "Screen",
  report: "Report",
  table: "Table",
  label: "Label a sample",
  check: "Check",
  audit: "Audit",
  conflicts: "Conflicts",
  downloads: "Downloads",
};

const isScreening = ({ runTask }: StudyProps["overview"]): boolean => runTask === "screen";

function Results({ tab, ...props }: StudyProps & { tab: string }): VNode {
  const { study, overview } = props;
  const { results, jobs, state, written, questions, isStale } = overview;
  if (state === "draft")
    return (
      <Empty title="No results yet">
        <a href={addressOf(study, "setup")}>Set the study up</a>, and run it.
      </Empty>
    );
  const isGoing = results === undefined || state === "running";
  const report = written && (
    <>
      {isStale && <p class="box">Your latest judgements are being added to the report…</p>}
      <iframe class="report" title="The report" src={fileAddress(study, "report.html", { version: written })} />
      <Notices notices={isGoing ? [] : [...new Set([jobs.run, jobs.update].flatMap((job) => job?.notices ?? []))]} />
    </>
  );
  const views: Record<string, ComponentChildren> = {
    table: results && <ResultTable study={study} results={results} />,
    screen: isScreening(overview) && <Screening {...props} />,
    label: questions.length > 0 && <Labelling {...props} />,
    check: results?.isCheckable && <Checking key="check" via="checking" {...props} />,
    audit: results?.isCheckable && <Checking key="audit" via="audit" {...props} />,
    conflicts: questions.length > 0 && <Conflicts {...props} />,
    downloads: written && <Downloads {...props} />,
  };
  const view = tab in views ? views[tab] : report;
  const isOfPeople = view && ["label", "conflicts", "screen"].includes(tab);
  return (
    <>
      {isGoing ? !isOfPeople && <Running {...props} /> : <Faults {...props} />}
      {isGoing && view && !isOfPeople && <p class="box">These are the results of the last run that finished.</p>}
      {view}
    </>
  );
}

function Faults(props: StudyProps): VNode {
  const { jobs, isOutdated, isStale } = props.overview;
  return (
    <>
      <Fault>{jobs.run?.fault && `The last run: ${jobs.run.fault}`}</Fault>
      <Fault>
        {jobs.update?.fault &&
          `${isStale ? "The report lacks your latest judgements, which are saved. " : ""}${jobs.update.fault}`}
      </Fault>
      <SetAside {...props} />
      {isOutdated && (
        <p class="box">The set-up has changed since these results. Run the study again to bring them up to date.</p>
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
  // The tabs are those of the run that there is, whatever task has been chosen since.
  const { questions, results, people, task = "classify" } = overview;
  const takesLabels = overview.state === "draft" ? ["classify", "fill"].includes(task) : questions.length > 0;
  const isShown: Record<string, boolean> = {
    screen: questions.length > 0 ? isScreening(overview) : task === "screen",
    label: takesLabels && !overview.hasSeveralDatasets && !isScreening(overview),
    conflicts: questions.length > 0 && (people.length > 1 || tab === "conflicts"),
    check: results?.isCheckable ?? false,
    audit: results?.isCheckable ?? false,
    table: results ? results.columns.length > 0 : !overview.needsNoModel && task !== "screen",
  };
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
