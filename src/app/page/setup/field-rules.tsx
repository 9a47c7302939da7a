// Each field's range, branching and check, and which of a patient's reports gives its value.
import type { VNode } from "preact";
import { optionsOf, Wide } from "../parts.tsx";
import type { StepProps } from "./use-setup.ts";

const BOXES = [
  { key: "min", title: "Least", types: ["number", "date"] },
  { key: "max", title: "Most", types: ["number", "date"] },
  { key: "only-if", title: "Applies only if" },
  { key: "check", title: "Has to hold" },
];
const TAKES: Readonly<Record<string, readonly string[]>> = {
  choice: ["highest", "lowest"],
  number: ["highest", "lowest"],
  date: ["highest", "lowest"],
  choices: ["any"],
  "yes-no": ["any"],
};

export function FieldRules({ setup: { fields, by }, change }: StepProps): VNode {
  const edit = (place: number, key: string, value: string): void =>
    change({ fields: fields.map((row, i) => (i === place ? { ...row, [key]: value } : row)) });
  return (
    <details>
      <summary>Ranges, branching and checks{by && ", and which report counts"}</summary>
      <p class="quiet">
        Write a condition as REDCap does: [site] = "breast", or [nodes_positive] &lt;= [nodes_examined]. A value that
        breaks one is checked first.
      </p>
      <Wide label="Ranges, branching and checks">
        <table class="rules">
          <thead>
            <tr>
              {["Field", ...BOXES.map(({ title }) => title), ...(by ? ["Of several reports"] : [])].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {fields.map(({ name, type = "", ...row }, place) => (
              <tr key={place}>
                <th>{name}</th>
                {BOXES.map(({ key, title, types }) => (
                  <td key={key}>
                    <input
                      type="text"
                      aria-label={`${title}, for ${name}`}
                      disabled={types?.includes(type) === false}
                      value={row[key] ?? ""}
                      onInput={({ currentTarget }) => edit(place, key, currentTarget.value)}
                    />
                  </td>
                ))}
                {by && (
                  <td>
                    <select
                      aria-label={`Of several reports, for ${name}`}
                      value={row.take ?? ""}
                      onChange={({ currentTarget }) => edit(place, "take", currentTarget.value)}
                    >
                      {optionsOf([["", "the surest"], "first", "last", ...(TAKES[type] ?? [])], row.take ?? "")}
                    </select>
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
    </details>
  );
}
