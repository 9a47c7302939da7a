import type { Step } from "./chat.ts";

/** What is seen has to outweigh any token that the server left off its list by this much. */
const MARGIN = 20;
/** A token that could lead to several options, with less than this share, leaves their probabilities known. */
const SLIGHT = 0.01;

/**
 * Each option's probability, as far as the likeliest tokens along one reply tell it. `spellings` are the options as
 * the reply would write them, and the chosen one starts at `start` in the steps' joined text. Another option is left
 * out if no listed token leads to it, or if one leads to it and to others.
 */
export function pathOdds(
  steps: readonly Step[],
  start: number,
  spellings: ReadonlyMap<string, string>,
): Map<string, number> {
  const whole = steps.map(({ token }) => token).join("");
  const [odds, unsure] = [new Map<string, number>(), new Set<string>()];
  let [open, share, offset] = [[...spellings.keys()], 1, 0];
  for (const { token, logprob, top_logprobs: top } of steps) {
    const before = whole.slice(0, offset);
    offset += token.length;
    if (offset <= start) continue;
    if (open.length < 2) break;
    const leadsTo = (next: string): string[] => {
      const text = before + next;
      if (!text.startsWith(whole.slice(0, start))) return [];
      const written = text.slice(start);
      // A token with no text ends the reply, and one that goes past an option with marks alone ends that option.
      const going = next === "" ? [] : open.filter((option) => spellings.get(option)?.startsWith(written));
      return going.length > 0
        ? going
        : open.filter((option) => spellings.get(option) === written.replace(/[\s;}\],]+$/, ""));
    };
    const listed = new Map(
      [...(top ?? []), { token, logprob }].map((one) => [one.token, Math.exp(one.logprob ?? Number.NEGATIVE_INFINITY)]),
    );
    const branches = [...listed]
      .map(([next, chance]) => ({ next, chance, options: leadsTo(next) }))
      .filter(({ options }) => options.length > 0);
    const total = branches.reduce((sum, { chance }) => sum + chance, 0);
    const chances = [...listed.values()];
    const unlisted = Math.min(...chances, 1 - chances.reduce((sum, chance) => sum + chance, 0));
    const seen = new Set(branches.flatMap(({ options }) => options));
    const own = branches.find(({ next }) => next === token);
    if (own === undefined || !top?.length || !(total > 0) || (seen.size < open.length && total < MARGIN * unlisted))
      return new Map();

    for (const { options, chance } of branches.filter((branch) => branch !== own)) {
      for (const option of options) {
        if (options.length === 1) odds.set(option, (odds.get(option) ?? 0) + (share * chance) / total);
        else if (chance > SLIGHT * total) unsure.add(option);
      }
    }
    [open, share] = [own.options, (share * own.chance) / total];
  }
  const [chosen] = open;
  if (chosen === undefined || open.length > 1) return new Map();
  return new Map([...odds].filter(([option]) => !unsure.has(option))).set(chosen, (odds.get(chosen) ?? 0) + share);
}
