import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Arm } from "../../core/item.ts";
import { counted, fold, quoted, suggestion } from "../../core/words.ts";
import { featureNamesOf } from "../../imaging/features/names.ts";
import { settingsOf } from "../../imaging/settings.ts";
import { primaryPair, type System } from "../../scoring/comparison.ts";
import { type Endpoint, type HeadlineMetric, hasOutcomes, nameOf, type PrognoseOptions, UNITS } from "./options.ts";
import { RISK_MODEL } from "./risk-model.ts";

export interface Horizon {
  readonly days: number;
  readonly unit: keyof typeof UNITS;
  /** `5 years`. */
  readonly text: string;
}

export function horizonOf(stated = "5y"): Horizon {
  const [, amount, letters = ""] =
    /^(\d*\.?\d+)[ -]?(d|days?|w|weeks?|m|mo|months?|y|yrs?|years?)$/.exec(fold(stated)) ?? [];
  const unit = (["days", "weeks", "months", "years"] as const).find((name) => name[0] === letters[0]);
  if (unit === undefined || !(Number(amount) > 0))
    throw new InputError(`horizon: ${quoted(stated)} is not a time with a unit, such as 5y, 18m or 90d.`, [
      "time",
      "horizon",
    ]);
  return { days: Number(amount) * UNITS[unit], unit, text: counted(Number(amount), unit.slice(0, -1)) };
}

export interface PrognoseSystem extends System {
  /** The place of its feature set. */
  readonly set?: number | undefined;
  readonly source: "model" | "given" | "logistic" | "cox" | "column" | "fitted";
}

/** A baseline that is fitted to the variables and features. */
export const isRegression = ({ source }: PrognoseSystem): boolean => source === "logistic" || source === "cox";

export interface PlannedEndpoint extends Endpoint {
  readonly name: string;
  /** The event in words, with whatever counts as it. */
  readonly words: string;
  readonly scored: boolean;
}

/** What follows from the options and the arms, with no data. */
export interface Plan {
  readonly options: PrognoseOptions;
  readonly horizon: Horizon;
  readonly origin: string;
  readonly endpoints: readonly PlannedEndpoint[];
  /** `shown` are the features that go into a prompt, if not all do. */
  readonly sets: readonly {
    readonly name: string;
    readonly features: readonly string[];
    readonly shown: readonly string[] | undefined;
  }[];
  /** The models' arms, the given columns and then the baselines. */
  readonly systems: readonly PrognoseSystem[];
  readonly metric: HeadlineMetric;
  readonly primary: { readonly endpoint: number; readonly pair: readonly [arm: number, versus: number] } | undefined;
}

export function setsOf({
  "feature-sets": tables,
  scans,
}: Pick<PrognoseOptions, "feature-sets" | "scans">): Plan["sets"] {
  const features = scans ? featureNamesOf(settingsOf(scans)) : [];
  return [
    ...Object.entries(tables).map(([name, { columns = [], shown }]) => ({ name, features: columns, shown })),
    ...(scans?.sets ?? []).map((name) => ({ name, features, shown: scans?.shown })),
  ];
}

/** An endpoint is often named after being free of its event, and a model must not be asked for the risk of surviving. */
const EVENTS: readonly (readonly [RegExp, string])[] = [
  [/^(os|(overall )?survival|mortality|dead|status|vital status)$/, "death"],
  [/^(pfs|progression free survival)$/, "progression or death"],
  [/^(dfs|rfs|(disease|recurrence|relapse) free survival)$/, "recurrence or death"],
  [/^(dm|dmfs|mfs|(distant )?metastasis free survival)$/, "distant metastasis"],
  [/^(dss|css|(disease|cancer) specific survival)$/, "death from the disease"],
  [/^(lrc|lrr|lrfs|loco ?regional control)$/, "locoregional recurrence"],
  [/^(lc|lr|local control)$/, "local recurrence"],
  [/^(ttp|pfi)$/, "progression"],
];

function wordsOf(name: string, { description }: Endpoint = {}): string {
  const plain = fold(name.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, " "));
  const usual = EVENTS.find(([pattern]) => pattern.test(plain))?.[1];
  return description ?? usual ?? (/survival|free|control/.test(plain) ? `the event that ends ${plain}` : plain);
}

/** Whether a risk model is all that the study has to judge. */
export const isValidation = (options: PrognoseOptions): boolean =>
  options["risk-model"] !== undefined && options.variables.length + options.notes.length === 0;

/** The place of the endpoint that a risk model is for: that of its name, or else the only one with outcomes. */
export function modelledEndpoint({ "risk-model": model, endpoints = {} }: PrognoseOptions): number {
  const [names, wanted] = [Object.keys(endpoints), typeof model === "object" ? model.endpoint : ""];
  const place = names.findIndex((name) => fold(name) === fold(wanted));
  if (place >= 0 || names.length === 1) return Math.max(place, 0);
  throw new InputError(
    `The risk model is for ${quoted(wanted)}. Give that endpoint with \`endpoints: {${wanted}: EVENT_COLUMN:TIME_COLUMN}\`.`,
    ["endpoints"],
  );
}

export function planOf(options: PrognoseOptions, arms: readonly Arm[]): Plan {
  const stated = options.endpoints ?? {};
  const endpoints = Object.entries(stated).map(([name, endpoint]): PlannedEndpoint => {
    const { including } = endpoint;
    const also = including === undefined ? "" : wordsOf(including, stated[including]);
    const apart = endpoint.description === undefined && (endpoint.competing ?? endpoint.censoring) !== undefined;
    const words = apart ? wordsOf(name).replace(/ or death$/, "") : wordsOf(name, endpoint);
    return {
      ...endpoint,
      name,
      words: words.includes(also) ? words : `${words} or ${also}`,
      scored: hasOutcomes(endpoint),
    };
  });
  const sets = setsOf(options);
  const setOf = (variant: string | undefined): number | undefined =>
    variant === undefined ? undefined : sets.findIndex(({ name }) => name === variant);
  const regressionsOf = (source: "logistic" | "cox"): PrognoseSystem[] =>
    [...(options.variables.length > 0 ? [undefined] : []), ...sets.map(({ name }) => name)].map((set) => ({
      name: `baseline:${source}${set ? `/${set}` : ""}`,
      role: "baseline",
      source,
      set: setOf(set),
    }));
  const baselines: PrognoseSystem[] = [
    ...(isValidation(options) && arms.length === 0
      ? []
      : [...regressionsOf("logistic"), ...(options.cox ? regressionsOf("cox") : [])]),
    ...(options.baseline
      ? [{ name: `baseline:${nameOf(options.baseline)}`, role: "baseline", source: "column" } as const]
      : []),
  ];
  const fitted: PrognoseSystem =
    arms.length + options.pred.length > 0
      ? { name: `baseline:${RISK_MODEL}`, role: "baseline", source: "fitted" }
      : { name: RISK_MODEL, role: "column", source: "fitted" };
  const systems: PrognoseSystem[] = [
    ...arms.map(({ name, variant }): PrognoseSystem => ({ name, role: "model", source: "model", set: setOf(variant) })),
    ...options.pred.map((column): PrognoseSystem => ({ name: nameOf(column), role: "column", source: "given" })),
    ...(options["risk-model"] ? [fitted] : []),
    ...(endpoints.some(({ scored }) => scored) ? baselines : []),
  ];
  const { horizon, origin, start } = options.time;
  return {
    options,
    horizon: horizonOf(horizon),
    origin: origin ?? (start === undefined ? "the start of follow-up" : `the date of "${start}"`),
    endpoints,
    sets,
    systems,
    metric: options.primary?.metric ?? options.metric,
    primary: primaryOf(options, endpoints, systems),
  };
}

function primaryOf(
  { primary }: PrognoseOptions,
  endpoints: Plan["endpoints"],
  systems: readonly PrognoseSystem[],
): Plan["primary"] {
  if (primary === undefined) return undefined;
  const names = endpoints.filter(({ scored }) => scored).map(({ name }) => name);
  const name = primary.endpoint ?? (names.length === 1 ? at(names, 0) : "");
  if (!names.includes(name))
    throw new InputError(
      `primary.endpoint: name an endpoint that has outcomes.${suggestion(name, names)} They are: ${names.join(", ") || "none"}.`,
      ["primary", "endpoint"],
    );
  const pair = primaryPair(primary, systems);
  return pair && { endpoint: endpoints.findIndex((endpoint) => endpoint.name === name), pair };
}
