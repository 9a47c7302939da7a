import type { ComponentChildren, JSX } from "preact";
import type { Card, Mark } from "../core/blocks.ts";

import { TableView } from "./table.tsx";

const SIGNS = { plain: "", evidence: "", right: "✓ ", missed: "missed: ", spurious: "✗ " } as const;

export function CardsView({ cards, paged }: { cards: readonly Card[]; paged: boolean | undefined }): JSX.Element {
  return (
    <>
      {cards.map(({ title, parts, footer, beside }) => (
        <article class={paged ? "card paged" : "card"}>
          <h4>{title}</h4>
          {beside ? (
            <div class="beside">
              <TableView block={beside} />
              <div>{parts.map(partView)}</div>
            </div>
          ) : (
            parts.map(partView)
          )}
          {footer && <footer>{footer}</footer>}
        </article>
      ))}
    </>
  );
}

function partView({ heading, label, text, marks = [], folded, columns }: Card["parts"][number]): JSX.Element {
  const [Part, Title] = folded ? (["details", "summary"] as const) : (["div", "h5"] as const);
  return (
    <Part>
      {(heading || label) && (
        <Title>
          {heading && <strong>{heading}</strong>}
          {label}
        </Title>
      )}
      <p dir="auto" class={columns ? "columns" : undefined}>
        {marked(text, marks)}
      </p>
    </Part>
  );
}

/** Where marks overlap the shortest shows, and each has its tag where it ends. Tags are drawn, so copying leaves them out. */
function marked(text: string, all: readonly Mark[]): ComponentChildren {
  const marks = all.filter(({ end }) => end <= text.length).sort((a, b) => a.end - a.start - (b.end - b.start));
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const tagOf = ({ tone, label }: Mark): string => SIGNS[tone] + label;
  return cuts.slice(1).map((to, i) => {
    const piece = text.slice(cuts[i], to);
    const over = marks.filter(({ start, end }) => start < to && to <= end);
    const title = over.map((mark) => `${tagOf(mark)} (${text.slice(mark.start, mark.end)})`).join("\n");
    if (over[0] === undefined) return piece;
    return (
      <>
        <mark class={`is-${over[0].tone}`} title={title}>
          {piece}
        </mark>
        {over.map((mark) => mark.end === to && <mark class={`is-${mark.tone}`} data-tag={tagOf(mark)} />)}
      </>
    );
  });
}
