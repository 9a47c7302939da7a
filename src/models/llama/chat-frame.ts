import { Template } from "@huggingface/jinja";

/** What a model expects before and after the text of one user turn, up to where its answer begins. */
export interface ChatFrame {
  readonly before: string;
  readonly after: string;
}

const MARK = "<<coldread-user-turn>>";

/** Renders the model's own chat template, with thinking off. A model with no template just continues the text. */
export function chatFrame(template: string | undefined, tokens: { bos: string; eos: string }): ChatFrame {
  if (!template) return { before: "", after: "\n\n" };
  // Some templates print today's date, which would change the answers from one day to the next.
  const undated = template.replace(/strftime_now\([^)]*\)/g, '"26 Jul 2024"');
  const rendered = new Template(undated).render({
    messages: [{ role: "user", content: MARK }],
    add_generation_prompt: true,
    enable_thinking: false,
    bos_token: tokens.bos,
    eos_token: tokens.eos,
  });
  const [before, after, ...more] = rendered.split(MARK);
  if (before === undefined || after === undefined || more.length > 0) {
    throw new Error("its chat template doesn't show the user's turn exactly once");
  }
  return { before, after: after + pastThoughts(template, after) };
}

/** Steps past the thoughts of a model that always thinks, so that a constraint applies to its answer. */
function pastThoughts(template: string, after: string): string {
  if (/<think>\s*$/.test(after)) return "\n</think>\n\n";
  if (after.endsWith("<|start|>assistant") && template.includes("<|channel|>")) return "<|channel|>final<|message|>";
  return "";
}
