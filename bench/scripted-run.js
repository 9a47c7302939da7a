// Classifies with a model that takes no time, named "language" or "encoder". Usage: node bench/scripted-run.js STUDY_JSON
import { silent } from "../dist/core/listener.js";
import { runStudy } from "../dist/run/run-study.js";
import { parseStudy } from "../dist/study/parse-study.js";

const choose = async ({ item }, options) =>
  options
    .toSorted((a, b) => item.lastIndexOf(b) - item.lastIndexOf(a))
    .map((option, i) => ({ option, probability: 2 ** -(i + 1), chosen: i === 0 }));
const embed = async (texts) =>
  texts.map(({ length }) => Float32Array.from([1, 2, 3, 4], (k) => Math.sin(k * length) / 2));
const load = (kind) => async () => ({
  kind,
  engine: "a script",
  model: { choose },
  encoder: { embed },
  async close() {},
});
const models = {
  kindOf: async (name) => name,
  resolve: async (name) => ({ kind: name, digest: "script", origin: "a script", load: load(name) }),
};
await runStudy(parseStudy({ task: "classify", ...JSON.parse(process.argv[2]) }), {
  folder: ".",
  listener: silent,
  models,
});
