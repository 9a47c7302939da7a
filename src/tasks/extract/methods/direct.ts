import type { Arm } from "../../../core/item.ts";
import type { LanguageHandle, Prompt, Span, Technique } from "../../../core/model.ts";
import { offsetsOf } from "../../../core/units.ts";
import { counted } from "../../../core/words.ts";
import type { Ask } from "../../../reasoning/deliberate.ts";
import { chunksOf } from "../chunks.ts";
import {
  type AnsweredText,
  type Entity,
  type ExtractMethod,
  type Found,
  type Input,
  inOrder,
  type Plan,
  type Value,
} from "../types.ts";
import { briefOf, listAsk, openingOf } from "./prompts.ts";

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

export const direct: ExtractMethod<Question, Value> = {
  kind: "language",
  questions: chunkQuestions,
  prompts: ({ prompt }) => [prompt],
  async answer(question, { model }: LanguageHandle) {
    const { prompt, passage, types, longest } = question;
    const { spans, ...rest } = await model.quote(prompt, { passage, types, longest });
    return { entities: placed(owned(spans, question), question), ...rest };
  },
  rule: { fit: () => joinChunks },
  describe: ({ options }) => [
    `Prompts held the types${options.guidelines ? " and the authors' annotation guidelines" : ", and no worked examples"}. Decoding was greedy, and constrained to the types and to slices of the text of up to ${counted(options.longest, "word")}; ` +
      `it was stopped if the model repeated itself. A text of over ${counted(options.chunk, "character")} was read in overlapping chunks.`,
  ],
};

function chunkQuestions({ options, labels }: Plan, { technique }: Arm): (input: Input) => Question[] {
  const types = labels.map(({ name }) => name);
  const brief = briefOf(labels, options.guidelines);
  const ask = listAsk(types.length > 1 ? "these types" : types.join(), types);
  const { chunk, longest } = options;
  return ({ text }) => {
    const { toPoints } = offsetsOf(text);
    return chunksOf(text, chunk, longest).flatMap(({ start, end, core }): Question[] => {
      const passage = text.slice(start, end);
      if (text.slice(...core).trim() === "") return [];
      const prompt = { ...openingOf(brief, passage), ...ask };
      const place = { offset: toPoints(start), core: [core[0] - start, core[1] - start] } as const;
      return [{ prompt, passage, types, longest, ...place, technique, own: technique?.retrieval && text }];
    });
  };
}

function joinChunks({ values }: AnsweredText<Value>): Found {
  return {
    entities: inOrder(values.flatMap(({ entities }) => entities)),
    looped: values.some(({ looped }) => looped),
    rejected: values.flatMap(({ rejected = [] }) => rejected),
    transcripts: values.flatMap(({ transcript }) => transcript ?? []),
  };
}

/** The spans that start in the chunk's own stretch. */
export const owned = (spans: readonly Span[], { core }: Question): Span[] =>
  spans.filter(({ start }) => core[0] <= start && start < core[1]);

/** From offsets in the chunk to code points in the whole text. */
export function placed(entities: readonly Entity[], { passage, offset }: Question): Entity[] {
  const { toPoints } = offsetsOf(passage);
  return entities.map((entity) => ({
    ...entity,
    start: offset + toPoints(entity.start),
    end: offset + toPoints(entity.end),
  }));
}
