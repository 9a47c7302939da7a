import { at } from "../core/at.ts";
import {
  type Block,
  type Cell,
  decimal,
  type Estimate,
  type Evaluation,
  type Headline,
  type HeatMapBlock,
  type Metric,
  type Sampled,
  type Section,
  type TableBlock,
} from "../core/evaluation.ts";
import type { Arm } from "../core/item.ts";
import { counted } from "../core/words.ts";
import { differenceOf, meanOf } from "../stats/bootstrap.ts";
import { differenceInterval } from "../stats/differences.ts";
import { FEWEST_FOR_BOOTSTRAP, percentileInterval } from "../stats/intervals.ts";
import type { Cost, Costs } from "./costs.ts";

/** One data set's results. */
export interface BenchmarkPart {
  readonly name: string;
  readonly tags: Readonly<Record<string, string>> | undefined;
  readonly arms: readonly Arm[];
  readonly evaluation: Evaluation;
  readonly costs: Costs;
}

/** The data sets that have one headline score. */
interface Pool {
  readonly metric: string;
  readonly title: string;
  readonly members: readonly (BenchmarkPart & Headline)[];
}

type Row = Metric & { readonly dataset: string };

/** Stands in `metrics.csv` for the data set of a mean. */
const MEAN = "(mean)";

/** What the data sets say together, and what each technique gains over `direct` at what cost. */
export function benchmarkOf(parts: readonly BenchmarkPart[]): {
  sections: Section[];
  metrics: Row[];
  means: TableBlock | undefined;
} {
  const headlines = parts.flatMap((part) => part.evaluation.headlines.map((headline) => ({ ...part, ...headline })));
  const pools = [...new Map(headlines.map(({ metric, title }) => [metric, title]))].map(
    ([metric, title]): Pool => ({ metric, title, members: headlines.filter((member) => member.metric === metric) }),
  );
  const metrics: Row[] = [];
  const several = new Set(headlines.map(({ name }) => name)).size > 1;
  const means = several ? meansTable(pools, metrics) : undefined;
  const sections = [
    { title: "Means over the data sets", blocks: means ? [means] : [] },
    { title: "Each data set", blocks: several ? pools.map(breakdown) : [] },
    { title: "Means by tag", blocks: several ? pools.flatMap((pool) => tagTables(pool, metrics)) : [] },
    { title: "What each technique gains, and costs", blocks: gainTables(pools, several, metrics) },
  ];
  return { sections, metrics, means };
}

/** The arms first, and then the baselines. */
function systemsOf(pools: readonly Pool[]): string[] {
  const names = new Set(pools.flatMap(({ members }) => members.flatMap(({ scores }) => [...scores.keys()])));
  return [...names].sort((a, b) => Number(a.startsWith("baseline:")) - Number(b.startsWith("baseline:")));
}

/** Each data set counts alike. An arm that one of them lacks has no mean, since it would not be of the same things. */
function meanScore({ members }: Pool, arm: string): Sampled | undefined {
  const scores = members.flatMap(({ scores }) => scores.get(arm) ?? []);
  return scores.length === members.length ? meanOf(scores) : undefined;
}

const itemsOf = ({ members }: Pool): number => members.reduce((sum, { n }) => sum + n, 0);
const isSmall = ({ members }: Pool): boolean => members.some(({ n }) => n < FEWEST_FOR_BOOTSTRAP);
const SMALL = `With under ${FEWEST_FOR_BOOTSTRAP} scored items in a data set, intervals are likely too narrow.`;

function noteOf(pool: Pool): string {
  return `The mean over ${pool.members.map(({ name }) => name).join(", ")}.${isSmall(pool) ? ` ${SMALL}` : ""}`;
}

function meanCell(pool: Pool, arm: string, metrics: Row[], group?: string): Cell {
  const mean = meanScore(pool, arm);
  if (mean === undefined) return "–";
  const [{ metric }, n] = [pool, itemsOf(pool)];
  const estimate = percentileInterval(mean, { items: n, floor: metric === "kappa" ? -1 : 0 });
  metrics.push({ dataset: MEAN, arm, group, metric, estimate, n, note: noteOf(pool) });
  return estimate;
}

function meansTable(pools: readonly Pool[], metrics: Row[]): TableBlock {
  return {
    kind: "table",
    title: "Each arm's mean score, with 95% intervals",
    caption:
      "Each data set counts alike, and the intervals resample the items within each. A dash means that the arm didn't " +
      `run on all of a column's data sets.${pools.some(isSmall) ? ` ${SMALL}` : ""}`,
    head: ["Arm", ...pools.map(({ title, members }) => `${title} (${counted(members.length, "set")})`)],
    rows: systemsOf(pools).map((arm) => [arm, ...pools.map((pool) => meanCell(pool, arm, metrics))]),
  };
}

function breakdown(pool: Pool): HeatMapBlock {
  const rows = systemsOf([pool]);
  return {
    kind: "heat-map",
    name: `by-data-set-${pool.metric}`,
    title: pool.title,
    caption: "Darker is higher. Each data set's own section has the intervals.",
    rows,
    columns: pool.members.map(({ name }) => name),
    cells: rows.map((arm) =>
      pool.members.map(({ scores }) => {
        const value = scores.get(arm)?.value ?? Number.NaN;
        return Number.isNaN(value) ? undefined : { shade: Math.max(0, value), text: decimal(value) };
      }),
    ),
  };
}

/** A table for each tag that tells the pool's data sets apart. */
function tagTables(pool: Pool, metrics: Row[]): TableBlock[] {
  const tagsOf = ({ evaluation, tags }: BenchmarkPart): Map<string, string> =>
    new Map(Object.entries({ ...evaluation.tags, ...tags }));
  return [...new Set(pool.members.flatMap((member) => [...tagsOf(member).keys()]))].flatMap((tag) => {
    const tagOf = (member: BenchmarkPart): string => tagsOf(member).get(tag) ?? "(no tag)";
    const columns = [...new Set(pool.members.map(tagOf))].map((value) => ({
      ...pool,
      value,
      members: pool.members.filter((member) => tagOf(member) === value),
    }));
    const rows = systemsOf([pool]).map((arm) => [
      arm,
      ...columns.map((column) => meanCell(column, arm, metrics, `${tag}=${column.value}`)),
    ]);
    const head = ["Arm", ...columns.map(({ value, members }) => `${value} (${counted(members.length, "set")})`)];
    return columns.length > 1 ? [{ kind: "table", title: `${pool.title}, by ${tag}`, head, rows }] : [];
  });
}

/** A table for each set of data sets, with a column for each of their scores. */
function gainTables(pools: readonly Pool[], several: boolean, metrics: Row[]): Block[] {
  const namesOf = ({ members }: Pool): string => members.map(({ name }) => name).join(", ");
  const tables = [...new Set(pools.map(namesOf))].flatMap((names): Block[] => {
    const own = pools.filter((pool) => namesOf(pool) === names);
    const { members } = at(own, 0);
    const arms = at(members, 0).arms.filter(({ name, kind }) => kind === "language" && meanScore(at(own, 0), name));
    const directOf = ({ model, variant }: Arm): Arm | undefined =>
      arms.find((other) => other.method === "direct" && other.model === model && other.variant === variant);
    const compared = arms.filter((arm) =>
      arms.some((other) => other.method !== "direct" && directOf(other) && directOf(other) === directOf(arm)),
    );

    function gain(pool: Pool, arm: string, versus: string): Cell {
      const [a, b] = [meanScore(pool, arm), meanScore(pool, versus)];
      if (a === undefined || b === undefined || arm === versus) return "–";
      const full = differenceInterval(differenceOf(a, b), pool.metric === "kappa" ? 2 : 1);
      const estimate: Estimate =
        isSmall(pool) && full.defined
          ? { defined: true, value: full.value, note: "Too few items for an interval." }
          : full;
      if (several)
        metrics.push({
          dataset: MEAN,
          arm,
          versus,
          metric: `${pool.metric}_difference`,
          estimate,
          n: itemsOf(pool),
          note: noteOf(pool),
        });
      return estimate;
    }
    const cost = (arm: string, part: keyof Cost): number =>
      members.reduce((sum, { costs }) => sum + costs.perItem(arm)[part], 0) / members.length;
    const rows = compared.map((arm): Cell[] => {
      const direct = directOf(arm)?.name ?? "";
      const seconds = cost(arm.name, "seconds");
      return [
        arm.name,
        ...own.map((pool) => gain(pool, arm.name, direct)),
        Math.round(cost(arm.name, "read")),
        Math.round(cost(arm.name, "written")),
        `${seconds.toFixed(1)} s (${(seconds / cost(direct, "seconds")).toFixed(1)}×)`,
      ];
    });
    const head = [
      "Arm",
      ...own.map(({ title }) => `Gain: ${title}`),
      "Prompt tokens",
      "Answer tokens",
      "Time (× direct)",
    ];
    return rows.length > 0
      ? [{ kind: "table", title: several ? `The mean over ${names}` : "Against direct", head, rows }]
      : [];
  });
  const text =
    "A gain is an arm's score minus that of the same model under direct. Its 95% interval is paired, and is not adjusted " +
    `for the number of arms; there is none with under ${FEWEST_FOR_BOOTSTRAP} scored items in a data set. Costs are means for one item, and each prompt's tokens are counted whole.`;
  return tables.length > 0 ? [{ kind: "text", text }, ...tables] : [];
}
