import { namedChoices } from "./choice.ts";
import type { FieldType } from "./field.ts";
import { readStance } from "./prose/stance.ts";
import { asYesOrNo, YES_OR_NO } from "./yes-no.ts";

/** Each choice is asked about by itself. */
export const choices: FieldType = {
  keys: ["choices", "multi"],
  control: "several",
  howToType: () => "Type all that apply, with a semicolon between them.",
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
