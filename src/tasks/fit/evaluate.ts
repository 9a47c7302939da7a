// The report of a fitted model.
import { at } from "../../core/at.ts";
import type { Cell, ForestBlock, TableBlock } from "../../core/blocks.ts";
import { type Estimate, estimateText, pClause, pText, ratioText } from "../../core/estimate.ts";
import type { Evaluation, Metric } from "../../core/evaluation.ts";
import { grouped } from "../../core/grouped.ts";
import { seededRandom } from "../../core/random.ts";
import { counted, listed } from "../../core/words.ts";
import { Z } from "../../stats/intervals.ts";
import { concordanceIndex } from "../../stats/survival/concordance.ts";
import { correctedIndex } from "../../stats/survival/model-building.ts";
import { EVENT } from "../../stats/survival/outcome.ts";
import { twoSidedP } from "../../stats/tails.ts";
import { lacking } from "../prognose/evaluation/sample.ts";
import { RESEARCH_USE } from "../prognose/report/cards.ts";
import { tableOne } from "../prognose/report/table-one.ts";
import type { Patient } from "../prognose/types.ts";
import type { Fitted } from "./fitted.ts";
import { riskModelOf } from "./model-file.ts";
import type { FitOptions } from "./options.ts";
import { type Design, EVENTS_PER_TERM } from "./terms.ts";

export const COX = "cox";
const MOST_CODES = 10;

const exactly = (value: number | undefined): Estimate =>
  value === undefined ? lacking("There are too few events to test it.") : { defined: true, value };

/** Beyond this log ratio, a whole unit is far more than a variable ever differs by. */
const STEEPEST = 10;

/** A feature's own unit means little, so its ratio is for a standard deviation. */
function ratiosOf({ terms, coefficients, errors, deviations }: Fitted) {
  return terms.map((term, j) => {
    const [beta, error, deviation] = [at(coefficients, j), at(errors, j), at(deviations, j)];
    const isFine = term.level === undefined && deviation < 1 && Math.abs(beta) + Z * error > STEEPEST;
    const step = term.feature ? deviation : isFine ? Number(`1e${Math.floor(Math.log10(deviation))}`) : 1;
    const [value = 1, low, high] = [beta, beta - Z * error, beta + Z * error].map((own) => Math.exp(step * own));
    const amount = [isFine && step, term.variable?.unit].filter(Boolean).join(" ") || "unit";
    const per = term.feature ? "per standard deviation" : (term.level ?? `per ${amount}`);
    return {
      term,
      per,
      place: j,
      ratio: { defined: true, value, low, high } satisfies Estimate,
      p: exactly(twoSidedP(beta / error)),
    };
  });
}

type Ratios = ReturnType<typeof ratiosOf>;

/** For each variable or feature, its terms after any reference level, each with its patients and their events. */
function linesOf({ patients, outcomes }: Design, ratios: Ratios) {
  const tally = (isIn: (patient: Patient) => boolean): string =>
    `${patients.filter((own, i) => isIn(own) && at(outcomes, i).status === EVENT).length}/${patients.filter(isIn).length}`;
  return [...grouped(ratios, ({ term }) => term.variable ?? term).values()].map((own) => {
    const { title, reference } = at(own, 0).term;
    const ofReference = {
      per: reference ?? "",
      tally: tally((patient) => own.every(({ term }) => term.of(patient) === 0)),
      ratio: undefined,
      p: undefined,
    };
    const others = own.map((one) => ({
      ...one,
      tally: tally((patient) => reference === undefined || one.term.of(patient) === 1),
    }));
    return {
      title,
      name: at(own, 0).term.label.replace(reference === undefined ? "" : `: ${at(own, 0).per}`, ""),
      places: own.map(({ place }) => place),
      lines: [...(reference === undefined ? [] : [ofReference]), ...others],
    };
  });
}

function methodsOf(design: Design, fitted: Fitted, all: number, { bootstrap, endpoints = {} }: FitOptions): string {
  const [{ patients, terms, kept, most, endpoint }, chosen] = [design, fitted.terms.length - design.kept];
  const { competing } = endpoints[endpoint] ?? {};
  return [
    `A ${competing ? "cause-specific " : ""}Cox model of ${endpoint} with Efron's rule for ties was fitted to the ${counted(patients.length, "patient")} with complete data, of ${all}; ${fitted.events} had the event${competing ? `, and ${competing} censored` : ""}. Numbers were straight lines.`,
    terms.length - kept > most &&
      `Of ${counted(terms.length - kept, "feature")}, ${chosen} ${chosen === 1 ? "was" : "were"} chosen by a lasso, whose penalty was set by 5-fold cross-validation and allowed at most ${most}${kept === 0 ? " and at least 1" : ""}. The model was then fitted again with no penalty.`,
    "Intervals and p-values of the hazard ratios are Wald's. Proportional hazards were tested by the score test of Grambsch and Therneau, on the Kaplan–Meier time scale.",
    `Harrell's C was corrected for optimism by the .632+ bootstrap, in which each of ${bootstrap} resamples repeated ${terms.length - kept > most ? "the selection and " : ""}the fit. Its interval has the spread of the resamples' values on the patients whom they left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function caveatsOf(design: Design, fitted: Fitted, all: number): string[] {
  const { patients, lacking: needs, dropped, terms, kept, most } = design;
  const perTerm = fitted.events / fitted.terms.length;
  const coded = fitted.terms.filter(({ variable, level, of }) => {
    const values = [...new Set(patients.map(of))];
    return variable && !level && values.every(Number.isInteger) && values.length > 2 && values.length <= MOST_CODES;
  });
  return [
    patients.length < all
      ? `${counted(all - patients.length, "patient")} of ${all} ${all - patients.length === 1 ? "was" : "were"} left out for missing values: ${needs.map(([what, ids]) => `${ids.length} without ${what} (${listed(ids, 5)})`).join("; ")}.`
      : "No patient was left out for missing values.",
    coded.length > 0 &&
      `Each step of ${listed(coded.map(({ label }) => label))} is taken to change the hazard alike. If its numbers are codes, name a reference level for it.`,
    dropped.length > 0 &&
      `These features were not used, as they never vary or some patients lack them: ${listed(dropped)}.`,
    perTerm < EVENTS_PER_TERM &&
      `There are too few events for a stable model: ${fitted.events}, for ${counted(fitted.terms.length, "term")} (${listed(fitted.terms.map(({ label }) => label))}). Each should have ${EVENTS_PER_TERM}.`,
    terms.length - kept > most &&
      (fitted.terms.length > kept
        ? "The features were chosen on these patients, so their hazard ratios and p-values look better than they are. The corrected C-index allows for that."
        : `None of the ${terms.length - kept} features adds to the variables under cross-validation.`),
  ].flatMap((sentence) => sentence || []);
}

export function evaluate(
  all: readonly Patient[],
  design: Design,
  fitted: Fitted,
  options: FitOptions,
  seed: number,
): Evaluation {
  const { endpoint, outcomes } = design;
  const competing = options.endpoints?.[endpoint]?.competing;
  const [ratios, n] = [ratiosOf(fitted), outcomes.length];
  const groups = linesOf(design, ratios).map((own) => ({
    ...own,
    proportional: exactly(fitted.proportional(own.places)),
  }));
  const [apparent, overall] = [
    concordanceIndex(outcomes, fitted.scores),
    exactly(fitted.proportional([...fitted.terms.keys()])),
  ];
  const corrected = apparent.defined
    ? correctedIndex(design, apparent.value, options.bootstrap, seededRandom("optimism", seed))
    : apparent;
  const row = (metric: string, estimate: Estimate, more: Partial<Metric> = {}): Metric => ({
    arm: COX,
    endpoint,
    metric,
    estimate,
    n,
    ...more,
  });
  const table: TableBlock = {
    kind: "table",
    title: `Multivariable ${competing ? "cause-specific " : ""}Cox model of ${endpoint}`,
    caption: `In ${counted(n, "patient")} with ${counted(fitted.events, "event")}${competing ? `, where ${competing} competes` : ""}. The last column tests proportional hazards; for the whole model, ${pClause(overall)}.`,
    head: ["Variable", "", "Events/patients", "Hazard ratio (95% CI)", "p", "Proportional hazards, p"],
    rows: groups.flatMap(({ title, lines, proportional }) =>
      lines.map(({ per, tally, ratio, p }, i): Cell[] => [
        i === 0 ? title : "",
        per,
        tally,
        ratio ? ratioText(ratio) : "1 (reference)",
        p ? pText(p) : "",
        i === 0 ? pText(proportional) : "",
      ]),
    ),
  };
  const forest: ForestBlock = {
    kind: "forest",
    name: `forest-${endpoint}`,
    title: `Hazard ratios for ${endpoint}`,
    caption: "Each is adjusted for all the others, and has its 95% interval.",
    rows: groups.flatMap(({ title, lines }) =>
      lines.map(({ per, ratio }, i) => ({ heading: i === 0 ? title : "", label: per, ratio })),
    ),
  };
  const discrimination: TableBlock = {
    kind: "table",
    title: "Discrimination in the patients of the fit",
    head: ["Harrell's C", "Estimate (95% CI)"],
    rows: [
      ["Apparent", apparent],
      ["Corrected for optimism", corrected],
    ],
  };
  const changing = groups.flatMap(({ name, proportional }) =>
    proportional.defined && proportional.value < 0.05 ? name : [],
  );
  const described = all.map(({ group, input }) => ({ group, values: input.values }));
  const model = riskModelOf(design, fitted, options);
  return {
    headlines: [],
    tags: {},
    metrics: [
      ...ratios.flatMap(({ term: { label, reference }, per, ratio, p }) => [
        row("hazard_ratio", ratio, {
          label,
          note: reference === undefined ? `It is ${per}.` : `Against ${reference}.`,
        }),
        row("hazard_ratio_p", p, { label }),
      ]),
      ...groups.map(({ name, proportional }) => row("proportional_hazards_p", proportional, { label: name })),
      row("proportional_hazards_p", overall),
      row("c_index", corrected, { note: "Corrected for optimism." }),
      row("apparent_c_index", apparent),
      ...Object.entries({ patients: n, events: fitted.events, left_out: all.length - n }).map(([metric, count]) =>
        row(metric, exactly(count)),
      ),
      ...design.lacking.map(([label, ids]) => row("left_out", exactly(ids.length), { label })),
    ],
    found: [
      `A Cox model of ${endpoint} in ${counted(n, "patient")}, with ${counted(fitted.events, "event")}, has a C-index of ${estimateText(corrected)} after correction for optimism. Before it, that is ${estimateText(apparent)}.`,
    ],
    figure: forest,
    verdict: [
      ...(corrected.defined && (corrected.low ?? 0) <= 0.5
        ? ["The model is not shown to predict better than chance: its C-index may be as low as 0.5."]
        : []),
      ...caveatsOf(design, fitted, all.length),
      ...(changing.length > 0
        ? [`The hazard ratio of ${listed(changing)} changes over time, and is only an average.`]
        : []),
      "model.json holds the model. Only another cohort shows whether it holds elsewhere: “Validate” in the app, or coldread score --risk-model.",
      RESEARCH_USE,
    ],
    evidence: [tableOne(options.variables, described), table, discrimination],
    summary: table,
    sections: [],
    items: { title: "", blocks: [] },
    methods: methodsOf(design, fitted, all.length, options),
    files: [{ name: "model", ending: "json", parts: [`${JSON.stringify(model, null, 2)}\n`] }],
  };
}
