import type { LanguageHandle, LanguageModel, Prompt } from "../../../../core/model.ts";
import { sentencesOf } from "../../../../core/sentences.ts";
import { counted, fold } from "../../../../core/words.ts";
import type { AnsweredText, ExtractMethod, Found, Input, Plan } from "../../types.ts";
import { abbreviationsIn } from "./abbreviations.ts";
import { kindsAmong, type Sought, soughtOf } from "./kinds.ts";
import { examplesPrompt, kindPrompt, listPrompt, notesOf } from "./prompts.ts";
import { type Candidate, spread } from "./spread.ts";

/** About one sentence, wherever it stands, so that a sentence which recurs is read once. */
export interface Question {
  readonly sentence: string;
  readonly sought: readonly Sought[];
  readonly notes: string;
  readonly longest: number;
  /** Every prompt, with placeholders, so that new wording makes a new question. */
  readonly outline: readonly Prompt[];
}

export interface Listed {
  readonly candidates: readonly Candidate[];
  readonly rejected?: readonly string[];
}

/** In characters. Notes may go on for a page with no full stop. */
const LONGEST_SENTENCE = 500;
const [EXAMPLES, EXAMPLE_TOKENS] = [4, 32];

export const sentences: ExtractMethod<Question, Listed> = {
  kind: "language",
  joinsDictionary: true,
  questions,
  prompts: ({ outline }) => outline,
  answer,
  rule: { fit: () => joinSentences },
  describe: ({ options }) => [
    `With the method sentences, the model listed the terms of one sentence at a time, after invented worked examples${options.guidelines ? " and the authors' annotation guidelines" : ""}. ` +
      `Decoding was greedy, constrained to slices of the sentence of up to ${counted(options.longest, "word")}, gave at least one term, and stopped at a repeat. ` +
      "The model then gave each term's kind, out of context, and a term was kept if the sought types together had a probability above 0.5. " +
      "Kept terms, and the abbreviations that the text defined for them, were marked wherever they occurred in it.",
  ],
};

function questions({ options, labels }: Plan): (input: Input) => Question[] {
  const sought = soughtOf(labels);
  const notes = notesOf(labels, options.guidelines);
  const lacking = sought.filter(({ examples }) => examples.length === 0);
  const outlined = sought.map((kind) =>
    lacking.includes(kind) ? { ...kind, examples: ["{the model's examples}"] } : kind,
  );
  const asides = [kindPrompt(outlined, "{a term}"), ...lacking.map(examplesPrompt)];
  return ({ text }) =>
    sentencesOf(text, Math.min(options.chunk, LONGEST_SENTENCE)).map((sentence) => {
      const outline = [listPrompt(outlined, notes, sentence), ...asides];
      return { sentence, sought, notes, longest: options.longest, outline };
    });
}

async function answer({ sentence, notes, longest, ...question }: Question, { model }: LanguageHandle): Promise<Listed> {
  const sought: Sought[] = [];
  for (const kind of question.sought)
    sought.push(kind.examples.length > 0 ? kind : { ...kind, examples: await thinkOfExamples(kind, model) });

  const wanted = { passage: sentence, types: ["term"], longest, terms: true } as const;
  const { spans, rejected } = await model.quote(listPrompt(sought, notes, sentence), wanted);
  const listed = spans.map(({ start, end }) => withoutLooseMarks(sentence.slice(start, end)));
  // What a text takes the trouble to abbreviate is worth weighing, whether the model listed it or not.
  const longForms = abbreviationsIn(sentence).flatMap(({ long }) => long ?? []);
  const terms = new Set([...listed, ...longForms]);
  const candidates: Candidate[] = [];
  for (const term of terms) candidates.push({ term, types: await weighTypes(term, sought, model) });
  return { candidates, ...(rejected && { rejected }) };
}

async function thinkOfExamples(kind: Sought, model: LanguageModel): Promise<string[]> {
  const reply = await model.write(examplesPrompt(kind), { maxTokens: EXAMPLE_TOKENS, temperature: 0 });
  const [line = ""] = reply.trim().split("\n");
  // A chat model may say the heading again.
  const terms = line
    .slice(line.lastIndexOf(":") + 1)
    .split(/;|, /)
    .map(withoutLooseMarks);
  const examples = [...new Set(terms)].filter((term) => term !== "" && fold(term) !== kind.name);
  return examples.length > 0 ? examples.slice(0, EXAMPLES) : [kind.name];
}

const withoutLooseMarks = (term: string): string => term.replace(/^[\s,.:]+|[\s,.:(]+$/g, "");

/** Each type's probability against all the kinds. Where a server gives none, the kind that it names is certain. */
async function weighTypes(term: string, sought: readonly Sought[], model: LanguageModel): Promise<Candidate["types"]> {
  const kinds = kindsAmong(sought).map(({ name }) => name);
  const choices = await model.choose(kindPrompt(sought, term), kinds, { min: 1, max: 1 });
  return sought.map(({ type, name }) => {
    const choice = choices.find(({ option }) => option === name);
    const probability = choice?.probability ?? (choice?.chosen ? 1 : 0);
    return [type, Math.round(probability * 1e4) / 1e4];
  });
}

function joinSentences({ text, values }: AnsweredText<Listed>): Found {
  const candidates = values.flatMap((value) => value.candidates);
  return { entities: spread(candidates, text), rejected: values.flatMap(({ rejected = [] }) => rejected) };
}
