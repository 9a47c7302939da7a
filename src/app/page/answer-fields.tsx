// A person's answers to an item, when labelling and when correcting.
import type { VNode } from "preact";
import type { ExpertQuestion, PersonsAnswers } from "../../core/review.ts";
import { Check, Select, TextField, toggled } from "./parts.tsx";

/** The keys of the choices, in their order. S and U are for skipping and undoing. */
export const KEYS = [..."1234567890abcdefghijklmnopqrtvwxyz"];

export const choicesOf = ({ choices, none }: ExpertQuestion): ExpertQuestion["choices"] => [
  ...choices,
  ...(none ? [{ name: none }] : []),
];

/** "None" goes with no other choice. */
export function afterPicking({ kind, none }: ExpertQuestion, values: readonly string[], picked: string): string[] {
  if (kind === "one") return [picked];
  return toggled(values, picked).filter((value) => (value === none) === (picked === none));
}

interface FieldProps {
  readonly question: ExpertQuestion;
  readonly values: readonly string[];
  onChange(values: string[]): void;
}

export function Choices({ question, values, onChange, hasKeys }: FieldProps & { hasKeys?: boolean }): VNode {
  return (
    <fieldset class="choices">
      <legend>{question.question}</legend>
      {choicesOf(question).map(({ name, description }, i) => (
        <button
          key={name}
          type="button"
          aria-pressed={values.includes(name)}
          aria-keyshortcuts={hasKeys ? KEYS[i] : undefined}
          onClick={() => onChange(afterPicking(question, values, name))}
        >
          {hasKeys && KEYS[i] && <kbd>{KEYS[i]}</kbd>}
          <span>
            {name}
            {hasKeys && description && <small>{description}</small>}
          </span>
        </button>
      ))}
    </fieldset>
  );
}

const HINTS: Readonly<Record<string, string>> = { date: "As in 2024-12-31", text: "In the text's own words" };

function Field(props: FieldProps): VNode {
  const { question, values, onChange } = props;
  const { kind, unit, none = "" } = question;
  const [value = ""] = values;
  if (kind === "several") return <Choices {...props} />;
  if (kind === "one") {
    const options = choicesOf(question).map(
      ({ name, description }) => [name, description ? `${name}: ${description}` : name] as const,
    );
    return (
      <Select
        label={question.question}
        options={[["", ""], ...options]}
        value={value}
        onChange={(own) => onChange([own])}
      />
    );
  }
  return (
    <div class="typed">
      <TextField
        label={question.question}
        hint={HINTS[kind] ?? (unit ? `A number, in ${unit}` : "A number")}
        value={value === none ? "" : value}
        onChange={(own) => onChange([own])}
      />
      <Check label={none} value={value === none} onChange={(isOn) => onChange(isOn ? [none] : [])} />
    </div>
  );
}

export const AnswerFields = ({
  questions,
  answers,
  onChange,
}: {
  questions: readonly ExpertQuestion[];
  answers: PersonsAnswers;
  onChange(name: string, values: string[]): void;
}): VNode => (
  <div class="answers">
    {questions.map((question) => (
      <Field
        key={question.name}
        question={question}
        values={answers[question.name] ?? []}
        onChange={(values) => onChange(question.name, values)}
      />
    ))}
  </div>
);
