// One expert's blind answers, as a gold file that the commands read too: experts/NAME.jsonl.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import { replaceFile } from "../core/replace-file.ts";
import type { ExpertQuestion, PersonsAnswers } from "../core/review.ts";
import { fold, quoted } from "../core/words.ts";
import { type Draw, noteBeside } from "../data/gold/draws.ts";
import { parseDate } from "../data/table/values.ts";
import { checkedInside, type Project } from "./projects.ts";

const ENDING = ".jsonl";
const NAME = /^\p{L}[\p{L}\p{M}\p{N} .'’_-]{0,59}$/u;

/** `text` is the item's opening, which shows whether an id still stands for the same text. A skipped item has no answers. */
export interface Line {
  readonly id: string;
  readonly text: string;
  readonly [question: string]: string | readonly string[];
}

export const expertsFolder = (project: Project): string => checkedInside(project, join(project.folder, "experts"));

export function expertsOf(project: Project): string[] {
  const files = existsSync(expertsFolder(project)) ? readdirSync(expertsFolder(project)).sort() : [];
  return files
    .flatMap((file) => (file.endsWith(ENDING) ? file.slice(0, -ENDING.length) : []))
    .filter((name) => NAME.test(name));
}

const HOW_TO_TYPE: Partial<Record<ExpertQuestion["kind"], string>> = {
  number: " Type a number alone, with a point for decimals, such as 7.5.",
  date: " Type the year, month and day, such as 2024-12-31.",
};

/** Leaves out the questions with no answer. */
export function checkedAnswers(questions: readonly ExpertQuestion[], given: PersonsAnswers): Record<string, string[]> {
  const entries = questions.flatMap(({ name, kind, choices, none }) => {
    const values = (given[name] ?? []).flatMap((value) => value.trim() || []);
    const fits: Record<ExpertQuestion["kind"], (value: string) => boolean> = {
      one: (value) => choices.some((choice) => choice.name === value),
      several: (value) => fits.one(value),
      number: (value) => /^-?\d*\.?\d+$/.test(value),
      date: (value) => parseDate(value, "dmy") === value,
      text: () => true,
    };
    const isNone = values.length === 1 && values[0] === none;
    if (!isNone && (!values.every(fits[kind]) || (values.length > 1 && kind !== "several")))
      throw new InputError(`${quoted(values.join("; "))} is no answer to ${quoted(name)}.${HOW_TO_TYPE[kind] ?? ""}`);
    return values.length > 0 ? [[name, values] as const] : [];
  });
  return Object.fromEntries(entries);
}

export class ExpertFile {
  /** As it was first spelt: "ann" is Ann. */
  readonly name: string;
  readonly path: string;
  /** In the order in which they were answered. */
  readonly answered: readonly Line[];

  constructor(project: Project, typed: string) {
    const name = typed.trim().normalize("NFC");
    if (!NAME.test(name))
      throw new InputError("Type a name that starts with a letter, and has only letters, digits, spaces and hyphens.");
    this.name = expertsOf(project).find((known) => fold(known) === fold(name)) ?? name;
    this.path = checkedInside(project, join(expertsFolder(project), this.name + ENDING));
    const lines = existsSync(this.path) ? readFileSync(this.path, "utf8").split("\n") : [];
    const parsed = lines.flatMap((line, i): Line | [] => {
      try {
        return line.trim() ? JSON.parse(line) : [];
      } catch (error) {
        throw new InputError(`${this.path}, line ${i + 1}, has been changed and can't be read.`, { cause: error });
      }
    });
    this.answered = parsed.filter(({ undone }) => !undone);
  }

  get #questionsPath(): string {
    return join(this.path, "..", `.${this.name}.questions`);
  }

  /** The questions as they were when the expert began. */
  get questions(): readonly ExpertQuestion[] | undefined {
    return existsSync(this.#questionsPath) ? JSON.parse(readFileSync(this.#questionsPath, "utf8")) : undefined;
  }

  /** Skips don't count. */
  get labelled(): number {
    return this.answered.filter(({ id, text, ...answers }) => Object.values(answers).some(({ length }) => length > 0))
      .length;
  }

  /** When the only answer is undone, its blank line stays, so that the run can still read the file and drop that gold. */
  save(lines: readonly Line[], draw: Draw, questions: readonly ExpertQuestion[]): void {
    const blanks = Object.fromEntries(questions.map(({ name }) => [name, ""]));
    const kept =
      lines.length > 0 ? lines : this.answered.map(({ id, text }) => ({ ...blanks, id, text, undone: "yes" }));
    mkdirSync(join(this.path, ".."), { recursive: true });
    if (this.labelled === 0) replaceFile(this.#questionsPath, [JSON.stringify(questions)]);
    noteBeside(this.path, { offered: kept.map(({ id }) => id), draws: [draw] });
    replaceFile(
      this.path,
      kept.map((line) => `${JSON.stringify(line)}\n`),
    );
  }
}
