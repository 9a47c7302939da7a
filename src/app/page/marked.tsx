import type { VNode } from "preact";
import type { ItemEvidence } from "../../core/review.ts";

/** Marks may overlap, so the text is cut wherever one starts or ends. */
export function Marked({
  text,
  marks,
  isNamed,
}: {
  text: string;
  marks: ItemEvidence["marks"];
  isNamed: boolean;
}): VNode {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, i) => {
    const start = cuts[i] ?? 0;
    const own = marks.filter((mark) => mark.start <= start && end <= mark.end);
    if (own.length === 0) return text.slice(start, end);
    const ending = own.filter((mark) => isNamed && mark.end === end).map(({ label }) => label);
    return (
      <mark key={start} title={own.map(({ label }) => label).join(", ")}>
        {text.slice(start, end)}
        {ending.length > 0 && <small>{ending.join(", ")}</small>}
      </mark>
    );
  });
  return <p class="text">{pieces}</p>;
}
