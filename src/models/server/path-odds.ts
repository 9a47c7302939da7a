import type { Step } from "./chat.ts";

/** What is seen has to outweigh any token that the server left off its list by this much. */
const MARGIN = 20;

/**
 * Each option's probability, as far as the likeliest tokens along one reply tell it. `spellings` are the options as
 * the reply would write them, and the chosen one starts at `start` in the steps' joined text. An option is left out if
 * no listed token leads to it alone.
 */
export function pathOdds(
  steps: readonly Step[],
  start: number,
  spellings: ReadonlyMap<string, string>,
): Map<string, number> {
  const whole = steps.map(({ token }) => token).join("");
  const odds = new Map<string, number>();
  let [open, share, offset] = [[...spellings.keys()], 1, 0];
  for (const { token, logprob, top_logprobs: top } of steps) {
    const before = whole.slice(0, offset);
    offset += token.length;
    if (offset <= start && token !== "") continue;
    if (open.length < 2) break;
    const leadsTo = (next: string): string[] => {
      const text = before + next;
      if (!text.startsWith(whole.slice(0, start))) return [];
      const written = text.slice(start);
      // A token with no text ends the reply. One that goes past an option with no letter ends that option.
      const exact = open.filter(
        (option) =>
          spellings.get(option) === written.replace(/[\s;}\],]+$/, "") &&
          (next === "" || spellings.get(option) !== written),
      );
      const going = next === "" ? [] : open.filter((option) => spellings.get(option)?.startsWith(written));
      return going.length > 0 ? going : exact;
    };
    const own = leadsTo(token);
    if (own.length === open.length) continue;
    const listed = new Map(
      [...(top ?? []), { token, logprob }].map((one) => [one.token, Math.exp(one.logprob ?? Number.NEGATIVE_INFINITY)]),
    );
    const branches = [...listed]
      .map(([next, chance]) => ({ options: leadsTo(next), chance }))
      .filter(({ options }) => options.length > 0 && options.length < open.length);
    const total = branches.reduce((sum, { chance }) => sum + chance, 0);
    const chances = [...listed.values()];
    const unlisted = Math.min(...chances, 1 - chances.reduce((sum, chance) => sum + chance, 0));
    const seen = new Set(branches.flatMap(({ options }) => options));
    if (own.length === 0 || !top?.length || !(total > 0) || (seen.size < open.length && total < MARGIN * unlisted))
      return new Map();

    const isOwn = ({ options }: (typeof branches)[number]): boolean => options.every((option) => own.includes(option));
    const unsure = new Set(
      branches.flatMap((branch) =>
        branch.options.length > 1 && !isOwn(branch) ? branch.options.filter((option) => !own.includes(option)) : [],
      ),
    );
    let onward = 0;
    for (const { options, chance } of branches) {
      const [first = ""] = options;
      if (options.length === 1 && own.length > 1 ? false : options.some((option) => own.includes(option)))
        onward += chance;
      else if (options.length === 1 && !unsure.has(first))
        odds.set(first, (odds.get(first) ?? 0) + (share * chance) / total);
    }
    [open, share] = [own, (share * onward) / total];
  }
  const [chosen] = open;
  return chosen === undefined || open.length > 1 ? new Map() : odds.set(chosen, (odds.get(chosen) ?? 0) + share);
}
