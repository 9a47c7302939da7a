// The report of a replay.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { decimal, percent } from "../../core/estimate.ts";
import type { Evaluation } from "../../core/evaluation.ts";
import type { Arm } from "../../core/item.ts";
import { counted, quoted } from "../../core/words.ts";
import { STOPPING_P } from "../../review/screening.ts";
import { foundPlot, orderMethods } from "./described.ts";
import { featuresOf, wordsOf } from "./features.ts";
import type { ScreenOptions } from "./options.ts";
import { outcomeOf } from "./outcome.ts";
import { Ranking } from "./ranking.ts";
import { replay, replayFigures } from "./replay.ts";
import type { ScreenedRow } from "./types.ts";

export function evaluateReplay(
  all: Iterable<ScreenedRow>,
  arm: Arm,
  { criteria, recall, simulate = "" }: ScreenOptions,
): Evaluation {
  const rows = [...all];
  const features = featuresOf(
    wordsOf(
      rows.map(({ item }) => item.input.text),
      criteria,
    ),
    rows.map(({ arms }) => arms[0]),
  );
  const known = rows.flatMap(({ item }, row) => (item.input.isKnown ? row : []));
  const shown = replay(new Ranking(features, rows.length), known, (row) => outcomeOf(at(rows, row).item) !== "exclude");
  const included = shown.map(({ isIncluded }) => isIncluded);
  const [n, includes] = [included.length, included.filter(Boolean).length];
  if (includes === 0 || includes === n)
    throw new InputError(
      `A replay needs both included and excluded records, and ${quoted(simulate)} has only one kind.`,
    );
  const figures = replayFigures(included, recall);
  const { wss_95, loss, stop_at, recall_at_stop, saving_at_stop } = figures;
  const summary = {
    kind: "table",
    title: "The replay",
    caption:
      "WSS@95 needs hindsight. The saving at the stop is what a reviewer gets. A loss of 0 is the best order, and 0.5 a random one.",
    head: ["Records", "Included", "Stop after", "Recall at the stop", "Saving at the stop", "WSS@95", "Loss"],
    rows: [
      [n, includes, stop_at, decimal(recall_at_stop, 3), percent(saving_at_stop), decimal(wss_95, 3), decimal(loss, 3)],
    ],
  } as const;
  const order = [...known.map((row) => ({ row, isIncluded: true })), ...shown];
  return {
    headlines: [],
    tags: {},
    metrics: Object.entries(figures).map(([metric, value]) => ({
      arm: arm.name,
      metric,
      estimate: { defined: true, value },
      n,
    })),
    found: [
      `A reviewer could have stopped after ${stop_at.toLocaleString("en-US")} of ${counted(n, "record")}, with ${Math.round(recall_at_stop * includes)} of the ${counted(includes, "include")} found.`,
    ],
    figure: foundPlot(
      [{ name: arm.name, included, left: 0 }],
      `The test allows a stop after ${counted(stop_at, "record")}.`,
    )[0],
    verdict: [
      "This is one replay of one review. WSS@95 turns on the last few includes, so another review's will differ.",
    ],
    evidence: [summary],
    summary,
    sections: [],
    items: { title: "", blocks: [] },
    methods: `A finished review of ${counted(rows.length, "record")} was replayed, with each decision revealed only once its record had been shown. ${orderMethods(arm.kind === "encoder" ? arm.model : undefined)} The stopping test was that of Callaghan and Müller-Hansen (2020), for a recall of ${recall} at p < ${STOPPING_P}.`,
    files: [
      {
        name: "order",
        rows: [["id", "included"], ...order.map(({ row, isIncluded }) => [at(rows, row).item.id, Number(isIncluded)])],
      },
    ],
  };
}
