import { at } from "../../../core/at.ts";
import type { BarsBlock } from "../../../core/blocks.ts";
import { percent } from "../../../core/estimate.ts";
import { clipped, counted, fold, listed, oneLine, quoted } from "../../../core/words.ts";
import { contenders } from "../../../scoring/comparison.ts";
import type { CodedSpans, Design } from "../evaluation/coded-spans.ts";
import type { PredictedRow } from "../types.ts";

/** A term that first comes after so many others is not among the commonest. */
const KEPT_TERMS = 50_000;
const [MOST_BARS, MOST_NAMED] = [15, 3];

/** Counts the texts in which each arm marked each term. */
export class CommonestTerms {
  readonly #design: Design;
  readonly #counts: ReadonlyMap<number, Map<string, { term: string; type: string; texts: number }>>;
  #texts = 0;

  constructor(design: Design) {
    this.#design = design;
    this.#counts = new Map(contenders(design).map((i) => [i, new Map()]));
  }

  add({ item, arms }: PredictedRow): void {
    this.#texts += 1;
    const points = [...item.input.text];
    for (const [i, counts] of this.#counts) {
      const said = at(arms, i);
      const terms = (said.status === "ok" ? said.entities : []).map(({ start, end, type }) => ({
        term: oneLine(points.slice(start, end).join("")),
        type,
      }));
      for (const [key, own] of new Map(terms.map((own) => [`${own.type} ${fold(own.term)}`, own]))) {
        const known = counts.get(key);
        if (known) known.texts += 1;
        else if (counts.size < KEPT_TERMS) counts.set(key, { ...own, texts: 1 });
      }
    }
  }

  found(system: number, coded: CodedSpans): { sentences: string[]; figure: BarsBlock | undefined } {
    const { systems, types } = this.#design;
    const [name, counts] = [at(systems, system).name, at(coded.found, system)];
    const commonest = [...(this.#counts.get(system)?.values() ?? [])]
      .sort((a, b) => b.texts - a.texts)
      .slice(0, MOST_BARS);
    const total = counts.reduce((sum, count) => sum + count, 0);
    const byType = types.map((type, i) => ({ type, count: at(counts, i) })).sort((a, b) => b.count - a.count);
    const kinds =
      types.length > 1
        ? `: ${listed(
            byType.map(({ type, count }) => `${count} of type ${type}`),
            5,
          )}`
        : ` of type ${types.join()}`;
    const named = commonest
      .slice(0, MOST_NAMED)
      .map(({ term, texts }) => `${quoted(term)} (${percent(texts / this.#texts)})`);
    const sentences = [
      `In ${counted(this.#texts, "text")}, ${name} marked ${counted(total, "entity", "entities")}${kinds}.`,
    ];
    if (total === 0) return { sentences, figure: undefined };
    const figure: BarsBlock = {
      kind: "bars",
      name: "commonest-terms",
      title: `The terms that ${name} marked in the most texts`,
      caption: "Each spelling counts by itself, whatever its case.",
      axis: `Share of ${counted(this.#texts, "text")}`,
      percent: true,
      bars: commonest.map(({ term, type, texts }) => ({
        label: types.length > 1 ? `${clipped(term, 26)} (${type})` : term,
        estimate: { defined: true, value: texts / this.#texts },
        series: types.indexOf(type),
      })),
    };
    const caveat = `The terms in the most texts are ${named.join(", ")}. These counts are the model's own, with its errors, and should not be quoted as how often anything occurs.`;
    return { sentences: [...sentences, caveat], figure };
  }
}
