import type { Prompt } from "../../../core/model.ts";
import { quoteInstruction } from "../../../core/quotes.ts";
import type { Ask } from "../../../reasoning/deliberate.ts";
import { type Label, labelLine } from "../../labels/label-set.ts";

/** What every prompt opens with. */
export function briefOf(types: readonly Label[], guidelines: string | undefined): string {
  return `You mark entities in a text.

Types of entity:
${types.map(labelLine).join("\n")}

${guidelines ? `Guidelines:\n${guidelines}\n\n` : ""}`;
}

export function openingOf(brief: string, passage: string): Pick<Prompt, "fixed" | "item"> {
  return { fixed: brief, item: `Text:\n${passage.trim()}` };
}

/** Asks for the entities of these types. `what` names them in the question. */
export function listAsk(what: string, types: readonly string[]): Ask {
  return { tail: `\n\nList every mention of ${what} in the text. ${quoteInstruction(types)}`, lead: "Entities:\n" };
}

export function namePrompt(brief: string): Prompt {
  const item = "Give one short, general name that covers all of these types of entity.";
  return { fixed: brief, item, lead: 'Each of them is a kind of "' };
}

/** Asks for one span's type. The words around it tell it from others like it. */
export function typeAsk(before: string, words: string, after: string): Ask {
  const [around, marked] = [`${before}[${words}]${after}`, words].map((text) => text.replace(/\s+/g, " "));
  return { tail: `\n\nThe text says: …${around}…\nWhich of the types is "${marked}" here?`, lead: "Type:" };
}
