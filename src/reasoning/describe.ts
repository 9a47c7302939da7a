import type { Card } from "../core/blocks.ts";
import type { Arm } from "../core/item.ts";
import { type Nucleus, USUAL_TOP_K, USUAL_TOP_P } from "../core/model.ts";
import { clipped, counted } from "../core/words.ts";
import type { Transcript } from "./deliberate.ts";

const MOST_SHOWN = 12;
const LONGEST_SHOWN = 1500;

/** The field of a prediction that a verdict counts. */
export const reasoningFlags = {
  short_of_passages: "Fewer passages than were asked for, as the index has too few that are not the item's own text",
};

/** The sentences of a methods paragraph that say how an arm reasoned and retrieved. */
export function describeTechnique({ technique, served }: Arm): string[] {
  const { tokens, sampling, retrieval } = technique ?? {};
  return [
    `Under the cot methods, the model reasoned freely for up to ${tokens} tokens before each constrained answer.`,
    sampling &&
      `Under sc-cot, ${counted(sampling.chains, "chain")} were sampled at temperature ${sampling.temperature} and voted: ` +
        "the most votes won, a tie going to the higher mean probability, and a member of a set needed more than half.",
    sampling && describeNucleus(sampling, served === true),
    retrieval &&
      `Under the rag methods, the prompt also held ${retrieval.passages === "fit" ? "as many of the nearest passages as fitted the context" : `up to ${counted(retrieval.passages, "nearest passage")}`} ` +
        "from an index, leaving out any document that held the item's own text.",
  ].filter((sentence) => sentence !== undefined);
}

function describeNucleus({ topK, topP }: Nucleus, served: boolean): string {
  const k = topK === 0 ? "no top-k" : `a top-k of ${topK ?? USUAL_TOP_K}`;
  const p = `a top-p of ${topP ?? USUAL_TOP_P}`;
  if (!served) return `Local models sampled with ${k} and ${p}.`;
  const [sentK, sentP] = [topK === undefined ? "their own top-k" : k, topP === undefined ? "their own top-p" : p];
  const exception = topK === undefined ? "" : " (OpenAI's API has no top-k, and Ollama keeps its model's own)";
  return `Servers were asked to sample with ${sentK} and ${sentP}${exception}.`;
}

/** The folded parts of a card that show what one arm retrieved and reasoned. */
export function transcriptParts(arm: string, transcripts: readonly Transcript[]): Card["parts"] {
  const part = (label: string, entries: readonly string[]): Card["parts"] => {
    const more = entries.length > MOST_SHOWN ? [`predictions.jsonl has the other ${entries.length - MOST_SHOWN}.`] : [];
    const text = [...entries.slice(0, MOST_SHOWN), ...more].join("\n\n");
    return entries.length > 0 ? [{ label: `${arm}: ${label}`, text, folded: true }] : [];
  };
  const passages = transcripts.flatMap(({ passages }) =>
    passages.map(({ source, text }) => `[${source}] ${clipped(text, LONGEST_SHOWN)}`),
  );
  const chains = transcripts.flatMap(({ steps }) =>
    steps.flatMap(({ about, chains }) =>
      chains.map(({ reasoning, answer }, i) => {
        const heading = chains.length > 1 ? `${about}, chain ${i + 1}` : about;
        return `${heading}: ${clipped(reasoning, LONGEST_SHOWN)}\n→ ${clipped(answer, LONGEST_SHOWN)}`;
      }),
    ),
  );
  return [...part("passages", passages), ...part("reasoning", chains)];
}

/** The fields that transcripts add to a prediction's record. */
export function transcriptFields(transcripts: readonly Transcript[] = []): Record<string, unknown> {
  const reasoning = transcripts.flatMap(({ steps }) =>
    steps.flatMap(({ about, chains }) => chains.map((chain) => ({ about, ...chain }))),
  );
  const passages = transcripts.flatMap(({ passages }) => passages);
  return {
    ...(reasoning.length > 0 && { reasoning }),
    ...(passages.length > 0 && { passages }),
    ...(transcripts.some(({ short }) => short) && { short_of_passages: true }),
  };
}
