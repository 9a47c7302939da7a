import { at } from "../../core/at.ts";
import {
  type LanguageModel,
  type Prompt,
  probabilitiesOf,
  type Reader,
  type Span,
  type Technique,
} from "../../core/model.ts";
import { offsetsOf } from "../../core/units.ts";
import { fold } from "../../core/words.ts";
import { type Ask, deliberate, outlineOf, samplingsOf } from "../../reasoning/deliberate.ts";
import { hasMajority, vote } from "../../reasoning/vote.ts";
import type { Label } from "../labels/label-set.ts";
import { chunksOf } from "./chunks.ts";
import type { ExtractOptions } from "./options.ts";
import { briefOf, listAsk, namePrompt, openingOf, typeAsk } from "./prompts.ts";
import type { Entity, Value } from "./types.ts";

/** About one chunk. */
export interface Question {
  /** The prompt of `direct`. The other methods share its opening, and differ from it only by their technique. */
  readonly prompt: Prompt & Ask;
  readonly passage: string;
  readonly types: readonly string[];
  readonly longest: number;
  /** The code points before the passage in its text, and the stretch of the passage in which its entities start. */
  readonly offset: number;
  readonly core: readonly [start: number, end: number];
  readonly technique?: Technique | undefined;
  /** The whole text, where retrieval has to leave it out. */
  readonly own?: string | undefined;
}

const NAME_TOKENS = 10;
const AROUND = 40;

export function questionMaker(
  options: ExtractOptions,
  labels: readonly Label[],
): (text: string, technique?: Technique) => Question[] {
  const types = labels.map(({ name }) => name);
  const brief = briefOf(labels, options.guidelines);
  const ask = listAsk(types.length > 1 ? "these types" : types.join(), types);
  const { chunk, longest } = options;
  return (text, technique) => {
    const { toPoints } = offsetsOf(text);
    return chunksOf(text, chunk, longest).flatMap(({ start, end, core }): Question[] => {
      const passage = text.slice(start, end);
      if (text.slice(...core).trim() === "") return [];
      return [
        {
          prompt: { ...openingOf(brief, passage), ...ask },
          passage,
          types,
          longest,
          offset: toPoints(start),
          core: [core[0] - start, core[1] - start],
          technique,
          own: technique?.retrieval && text,
        },
      ];
    });
  };
}

export async function answer(question: Question, reader: Reader): Promise<Value> {
  if (reader.kind !== "language") throw new TypeError("Extraction needs a language model.");
  const { prompt, passage, types, longest, core, offset, technique } = question;
  const { toPoints } = offsetsOf(passage);
  const owned = (spans: readonly Span[]): Span[] => spans.filter(({ start }) => core[0] <= start && start < core[1]);
  const placed = (entity: Entity): Entity => ({
    ...entity,
    start: offset + toPoints(entity.start),
    end: offset + toPoints(entity.end),
  });
  if (technique === undefined) {
    const { spans, ...rest } = await reader.model.quote(prompt, { passage, types, longest });
    return { entities: owned(spans).map(placed), ...rest };
  }

  const names = await generalNames(reader.model, question, technique);
  // A dense text's list, at a few tokens for each of its words.
  const room = 200 + Math.ceil(Buffer.byteLength(passage) / 2);
  const { decide, transcript } = await deliberate(reader, technique, {
    opening: prompt,
    query: passage,
    own: question.own ?? passage,
    room,
  });
  const lists = await decide({
    about: "Spans",
    ask: (chain) => spansAsk(at(names, chain), types),
    decode: (reasoned, chain) => reader.model.quote(reasoned, { passage, types: [at(names, chain)], longest }),
    show: ({ spans }, chain) =>
      `${names[chain]}: ${spans.map(({ start, end }) => passage.slice(start, end)).join("; ") || "(none)"}`,
  });
  const marked = vote(lists.map(({ spans }) => ({ chosen: owned(spans).map(({ start, end }) => `${start} ${end}`) })));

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
              const choices = await reader.model.choose(reasoned, types, { min: 1, max: 1 });
              return {
                chosen: [at(choices, 0).option],
                probabilities: probabilitiesOf(choices),
              };
            },
            show: ({ chosen }) => chosen.join(),
          });
    const type = at(vote(ballots), 0);
    entities.push(
      placed({ start, end, type: type.option, ...(technique.sampling && { score: share, type_score: type.share }) }),
    );
  }
  const rejected = lists.flatMap((list) => list.rejected ?? []);
  return { entities, looped: lists.some(({ looped }) => looped), transcript, ...(rejected.length > 0 && { rejected }) };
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

export function promptsOf({ prompt, types, technique }: Question): Prompt[] {
  if (technique === undefined) return [prompt];
  if (types.length === 1) return [outlineOf(prompt, spansAsk(types.join(), types), technique)];
  return [
    namePrompt(prompt.fixed),
    outlineOf(prompt, spansAsk("{the general name}", types), technique),
    outlineOf(prompt, typeAsk("{the words before}", "{a span}", "{the words after}"), technique),
  ];
}
