import { fold, withoutStop } from "../core/words.ts";
import { splitLabels } from "../data/gold/split-labels.ts";
import { choiceParser, namedChoices } from "./choice.ts";
import { type FieldType, NONE, UNSTATED } from "./field.ts";
import { readStance } from "./prose/stance.ts";
import { asYesOrNo, YES_OR_NO } from "./yes-no.ts";

/** Each choice is asked about by itself. */
export const choices: FieldType = {
  keys: ["choices", "multi", "codes"],
  control: "several",
  howToType: () => "Type all that apply, with a semicolon between them.",
  parser(field, notation) {
    const parseChoice = choiceParser(field, notation);
    const parsePart = (part: string): string | undefined =>
      parseChoice(part) ?? (withoutStop(fold(part)) === NONE ? NONE : undefined);
    return (typed) => {
      const named = splitLabels(typed, parsePart, true).map(parsePart);
      if (named.includes(undefined)) return undefined;
      return named.length > 0 ? field.choices.flatMap(({ name }) => (named.includes(name) ? name : [])) : null;
    };
  },
  otherAnswers: ({ choices }) =>
    choices.some(({ name }) => fold(name) === NONE)
      ? [UNSTATED]
      : [{ name: NONE, description: "The text denies them all.", aliases: [] }, UNSTATED],
  queries(field) {
    const findNamed = namedChoices(field);
    return field.choices.map(({ name, description }) => ({
      question: `${field.question} Is "${name}"${description ? ` (${description})` : ""} one?`,
      answer: YES_OR_NO,
      find: (text) =>
        findNamed(text)
          .filter(({ value }) => value === name)
          .flatMap((mention) => asYesOrNo({ ...mention, value: "yes" }, readStance(text, mention), text, field)),
    }));
  },
  combine(answers, field) {
    const applying = field.choices.filter((_, i) => answers[i] === "yes").map(({ name }) => name);
    return applying.length > 0 || answers.every((answer) => answer === "no") ? applying : null;
  },
};
