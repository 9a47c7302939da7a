import { at } from "../../../core/at.ts";
import type { LanguageHandle, Technique } from "../../../core/model.ts";
import { deliberate, outlineOf } from "../../../reasoning/deliberate.ts";
import { describeTechnique } from "../../../reasoning/describe.ts";
import { vote } from "../../../reasoning/vote.ts";
import type { Value } from "../types.ts";
import { choose, direct, type PrognoseMethod } from "./direct.ts";
import type { Question } from "./prompts.ts";

type Reasoned = Question & { readonly technique: Technique };

export const cot: PrognoseMethod = {
  ...direct,
  prompts: ({ technique, ...prompt }: Reasoned) => [outlineOf(prompt, prompt, technique)],
  answer,
  describe: (plan, arm) => [...direct.describe(plan, arm), ...describeTechnique(arm)],
};

async function answer({ technique, ...prompt }: Reasoned, handle: LanguageHandle): Promise<Value> {
  const subject = { opening: prompt, query: prompt.item, own: prompt.item, room: 100 };
  const { decide, transcript } = await deliberate(handle, technique, subject);
  const calls = await decide({
    about: "Risk",
    ask: () => prompt,
    decode: (asked) => choose(handle.model, asked),
    show: ({ risk }) => risk,
  });
  const ballots = calls.map(({ risk, score = 0.5 }) => ({
    chosen: [risk],
    probabilities: [
      ["high", score],
      ["low", 1 - score],
    ] as const,
  }));
  const { option } = at(vote(ballots), 0);
  const winner = calls.findIndex(({ risk }) => risk === option);
  const scores = calls.flatMap(({ score }) => score ?? []);
  return {
    risk: at(calls, winner).risk,
    score: scores.length < calls.length ? undefined : scores.reduce((sum, score) => sum + score, 0) / scores.length,
    rationale: transcript.steps[0]?.chains[winner]?.reasoning,
    transcript,
  };
}
