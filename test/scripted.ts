import { runStudy } from "../src/run/run-study.ts";
import { parseStudy } from "../src/study/parse-study.ts";

const hashOf = (word) => [...word].reduce((hash, char) => (hash * 31 + char.codePointAt(0)) % 509, 7);

/** An encoder that counts words. */
export function wordEncoder() {
  const embedOne = (text) => {
    const vector = new Float32Array(509);
    for (const word of text.toLowerCase().match(/[\p{L}\d+-]+/gu) ?? []) vector[hashOf(word)] += 1;
    const norm = Math.hypot(...vector) || 1;
    return vector.map((value) => value / norm);
  };
  return scripted("encoder", (model) => ({
    encoder: {
      async embed(texts) {
        model.seen.push(...texts);
        return texts.map(embedOne);
      },
    },
  }));
}

/** A language model that picks the labels which the item's part of the prompt mentions, earliest first. */
export function mentionReader({ reply = () => "", before = () => {} } = {}) {
  return scripted("language", (model) => ({
    model: {
      async choose(prompt, options, { min, max }) {
        await before(prompt);
        model.seen.push(prompt);
        const found = options
          .filter((option) => prompt.item.includes(option))
          .sort((a, b) => prompt.item.indexOf(a) - prompt.item.indexOf(b));
        const ranked = [...new Set([...found, ...options])];
        const total = 1 - 2 ** -ranked.length;
        return ranked.map((option, i) => ({
          option,
          probability: 2 ** -(i + 1) / total,
          chosen: i < Math.min(max, Math.max(min, found.length)),
        }));
      },
      async write(prompt) {
        model.seen.push(prompt);
        return reply(prompt);
      },
    },
  }));
}

export const memory = { loaded: 0, most: 0 };

export function scripted(kind, make) {
  const model = {
    kind,
    origin: "a script",
    seen: [],
    loads: 0,
    async load() {
      model.loads += 1;
      memory.most = Math.max(memory.most, ++memory.loaded);
      return { kind, engine: "a script", ...make(model), close: async () => void memory.loaded-- };
    },
  };
  return model;
}

export const contextOf = (folder, models, notices = []) => ({
  folder,
  listener: { notice: (text) => notices.push(text), progress() {} },
  models: {
    kindOf: async (name) => models[name].kind,
    resolve: async (name) => ({ digest: name, ...models[name] }),
  },
});

/** Runs a study in a folder, with these models under these names. */
export async function runScripted(folder, study, models = {}, signal = undefined) {
  const notices = [];
  const result = await runStudy(
    parseStudy({
      out: "out",
      resamples: 200,
      models: Object.keys(models),
      ...(study.datasets ? {} : { task: "classify" }),
      ...study,
    }),
    {
      ...contextOf(folder, models, notices),
      signal,
    },
  );
  return { ...result, notices: notices.join("\n") };
}
