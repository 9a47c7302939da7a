import { getLlama } from "node-llama-cpp";
import { quoteForm, termLine } from "../src/core/quotes.ts";
import { withAsides } from "../src/models/asides.ts";
import { scripted } from "./scripted.ts";

const llama = await getLlama({ build: "never", gpu: false, logLevel: "error" });

/** Whether llama.cpp's own engine lets a grammar produce a text. */
export async function matcherOf(grammar) {
  const compiled = await llama.createGrammar({ grammar });
  return (text) => compiled._testText(text);
}

/** The line that a careful reader would write for a slice: its words, its type, and which occurrence it is. */
export function lineOf(passage, start, end, type) {
  const words = passage.slice(start, end).replace(/\s+/g, " ");
  const letter = "[\\p{sc=Latin}\\p{sc=Greek}\\p{N}]";
  const isLetter = (character) => new RegExp(letter, "u").test(character);
  const pattern =
    (isLetter(words.at(0)) ? `(?<!${letter}${/\d/.test(words.at(0)) ? "|\\d\\." : ""})` : "") +
    words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s+") +
    (isLetter(words.at(-1)) ? `(?!${letter}${/\d/.test(words.at(-1)) ? "|\\.\\d" : ""})` : "");
  const starts = [...passage.matchAll(new RegExp(`(?=${pattern})`, "gu"))].map(({ index }) => index);
  const number = starts.length > 1 || !starts.includes(start) ? starts.indexOf(start) + 1 : undefined;
  return `- ${[words, type, number].filter((part) => part !== undefined).join(" | ")}`;
}

/** A model that writes the lines which `wants` gives for a passage, as far as the real grammar lets it. */
export function quoter(wants, verbs = {}) {
  return scripted("language", (model) => ({
    model: {
      async quote(prompt, wanted) {
        model.seen.push(prompt);
        const { grammar, parse } = quoteForm(wanted);
        const allows = await matcherOf(grammar);
        const lines = wants(wanted.passage, prompt).map(([start, end, type]) =>
          lineOf(wanted.passage, start, end, wanted.types.length > 1 ? type : undefined),
        );
        const reply = (allows(lines.join("\n")) ? lines : lines.filter(allows)).join("\n") || "none";
        if (!allows(reply)) throw new Error(`The grammar refuses ${reply}`);
        return parse(reply);
      },
      ...verbs,
    },
  }));
}

/** Wants each occurrence of these words, as the types that they map to. */
export const wordsWanted = (types) => (passage) =>
  Object.entries(types).flatMap(([words, type]) =>
    [...passage.matchAll(new RegExp(words, "g"))].map(({ index, 0: { length } }) => [index, index + length, type]),
  );

/**
 * A model for `sentences`. It lists those of the `listed` words that a sentence has, or else its first word, under the
 * real grammar. Each term gets the probabilities of kinds that `kinds` has for it, and any other is of the kind "other".
 */
export function termLister(listed, kinds, verbs = {}) {
  return scripted("language", (model) => {
    const own = {
      async quote(prompt, wanted) {
        model.seen.push(prompt);
        const { grammar, parse } = quoteForm(wanted);
        const present = listed.filter((term) => new RegExp(`\\b${term}\\b`).test(wanted.passage));
        const reply = termLine(present.length > 0 ? present : wanted.passage.match(/\p{L}+/u));
        if (!(await matcherOf(grammar))(reply)) throw new Error(`The grammar refuses ${reply}`);
        return parse(reply);
      },
      async choose(prompt, options) {
        model.seen.push(prompt);
        const odds = kinds[prompt.item.slice(0, -1)] ?? { other: 1 };
        return options
          .map((option) => ({ option, probability: odds[option] ?? 0 }))
          .sort((a, b) => b.probability - a.probability)
          .map((choice, rank) => ({ ...choice, chosen: rank === 0 }));
      },
      ...verbs,
    };
    return { model: withAsides(own, async () => own, new Map()) };
  });
}
