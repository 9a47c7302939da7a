import { at } from "../../core/at.ts";
import { contenders } from "../comparison/comparison.ts";
import { NO_LABEL } from "../labels/label-set.ts";
import type { AnswerColumns } from "../task.ts";
import type { Design } from "./evaluation/coded-labels.ts";
import { isScored } from "./systems.ts";
import type { PredictedRow, Prediction } from "./types.ts";

const textOf = (labels: readonly string[]): string => labels.join("; ") || NO_LABEL;
const labelsOf = (said: Prediction): string | undefined => (said.status === "ok" ? textOf(said.labels) : undefined);

/** The leading system's label and scores, the others' labels, and the expert's. */
export function answerColumns({ systems, lead, labels, options }: Design): AnswerColumns<PredictedRow> {
  const others = contenders({ systems }).filter((i) => i !== lead);
  const scored = at(systems, lead).role === "model" ? labels : [];
  const hasExpert = isScored(options);
  return {
    names: [
      "final_label",
      ...(hasExpert ? ["expert_label"] : []),
      "model_label",
      ...scored.map((label) => `score: ${label}`),
      ...others.map((i) => `label: ${at(systems, i).name}`),
    ],
    cells({ item, arms }) {
      const [said, expert] = [at(arms, lead), item.gold?.labels ? textOf(item.gold.labels) : undefined];
      return [
        expert ?? labelsOf(said),
        ...(hasExpert ? [expert] : []),
        labelsOf(said),
        ...scored.map((label) => (said.status === "ok" ? said.scores?.get(label) : undefined)),
        ...others.map((i) => labelsOf(at(arms, i))),
      ];
    },
  };
}
