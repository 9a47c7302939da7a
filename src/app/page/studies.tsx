import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { DropZone, Fault, Heading } from "./parts.tsx";
import { call, upload, useAction, useCall } from "./server.ts";
import { Entry } from "./study-entry.tsx";
import { addressOf, TASKS, type TaskName } from "./words.ts";

const EXAMPLES: Readonly<Record<TaskName, string>> = {
  classify: "hallmarks",
  fill: "pathology",
  screen: "screening",
  fit: "risk-model",
  extract: "entities",
  prognose: "prognosis",
};

export function Studies(): VNode {
  const { value, fault, again } = useCall("studies", {}, { every: 3000 });
  const action = useAction();
  const [sent, setSent] = useState("");

  const begin = (files: File[]): unknown =>
    action.attempt(async () => {
      const study = await call("create", { title: files[0]?.name.replace(/(\.\w+)?(\.gz)?$/, "") || "Study" });
      await upload(study, files, (done) => setSent(`Copying file ${done + 1} of ${files.length}…`)).catch((refusal) =>
        call("delete", { study, judgements: 0 }).finally(() => Promise.reject(refusal)),
      );
      location.hash = addressOf(study, "setup");
    });
  const openExample = (name: string): unknown =>
    action.attempt(async () => {
      location.hash = addressOf(await call("example", { name }), "setup");
    });

  return (
    <>
      <Heading>Your studies</Heading>
      <p class="lead">
        A language model reads your texts on this computer. Then you see how far it agrees with an expert.
      </p>
      <Fault>{fault ?? action.fault}</Fault>
      <DropZone
        title="Start a study: drop your files here, or choose them"
        status={(action.isBusy && sent) || undefined}
        onFiles={begin}
      >
        <small>A spreadsheet, a CSV file, exports from PubMed or Embase, or reports as PDF, Word or text files</small>
      </DropZone>
      {value && value.studies.length > 0 && (
        <ul class="studies" aria-label="Studies">
          {value.studies.map((study) => (
            <Entry key={study.id} {...study} onChanged={again} />
          ))}
        </ul>
      )}
      <h2>
        {value?.studies.length === 0
          ? "No study yet. Or try an example, with made-up data"
          : "Examples, with made-up data"}
      </h2>
      <div class="cards">
        {Object.entries(EXAMPLES).map(([task, name]) => (
          <button key={name} type="button" class="card" onClick={() => openExample(name)}>
            <strong>{TASKS[task as TaskName].title}</strong>
            <small>{TASKS[task as TaskName].about}</small>
          </button>
        ))}
      </div>
      {value && <p class="quiet">Each study is a folder in {value.root}</p>}
    </>
  );
}
