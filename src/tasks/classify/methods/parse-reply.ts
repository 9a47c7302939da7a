import { escapeRegExp, fold } from "../../../core/words.ts";
import { parseList, splitLabels } from "../../../data/gold/split-labels.ts";
import type { Tier } from "../../labels/label-set.ts";

export interface ParsedReply {
  readonly labels: string[];
  /** Entries that are not labels, as the model wrote them. */
  readonly unknown: string[];
}

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;
const LEAD_IN =
  /^(?:labels?|answers?|categor(?:y|ies)|classification|sure|here (?:is|are)|based on|the (?:\S+ ){0,3}(?:labels?|answers?|text|abstract|categor\S+|hallmarks?))\b[^:]{0,200}:\s*/i;
const SENTENCE_LEAD_IN = /^(?:the|this|it|i)\b.{0,200}?\b(?:is|are|be|as|about|under|for|to)\s+(?=\S)/is;
const NEGATION = /\b(?:not|no|never)\b|n't/i;
const EXPLANATION = String.raw`(?::|\.\s|\s[-–—(]|,?\s(?:because|since|as)\s)`;
const DENIAL =
  /^\W*(?:no|false|absent|n\/a|not (?:applicable|relevant|present|mentioned)|does not apply)\s*(?:$|[.,;)])/i;
/** No reply is stopped at its token limit while it is shorter than this. */
const SHORTEST_CUT = 80;

/**
 * Reads a reply that was written with no constraint. Lenient about form: case, bullets, quotes, lists, an opening
 * phrase and an explanation afterwards. Strict about content: "lung cancer" is not the label "cancer".
 */
export function replyParser(tier: Tier): (reply: string) => ParsedReply {
  const loose = (text: string): string =>
    fold(text)
      .replaceAll(" & ", " and ")
      .replace(/(?<=\p{L})[-_](?=\p{L})/gu, " ");
  const spellings = new Map<string, string | undefined>();
  for (const { name, aliases } of tier.labels) {
    // "Tumour mutational burden (TMB)" may come without its bracket.
    for (const text of [name, ...aliases, name.replace(/\s*\([^()]*\)$/, "")].map(loose)) {
      spellings.set(text, spellings.has(text) && spellings.get(text) !== name ? undefined : name);
    }
  }
  const bare = (text: string): string => text.replace(/^(?:\s|and\s|["'`*“‘[])+|[\s"'`*”’.\]]+$/g, "");
  const find = (text: string): string | undefined =>
    tier.find(text.trim()) ?? tier.find(bare(text)) ?? spellings.get(loose(bare(text)));
  const longestFirst = tier.names.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const explained = new RegExp(`^["']?(${longestFirst.join("|")})["']?${EXPLANATION}(.*)`, "is");

  /** A list's entries, up to where an explanation takes over the line. */
  function listIn(line: string): string[] {
    const pieces = (
      parseList(line.replace(/\.$/, "")) ??
      splitLabels(
        line.replace(/\([^()]*\)/g, (aside) =>
          /[,;]/.test(aside) && !tier.names.some((name) => name.includes(aside)) ? "()" : aside,
        ),
        find,
        true,
      )
    ).flatMap((piece) =>
      find(piece) === undefined && piece.split(" and ").every(find) ? piece.split(" and ") : [piece],
    );
    const entries: string[] = [];
    let explaining = false;
    for (const piece of pieces) {
      const [, label, rest = ""] = (find(piece) === undefined && explained.exec(piece)) || [];
      if (label === undefined) {
        if (!explaining) entries.push(piece);
      } else {
        if (!DENIAL.test(rest)) entries.push(label);
        explaining ||= !/\)\.?$/.test(piece);
      }
    }
    return entries;
  }

  function entriesOf(line: string): string[] {
    if (find(line) !== undefined) return [line];
    const entries = listIn(line);
    if (entries.every(find)) return entries;
    const leadIn = LEAD_IN.exec(line)?.[0] ?? SENTENCE_LEAD_IN.exec(line)?.[0];
    if (leadIn === undefined) return entries;
    if (NEGATION.test(leadIn)) return [line];
    const after = entriesOf(line.slice(leadIn.length));
    return after.some(find) || leadIn.includes(":") ? after : [line];
  }

  return (reply) => {
    const answer = reply
      .replace(/<think>.*?(<\/think>|$)/gs, "")
      .replace(/```\w*|\*\*/g, "")
      .replace(/\[[^\]]*\]/g, (list) => list.replace(/\s*\n\s*/g, " "))
      .replace(/^\s*\{\s*"\w+"\s*:\s*(\[.*?\]|".*?").*$/s, "$1");
    const entries: string[] = [];
    let listing = false;
    for (const line of answer.split("\n").filter((line) => line.trim() !== "")) {
      const text = line.replace(BULLET, "").trim();
      const found = text.endsWith(":") && find(text.slice(0, -1)) === undefined ? [] : entriesOf(text);
      // After the answer, a sentence that is not on its list is commentary.
      const isProse = /[.:!?]/.test(text) || text.split(" ").length > 6;
      if (
        entries.length > 0 &&
        isProse &&
        !(listing && BULLET.test(line)) &&
        !found.some(find) &&
        !explained.test(text)
      )
        break;
      listing = BULLET.test(line);
      entries.push(...found);
    }
    // A list that ran into the token limit ends in the start of a label, which is no invention.
    const last = loose(bare(entries.at(-1) ?? ""));
    const mayBeCut = entries.length > 1 && reply.length >= SHORTEST_CUT && !/[.\]\n]$/.test(reply);
    if (mayBeCut && !spellings.has(last) && [...spellings.keys()].some((text) => text.startsWith(last))) entries.pop();
    return {
      labels: [...new Set(entries.flatMap((entry) => find(entry) ?? []))],
      unknown: entries
        .filter((entry) => find(entry) === undefined)
        .map(bare)
        .filter(Boolean),
    };
  };
}
