import { expect, test } from "vitest";
import { chatFrame } from "./chat-frame.ts";

const tokens = { bos: "<s>", eos: "</s>" };
const turn = "{{ bos_token }}U:{{ messages[0].content }}|A:";

test("thinking is switched off where the template allows it", () => {
  const template = `${turn}{% if enable_thinking is false %}<think></think>{% endif %}`;
  expect(chatFrame(template, tokens)).toEqual({ before: "<s>U:", after: "|A:<think></think>" });
});

test("thoughts that a template always opens are closed before the answer", () => {
  expect(chatFrame(`${turn}<think>`, tokens).after).toBe("|A:<think>\n</think>\n\n");
});

test("today's date doesn't reach the prompt", () => {
  expect(chatFrame(`{{ strftime_now("%d %b %Y") }}${turn}`, tokens).before).toBe("26 Jul 2024<s>U:");
});
