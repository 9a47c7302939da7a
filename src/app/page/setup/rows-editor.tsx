import type { VNode } from "preact";
import type { Row } from "../../rows.ts";
import { type Options, optionsOf } from "../parts.tsx";

export interface Column {
  readonly key: string;
  readonly title: string;
  readonly example?: string;
  /** With these, it is a drop-down, whose first is the default. */
  readonly options?: Options;
  readonly isWide?: boolean;
  /** What a row's cell takes, where that depends on the row. Undefined for nothing. */
  exampleFor?(row: Row): string | undefined;
  /** The row's other cells that go when this one gets that value. */
  clears?(row: Row, value: string): Row;
}

interface Props {
  readonly title: string;
  readonly hint: string;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  onChange(rows: Row[]): void;
}

/** A drop-down's value, for a cell that has that or its title, in any case. */
function optionFor(cell: string, options: Options = []): string {
  const spellings = options.map((option) => [option].flat());
  return spellings.find((own) => own.some((text) => text.toLowerCase() === cell.toLowerCase()))?.[0] ?? cell;
}

/** Cells from a spreadsheet, or lines such as "name: description". */
function pastedRows(text: string, columns: readonly Column[], blank: Row): Row[] {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
  return lines.map((line) => {
    const cells = line.includes("\t") ? line.split("\t") : line.replace(/^\s*[-•*] /, "").split(/: (.*)/);
    const given = columns.flatMap(({ key, options }, i) =>
      cells[i]?.trim() ? [[key, optionFor(cells[i].trim(), options)]] : [],
    );
    return { ...blank, ...Object.fromEntries(given) };
  });
}

/** It always ends in an empty row, to go on in. */
export function RowsEditor({ title, hint, columns, rows, onChange }: Props): VNode {
  const blank = Object.fromEntries(columns.map(({ key, options }) => [key, [options?.[0] ?? ""].flat()[0] ?? ""]));

  function cellOf(
    row: Row,
    place: number,
    { key, title: heading, example, options, exampleFor, clears }: Column,
  ): VNode {
    const [value, name] = [row[key] ?? "", `${heading} ${place + 1}`];
    const set = (own: string): void =>
      onChange(rows.toSpliced(place, 1, { ...row, ...clears?.(row, own), [key]: own }));
    function paste(event: ClipboardEvent): void {
      const text = event.clipboardData?.getData("text") ?? "";
      if (key !== "name" || !/[\t\r\n]/.test(text.trim())) return;
      event.preventDefault();
      onChange(rows.toSpliced(place, 1, ...pastedRows(text, columns, blank)));
    }
    return options ? (
      <select aria-label={name} value={value} onChange={({ currentTarget }) => set(currentTarget.value)}>
        {optionsOf(options, value)}
      </select>
    ) : (
      <input
        type="text"
        aria-label={name}
        value={value}
        placeholder={exampleFor?.(row) ?? (place === 0 ? example : undefined)}
        disabled={exampleFor && exampleFor(row) === undefined}
        onPaste={paste}
        onInput={({ currentTarget }) => set(currentTarget.value)}
      />
    );
  }

  return (
    <fieldset class="field">
      <legend>{title}</legend>
      <small>{hint}</small>
      <table class="editor">
        <thead>
          <tr>
            {columns.map(({ key, title: heading, isWide }) => (
              <th key={key} class={isWide ? "broad" : ""}>
                {heading}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {[...rows, blank].map((row, place) => (
            <tr key={place}>
              {columns.map((column) => (
                <td key={column.key}>{cellOf(row, place, column)}</td>
              ))}
              <td>
                {place < rows.length && (
                  <button
                    type="button"
                    class="plain"
                    aria-label={`Remove ${row.name || `row ${place + 1}`}`}
                    onClick={() => onChange(rows.toSpliced(place, 1))}
                  >
                    ✕
                  </button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </fieldset>
  );
}
