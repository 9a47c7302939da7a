import { runsOf, wordsOf } from "../../core/units.ts";

/** The texts that a study scores. Knows them again whatever their case, marks and spacing, and however they are cut up. */
export class ScoredTexts {
  readonly #runs = new Set<string>();
  /** Each text's words, under its first run. */
  readonly #byOpening = new Map<string, string[]>();

  add(text: string): void {
    const words = wordsOf(text);
    const runs = runsOf(words);
    for (const run of runs) this.#runs.add(run);
    const [opening = words.join(" ")] = runs;
    this.#byOpening.set(opening, [...(this.#byOpening.get(opening) ?? []), words.join(" ")]);
  }

  /** Whether a text holds one of them, or is all but wholly made of them. */
  overlaps(text: string): boolean {
    const words = wordsOf(text);
    const [runs, all] = [[...runsOf(words)], words.join(" ")];
    if (runs.length === 0) return this.#byOpening.has(all);
    const holds = runs.some((run) => this.#byOpening.get(run)?.some((scored) => all.includes(scored)));
    return holds || runs.filter((run) => this.#runs.has(run)).length >= 0.9 * runs.length;
  }
}
