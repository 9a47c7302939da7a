import { getLlama } from "node-llama-cpp";
import { quoteForm } from "../src/core/quotes.ts";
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
