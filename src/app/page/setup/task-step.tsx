import type { VNode } from "preact";
import type { Row } from "../../rows.ts";
import { Check, Checks, Select, TextField } from "../parts.tsx";
import { TASKS, type TaskName } from "../words.ts";
import { type Column, RowsEditor } from "./rows-editor.tsx";
import type { StepProps } from "./use-setup.ts";

const PASTE = "You can paste a list, or cells from a spreadsheet.";

const LABELS: readonly Column[] = [
  { key: "name", title: "Label", example: "Treatment" },
  { key: "description", title: "Description", example: "drugs, surgery, therapy, clinical trials", isWide: true },
];
const TYPES: readonly Column[] = [
  { key: "name", title: "Kind of term", example: "Symptom" },
  { key: "description", title: "Description", example: "something that the patient feels", isWide: true },
  { key: "examples", title: "Examples", example: "headache, nausea, itching" },
];
const FIELD_TYPES = [
  ["choice", "One choice"],
  ["choices", "Several choices"],
  ["yes-no", "Yes or no"],
  ["number", "Number"],
  ["date", "Date"],
  ["text", "Text"],
] as const;
const OPTIONS: Readonly<Record<string, string>> = {
  choice: "T1, T2, T3, T4",
  choices: "bone, liver, brain",
  "yes-no": "phrases that mean yes",
  number: "a unit, such as mm",
};
const FIELDS: readonly Column[] = [
  { key: "name", title: "Field", example: "t_stage" },
  { key: "question", title: "Question", example: "What is the T stage?", isWide: true },
  {
    key: "type",
    title: "Answer",
    options: FIELD_TYPES,
    // What was typed for one kind of answer means something else for another.
    clears: ({ type = "" }, next): Row =>
      type.startsWith("choice") && next.startsWith("choice") ? {} : { options: "" },
  },
  { key: "options", title: "Choices, or unit", exampleFor: ({ type = "" }) => OPTIONS[type] },
];

const ExpertColumn = ({ setup, reading, change }: StepProps): VNode => (
  <Select
    label="Expert's answers"
    hint="If your file has them already"
    options={[["", "None"], ...reading.columns]}
    value={setup.gold.join(", ")}
    onChange={(gold) => change({ gold: gold ? [gold] : [] })}
  />
);

function Classify(props: StepProps): VNode {
  const { setup, change } = props;
  return (
    <>
      <RowsEditor
        title="Labels"
        hint={`Describe each in short phrases, in the words that your texts use. ${PASTE}`}
        columns={LABELS}
        rows={setup.labels}
        onChange={(labels) => change({ labels })}
      />
      <div class="checks">
        <Check
          label="A text can have several labels"
          value={setup.multi}
          onChange={(multi) => change({ multi, allowNone: false, lead: "" })}
        />
        {setup.multi && (
          <Check
            label="A text can have no label"
            value={setup.allowNone}
            onChange={(allowNone) => change({ allowNone })}
          />
        )}
      </div>
      <div class="row">
        <ExpertColumn {...props} />
      </div>
    </>
  );
}

const Extract = (props: StepProps): VNode => (
  <>
    <RowsEditor
      title="What to mark"
      hint={`A small model needs a few examples of each kind. ${PASTE}`}
      columns={TYPES}
      rows={props.setup.types}
      onChange={(types) => props.change({ types })}
    />
    <div class="row">
      <ExpertColumn {...props} />
    </div>
  </>
);

const Fill = ({ setup, reading, change }: StepProps): VNode => (
  <>
    <RowsEditor
      title="The form"
      hint={`Any field may also be “not stated”. Give a choice the other words that your reports use, as in “lung = pulmonary = bronchial, kidney = renal”. A column with a field's name is taken for the expert's answers. ${PASTE}`}
      columns={FIELDS}
      rows={setup.fields}
      onChange={(fields) => change({ fields })}
    />
    <div class="row">
      <Select
        label="Patient column"
        hint="To join several reports into one row"
        options={[["", "One row for each report"], ...reading.columns]}
        value={setup.by}
        onChange={(by) => change({ by })}
      />
    </div>
  </>
);

function Prognose({ setup, reading: { columns }, change }: StepProps): VNode {
  const options = [["", "None"] as const, ...columns];
  const outcomes: readonly Column[] = [
    { key: "name", title: "Outcome", example: "such as death" },
    { key: "event", title: "Column that says who had it", options },
    { key: "time", title: "Column with the time or the date", options },
  ];
  return (
    <>
      <Checks
        label="What the model reads"
        hint="Only what was known at the start, and never an outcome. For survival curves alone, tick none, and choose a column under “Compare by” above."
        options={columns}
        value={setup.variables}
        onChange={(variables) => change({ variables: [...variables] })}
      />
      <RowsEditor
        title="Outcomes"
        hint="The model never sees these. Its calls are checked against them."
        columns={outcomes}
        rows={setup.endpoints}
        onChange={(endpoints) => change({ endpoints })}
      />
      <div class="row">
        <Select
          label="Times are in"
          options={[["", "Guess it"], "days", "weeks", "months", "years"]}
          value={setup.timeUnit}
          onChange={(timeUnit) => change({ timeUnit })}
        />
        <TextField
          label="Codes for an event"
          placeholder="Guess it"
          value={setup.eventYes}
          onChange={(eventYes) => change({ eventYes })}
        />
        <TextField
          label="Codes for no event"
          placeholder="Guess it"
          value={setup.eventNo}
          onChange={(eventNo) => change({ eventNo })}
        />
      </div>
      <div class="row">
        <Select
          label="Risk within"
          options={[
            ["1y", "1 year"],
            ["2y", "2 years"],
            ["3y", "3 years"],
            ["5y", "5 years"],
            ["10y", "10 years"],
          ]}
          value={setup.horizon || "5y"}
          onChange={(horizon) => change({ horizon })}
        />
        <Select
          label="Compare with"
          hint="A known predictor, such as the stage"
          options={options}
          value={setup.baseline}
          onChange={(baseline) => change({ baseline })}
        />
        <Select
          label="Start date"
          hint="If the times are dates"
          options={options}
          value={setup.start}
          onChange={(start) => change({ start })}
        />
        <Select
          label="Last follow-up"
          hint="If the times are dates"
          options={options}
          value={setup.last}
          onChange={(last) => change({ last })}
        />
      </div>
    </>
  );
}

const DETAILS: Readonly<Record<TaskName, (props: StepProps) => VNode>> = {
  classify: Classify,
  extract: Extract,
  fill: Fill,
  prognose: Prognose,
};

export function TaskStep(props: StepProps): VNode {
  const { setup, change } = props;
  const Details = setup.task && DETAILS[setup.task];
  return (
    <>
      <fieldset class="cards" aria-label="The task">
        {Object.entries(TASKS).map(([task, { title, about }]) => (
          <label key={task} class="card">
            <input
              type="radio"
              name="task"
              checked={setup.task === task}
              onChange={() => change({ task: task as TaskName })}
            />
            <strong>{title}</strong>
            <small>{about}</small>
          </label>
        ))}
      </fieldset>
      {Details && <Details {...props} />}
    </>
  );
}
