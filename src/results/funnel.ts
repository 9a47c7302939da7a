import type { Block, Section } from "../core/blocks.ts";

const MOST_GROUPS = 12;

/** Counts, for each group, the rows that are left after each stage. */
export class Funnel {
  readonly #stages: readonly string[];
  readonly #groups = new Map<string | undefined, number[]>();

  constructor(stages: readonly string[]) {
    this.#stages = ["All rows", ...stages];
  }

  /** `leftAt` is the stage that left the row out, if one did. */
  add(group: string | undefined, leftAt = Number.POSITIVE_INFINITY): void {
    const counts = this.#groups.get(group) ?? this.#stages.map(() => 0);
    this.#groups.set(group, counts);
    for (let stage = 0; stage < counts.length && stage <= leftAt; stage++) counts[stage] = (counts[stage] ?? 0) + 1;
  }

  section(notices: readonly string[]): Section {
    const all = [...this.#groups.values()];
    const sum = (groups: readonly number[][]): number[] =>
      this.#stages.map((_, stage) => groups.reduce((total, counts) => total + (counts[stage] ?? 0), 0));
    const named = [...this.#groups].flatMap(([name, counts]) => (name === undefined ? [] : [{ name, counts }]));
    named.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const columns = [...named, { name: named.length > 0 ? "Total" : "Rows", counts: sum(all) }];
    const table = {
      kind: "table",
      title: "Rows left after each stage",
      caption: "excluded.csv names each row that was left out, and why.",
    } as const;
    const funnel: Block =
      named.length <= MOST_GROUPS
        ? {
            ...table,
            head: ["Stage", ...columns.map(({ name }) => name)],
            rows: this.#stages.map((stage, i) => [stage, ...columns.map(({ counts }) => counts[i] ?? 0)]),
          }
        : { ...table, head: ["Group", ...this.#stages], rows: columns.map(({ name, counts }) => [name, ...counts]) };
    const notes: Block = {
      kind: "table",
      title: "Notes on reading the data",
      head: ["Note"],
      rows: notices.map((notice) => [notice]),
    };
    return { title: "Which rows were read", blocks: notices.length > 0 ? [funnel, notes] : [funnel] };
  }
}
