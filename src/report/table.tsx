import type { ComponentChildren, JSX } from "preact";
import { type Cell, cellText, type TableBlock } from "../core/blocks.ts";
import { clipped } from "../core/words.ts";

const MARKS = { right: "✓", partly: "~", wrong: "✗" } as const;
const PREVIEW = 140;

export function Search(): JSX.Element {
  return (
    <label class="search">
      Search <input type="search" placeholder="A word, a label or an id" /> <output />
    </label>
  );
}

export function TableView({
  block: { head, rows, searchable },
}: {
  block: Pick<TableBlock, "head" | "rows" | "searchable">;
}): JSX.Element {
  const numeric = (column: number): boolean => typeof rows[0]?.[column] === "number";
  return (
    <>
      {searchable && <Search />}
      <div class={searchable ? "scroll items" : "scroll"}>
        <table class={head.length > 1 ? undefined : "facts"}>
          {head.length > 1 && (
            <thead>
              <tr>
                {head.map((name, column) => (
                  <th scope="col" class={numeric(column) ? "count" : undefined}>
                    {breakable(name)}
                  </th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {rows.map((row) => (
              <tr>{row.map(cellView)}</tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** Lets a long name break after its slashes. */
function breakable(name: string): ComponentChildren {
  return name.split(/(?<=\/)/).flatMap((part, i) => (i === 0 ? [part] : [<wbr />, part]));
}

function cellView(cell: Cell): JSX.Element {
  if (typeof cell === "string") return <td>{cell}</td>;
  if (typeof cell === "number") return <td class="count">{cell.toLocaleString("en-US")}</td>;
  if ("tone" in cell) {
    if (cell.tone !== "long") return <td class={cell.tone}>{`${MARKS[cell.tone]} ${cell.text}`}</td>;
    if (cell.text.length <= PREVIEW) return <td class="long">{cell.text}</td>;
    return (
      <td class="long">
        <details>
          <summary>
            <span>{clipped(cell.text, PREVIEW)}</span>
          </summary>
          {cell.text}
        </details>
      </td>
    );
  }
  const estimate = "share" in cell ? cell.share : cell;
  if (!estimate.defined) return <td class="quiet">undefined: {estimate.reason}</td>;
  const [value, interval] = cellText(cell).split(/ (?=\()/);
  return (
    <td class="estimate" title={estimate.note}>
      {value} {interval && <span class="quiet">{interval}</span>}
    </td>
  );
}
