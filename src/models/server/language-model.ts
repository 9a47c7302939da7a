import * as z from "zod";
import { InvalidReply } from "../../core/errors.ts";
import type { LanguageModel, Quoted } from "../../core/model.ts";
import { type QuoteForm, quoteForm } from "../../core/quotes.ts";
import { listed, quoted } from "../../core/words.ts";
import { withAsides } from "../asides.ts";
import { chatWith } from "./chat.ts";
import { choiceFields, choicesIn, jsonIn, oneOf, schemaFields, strictObject } from "./choose.ts";
import { Rejection } from "./connection.ts";
import { dialects, type Server } from "./dialect.ts";
import { checkSize, safeSizeOf, sizeOf } from "./prompt-size.ts";
import { explained } from "./rejections.ts";
import { NoOdds, tokenChoice } from "./token-choice.ts";

/** Most lists of entities are shorter, and a model that goes round in circles shows it by then. */
const SHORT_LIST = 256;
/** The same for a line of terms. A server can't be stopped at a repeat, so all that follows one is wasted. */
const SHORT_LINE = 32;
const JSON_AROUND = 32;

const entityList = z.object({
  entities: z.array(z.object({ text: z.string(), type: z.string().optional(), occurrence: z.int().nullish() })),
});
const AS_JSON = `\nWrite that list as JSON, like this, with 1 for a first occurrence: {"entities": [{"text": "words", "type": "type", "occurrence": 1}]}`;

const cutOff = (tokens: number): Error => new Error(`The reply was cut off at ${tokens} tokens.`);

export function serverLanguageModel(server: Server, context: number): LanguageModel {
  const { dialect } = server;
  const chat = chatWith(server, context);
  let byTokens = dialect === dialects.llama ? tokenChoice(server) : undefined;

  const model: LanguageModel = {
    async choose(prompt, options, count, spent) {
      // No token is shorter than a byte.
      const sizes = options.map((option) => Buffer.byteLength(JSON.stringify(option)) + 2).sort((a, b) => b - a);
      const maxTokens = sizes.slice(0, count.max).reduce((sum, size) => sum + size, JSON_AROUND);
      if (byTokens) checkSize(sizeOf(prompt), maxTokens, context);
      try {
        if (byTokens) return await byTokens(prompt, options, count, spent);
      } catch (error) {
        // A proxy may pass on nothing but /v1.
        if (error instanceof Rejection && [403, 404, 405].includes(error.status)) byTokens = undefined;
        else if (!(error instanceof NoOdds)) throw explained(error, server);
      }
      const reply = await chat(prompt, { maxTokens, temperature: 0 }, choiceFields(dialect, options, count), spent);
      if (reply.cut) throw cutOff(maxTokens);
      return choicesIn(reply, options, count);
    },

    async quote(stated, wanted, spent) {
      const form = quoteForm(wanted);
      const entity = strictObject({
        text: { type: "string" },
        type: oneOf(wanted.types),
        occurrence: { type: "integer" },
      });
      const fields = dialect.grammar?.(form.grammar) ?? schemaFields({ entities: { type: "array", items: entity } });
      const prompt = dialect.grammar ? stated : { ...stated, tail: (stated.tail ?? "") + AS_JSON };
      const most = Math.max(1, Math.min(context - sizeOf(prompt), SHORT_LIST + 2 * Buffer.byteLength(wanted.passage)));
      const shorter = wanted.terms ? [SHORT_LINE, SHORT_LIST] : [SHORT_LIST];
      const firstTries = dialect.grammar ? shorter.filter((tokens) => tokens < most) : [];
      for (const maxTokens of [...firstTries, most]) {
        const { text, cut } = await chat(prompt, { maxTokens, temperature: 0 }, fields, spent);
        const { data } = entityList.safeParse(jsonIn(text));
        if (data) return placed(form, data.entities, text);
        const enough = dialect.grammar && firstStop(form, text);
        if (enough || !cut) return form.parse(enough || text);
      }
      throw cutOff(most);
    },

    async write(prompt, sampling, spent) {
      const { text, cut } = await chat(prompt, sampling, {}, spent);
      if (cut && sampling.whole) throw new InvalidReply(cutOff(sampling.maxTokens).message, text);
      return text.replace(/^(?=\S)/, prompt.lead ? " " : "");
    },

    fits: async (prompt, answerTokens = 0) =>
      (dialect === dialects.ollama ? safeSizeOf : sizeOf)(prompt) + answerTokens <= context,
  };
  return withAsides(model, async () => model, new Map());
}

/** A reply as far as a local model would have been let to write it, if that model would have been stopped. */
function firstStop(form: QuoteForm, reply: string): string | undefined {
  for (const { index } of reply.matchAll(/[\n;]/g)) {
    const enough = form.enough(reply.slice(0, index + 1));
    if (enough !== undefined) return enough;
  }
  return undefined;
}

/** A schema can't hold a model to the text. What is no slice of it is set aside, and a reply with nothing else is invalid. */
function placed(form: QuoteForm, entities: z.output<typeof entityList>["entities"], reply: string): Quoted {
  const found = entities.map(({ text, type = "", occurrence }) => ({
    text,
    span: form.find(text, type, occurrence ?? 1),
  }));
  const spans = found.flatMap(({ span }) => span ?? []);
  const rejected = found.flatMap(({ text, span }) => (span ? [] : [text]));
  if (spans.length === 0 && rejected.length > 0)
    throw new InvalidReply(`Not a slice of the text with one of the types: ${listed(rejected.map(quoted))}.`, reply);
  return { spans, looped: false, ...(rejected.length > 0 && { rejected }) };
}
