import { at } from "../../core/at.ts";
import { fold, quoted } from "../../core/words.ts";
import { tiesOf, weightedAuc } from "../../stats/auc.ts";
import { inner, unit } from "../../stats/linear.ts";
import { Moments } from "../../stats/moments.ts";
import { classOf } from "../../stats/survival/horizon.ts";
import { EVENT, type Outcome } from "../../stats/survival/outcome.ts";
import { nameOf, type PrognoseOptions } from "./options.ts";
import { horizonOf, setsOf } from "./plan.ts";
import { type Datum, featuresOf, type Input, type Patient } from "./types.ts";

/** Nothing that is known at the start foretells an outcome, or its time, this well. */
const [TELLING_AUC, TELLING_CORRELATION] = [0.95, 0.95];
/** With fewer patients, or fewer of them in a class, it could be chance. */
const [FEWEST, FEWEST_IN_CLASS] = [15, 5];
/** With fewer patients for each level, the levels would foretell anything. */
const PATIENTS_PER_LEVEL = 6;

interface Case {
  readonly value: Datum;
  readonly outcome: Outcome;
}

/** Names each input whose values, whatever its name, are an outcome in another form. */
export function giveaways(options: PrognoseOptions, patients: readonly Patient[]): string[] {
  const horizon = horizonOf(options.time.horizon);
  return Object.keys(options.endpoints ?? {}).flatMap((endpoint, e) =>
    inputsOf(options).flatMap(({ name, of }) => {
      const cases = patients.flatMap(({ input, gold }) => {
        const outcome = gold?.endpoints[e]?.outcome;
        return outcome ? [{ value: of(input), outcome }] : [];
      });
      const signs: [boolean, string][] = [
        [tracksTime(cases), "rises or falls with the time to"],
        [tells(cases, ({ status }) => Number(status === EVENT)), "tells who had"],
        [tells(cases, (outcome) => classOf(outcome, horizon.days)), `tells who, by ${horizon.text}, had`],
      ];
      const sign = signs.find(([found]) => found)?.[1];
      if (sign === undefined) return [];
      return `${quoted(name)} may give the outcome away: by itself it ${sign} the event ${quoted(endpoint)}, almost without error. If it was not known at the start, leave it out, since no score that uses it is valid.`;
    }),
  );
}

function inputsOf(options: PrognoseOptions): { name: string; of(input: Input): Datum }[] {
  const inputs = [
    ...options.variables.map((own, j) => ({ name: nameOf(own), of: ({ values }: Input) => at(values, j) })),
    ...options.adjust.map((own, j) => ({ name: nameOf(own), of: ({ covariates }: Input) => at(covariates, j) })),
    ...setsOf(options).flatMap(({ features }, set) =>
      features.map((name, j) => ({ name, of: (input: Input) => at(featuresOf(input), set)[j] ?? null })),
    ),
    ...[options.baseline ?? []].flat().map((own) => ({
      name: nameOf(own),
      of: ({ baseline }: Input) => (baseline?.status === "ok" ? (baseline.score ?? baseline.risk) : null),
    })),
  ];
  return [...new Map(inputs.map((input) => [input.name, input])).values()];
}

/** The year of diagnosis sets the time of those who are censored, so only the times of events are looked at. */
function tracksTime(cases: readonly Case[]): boolean {
  const pairs = cases.flatMap(({ value, outcome }) =>
    typeof value === "number" && outcome.status === EVENT ? [{ value, time: outcome.time }] : [],
  );
  const [values, times] = [pairs.map(({ value }) => value), pairs.map(({ time }) => time)];
  return pairs.length >= 2 * FEWEST_IN_CLASS && Math.abs(inner(ranksOf(values), ranksOf(times))) >= TELLING_CORRELATION;
}

/** Centred and of length 1, so that the product of two is Spearman's correlation. */
function ranksOf(values: readonly number[]): number[] {
  const ranks = values.map(() => 0);
  let below = 0;
  for (const run of tiesOf(values)) {
    for (const i of run) ranks[i] = below + (run.length - values.length) / 2;
    below += run.length;
  }
  return unit(ranks);
}

/** Whether the classes are parted by a value's size, by its level, or by its being there at all, as a date of death is. */
function tells(cases: readonly Case[], classify: (outcome: Outcome) => number): boolean {
  const known = cases
    .map(({ value, outcome }) => ({ value, label: classify(outcome) }))
    .filter(({ label }) => label >= 0);
  const numbers = known.filter(({ value }) => typeof value === "number");
  const levels = new Map<string, Moments>();
  const levelOf = (value: Datum): string => fold(`${value}`);
  for (const { value, label } of known)
    levels.set(levelOf(value), (levels.get(levelOf(value)) ?? new Moments()).add(label));
  return (
    parts(known, (value) => Number(value === null)) ||
    parts(numbers, Number) ||
    (known.length >= PATIENTS_PER_LEVEL * levels.size && parts(known, (value) => levels.get(levelOf(value))?.mean ?? 0))
  );
}

function parts(known: readonly { value: Datum; label: number }[], scoreOf: (value: Datum) => number): boolean {
  const labels = known.map(({ label }) => label);
  const events = labels.filter(Boolean).length;
  if (known.length < FEWEST || Math.min(events, known.length - events) < FEWEST_IN_CLASS) return false;
  const auc = weightedAuc(
    tiesOf(known.map(({ value }) => scoreOf(value))),
    labels,
    labels.map(() => 1),
  );
  return Math.max(auc, 1 - auc) >= TELLING_AUC;
}
