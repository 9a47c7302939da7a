import { at } from "../../../core/at.ts";
import { type LanguageHandle, type LanguageModel, type Prompt, probabilitiesOf } from "../../../core/model.ts";
import { listed } from "../../../core/words.ts";
import type { Method } from "../../method.ts";
import { nameOf } from "../options.ts";
import type { Plan } from "../plan.ts";
import { type Input, RISKS, type Value } from "../types.ts";
import { type Question, questionsOf } from "./prompts.ts";

export type PrognoseMethod = Method<Plan, Input, Question, Value>;

export const direct: PrognoseMethod = {
  kind: "language",
  questions(plan, { name, technique }) {
    const set = plan.systems.find((system) => system.name === name)?.set;
    return (input) => questionsOf(plan, input, set, technique);
  },
  prompts: ({ fixed, item, tail, lead }) => [{ fixed, item, tail, lead }],
  async answer({ technique: _, rationale: maxTokens, ...prompt }, { model }: LanguageHandle) {
    const call = await choose(model, prompt);
    if (maxTokens === 0) return call;
    const lead = `${prompt.lead} ${call.risk}\nReasons:`;
    const reasons = await model.write({ ...prompt, lead }, { maxTokens, temperature: 0 });
    return { ...call, rationale: reasons.trim() };
  },
  describe({ options, sets, endpoints, horizon, origin }) {
    const inputs = listed([...options.variables.map(nameOf), ...options.notes], 60) || "no clinical data";
    return [
      `Each model read a patient's record (${inputs}), with missing values given as unknown${sets.length > 0 ? `, and in further runs one set of radiomic features (${sets.map(setText).join(", ")})` : ""}.`,
      ...(options.prompt === undefined ? [] : ["Prompts followed the authors' own template."]),
      `It was asked whether the risk of ${endpoints.map(({ words }) => words).join(", and of ")} within ${horizon.text} of ${origin} was high or low. Its answer was constrained to those two, and its probability of "high" was taken as a score.`,
    ];
  },
};

function setText({ name, features, shown = features }: Plan["sets"][number]): string {
  return shown.length < features.length ? `${shown.length} of the ${features.length} in ${name}` : name;
}

export async function choose(model: LanguageModel, prompt: Prompt): Promise<Value> {
  const choices = await model.choose(prompt, RISKS, { min: 1, max: 1 });
  const odds = new Map(probabilitiesOf(choices));
  const low = odds.get("low");
  return {
    risk: at(choices, 0).option === "high" ? "high" : "low",
    score: odds.get("high") ?? (low === undefined ? undefined : 1 - low),
  };
}
