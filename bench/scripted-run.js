// Classifies a table with a model that takes no time. Usage: node bench/scripted-run.js TABLE LABELS OUT
import { silent } from "../dist/core/listener.js";
import { runStudy } from "../dist/run/run-study.js";
import { parseStudy } from "../dist/study/parse-study.js";

const [data, labels, out] = process.argv.slice(2);
const choose = async ({ item }, options) =>
  options
    .toSorted((a, b) => item.lastIndexOf(b) - item.lastIndexOf(a))
    .map((option, i) => ({ option, probability: 2 ** -(i + 1), chosen: i === 0 }));
const load = async () => ({ kind: "language", engine: "a script", model: { choose }, async close() {} });
const models = {
  kindOf: async () => "language",
  resolve: async () => ({ kind: "language", digest: "script", origin: "a script", load }),
};
await runStudy(parseStudy({ task: "classify", data, labels, out, models: ["script"] }), {
  folder: ".",
  listener: silent,
  models,
});
