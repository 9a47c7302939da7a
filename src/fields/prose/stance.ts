// Whether the English words around a term say that it is there.
import type { Place } from "../field.ts";

/** A hedged term is asked about or can't be judged. */
export type Stance = "affirmed" | "denied" | "hedged";

/** The term may go on for a word or two, or have its short form, as in "perineural invasion (PNI): absent". */
const REST = String.raw`^(?: (?!and\b|or\b|with\b)[a-z]+){0,2}?(?: ?\([^()]{1,12}\))?`;
const COPULA = String.raw`(?: ?[:?=]\s*|\t\s*| {2,}| ?[–-] | (?:is|are|was|were|has been|have been) )`;
const FOUND = "identified|seen|present|found|detected|involved|demonstrated|evident|observed|noted";
const after = (pattern: string): RegExp => new RegExp(String.raw`${pattern}(?!\p{L})`, "iu");

/** A bare "no" answers only where the line ends or, after a colon or the like, where the next label starts. */
const NO = String.raw`(?:absent|none|nil|neg|negative(?! (?!for)[a-z])|no(?= *(?:[.;,\r\n]|$| evidence))|excluded|ruled out)`;
const NO_IN_FORM = String.raw`no?(?= *(?:[;,\r\n]|\.(?![a-z])|$)| [^.:\n]{1,40}:)`;
/** What was "not previously seen" is there now. */
const HOW = "(?:definite|definitive|clear|convincing|unequivocal|gross|microscopical|histological)ly";
const NOT_FOUND = `(?:(?:has |have )?not (?:been )?(?:${HOW} )?(?:${FOUND}))`;
const DENIED_AFTER = after(
  String.raw`(?:^ ?${NO}|${REST}(?:${COPULA}(?:${NO}|${NO_IN_FORM})|(?:${COPULA}| ?)(?:absent|${NOT_FOUND})| ?\([-−]\)))`,
);
const YES = `yes|positive|${FOUND}`;
const AFFIRMED_AFTER = after(String.raw`${REST} ?[:?]\s*(?:${YES})`);
/** A form's label with nothing filled in: its line has no more words, or the next label. */
const UNANSWERED = new RegExp(String.raw`${REST} ?:(?:[^\p{L}\d+\n]*(?:$|\n)|[^\n:.]{1,40}:)`, "iu");
const UNJUDGED = "assessed|determined|evaluated|excluded|ruled out";
const HEDGED_AFTER = after(
  `${REST}(?:${COPULA}| ?)(?:indeterminate|equivocal|unknown|uncertain|unlikely|suspicious(?! [a-z])|pending|n/?a(?! ?\\d)|not (?:applicable|stated|reported|recorded|done|${UNJUDGED})|can ?not be (?:${UNJUDGED}))`,
);
/** The others that share what is said of the term, as in "lymphovascular and perineural invasion are absent". */
const FELLOWS =
  /^(?: (?:[a-z]+(?:ion|s[ie]s|ment)|spread|disease))?(?:, [a-z]+(?: [a-z]+)?){0,2}(?:\/| and\/or |,? and |,? or )[a-z]+/i;
const HEDGED_BEFORE =
  /(?:\?(?! )|\b(?:(?:rule out|r\/o|exclude|query|possible|suspected|(?:suspicious|evaluate|assess|concern) for)(?: [a-z]+){0,2}) )$/i;

/** "No change" and "without contrast" deny nothing that follows. */
const DENIAL =
  /(?:\b|(?=n['’]t))(?:no|nil|(?:not|n['’]t)(?: (?:show|demonstrate|reveal))?|without|negative (?:(?:study|exam|examination|scan|test|result|ct|mri|ultrasound) )?for|free (?:of|from)|absence of|neither|nor|denie[sd]|never|non(?=-$))\b(?! (?:(?:significant|interval|iv) )*(?:change|increase|decrease|contrast|only|special))/gi;
const END_OF_SCOPE =
  /[.;:\n()]|\b(?:but|however|with|despite|although|except|since|after|before|because|due to|following|until|there|shows?|demonstrates?|reveals?)\b/i;
/** A line that was only wrapped: it ends on a small word, or the next starts in lower case. */
const WRAP = /(?<=\b(?:of|for|or|and|without)|,) *\r?\n *|(?<=[^\s.]) *\r?\n *(?=[a-z])/g;

function stanceBefore(before: string, rest: string): Stance {
  const denial = [...before.matchAll(DENIAL)].at(-1);
  const between = denial && before.slice(denial.index + denial[0].length);
  if (between === undefined || END_OF_SCOPE.test(between)) return "affirmed";
  // "No effusion and large embolism" may say either, but not "no acute and chronic embolism".
  if (!between.includes(","))
    return between.length <= 50 && !/(?<!acute |al |ar |ic |ous )\band \S/.test(between) ? "denied" : "affirmed";
  // A denial reaches over commas only in a list, as in "no a, b or c".
  return /\bn?or\b/i.test(between + rest.split(END_OF_SCOPE)[0]) ? "denied" : "affirmed";
}

export function readStance(text: string, { start, end }: Place): Stance {
  // The term's first letter tells whether its line goes on from the last.
  const before = text
    .slice(Math.max(0, start - 150), start + 1)
    .replace(WRAP, " ")
    .replace(/(?<=\bnegative for):/gi, "")
    .slice(0, -1);
  const rest = text.slice(end, end + 100).replace(WRAP, " ");
  const startsClause = /(?:^|[.:;\n])\s*$/.test(before);
  const said = startsClause ? [rest, rest.replace(FELLOWS, "")] : [rest];
  if (said.some((own) => HEDGED_AFTER.test(own)) || HEDGED_BEFORE.test(before)) return "hedged";
  if (said.some((own) => DENIED_AFTER.test(own))) return "denied";
  if (AFFIRMED_AFTER.test(rest)) return "affirmed";
  const isHeading =
    /(?:^|\n)\s*$/.test(before) && /^[ \r]*\n/.test(rest) && /^[\p{Lu} -]+$/u.test(text.slice(start, end));
  return isHeading || rest.startsWith("?") || UNANSWERED.test(rest) ? "hedged" : stanceBefore(before, rest);
}

/** What an answer in a form says, as the word after "LVI:". */
export function readAnswer(text: string, { start, end }: Place): Stance {
  const answer = text.slice(start, end);
  if (/^(?:no?|false|0|-)$/i.test(answer)) return "denied";
  const own = readStance(text.slice(start), { start: 0, end: 0 });
  return own === "affirmed" ? readStance(text, { start, end }) : own;
}
