import type { VNode } from "preact";
import type { Row } from "../../rows.ts";
import { Check, Checks, Select, TextArea, TextField } from "../parts.tsx";
import { TASKS, type TaskName } from "../words.ts";
import { FieldRules } from "./field-rules.tsx";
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

const MERGES: readonly Column[] = [
  { key: "name", title: "Group", example: "early" },
  { key: "values", title: "Its values", example: "T1, T2", isWide: true },
];

const REFERENCES: readonly Column[] = [
  { key: "name", title: "Variable", example: "Sex" },
  { key: "level", title: "Reference level", example: "male", isWide: true },
];

const ExpertColumn = ({ setup, reading, change, control }: StepProps): VNode => (
  <Select
    {...control("gold")}
    hint="If your file has them already"
    options={[["", "None"], ...reading.columns]}
    value={setup.gold.join(", ")}
    onChange={(gold) => change({ gold: gold ? [gold] : [] })}
  />
);

function Classify(props: StepProps): VNode {
  const { setup, change, control } = props;
  return (
    <>
      <RowsEditor
        title={control("labels").label}
        hint={`Describe each in short phrases, in the words that your texts use. ${PASTE}`}
        columns={LABELS}
        rows={setup.labels}
        onChange={(labels) => change({ labels })}
      />
      <div class="checks">
        <Check {...control("multi")} onChange={(multi) => change({ multi, allowNone: false, lead: "" })} />
        {setup.multi && <Check {...control("allowNone")} />}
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
      title={props.control("types").label}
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

const Fill = ({ setup, reading, change, control }: StepProps): VNode => (
  <>
    <RowsEditor
      title="The form"
      hint={`Any field may also be “not stated”. Give a choice the other words that your reports use, as in “lung = pulmonary = bronchial, kidney = renal”. A column with a field's name is taken for the expert's answers. ${PASTE}`}
      columns={FIELDS}
      rows={setup.fields}
      onChange={(fields) => change({ fields })}
    />
    {setup.fields.length > 0 && <FieldRules {...{ setup, reading, change, control }} />}
    <div class="row">
      <Select
        {...control("by")}
        hint="To join several reports into one row"
        options={[["", "One row for each report"], ...reading.columns]}
      />
      {setup.by && (
        <Select
          {...control("date")}
          hint="Puts a patient's reports in order"
          options={[["", "None"], ...reading.columns]}
        />
      )}
      {setup.by && (
        <Select
          {...control("accession")}
          hint="An amended report shares it with its original"
          options={[["", "None"], ...reading.columns]}
        />
      )}
    </div>
    {setup.date && (
      <div class="row">
        <Select
          {...control("around")}
          hint="Such as the day of surgery"
          options={[["", "Read them all"], ...reading.columns]}
        />
        {setup.around &&
          (["daysBefore", "daysAfter"] as const).map((choice) => (
            <TextField
              key={choice}
              {...control(choice)}
              placeholder="Any number"
              onChange={(days) => change({ [choice]: days.replace(/\D/g, "") })}
            />
          ))}
      </div>
    )}
  </>
);

const Screen = ({ control }: StepProps): VNode => (
  <>
    <TextArea
      {...control("criteria")}
      hint="In the words that the papers would use. The first records are ordered by these."
    />
    <TextArea
      {...control("known")}
      hint="If you have any: a DOI, a PMID or a title on each line. They help it learn."
    />
  </>
);

function Prognose({ setup, reading: { columns }, change, control }: StepProps): VNode {
  const [options, isFit] = [[["", "None"] as const, ...columns], setup.task === "fit"];
  const outcomes: readonly Column[] = [
    { key: "name", title: "Outcome", example: "such as death" },
    { key: "event", title: "Column that says who had it", options },
    { key: "time", title: "Column with the time or the date", options },
  ];
  return (
    <>
      <Checks
        {...control("variables")}
        hint={`Only what was known at the start, and never an outcome.${isFit ? "" : " For survival curves alone, tick none, and choose a column under “Split results by” above."}`}
        options={columns}
      />
      <RowsEditor
        title={control("endpoints").label}
        hint={
          isFit
            ? "The one that the model is for, and any that competes with it."
            : "The model never sees these. Its calls are checked against them."
        }
        columns={outcomes}
        rows={setup.endpoints}
        onChange={(endpoints) => change({ endpoints })}
      />
      <div class="row">
        <Select {...control("timeUnit")} options={[["", "Guess it"], "days", "weeks", "months", "years"]} />
        <TextField {...control("eventYes")} placeholder="Guess it" />
        <TextField {...control("eventNo")} placeholder="Guess it" />
      </div>
      <div class="row">
        <Select
          {...control("horizon")}
          options={[
            ["1y", "1 year"],
            ["2y", "2 years"],
            ["3y", "3 years"],
            ["5y", "5 years"],
            ["10y", "10 years"],
          ]}
          value={setup.horizon || "5y"}
        />
        {!isFit && (
          <Select {...control("baseline")} hint="Such as the stage, for the model to beat" options={options} />
        )}
        <Select {...control("start")} hint="If the times are dates" options={options} />
        <Select {...control("last")} hint="If the times are dates" options={options} />
      </div>
      {setup.endpoints.length > 1 && (
        <div class="row">
          <Select
            {...control("competing")}
            hint="An outcome, such as death, after which the others can't happen"
            options={[["", "None"], ...setup.endpoints.flatMap(({ name }) => name || [])]}
          />
        </div>
      )}
      {isFit ? (
        <RowsEditor
          title="Reference levels"
          hint="A category's other levels are set against its first, unless you name one here."
          columns={REFERENCES}
          rows={setup.references}
          onChange={(references) => change({ references })}
        />
      ) : (
        <Checks
          {...control("adjust")}
          hint="The hazard ratios are also given with these held equal."
          options={columns}
        />
      )}
      {setup.group && (
        <RowsEditor
          title="Merged groups"
          hint={`Values of ${setup.group} that are to be one group.`}
          columns={MERGES}
          rows={setup.merges}
          onChange={(merges) => change({ merges })}
        />
      )}
    </>
  );
}

const DETAILS: Readonly<Record<TaskName, (props: StepProps) => VNode>> = {
  classify: Classify,
  extract: Extract,
  fill: Fill,
  screen: Screen,
  prognose: Prognose,
  fit: Prognose,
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
