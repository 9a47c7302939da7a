// Whether the English words around a term say that it is there.
import type { Place } from "../types.ts";

/** A hedged term is asked about or can't be judged. An unclear one follows a denial that may not reach it. */
export type Stance = "affirmed" | "denied" | "hedged" | "unclear";

/** The term may go on for a word or two, or have its short form, as in "perineural invasion (PNI): absent". */
const REST = String.raw`^(?: (?!and\b|or\b|with\b)[a-z]+){0,2}?(?: ?\([^()]{1,12}\))?`;
const COPULA = String.raw`(?: ?[:?=]\s*|\t\s*| ?[–-] | (?:is|are|was|were|has been|have been) )`;
const FOUND = "identified|seen|present|found|detected|involved|demonstrated|evident|observed|noted";
const after = (pattern: string): RegExp => new RegExp(String.raw`${pattern}(?!\p{L})`, "iu");

const NO = String.raw`(?:absent|none|negative(?! (?!for)[a-z])|no(?= *(?:[.;,\r\n]|$| evidence))|excluded|ruled out)`;
const NOT_FOUND = `(?:(?:has |have )?not (?:been )?(?:${FOUND}))`;
const DENIED_AFTER = after(
  String.raw`(?:^ ?${NO}|${REST}(?:${COPULA}${NO}|(?:${COPULA}| ?)(?:absent|${NOT_FOUND})| ?\([-−]\)))`,
);
const AFFIRMED_AFTER = after(String.raw`${REST} ?:\s*(?:yes|positive|${FOUND})`);
const HEDGED_AFTER = after(
  `${REST}(?:${COPULA}| ?)(?:indeterminate|equivocal|unknown|pending|n/a|not (?:applicable|assessed|evaluated|excluded|ruled out)|can ?not be (?:assessed|determined|evaluated|excluded|ruled out))`,
);
const HEDGED_BEFORE =
  /(?:\?(?! )|\b(?:(?:rule out|r\/o|exclude|query|possible|suspected|(?:suspicious|evaluate|assess|concern) for)(?: [a-z]+){0,2}) )$/i;

/** "No change" and "without contrast" deny nothing that follows. */
const DENIAL =
  /\b(?:no|not|without|negative for|free (?:of|from)|absence of|neither|nor|denie[sd]|never|non(?=-$))\b(?! (?:(?:significant|interval|iv) )*(?:change|increase|decrease|contrast|only|special))/gi;
const END_OF_SCOPE = /[.;:\n()]|\b(?:but|however|with|despite|although|except|there|shows?|demonstrates?|reveals?)\b/i;
/** A line that was only wrapped: it ends on a small word, or the next starts in lower case. */
const WRAP = /(?<=\b(?:of|for|or|and|without)|,) *\r?\n *|(?<=[^\s.]) *\r?\n *(?=[a-z])/g;

function stanceBefore(before: string, rest: string): Stance {
  const denial = [...before.matchAll(DENIAL)].at(-1);
  const between = denial && before.slice(denial.index + denial[0].length);
  if (between === undefined || END_OF_SCOPE.test(between)) return "affirmed";
  if (!between.includes(",")) return between.length <= 50 ? "denied" : "unclear";
  // A denial reaches over commas only in a list, as in "no a, b or c".
  return /\bn?or\b/i.test(between + rest.split(END_OF_SCOPE)[0]) ? "denied" : "unclear";
}

export function stanceOf(text: string, { start, end }: Place): Stance {
  // The term's first letter tells whether its line goes on from the last.
  const before = text
    .slice(Math.max(0, start - 150), start + 1)
    .replace(WRAP, " ")
    .slice(0, -1);
  const rest = text.slice(end, end + 100).replace(WRAP, " ");
  if (HEDGED_AFTER.test(rest) || HEDGED_BEFORE.test(before)) return "hedged";
  if (DENIED_AFTER.test(rest)) return "denied";
  return AFFIRMED_AFTER.test(rest) ? "affirmed" : stanceBefore(before, rest);
}
