import { digestOf } from "../core/hash.ts";
import type { Choice, LanguageModel, Prompt } from "../core/model.ts";

/** The answers to asides, the one that was last of use coming last. The slots of a model share it. */
export type Recall = Map<string, Promise<Choice[] | string>>;

/** Some tens of megabytes, and more terms than a corpus repeats often. */
const MOST_RECALLED = 20_000;

/** Sends the prompts that are asides to the model that `aside` gives, and each of them only once. */
export function withAsides(main: LanguageModel, aside: () => Promise<LanguageModel>, recall: Recall): LanguageModel {
  function recalled<T extends Choice[] | string>(
    question: unknown,
    ask: (model: LanguageModel) => Promise<T>,
  ): Promise<T> {
    const key = digestOf(question);
    // The key holds the verb, so what is under it is of that verb's type.
    const answer = (recall.get(key) as Promise<T> | undefined) ?? aside().then(ask);
    recall.delete(key);
    recall.set(key, answer);
    const [oldest] = recall.keys();
    if (oldest !== undefined && recall.size > MOST_RECALLED) recall.delete(oldest);
    // A server that failed once may answer the next time.
    answer.catch(() => recall.delete(key));
    return answer;
  }
  const modelFor = async (prompt: Prompt): Promise<LanguageModel> => (prompt.aside ? aside() : main);

  return {
    choose: (prompt, options, count, spent) =>
      prompt.aside
        ? recalled(["choose", prompt, options, count], (model) => model.choose(prompt, options, count, spent))
        : main.choose(prompt, options, count, spent),
    write: (prompt, sampling, spent) =>
      prompt.aside
        ? recalled(["write", prompt, sampling], (model) => model.write(prompt, sampling, spent))
        : main.write(prompt, sampling, spent),
    quote: async (prompt, wanted, spent) => (await modelFor(prompt)).quote(prompt, wanted, spent),
    fits: async (prompt, answerTokens) => (await modelFor(prompt)).fits(prompt, answerTokens),
  };
}
