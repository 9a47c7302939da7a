import { at } from "../../../core/at.ts";
import { counted, listed, quoted } from "../../../core/words.ts";
import { FEWEST_FOR_ALARM, NEARLY_ALL } from "../../../scoring/standing.ts";
import { methodOf } from "../../method.ts";
import { BLANK, type CodedLabels } from "../evaluation/coded-labels.ts";
import type { Findings } from "../evaluation/findings.ts";
import { classifyMethods } from "../methods/index.ts";
import type { ClassifySystem } from "../systems.ts";
import type { ClassifyMethod } from "../types.ts";

/** Where the expert gave this share of the items one answer, an arm may well do the same. */
const MOSTLY = 0.75;
const FEWEST_RETESTS = 4;

const ADVICE = {
  listing:
    "A small model does far better when it ends a sentence of yours (`lead`), or try the encoder minilm, or a larger model.",
  other: "Give each label a description, in the words that such texts use.",
};

export const alarmsOf = (findings: Findings): string[] => [...idleArms(findings), ...missedLabels(findings)];

/** A rare label can be missed altogether under a high accuracy. */
function missedLabels({ design, find }: Findings): string[] {
  const { name } = at(design.systems, design.lead);
  const missed = design.labels.flatMap((label) => {
    const { estimate, n = 0 } = find(name, "recall", { label }) ?? {};
    if (!estimate?.defined || (estimate.high ?? 1) >= 0.5) return [];
    return `${Math.round(estimate.value * n)} of the expert's ${counted(n, "item")} with the label ${quoted(label)}`;
  });
  return missed.length > 0
    ? [`${name} found ${listed(missed, 3)}. Where no person has checked, it will have missed most of those too.`]
    : [];
}

/** Says which arms show, with no gold, that they are not reading the texts. */
function idleArms({ design, coded }: Findings): string[] {
  return design.systems.flatMap((system, i) => {
    if (system.role !== "model") return [];
    if (system.arm.method === "learned" && coded.rated.every((code) => code === BLANK))
      return [
        `${system.name} has no expert's labels to learn from, so it gives blend's answers. Name them with \`gold\` or \`gold-file\`.`,
      ];
    const signs = [sameAnswer(coded, i, design.labels), followsOrder(coded, i)].filter(Boolean);
    return signs.length > 0 ? [`${system.name} may be useless. ${signs.join(" ")} ${adviceFor(system)}`] : [];
  });
}

const adviceFor = ({ arm }: ClassifySystem & { role: "model" }): string =>
  methodOf<ClassifyMethod>(classifyMethods, arm).listsLabels ? ADVICE.listing : ADVICE.other;

function sameAnswer({ lists, systems, gold }: CodedLabels, system: number, labels: readonly string[]): string | false {
  const answerOf = (code: number): string =>
    at(lists, code)
      .map((label) => at(labels, label))
      .sort()
      .join("; ");
  const answers = lists.map((_, code) => answerOf(code));
  const counts = new Map<string, number>();
  const valid = at(systems, system).filter((code) => code >= 0);
  for (const code of valid) counts.set(at(answers, code), (counts.get(at(answers, code)) ?? 0) + 1);
  const [commonest = "", times = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const rated = gold.filter((code) => code !== BLANK);
  const isTrue = rated.filter((code) => answers[code] === commonest).length > MOSTLY * rated.length;
  return (
    valid.length >= FEWEST_FOR_ALARM &&
    times >= NEARLY_ALL * valid.length &&
    !isTrue &&
    `It gave ${times} of ${counted(valid.length, "item")} the same answer, ${commonest ? quoted(commonest) : "no label"}${rated.length > 0 ? "" : ", which is right only if nearly all your texts are of that kind"}.`
  );
}

function followsOrder({ retests }: CodedLabels, system: number): string | false {
  const { tried, changed } = at(retests, system);
  return (
    tried >= FEWEST_RETESTS &&
    changed >= tried / 2 &&
    `Its answers follow the order of the labels: with the list reversed, ${changed} of the ${tried} that were tried again changed.`
  );
}
