import { at } from "../core/at.ts";
import type { Block, Section } from "../core/blocks.ts";
import { grouped } from "../core/grouped.ts";
import { version } from "../core/package.ts";
import { clipped, counted, listed, quoted } from "../core/words.ts";
import { shortName } from "../models/spec.ts";
import type { ReportPart } from "../report/lay-out.ts";
import type { StoredAnswer } from "../store/store.ts";
import type { RunRecord } from "../study/run-record.ts";

const LONGEST_TEXT = 100_000;

type Use = Record<"answers" | "seconds" | "read" | "written", number> &
  Record<"days" | "engines" | "versions", Set<string>>;

/** What each model's answers cost, and when and where they were made. */
export class Usage {
  readonly models = new Map<string, Use>();

  add(model: string, { seconds, finished, engine, tokens }: StoredAnswer): void {
    const counts = { answers: 0, seconds: 0, read: 0, written: 0 };
    const use = this.models.get(model) ?? { ...counts, days: new Set(), engines: new Set(), versions: new Set() };
    this.models.set(model, use);
    use.answers += 1;
    use.seconds += seconds;
    use.days.add(finished.slice(0, 10));
    use.engines.add(engine);
    use.read += tokens.read;
    use.written += tokens.written;
    if (tokens.version !== undefined) use.versions.add(tokens.version);
  }

  /** Why some of the stored answers may not be what they seem. */
  warnings(run: RunRecord): string[] {
    return [...this.#swapped(run), ...this.#changes()];
  }

  /** Names each model whose server has reported more than one version. */
  #changes(): string[] {
    return [...this.models].flatMap(([name, { versions }]) =>
      versions.size > 1
        ? [
            `The version of ${shortName(name)} changed within this study, so its answers may not all be one model's: ${listed([...versions].map(quoted))}. For one version's, run into a new folder.`,
          ]
        : [],
    );
  }

  /** Names each model with answers from when a GPU's slots could swap them. Since then, an engine names its slots. */
  #swapped({ models, study }: RunRecord): string[] {
    const isAffected = (engine: string): boolean => /^llama\.cpp \S+ on (?!the CPU).* threads?$/.test(engine);
    const enginesOf = (name: string): string[] => [...(this.models.get(name)?.engines ?? [])];
    return models
      .filter(({ name, kind }) => kind === "language" && study.concurrency !== 1 && enginesOf(name).some(isAffected))
      .map(
        ({ name }) =>
          `Answers of ${shortName(name)} were made on a GPU by an earlier coldread, in which two items could get each other's answers. Run the study into a new folder before you quote it.`,
      );
  }
}

/** The methods paragraph, and the facts that reporting guidelines ask for. */
export function provenanceOf(run: RunRecord, usage: Usage, parts: readonly ReportPart[], study: string): Section[] {
  const versionsOf = (name: string): string => [...(usage.models.get(name)?.versions ?? [])].join("; ") || "no version";
  const named = run.models.map(({ name, origin, digest, served }) =>
    served
      ? `${shortName(name)} (on a server, which reported ${versionsOf(name)})`
      : `${shortName(name)} (run locally; ${origin}; SHA-256 ${digest.slice(0, 12)})`,
  );
  const opening =
    `The analysis was made with coldread ${version}.` +
    (named.length > 0 ? ` It used these models, and did not change their weights: ${named.join(", ")}.` : "") +
    run.indexes
      .map(
        ({ name, documents, encoder }) =>
          ` The index ${name} held ${counted(documents, "document")}, embedded with ${shortName(encoder.name)}.`,
      )
      .join("");
  const selection = (i: number): string | false => {
    const { rows, items, stages } = at(run.datasets, i);
    return rows > items && `Of ${counted(rows, "row")}, ${items} passed these stages: ${stages.join("; ")}.`;
  };
  const methods = parts.map(
    ({ name, evaluation }, i): Block => ({
      kind: "text",
      text: [i === 0 && opening, parts.length > 1 && `${name}:`, selection(i), evaluation.methods]
        .filter(Boolean)
        .join(" "),
    }),
  );

  const models = run.models.map(({ name, origin, digest, kind, served }): Block => {
    const use = usage.models.get(name);
    const days = [...(use?.days ?? [])].sort();
    const rows = [
      ["Weights", `${origin}, ${kind === "encoder" ? "an encoder" : "a language model"}`],
      served ? ["Version", versionsOf(name)] : ["SHA-256", digest],
      ["Run with", [...(use?.engines ?? [])].join("; ")],
      ["Dates (UTC)", [...new Set([days[0], days.at(-1)])].join(" to ")],
      ["Compute", `${use?.answers ?? 0} answers in ${(use?.seconds ?? 0).toFixed(1)} s`],
      ...(use?.read
        ? [["Tokens", `${use.read.toLocaleString("en-US")} read and ${use.written.toLocaleString("en-US")} written`]]
        : []),
    ];
    return { kind: "table", title: `Model: ${shortName(name)}`, head: [], rows };
  });
  const indexes = run.indexes.map(({ name, documents, passages, encoder, digest }): Block => {
    const rows = [
      ["Size", `${counted(documents, "document")} in ${counted(passages, "passage")}`],
      ["Encoder", encoder.origin],
      ["Digest", digest],
    ];
    return { kind: "table", title: `Index: ${name}`, head: [], rows };
  });
  const facts = [
    ["Data read", `${run.started.slice(0, 16).replace("T", " ")} UTC, by coldread ${run.version}`],
    ["Report made by", `coldread ${version} on Node.js ${process.versions.node}`],
    ["Seed", String(run.study.seed)],
    ["Bootstrap resamples", String(run.study.resamples)],
  ];
  const prompts = run.datasets.flatMap(({ name, prompts }) =>
    [...grouped(prompts, ({ text }) => text)].map(([text, sharing]): Block => {
      const arms = sharing.map(({ arm }) => arm);
      return {
        kind: "verbatim",
        title: `The whole prompt of ${arms.join(", ")}, for the first item of ${name} (a user turn in the model's own chat template)`,
        text: clipped(text, LONGEST_TEXT),
      };
    }),
  );
  const settings: Block = { kind: "verbatim", title: "Every setting (study.yaml)", text: clipped(study, LONGEST_TEXT) };
  return [
    { title: "Methods, to paste into a paper", blocks: methods },
    {
      title: "For reporting guidelines",
      blocks: [{ kind: "table", title: "The run", head: [], rows: facts }, ...models, ...indexes, ...prompts, settings],
    },
  ];
}
