// Prompts of the user's own.
import { parse, resolve } from "node:path";
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import { suggestion } from "../core/words.ts";
import { readText } from "../data/files/text-source.ts";
import type { Wording } from "./task.ts";

/** A template or its file; or several, by name or as a list of files. */
export const promptSchema = z
  .union([z.string(), z.array(z.string()).min(1), z.record(z.string(), z.string())])
  .optional();
type Stated = NonNullable<z.output<typeof promptSchema>>;

export interface Placeholders {
  readonly known: readonly string[];
  /** Those that a template has to hold, each with what goes there. */
  readonly needed: Readonly<Record<string, string>>;
}

/** The templates themselves, read from their files and checked. */
export async function readTemplates(
  stated: Stated,
  folder: string,
  placeholders: Placeholders,
): Promise<string | Record<string, string>> {
  async function read(textOrFile: string): Promise<string> {
    const isText = /[{\n]/.test(textOrFile);
    const template = isText ? textOrFile : (await readText(resolve(folder, textOrFile))).trimEnd();
    checkTemplate(template, isText ? "The prompt template" : `The prompt template ${textOrFile}`, placeholders);
    return template;
  }
  if (typeof stated === "string") return read(stated);
  if (Array.isArray(stated) && stated.length === 1) return read(stated.join());
  const nameOf = (file: string, i: number): string => (/[{\n]/.test(file) ? `prompt-${i + 1}` : parse(file).name);
  const named = Array.isArray(stated)
    ? stated.map((file, i) => [nameOf(file, i), file] as const)
    : Object.entries(stated);
  const templates = new Map<string, string>();
  for (const [name, textOrFile] of named) {
    if (templates.has(name)) throw new InputError(`Two prompts are named ${name}. Rename one of the files.`);
    templates.set(name, await read(textOrFile));
  }
  if (templates.size === 0) throw new InputError("There is no prompt under this key. Give one, or leave the key out.");
  return Object.fromEntries(templates);
}

function checkTemplate(template: string, subject: string, { known, needed }: Placeholders): void {
  for (const [name, content] of Object.entries(needed))
    if (!template.includes(`{${name}}`)) throw new InputError(`${subject} has no {${name}}, where ${content} goes.`);
  const written = known.map((name) => `{${name}}`);
  for (const [found] of template.matchAll(/\{\w+\}/g))
    if (!written.includes(found))
      throw new InputError(
        `${subject} has ${found}, but can only have ${written.join(", ")}.${suggestion(found, written)}`,
      );
}

/** Each of several prompts makes an arm. */
export function promptWordings(prompts: Stated | undefined): Wording[] {
  if (typeof prompts !== "object") return [{}];
  return Object.entries(prompts).map(([name, prompt]) => ({ name, options: { prompt } }));
}

export const filledIn = (template: string, values: Readonly<Record<string, string>>): string =>
  template.replace(/\{(\w+)\}/g, (all, name: string) => values[name] ?? all);
