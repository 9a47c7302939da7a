import { at } from "../../core/at.ts";
import { NO_LABEL, type Value } from "../../fields/field.ts";
import { LABEL } from "../../fields/labels.ts";
import { partsOf } from "../../fields/values.ts";
import { finalOr } from "../../review/standing.ts";
import { contenders } from "../../scoring/comparison.ts";
import type { AnswerColumns } from "../task.ts";
import type { Design } from "./evaluation/coded-labels.ts";
import type { PredictedRow, Prediction } from "./types.ts";

const textOf = (labels: Value | undefined): string | undefined =>
  labels === undefined ? undefined : partsOf(labels, NO_LABEL).join("; ");
const labelsOf = (said: Prediction): Value | undefined => (said.status === "ok" ? said.labels : undefined);

/** The leading system's label and scores, the others' labels, and the expert's. */
export function answerColumns({ systems, lead, labels, context }: Design): AnswerColumns<PredictedRow> {
  const others = contenders({ systems }).filter((i) => i !== lead);
  const scored = at(systems, lead).role === "model" ? labels : [];
  const hasExpert = context.judged.isScored;
  return {
    names: [
      "final_label",
      ...(hasExpert ? ["expert_label"] : []),
      "model_label",
      ...scored.map((label) => `score: ${label}`),
      ...others.map((i) => `label: ${at(systems, i).name}`),
    ],
    cells({ item, arms }) {
      const [said, standing] = [at(arms, lead), item.gold?.standings.get(LABEL)];
      return [
        textOf(finalOr(standing, labelsOf(said))),
        ...(hasExpert ? [textOf(standing?.gold)] : []),
        textOf(labelsOf(said)),
        ...scored.map((label) => (said.status === "ok" ? said.scores?.get(label) : undefined)),
        ...others.map((i) => textOf(labelsOf(at(arms, i)))),
      ];
    },
  };
}
