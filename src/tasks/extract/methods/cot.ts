import { at } from "../../../core/at.ts";
import {
  type LanguageHandle,
  type LanguageModel,
  type Prompt,
  probabilitiesOf,
  type Technique,
} from "../../../core/model.ts";
import { fold } from "../../../core/words.ts";
import { type Ask, deliberate, outlineOf, samplingsOf } from "../../../reasoning/deliberate.ts";
import { describeTechnique } from "../../../reasoning/describe.ts";
import { hasMajority, vote } from "../../../reasoning/vote.ts";
import type { Entity, ExtractMethod, Value } from "../types.ts";
import { type Question as ChunkQuestion, direct, owned, placed } from "./direct.ts";
import { listAsk, namePrompt, typeAsk } from "./prompts.ts";

type Question = ChunkQuestion & { readonly technique: Technique };

const NAME_TOKENS = 10;
const AROUND = 40;
const TWO_STAGES =
  "Those methods took two stages: the model gave the types one general name and marked spans under it, and then chose each span's type.";

export const cot: ExtractMethod<ChunkQuestion, Value> = {
  ...direct,
  prompts: promptsOf,
  answer,
  describe: (plan, arm) => [
    ...direct.describe(plan, arm),
    ...describeTechnique(arm),
    ...(plan.labels.length > 1 ? [TWO_STAGES] : []),
  ],
};

/** Votes on spans can't come after the store, since the second stage needs them. */
async function answer(question: Question, handle: LanguageHandle): Promise<Value> {
  const { prompt, passage, types, longest, technique } = question;
  const names = await generalNames(handle.model, question, technique);
  // A dense text's list, at a few tokens for each of its words.
  const room = 200 + Math.ceil(Buffer.byteLength(passage) / 2);
  const { decide, transcript } = await deliberate(handle, technique, {
    opening: prompt,
    query: passage,
    own: question.own ?? passage,
    room,
  });
  const lists = await decide({
    about: "Spans",
    ask: (chain) => spansAsk(at(names, chain), types),
    decode: (reasoned, chain) => handle.model.quote(reasoned, { passage, types: [at(names, chain)], longest }),
    show: ({ spans }, chain) =>
      `${names[chain]}: ${spans.map(({ start, end }) => passage.slice(start, end)).join("; ") || "(none)"}`,
  });
  const marked = vote(
    lists.map(({ spans }) => ({ chosen: owned(spans, question).map(({ start, end }) => `${start} ${end}`) })),
  );

  const entities: Entity[] = [];
  for (const { option, share } of marked.filter(hasMajority)) {
    const [start = 0, end = 0] = option.split(" ").map(Number);
    const words = passage.slice(start, end);
    const before = [...passage.slice(0, start)].slice(-AROUND).join("");
    const after = [...passage.slice(end)].slice(0, AROUND).join("");
    const ballots =
      types.length === 1
        ? [{ chosen: types }]
        : await decide({
            about: `Type of "${words}"`,
            ask: () => typeAsk(before, words, after),
            async decode(reasoned) {
              const choices = await handle.model.choose(reasoned, types, { min: 1, max: 1 });
              return {
                chosen: [at(choices, 0).option],
                probabilities: probabilitiesOf(choices),
              };
            },
            show: ({ chosen }) => chosen.join(),
          });
    const type = at(vote(ballots), 0);
    entities.push({
      start,
      end,
      type: type.option,
      ...(technique.sampling && { score: share, type_score: type.share }),
    });
  }
  const rejected = lists.flatMap((list) => list.rejected ?? []);
  const looped = lists.some((list) => list.looped);
  return { entities: placed(entities, question), looped, transcript, ...(rejected.length > 0 && { rejected }) };
}

function spansAsk(name: string, types: readonly string[]): Ask {
  return listAsk(types.length > 1 ? `any ${name} (any of the types above)` : name, [name]);
}

/** For each chain, the model's own name for all the types together. One type is its own. */
async function generalNames(
  model: LanguageModel,
  { prompt, types }: Question,
  technique: Technique,
): Promise<string[]> {
  const samplings = samplingsOf(technique, "General name");
  if (types.length === 1) return samplings.map(() => types.join());
  const names: string[] = [];
  for (const sampling of samplings) {
    const reply = await model.write(namePrompt(prompt.fixed), { ...sampling, maxTokens: NAME_TOKENS });
    const name = /[\p{L}\p{N}][\p{L}\p{M}\p{N} _/-]*/u.exec(reply)?.[0].trim();
    // A name that is just one of the types would lose the others.
    names.push(name === undefined || types.some((type) => fold(type) === fold(name)) ? "entity" : name);
  }
  return names;
}

function promptsOf({ prompt, types, technique }: Question): Prompt[] {
  if (types.length === 1) return [outlineOf(prompt, spansAsk(types.join(), types), technique)];
  return [
    namePrompt(prompt.fixed),
    outlineOf(prompt, spansAsk("{the general name}", types), technique),
    outlineOf(prompt, typeAsk("{the words before}", "{a span}", "{the words after}"), technique),
  ];
}
