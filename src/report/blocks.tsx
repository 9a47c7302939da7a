import type { ComponentChildren, JSX } from "preact";
import type { Block } from "../core/blocks.ts";
import { CardsView } from "./cards.tsx";
import { Search, TableView } from "./table.tsx";

/** `svg` is a figure's drawing, which has escaped its own text. */
export function BlockView({ block, svg }: { block: Block; svg: string | undefined }): JSX.Element {
  if (block.kind === "text") return <p class={block.alarm && "alarm"}>{withKeys(block.text)}</p>;
  if (block.kind === "points")
    return (
      <ul>
        {block.points.map((point) => (
          <li>{withKeys(point)}</li>
        ))}
      </ul>
    );
  if (block.kind === "verbatim") {
    return (
      <Titled title={block.title} folded>
        <pre>{block.text}</pre>
      </Titled>
    );
  }
  if (block.kind === "cards") {
    return (
      <Titled title={block.title}>
        <p class="caption">{block.caption}</p>
        <Search />
        <CardsView cards={block.cards} paged={block.paged} />
      </Titled>
    );
  }
  return (
    <Titled title={block.title} folded={block.folded}>
      {block.caption && <p class="caption">{block.caption}</p>}
      {block.kind === "table" ? (
        <TableView block={block} />
      ) : (
        <div
          class="scroll drawing"
          role="img"
          aria-label={block.title}
          dangerouslySetInnerHTML={{ __html: svg ?? "" }}
        />
      )}
    </Titled>
  );
}

/** Sets a sentence's study keys as code. */
function withKeys(text: string): ComponentChildren {
  return text.split(/`([a-z][\w.-]*(?:: [^`]+)?)`/).map((part, i) => (i % 2 === 0 ? part : <code>{part}</code>));
}

function Titled({
  title,
  folded,
  children,
}: {
  title: string;
  folded?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [Part, Title] = folded ? (["details", "summary"] as const) : (["div", "h3"] as const);
  return (
    <Part class="block">
      <Title>{title}</Title>
      {children}
    </Part>
  );
}
