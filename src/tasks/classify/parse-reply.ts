import { escapeRegExp, fold } from "../../core/words.ts";
import { parseList, splitLabels } from "../../data/split-labels.ts";
import type { Tier } from "./label-set.ts";

export interface ParsedReply {
  readonly labels: string[];
  /** Entries that are not labels, as the model wrote them. */
  readonly unknown: string[];
}

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;
const LEAD_IN =
  /^(?:labels?|answers?|categor(?:y|ies)|classification|sure|here (?:is|are)|based on|the (?:\S+ ){0,3}(?:labels?|answers?|text|abstract|categor\S+|hallmarks?))\b[^:]{0,200}:\s*/i;
const SENTENCE_LEAD_IN = /^(?:the|this|it|i)\b.{0,200}?\b(?:is|are|be|as|about|under|for|to)\s+(?=\S)/is;

/**
 * Reads a reply that was written with no constraint. Lenient about form: case, bullets, quotes, lists, an opening
 * phrase and an explanation afterwards. Strict about content: "lung cancer" is not the label "cancer".
 */
export function replyParser(tier: Tier): (reply: string) => ParsedReply {
  const loose = (text: string): string => fold(text).replace(/(?<=\p{L})[-_](?=\p{L})/gu, " ");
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
  const anyLabel = tier.names
    .map(escapeRegExp)
    .sort((a, b) => b.length - a.length)
    .join("|");
  const explained = new RegExp(`^["'*]*(${anyLabel})["'*]*(?::|\\.\\s|\\s[-–—(]|,?\\s(?:because|since|as)\\s)`, "i");

  function entriesOf(line: string): string[] {
    if (find(line) !== undefined) return [line];
    const label = explained.exec(line)?.[1];
    const entries = (parseList(line.replace(/\.$/, "")) ?? splitLabels(line, find, true)).flatMap((entry) =>
      find(entry) === undefined && entry.split(" and ").every(find) ? entry.split(" and ") : [entry],
    );
    if (entries.every(find)) return entries;
    if (label !== undefined) return [label];
    const rest = line.replace(LEAD_IN, "");
    if (rest !== line) return rest === "" ? [] : entriesOf(rest);
    const said = SENTENCE_LEAD_IN.exec(line)?.[0];
    if (said === undefined || /\b(not|no|never)\b|n't/i.test(said)) return entries;
    const after = entriesOf(line.slice(said.length));
    return after.some(find) ? after : [line];
  }

  return (reply) => {
    const answer = reply
      .replace(/<think>.*?(<\/think>|$)/gs, "")
      .replace(/```\w*/g, "")
      .replace(/\[[^\]]*\]/g, (list) => list.replace(/\s*\n\s*/g, " "));
    const entries: string[] = [];
    let listing = false;
    for (const line of answer.split("\n").filter((line) => line.trim() !== "")) {
      const text = line.replace(BULLET, "").trim();
      const found = text.endsWith(":") && find(text.slice(0, -1)) === undefined ? [] : entriesOf(text);
      // After the answer, a line that is neither on its list nor a label is commentary.
      if (entries.length > 0 && !(listing && BULLET.test(line)) && !found.some(find)) break;
      listing = BULLET.test(line);
      entries.push(...found);
    }
    // A list that ran into the token limit ends in the start of a label, which is no invention.
    const last = loose(bare(entries.at(-1) ?? ""));
    if (
      entries.length > 1 &&
      !spellings.has(last) &&
      [...spellings.keys()].some((text) => text.startsWith(last)) &&
      !/[.\]\n]$/.test(reply)
    )
      entries.pop();
    return {
      labels: [...new Set(entries.flatMap((entry) => find(entry) ?? []))],
      unknown: entries
        .filter((entry) => find(entry) === undefined)
        .map(bare)
        .filter(Boolean),
    };
  };
}
