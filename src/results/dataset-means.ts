import { at } from "../core/at.ts";
import type { Block, Cell, HeatMapBlock, Section, TableBlock } from "../core/blocks.ts";
import { decimal } from "../core/estimate.ts";
import type { Evaluation, Headline, Metric } from "../core/evaluation.ts";
import type { Arm } from "../core/item.ts";
import { counted } from "../core/words.ts";
import { meanOf, type Score } from "../stats/bootstrap.ts";
import { differenceInterval, differenceOf } from "../stats/differences.ts";
import { scoreInterval } from "../stats/intervals.ts";
import type { Cost } from "./costs.ts";

/** One data set's results. */
export interface DatasetResults {
  readonly name: string;
  readonly tags: Readonly<Record<string, string>> | undefined;
  readonly arms: readonly Arm[];
  readonly evaluation: Evaluation;
  readonly costs: ReadonlyMap<string, Cost>;
}

/** The data sets that have one headline score. */
interface ScoreGroup extends Pick<Headline, "metric" | "title"> {
  readonly members: readonly (DatasetResults & Headline)[];
}

type MeanMetric = Metric & { readonly dataset: string };

/** Stands in `metrics.csv` for the data set of a mean. */
const MEAN = "(mean)";

/** What the data sets say together, and what each technique gains over `direct` at what cost. */
export function datasetMeans(parts: readonly DatasetResults[]): {
  sections: Section[];
  metrics: MeanMetric[];
  means: TableBlock | undefined;
} {
  const headlines = parts.flatMap((part) => part.evaluation.headlines.map((headline) => ({ ...part, ...headline })));
  const oneOfEach = new Map(headlines.map((headline) => [headline.metric, headline])).values();
  const groups = [...oneOfEach].map(({ metric, title }): ScoreGroup => {
    return { metric, title, members: headlines.filter((member) => member.metric === metric) };
  });
  const metrics: MeanMetric[] = [];
  const several = new Set(headlines.map(({ name }) => name)).size > 1;
  const means = several ? meansTable(groups, metrics) : undefined;
  const sections = [
    { title: "Means over the data sets", blocks: means ? [means] : [] },
    { title: "Each data set", blocks: several ? groups.map(breakdown) : [] },
    { title: "Means by tag", blocks: several ? groups.flatMap((scored) => tagTables(scored, metrics)) : [] },
    { title: "What each technique gains, and costs", blocks: gainTables(groups, several, metrics) },
  ];
  return { sections, metrics, means };
}

/** The arms first, and then the baselines. */
function systemsOf(groups: readonly ScoreGroup[]): string[] {
  const names = new Set(groups.flatMap(({ members }) => members.flatMap(({ scores }) => [...scores.keys()])));
  return [...names].sort((a, b) => Number(a.startsWith("baseline:")) - Number(b.startsWith("baseline:")));
}

/** Each data set counts alike. An arm that one of them lacks has no mean, since it would not be of the same things. */
function meanScore({ members }: ScoreGroup, arm: string): Score | undefined {
  const scores = members.flatMap(({ scores }) => (scores.get(arm) as Score | undefined) ?? []);
  return scores.length === members.length ? meanOf(scores, "separate") : undefined;
}

const itemsOf = ({ members }: ScoreGroup): number => members.reduce((sum, { n }) => sum + n, 0);

function noteOf(scored: ScoreGroup): string {
  return `The mean over ${scored.members.map(({ name }) => name).join(", ")}.`;
}

function meanCell(scored: ScoreGroup, arm: string, metrics: MeanMetric[], group?: string): Cell {
  const mean = meanScore(scored, arm);
  if (mean === undefined) return "–";
  const { metric } = scored;
  const n = itemsOf(scored);
  const estimate = scoreInterval(mean, "Its score is undefined in one of the data sets.");
  metrics.push({ dataset: MEAN, arm, group, metric, estimate, n, note: noteOf(scored) });
  return estimate;
}

function meansTable(groups: readonly ScoreGroup[], metrics: MeanMetric[]): TableBlock {
  return {
    kind: "table",
    title: "Each model's mean score, with 95% intervals",
    caption:
      "Each data set counts alike, and the intervals allow for the sample of items within each. A dash means that " +
      "the model didn't run on all of a column's data sets.",
    head: ["Model", ...groups.map(({ title, members }) => `${title} (${counted(members.length, "set")})`)],
    rows: systemsOf(groups).map((arm) => [arm, ...groups.map((scored) => meanCell(scored, arm, metrics))]),
  };
}

function breakdown(scored: ScoreGroup): HeatMapBlock {
  const rows = systemsOf([scored]);
  return {
    kind: "heat-map",
    name: `by-data-set-${scored.metric}`,
    title: scored.title,
    caption: "Darker is higher. Each data set's own section has the intervals.",
    rows,
    columns: scored.members.map(({ name }) => name),
    cells: rows.map((arm) =>
      scored.members.map(({ scores }) => {
        const value = scores.get(arm)?.value ?? Number.NaN;
        return Number.isNaN(value) ? undefined : { shade: Math.max(0, value), text: decimal(value) };
      }),
    ),
  };
}

/** A table for each tag that tells the group's data sets apart. */
function tagTables(scored: ScoreGroup, metrics: MeanMetric[]): TableBlock[] {
  const tagsOf = ({ evaluation, tags }: DatasetResults): Map<string, string> =>
    new Map(Object.entries({ ...evaluation.tags, ...tags }));
  return [...new Set(scored.members.flatMap((member) => [...tagsOf(member).keys()]))].flatMap((tag) => {
    const tagOf = (member: DatasetResults): string => tagsOf(member).get(tag) ?? "(no tag)";
    const columns = [...new Set(scored.members.map(tagOf))].map((value) => ({
      ...scored,
      value,
      members: scored.members.filter((member) => tagOf(member) === value),
    }));
    const rows = systemsOf([scored]).map((arm) => [
      arm,
      ...columns.map((column) => meanCell(column, arm, metrics, `${tag}=${column.value}`)),
    ]);
    const head = ["Model", ...columns.map(({ value, members }) => `${value} (${counted(members.length, "set")})`)];
    return columns.length > 1 ? [{ kind: "table", title: `${scored.title}, by ${tag}`, head, rows }] : [];
  });
}

/** A table for each set of data sets, with a column for each of their scores. */
function gainTables(groups: readonly ScoreGroup[], several: boolean, metrics: MeanMetric[]): Block[] {
  const namesOf = ({ members }: ScoreGroup): string => members.map(({ name }) => name).join(", ");
  const tables = [...new Set(groups.map(namesOf))].flatMap((names): Block[] => {
    const own = groups.filter((scored) => namesOf(scored) === names);
    const { members } = at(own, 0);
    const arms = at(members, 0).arms.filter(({ name, kind }) => kind === "language" && meanScore(at(own, 0), name));
    const directOf = ({ model, variant, wording }: Arm): Arm | undefined =>
      arms.find(
        (other) =>
          other.method === "direct" && other.model === model && other.variant === variant && other.wording === wording,
      );
    const rivalled = new Set(arms.filter((arm) => arm !== directOf(arm)).flatMap((arm) => directOf(arm) ?? []));
    const compared = arms.filter((arm) => rivalled.has(directOf(arm) ?? arm));

    function gain(scored: ScoreGroup, arm: string, versus: string): Cell {
      const [a, b] = [meanScore(scored, arm), meanScore(scored, versus)];
      if (a === undefined || b === undefined || arm === versus) return "–";
      const estimate = differenceInterval(differenceOf(a, b));
      const about = { dataset: MEAN, arm, versus, metric: `${scored.metric}_difference` };
      if (several) metrics.push({ ...about, estimate, n: itemsOf(scored), note: noteOf(scored) });
      return estimate;
    }
    const cost = (arm: string, part: keyof Cost): number =>
      members.reduce((sum, { costs }) => sum + (costs.get(arm)?.[part] ?? 0), 0) / members.length;
    const rows = compared.map((arm): Cell[] => {
      const direct = directOf(arm)?.name ?? "";
      const seconds = cost(arm.name, "seconds");
      return [
        arm.name,
        ...own.map((scored) => gain(scored, arm.name, direct)),
        Math.round(cost(arm.name, "read")),
        Math.round(cost(arm.name, "written")),
        `${seconds.toFixed(1)} s (${(seconds / cost(direct, "seconds")).toFixed(1)}×)`,
      ];
    });
    const head = [
      "Model",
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
    "A gain is a model's score minus that of the same model under direct. Its 95% interval is paired, and is not adjusted " +
    "for the number of models. Costs are means for one item, and each prompt's tokens are counted whole.";
  return tables.length > 0 ? [{ kind: "text", text }, ...tables] : [];
}
