// The report of a review that people are screening.
import { decimal, estimateText, pText } from "../../core/estimate.ts";
import type { Evaluation, Metric } from "../../core/evaluation.ts";
import { counted, listed } from "../../core/words.ts";
import { DECISION } from "../../fields/decision.ts";
import type { People } from "../../review/people.ts";
import { decisionsOf, isKept, STOPPING_P, stoppingOf, stoppingWords } from "../../review/screening.ts";
import { agreementTable, expertName, expertsAgreement } from "../../scoring/agreement.ts";
import type { Flow } from "../task.ts";
import { risOf } from "./citation.ts";
import { foundPlot, orderMethods } from "./described.ts";
import type { ScreenOptions } from "./options.ts";
import { outcomeOf } from "./outcome.ts";
import { countsOf, prismaDiagram } from "./prisma.ts";
import { idsToScreen, type ScreenedRow } from "./types.ts";

type Item = ScreenedRow["item"];

function reviewersOf(items: readonly Item[], people: People, { recall }: ScreenOptions) {
  const open = idsToScreen(items);
  return people.experts.map((name) => {
    const decisions = decisionsOf(people, name).filter(({ id }) => open.has(id));
    return { name, decisions, ...stoppingOf(decisions, open, people.frame, recall) };
  });
}

type Reviewer = ReturnType<typeof reviewersOf>[number];

function methodsOf(
  items: readonly Item[],
  flow: Flow,
  reviewers: readonly Reviewer[],
  agreement: readonly Metric[],
  options: ScreenOptions,
  encoder: string | undefined,
): string {
  const { identified, duplicates, removed, screened, unscreened, included, maybe, conflicts } = countsOf(items, flow);
  const settled = items.filter(({ gold }) => gold?.standings.get(DECISION.name)?.settlements.length).length;
  const [kappa, other] = agreement.filter(({ metric, estimate }) => metric === "kappa" && estimate.defined);
  const isDone = reviewers.length > 0 && reviewers.every(({ mayStop }) => mayStop);
  const figures = (count: number): string => count.toLocaleString("en-US");
  const known = items.filter(({ input }) => input.isKnown).length;
  return [
    `The search gave ${counted(identified, "record")} from ${counted(flow.sources.length, "export")}.`,
    options.data.duplicates === "drop" &&
      `We removed ${counted(duplicates, "duplicate")} by DOI, PMID, title and citation${removed > 0 ? `, and ${counted(removed, "other record")}` : ""}.`,
    orderMethods(encoder),
    known > 0 &&
      `It also learnt from ${counted(known, "paper")} known to be included, which did not count in the stopping test.`,
    reviewers.length > 0 &&
      `${counted(reviewers.length, "reviewer")} screened ${listed(reviewers.map(({ decisions }) => figures(decisions.length)))} titles and abstracts${reviewers.length > 1 ? ", each in their own order and without sight of the others' decisions" : ""}.`,
    kappa &&
      !other &&
      `On the ${counted(kappa.n, "record")} that both screened, Cohen's kappa was ${estimateText(kappa.estimate)}.`,
    settled + conflicts > 0 &&
      `Of ${counted(settled + conflicts, "conflict")}, ${settled} ${settled === 1 ? "was" : "were"} settled.`,
    isDone &&
      unscreened > 0 &&
      `Screening went on until the hypergeometric test of Callaghan and Müller-Hansen (2020) rejected a recall under ${decimal(options.recall, 3).replace(/0$/, "")} at p < ${STOPPING_P}${reviewers.length > 1 ? " for each reviewer" : ""}.`,
    !isDone && unscreened > 0 && "Screening is not finished: the stopping test has not been met.",
    `In all, ${counted(screened, "record")} ${screened === 1 ? "was" : "were"} screened, ${figures(included + maybe)} went on to the full text, and ${figures(unscreened)} ${unscreened === 1 ? "was" : "were"} not screened.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function evaluate(
  rows: Iterable<ScreenedRow>,
  people: People,
  flow: Flow,
  options: ScreenOptions,
  encoder: string | undefined,
): Evaluation {
  const items = Array.from(rows, ({ item }) => item);
  const [counts, reviewers] = [countsOf(items, flow), reviewersOf(items, people, options)];
  const agreement = expertsAgreement(
    items.map(({ gold }) => ({ gold })),
    DECISION,
    people.experts,
  );
  const metricsOf = (arm: string, n: number, values: Record<string, number>): Metric[] =>
    Object.entries(values).map(([metric, value]) => ({ arm, metric, estimate: { defined: true, value }, n }));
  const kept = items.filter((item) => ["include", "maybe"].includes(outcomeOf(item)));
  const once = items.filter(({ gold }) => gold?.standings.get(DECISION.name)?.blind.length === 1).length;
  const outside = reviewers.filter(({ decisions, included }) => decisions.length > included.length);
  const summary = {
    kind: "table",
    title: "Each reviewer",
    head: ["Reviewer", "Screened", "Include or maybe", "Left", "Stopping test, p", "Can stop"],
    rows: reviewers.map(({ name, decisions, left, p, mayStop }) => [
      name,
      decisions.length,
      decisions.filter(isKept).length,
      left,
      pText({ defined: true, value: p }),
      mayStop ? "yes" : "no",
    ]),
  } as const;
  return {
    headlines: [],
    tags: {},
    metrics: [
      ...metricsOf("records", counts.identified, counts),
      ...reviewers.flatMap(({ name, decisions, p, included }) =>
        metricsOf(expertName(name), included.length, {
          screened: decisions.length,
          found: decisions.filter(isKept).length,
          stopping_p: p,
        }),
      ),
      ...agreement,
    ],
    found: [
      `Of ${counted(items.length, "record")}, ${counts.screened.toLocaleString("en-US")} ${counts.screened === 1 ? "has" : "have"} been screened, and ${kept.length} go on to the full text.`,
      `The exports had ${counted(counts.identified, "record")}, with ${counted(counts.duplicates, "duplicate")}. ${kept.length > 0 ? "included.ris has the includes and the maybes." : ""}`.trim(),
    ],
    figure: prismaDiagram(items, flow),
    verdict: [
      ...(reviewers.length > 0
        ? reviewers.map((own) => `${own.name}: ${stoppingWords(own, options.recall)}`)
        : ["Nobody has screened yet. Start under “Screen” in the app, or with coldread sheet --next 100."]),
      ...outside.map(
        ({ name, decisions, included }) =>
          `${counted(decisions.length - included.length, "decision")} of ${name} came from no batch of this review. The order learns from those, and the stopping test leaves them out.`,
      ),
      ...(counts.removed > 0
        ? [
            `${counted(counts.removed, "record")} that nobody is shown, such as any with neither title nor abstract, may need looking up. excluded.csv has each with its reason.`,
          ]
        : []),
      ...(reviewers.length > 1 && once > 0
        ? [`${counted(once, "record")} had only one reviewer, whose decision stands.`]
        : []),
    ],
    evidence: [summary, ...foundPlot(reviewers), ...agreementTable(agreement)],
    summary,
    sections: [
      { title: "The criteria", blocks: [{ kind: "verbatim", title: "As they were given", text: options.criteria }] },
    ],
    items: { title: "", blocks: [] },
    methods: methodsOf(items, flow, reviewers, agreement, options, encoder),
    files:
      kept.length > 0
        ? [
            {
              name: "included",
              ending: "ris",
              parts: kept.map((item) => risOf(item.input, outcomeOf(item) === "maybe" ? "Screened as: maybe" : "")),
            },
          ]
        : [],
  };
}
