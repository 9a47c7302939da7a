import { at } from "../../../core/at.ts";
import { counted } from "../../../core/words.ts";
import type { CodedSpans, Design } from "../evaluation/coded-spans.ts";

/** Fewer texts may loop, or have no entities, by chance. */
const FEWEST_TEXTS = 5;
const MANY_LOOPS = 0.2;

const ADVICE = {
  sentences: "Give each type a few example terms, as the texts write them, or try a larger model.",
  other: "A small model does far better a sentence at a time: try `methods: sentences`, or a larger model.",
};

/** Says which arms show, with no gold, that they are not reading the texts. */
export function alarmsOf(coded: CodedSpans, { context }: Design): string[] {
  return context.arms.flatMap(({ name, method }, place) => {
    const sign = signOf(coded, place);
    const advice = method === "sentences" ? ADVICE.sentences : ADVICE.other;
    return sign === undefined ? [] : [`${name} may be useless. ${sign} ${advice}`];
  });
}

function signOf({ endings, found, codes, gold }: CodedSpans, place: number): string | undefined {
  const answered = at(endings, place).filter((ending) => ending === "ok" || ending === "looped");
  if (answered.length < FEWEST_TEXTS) return undefined;
  const texts = counted(answered.length, "text");
  const looped = answered.filter((ending) => ending === "looped").length;
  if (looped > 1 && looped >= MANY_LOOPS * answered.length)
    return `It went round in circles on ${looped} of ${texts}, and had to be stopped.`;
  const isZero = (count: number): boolean => count === 0;
  const expertAgrees = at(codes, place).some((code) => code >= 0) && gold.every(isZero);
  return at(found, place).every(isZero) && !expertAgrees ? `It found nothing in any of ${texts}.` : undefined;
}
