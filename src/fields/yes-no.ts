import { fold, withoutStop } from "../core/words.ts";
import type { AnswerForm, Field, FieldType, Finder, Mention } from "./field.ts";
import { BY_PATTERN, findMarked } from "./pattern.ts";
import { choiceFinder } from "./prose/names.ts";
import { isPlainStatement } from "./prose/plain.ts";
import { readAnswer, readStance, type Stance } from "./prose/stance.ts";

export const YES_OR_NO: AnswerForm = { kind: "choice", choices: ["yes", "no"].map((name) => ({ name, aliases: [] })) };

/** A denied yes is a no. A denied no says nothing. */
export function asYesOrNo(mention: Mention, stance: Stance, text: string, field: Field): Mention[] {
  if (stance === "hedged" || (stance === "denied" && mention.value !== "yes")) return [];
  const value = stance === "denied" ? "no" : mention.value;
  return [{ isLoose: !isPlainStatement(text, mention, field), ...mention, value }];
}

/** What "Is there any X?" or "Is X present?" asks about. */
function guessFinding(question: string): string[] {
  const asksIfThere =
    /^(?:(?:is|are|was|were) there|(?:does|did) the patient have) (?:any |an? )?(?:evidence of )?(.+?)\??$/i;
  const asksIfSeen = /^(?:is|are|was|were) (?:any |an? |the )?(.+?) (?:present|seen|found|identified)\??$/i;
  return (asksIfThere.exec(question) ?? asksIfSeen.exec(question))?.slice(1, 2) ?? [];
}

function parseAnswer(typed: string): string | undefined {
  const word = withoutStop(fold(typed));
  return /^(yes|y|true|1(\.0)?)$/.test(word) ? "yes" : /^(no|n|false|0(\.0)?)$/.test(word) ? "no" : undefined;
}

export const yesNo: FieldType = {
  keys: ["yes", "no", "infer", "codes"],
  control: "one",
  parser:
    (_, { namesFor }) =>
    (typed) =>
      namesFor(typed).map(parseAnswer).find(Boolean),
  queries(field) {
    const { question, choices, pattern } = field;
    const hasOwnWords = pattern !== undefined || choices[0]?.aliases.length !== 0;
    const findPhrases = choiceFinder(
      hasOwnWords ? choices : choices.with(0, { name: "yes", aliases: guessFinding(question) }),
    );
    const find: Finder = (text) => [
      ...findPhrases(text).flatMap((mention) => {
        const isWritten = hasOwnWords || mention.value === "no";
        return asYesOrNo({ ...mention, isWritten }, readStance(text, mention), text, field);
      }),
      ...findMarked(pattern, text).flatMap((place) =>
        asYesOrNo({ ...place, ...BY_PATTERN, value: "yes", isLoose: false }, readAnswer(text, place), text, field),
      ),
    ];
    return [{ question, answer: YES_OR_NO, find }];
  },
};
