import { InputError } from "../core/errors.ts";
import type { Arm } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import type { ModelHandle, ModelKind, Prompt } from "../core/model.ts";
import type { Reasoning } from "../reasoning/methods.ts";

/** One way to get an answer from a model. `Plan` is what the task knows of the study, with no data. */
export interface Method<Plan, Input, Question = unknown, Value = unknown> {
  readonly kind: ModelKind;
  readonly reasoning?: Reasoning;
  /** Whether its scores are fused with those of the encoder that a study names as `blend`. */
  readonly blends?: true;
  /** Whether what it asks depends on that encoder's answer, which it is then handed as `encoded`. */
  readonly followsEncoder?: true;
  /** Whether its rule is handed the gold. */
  readonly learns?: true;
  /** Whether an answer that an earlier release stored lacks what this method needs, and has to be asked for again. */
  isOutdated?(value: Value): boolean;
  /**
   * A question is hashed into its answer's key, so it holds all that affects the answer and nothing else. A change to
   * decoding that would alter answers has to alter the question too, or old and new answers would mix.
   */
  questions(plan: Plan, arm: Arm): (input: Input) => readonly Question[];
  /** What a language model is told at each step, with placeholders for what it has yet to say. */
  prompts?(question: Question): readonly Prompt[];
  /** The model is of the method's `kind`. */
  answer(question: Question, model: ModelHandle): Promise<Value>;
  /** Its sentences in the report's methods text. */
  describe(plan: Plan, arm: Arm): readonly string[];
}

/** From stored answers to predictions. `fit` may see the whole corpus, and only the gold that it is handed. */
export interface Rule<Row, Prediction, Gold = never> {
  fit(
    rows: () => Iterable<Row>,
    training?: () => Iterable<Gold>,
    progress?: Listener["progress"],
  ): Predictor<Row, Prediction>;
}

/** A method's signature, so that one table can hold rules for answers of every shape. */
type Predictor<Row, Prediction> = { predict(row: Row): Prediction }["predict"];

/** An arm's method, set up for one study. */
export type Asker<Input = unknown> = Omit<Method<never, Input>, "questions" | "describe"> & {
  questions(input: Input): readonly unknown[];
  /** The same questions put another way, which a sound model answers alike. A few items are asked both. */
  retest?(input: Input): readonly unknown[];
  readonly description: readonly string[];
};

export function methodOf<M>(methods: Readonly<Record<string, M>>, { method }: Pick<Arm, "method">): M {
  const found = methods[method];
  if (found === undefined) throw new InputError(`This run has the method ${method}, from a newer coldread. Update it.`);
  return found;
}

export function askersOf<Plan, Input>(
  methods: Readonly<Record<string, Method<Plan, Input>>>,
  planOf: (arm: Arm) => Plan,
  arms: readonly Arm[],
): Asker<Input>[] {
  return arms.map((arm) => {
    const [method, plan] = [methodOf(methods, arm), planOf(arm)];
    const description = arm.kept === undefined ? method.describe(plan, arm) : [arm.kept];
    return { ...method, questions: method.questions(plan, arm), description };
  });
}

/** What the arms' methods say of themselves, each sentence once. */
export const descriptionOf = (askers: readonly Asker<never>[]): string[] => [
  ...new Set(askers.flatMap(({ description }) => description)),
];

/** The arm of the encoder that a study names as `blend`, whose scores are fused with others'. */
export function blendedArm(arms: readonly Arm[], blend: string | undefined): Arm | undefined {
  const own = arms.filter(({ model }) => model === blend);
  return own.find(({ wording }) => wording !== "plain") ?? own[0];
}
