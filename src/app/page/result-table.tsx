import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Results } from "../overview.ts";
import type { Query, TablePage, TableRow } from "../result-table.ts";
import { Answer, ItemDialog } from "./item-dialog.tsx";
import { Empty, Fault, type Options, Select, TextField, Wide } from "./parts.tsx";
import type { TableProps } from "./props.ts";
import { useCall } from "./server.ts";
import { counted } from "./words.ts";

const FIRST: Query = { search: "", only: "all", sort: "file", descending: false, page: 0 };

function Filters({
  query,
  onChange,
  results,
  page: { values, hasDoubts },
}: {
  query: Query;
  onChange(changes: Partial<Query>): void;
  results: Results;
  page: TablePage;
}): VNode {
  const { columns, questions, reference } = results;
  const kinds: Options = [
    ["all", "All items"],
    ...(reference === "Expert"
      ? ([
          ["differing", "Where the expert disagrees"],
          ["labelled", "Labelled by an expert"],
        ] as const)
      : []),
    ...(hasDoubts ? ([["doubtful", "With a value to check"]] as const) : []),
    ...(questions.length > 0 ? ([["corrected", "Corrected"]] as const) : []),
    ["unanswered", "With no answer"],
  ];
  const answers = values.flatMap((own, column) =>
    own.map(
      (value) =>
        [JSON.stringify([column, value]), columns.length > 1 ? `${columns[column]}: ${value}` : value] as const,
    ),
  );
  return (
    <div class="row">
      <TextField label="Search the texts" value={query.search} onChange={(search) => onChange({ search })} />
      <Select
        label="Show"
        options={kinds}
        value={query.only}
        onChange={(only) => onChange({ only: only as Query["only"] })}
      />
      <Select
        label="The model's answer"
        options={[["", "Any"], ...answers]}
        value={query.answer ? JSON.stringify(query.answer) : ""}
        onChange={(answer) => onChange({ answer: answer ? JSON.parse(answer) : undefined })}
      />
    </div>
  );
}

export function ResultTable(props: TableProps): VNode {
  const { study, results, isTrial } = props;
  const [query, setQuery] = useState(FIRST);
  const [opened, setOpened] = useState<string>();
  const { value: page, fault, again } = useCall("rows", { study, isTrial, query }, { version: results.version });
  if (page === undefined) return fault ? <Fault>{fault}</Fault> : <p class="quiet">Reading the results…</p>;
  const change = (changes: Partial<Query>): void => setQuery({ ...query, page: 0, ...changes });
  const hasScores = page.rows.some(({ score }) => score !== undefined);

  const sortable = (title: string, sort: Query["sort"]): VNode => (
    <th key={sort} aria-sort={query.sort === sort ? (query.descending ? "descending" : "ascending") : undefined}>
      <button
        type="button"
        class="plain"
        onClick={() => change({ sort, descending: query.sort === sort && !query.descending })}
      >
        {title}
      </button>
    </th>
  );
  const rowOf = (row: TableRow): VNode => (
    <tr key={row.id}>
      <td class="id">
        <button type="button" class="link" aria-label={`Open ${row.id}`} onClick={() => setOpened(row.id)}>
          {row.id}
        </button>
      </td>
      <td class="opening">
        <div>{row.text}</div>
        {row.fault && <small class="differs">No answer: {row.fault}</small>}
      </td>
      {results.columns.map((name, column) => (
        <td key={name}>
          <Answer row={row} column={column} results={results} />
        </td>
      ))}
      {hasScores && <td class="number">{row.score?.toFixed(2)}</td>}
    </tr>
  );

  return (
    <>
      {!isTrial && <Filters query={query} onChange={change} results={results} page={page} />}
      <Fault>{fault}</Fault>
      {page.matching === 0 ? (
        <Empty title="No item fits">Try fewer words, or show all items.</Empty>
      ) : (
        <Wide label="Results">
          <table>
            <thead>
              <tr>
                {sortable("Id", "id")}
                <th>Text</th>
                {results.columns.map(sortable)}
                {hasScores && sortable("Score", "score")}
              </tr>
            </thead>
            <tbody>{page.rows.map(rowOf)}</tbody>
          </table>
        </Wide>
      )}
      {hasScores && (
        <p class="quiet">
          A score only ranks the rows of this table: the higher, the surer, or for a patient the riskier.
        </p>
      )}
      {!isTrial && (
        <div class="actions">
          <span role="status">
            {page.pages > 1 ? `${page.first + 1} to ${page.first + page.rows.length} of ` : ""}
            {counted(page.matching, "item")}
          </span>
          {page.pages > 1 &&
            Object.entries({ Previous: query.page - 1, Next: query.page + 1 }).map(([title, to]) => (
              <button
                key={title}
                type="button"
                disabled={to < 0 || to >= page.pages}
                onClick={() => change({ page: to })}
              >
                {title}
              </button>
            ))}
        </div>
      )}
      {opened !== undefined && (
        <ItemDialog {...props} id={opened} onClose={() => setOpened(undefined)} onCorrected={again} />
      )}
    </>
  );
}
