import { at } from "../../core/at.ts";
import type { Answer, Row } from "../../core/item.ts";
import { NO_OPTION } from "../../core/model.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import { hasMajority, vote } from "../../reasoning/vote.ts";
import { type LabelSet, type Tier, tierOf } from "../labels/label-set.ts";
import { BlindBaselines } from "./blind-baselines.ts";
import { type ClassifyOptions, type Count, countOf } from "./options.ts";
import { replyParser } from "./parse-reply.ts";
import { predictionOf, type RawScores, rollUp, ScoreRule } from "./score-rule.ts";
import type { System } from "./systems.ts";
import { TfIdf } from "./tfidf.ts";
import type { Chosen, Gold, Input, PredictedRow, Prediction, Value } from "./types.ts";

type AnsweredRow = Row<Input, Gold, readonly Answer<Value>[]>;

interface Decider {
  /** Present if the decision depends on the whole data set, which it is then shown first. */
  observe?(row: AnsweredRow): void;
  decide(row: AnsweredRow): Prediction;
}

/** Gold reaches the majority and random baselines, which need its label counts, and nothing else. */
export function* decide(
  rows: () => Iterable<AnsweredRow>,
  options: ClassifyOptions,
  { set, systems, seed }: { set: LabelSet; systems: readonly System[]; seed: number },
): Iterable<PredictedRow> {
  const count = countOf(options);
  const { names } = tierOf(set, 1);
  const words = new TfIdf();
  const blind = new BlindBaselines(options, names);
  if (systems.some(({ role }) => role === "baseline")) {
    for (const { item } of rows()) {
      words.add(item.input.text);
      if (item.gold?.labels) blind.add(item.gold.labels);
    }
  }

  function byScores(tier: Tier, scoresOf: (row: AnsweredRow) => RawScores | Prediction): Decider {
    const rule = new ScoreRule(options, tier);
    function observe(row: AnsweredRow): void {
      const scores = scoresOf(row);
      if (!("status" in scores)) rule.observe(scores);
    }
    function decide(row: AnsweredRow): Prediction {
      const scores = scoresOf(row);
      return "status" in scores ? scores : rule.decide(scores);
    }
    return options.calibrate ? { observe, decide } : { decide };
  }

  function deciderOf(system: System): Decider {
    const tier = tierOf(set, system.tier);
    if (system.role === "column") {
      const blank = options["allow-none"] || options["blank-gold"] === "no-label" ? [] : null;
      return { decide: ({ item }) => fromColumn(item.input.given?.[system.index] ?? blank, tier, count) };
    }
    if (system.role === "model") {
      const parse = replyParser(tier);
      const read = (row: AnsweredRow): RawScores | Prediction => {
        const answer = at(at(row.arms, system.index), 0);
        if (answer.status !== "ok")
          return answer.status === "invalid"
            ? { ...answer, status: "invalid", unknown: [] }
            : { ...answer, status: "failed" };
        const { value } = answer;
        if ("cosines" in value) return at(value.cosines, system.tier - 1);
        if ("chains" in value) {
          const chains = value.chains.map((chain) => fromChoice(chain, tier, count));
          return { ...(value.voted ? fromVotes(chains, tier, count) : at(chains, 0)), transcript: value.transcript };
        }
        return "reply" in value ? fromReply(value.reply, parse, tier, count) : fromChoice(value, tier, count);
      };
      return system.arm.method === "similarity" ? byScores(tier, read) : { decide: byScores(tier, read).decide };
    }
    if (system.rule === "tfidf") {
      const score = words.scorer(tier.labels);
      return byScores(tier, ({ item }) => score(item.input.text));
    }
    if (system.rule === "random")
      return { decide: ({ item }) => ({ status: "ok", labels: blind.random(seed, item.id) }) };
    const labels = system.rule === "majority" ? blind.majority() : blind.all();
    return { decide: () => ({ status: "ok", labels }) };
  }

  const deciders = systems.map(deciderOf);
  if (deciders.some(({ observe }) => observe))
    for (const row of rows()) for (const { observe } of deciders) observe?.(row);
  for (const row of rows()) yield { item: row.item, arms: deciders.map(({ decide }) => decide(row)) };
}

type Decided = Prediction & { status: "ok" };

function fromChoice({ probabilities, chosen, partial }: Chosen, tier: Tier, count: Count): Decided {
  const all = rollUp(probabilities, tier);
  if (partial) {
    // A child with no probability may have all that is not accounted for.
    const known = new Map(probabilities);
    const rest = probabilities.reduce((left, [, probability]) => left - probability, 1);
    const doubtful = new Set(tier.names.filter((name) => !known.has(name)).flatMap(tier.roots));
    const sure = all.filter(({ label, score }) => score >= rest || !doubtful.has(label));
    return { ...fromLabels(chosen, tier, count), scores: new Map(sure.map(({ label, score }) => [label, score])) };
  }
  if ("top" in count) return predictionOf(all.slice(0, count.top), all);
  const parents = chosen.flatMap((child) =>
    all.filter(({ label }) => tier.roots(child).includes(label)).map((parent) => ({ ...parent, child })),
  );
  return predictionOf(
    parents.filter(({ label }, i) => parents.findIndex((other) => other.label === label) === i),
    all,
  );
}

/** Each chain votes for the Tier-I labels that it would give alone. */
function fromVotes(chains: readonly Decided[], tier: Tier, count: Count): Decided {
  const tallies = vote(chains.map(({ labels, scores }) => ({ chosen: labels, probabilities: scores })));
  const labels = tallies
    .filter((tally, rank) => ("top" in count ? rank < count.top : rank < count.least || hasMajority(tally)))
    .map(({ option }) => option);
  const via = [...new Set(chains.flatMap(({ via = [] }) => via))].filter((child) =>
    tier.roots(child).some((root) => labels.includes(root)),
  );
  const scores = new Map(tallies.map(({ option, share }) => [option, share]));
  return { status: "ok", labels, scores, via: via.length > 0 ? via : undefined };
}

function fromReply(reply: string, parse: ReturnType<typeof replyParser>, tier: Tier, count: Count): Prediction {
  const { labels, unknown } = parse(reply);
  const declined = labels.length === 0 && unknown.length === 1 && [NO_OPTION, "none"].includes(fold(unknown.join()));
  if (declined && "least" in count && count.least === 0) return { status: "ok", labels: [], reply };
  if (unknown.length > 0 || labels.length === 0) return { ...invalid(unknown), reply };
  return { ...fromLabels(labels, tier, count), reply };
}

function fromColumn(given: readonly string[] | null, tier: Tier, count: Count): Prediction {
  const unknown = given?.filter((text) => tier.find(text) === undefined) ?? [];
  if (given === null || unknown.length > 0) return invalid(unknown);
  return fromLabels(
    given.flatMap((text) => tier.find(text) ?? []),
    tier,
    count,
  );
}

/** Rolls up a ranked list that has no scores. */
function fromLabels(labels: readonly string[], tier: Tier, count: Count): Decided {
  const parents = [...new Set(labels.flatMap(tier.roots))].slice(0, "top" in count ? count.top : undefined);
  const children = labels.filter((label) => tier.roots(label).some((root) => parents.includes(root)));
  return {
    status: "ok",
    labels: parents,
    via: children.some((child) => !parents.includes(child)) ? children : undefined,
  };
}

function invalid(unknown: readonly string[]): Prediction & { status: "invalid" } {
  const reason =
    unknown.length === 0 ? "The answer names no label." : `Not in the label set: ${listed(unknown.map(quoted))}.`;
  return { status: "invalid", reason, unknown };
}
