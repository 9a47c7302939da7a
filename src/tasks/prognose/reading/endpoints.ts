import { InputError } from "../../../core/errors.ts";
import { quoted, suggestion } from "../../../core/words.ts";
import type { Warnings } from "../../../data/warnings.ts";
import { type Endpoint, hasOutcomes, type PrognoseOptions } from "../options.ts";

const DEATH_RULES = ["competing", "including", "censoring"] as const;

const PAPER = { death: {}, recurrence: {}, "distant metastasis": {} };

/** Checks the endpoints, and gives each the study's own `events` and rule for death where it has none. */
export function settleEndpoints(options: PrognoseOptions, warnings: Warnings): Record<string, Endpoint> {
  const stated: Record<string, Endpoint> = options.endpoints ?? PAPER;
  const names = Object.keys(stated);
  if (names.length === 0) throw new InputError("endpoints: it is empty.", ["endpoints"]);
  if (options.endpoints === undefined)
    warnings.add(`No endpoint is named, so the risks are of ${names.join(", ")}, and nothing is scored.`);
  const scored = names.filter((name) => hasOutcomes(stated[name] ?? {}));
  const rulesOf = (keys: Partial<Record<(typeof DEATH_RULES)[number], string | undefined>>, place: string[]) => {
    const rules = DEATH_RULES.flatMap((rule) => (keys[rule] === undefined ? [] : [[rule, keys[rule]] as const]));
    if (rules.length > 1) throw new InputError(`Choose one of ${DEATH_RULES.join(", ")}.`, place);
    const others = scored.filter((name) => name !== place[1]);
    for (const [rule, other] of rules.filter(([, other]) => !others.includes(other))) {
      const message = `${rule}: ${quoted(other)} is not another endpoint with outcomes.${suggestion(other, others)}`;
      throw new InputError(message, [...place, rule]);
    }
    return rules;
  };
  const common = rulesOf(options, []);
  const death = scored.find((name) => /^(death|os|overall.?survival)$/i.test(name));

  return Object.fromEntries(
    Object.entries(stated).map(([name, endpoint]) => {
      const fault = faultOf(endpoint, options.time);
      if (fault) throw new InputError(`The endpoint ${name} ${fault}`, ["endpoints", name]);
      if (!hasOutcomes(endpoint)) return [name, endpoint];
      const own = rulesOf(endpoint, ["endpoints", name]);
      const rules = own.length > 0 ? own : common.filter(([, other]) => other !== name);
      if (rules.length === 0 && death !== undefined && death !== name && common.length === 0)
        warnings.add(
          `The study doesn't say what ${death} means for ${name}, so it only ends follow-up, and the curves overstate how often ${name} happens. Say "competing: ${death}", "including" or "censoring".`,
        );
      return [name, { ...endpoint, events: endpoint.events ?? options.events, ...Object.fromEntries(rules) }];
    }),
  );
}

function faultOf(
  { event, time, "first-of": firstOf }: Endpoint,
  { start, last }: PrognoseOptions["time"],
): string | undefined {
  if (firstOf === undefined)
    return (event === undefined) === (time === undefined) ? undefined : "needs both an event and a time.";
  if ((event ?? time) !== undefined) return "has first-of, and so can't have an event or a time too.";
  if (Object.keys(firstOf).length === 0) return "has nothing under first-of.";
  return start === undefined || last === undefined ? "is dated, so time needs a start and a last column." : undefined;
}
