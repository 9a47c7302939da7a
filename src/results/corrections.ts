// What a person changed while seeing the model's answer. It goes into the user's table, and is never gold.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import type { Item } from "../core/item.ts";
import { replaceFile } from "../core/replace-file.ts";
import type { ExpertQuestion, PersonsAnswers, Review } from "../core/review.ts";

export const CORRECTIONS = "corrections.json";

/** `text` is a digest, so that a correction never passes to another text that comes to have its id. */
const fileSchema = z.array(
  z.object({
    id: z.string(),
    text: z.string(),
    answers: z.record(z.string(), z.array(z.string())),
    units: z.record(z.string(), z.string()).optional(),
  }),
);
type Correction = z.output<typeof fileSchema>[number];

const isAllowed = ({ choices, none }: ExpertQuestion, value: string): boolean =>
  choices.length === 0 || value === none || choices.some(({ name }) => name === value);

export class Corrections {
  readonly #path: string;
  readonly #review: Review;
  readonly #byId: Map<string, Correction>;

  constructor(out: string, review: Review) {
    this.#path = join(out, CORRECTIONS);
    this.#review = review;
    try {
      const all = existsSync(this.#path) ? fileSchema.parse(JSON.parse(readFileSync(this.#path, "utf8"))) : [];
      this.#byId = new Map(all.map((own) => [own.id, own]));
    } catch (error) {
      throw new InputError(`${this.#path} has been changed, and can't be read. Restore it from a copy, or move it.`, {
        cause: error,
      });
    }
  }

  /** `outdated` are those for a label, a field or a unit that the study no longer has. */
  #split({ id, input }: Item): { answers?: PersonsAnswers; outdated: string[] } {
    const own = this.#byId.get(id);
    if (own === undefined || own.text !== digestOf(this.#review.textOf(input))) return { outdated: [] };
    const fits = ([name, values]: [string, string[]]): boolean =>
      this.#review.questions.some(
        (question) =>
          question.name === name &&
          question.unit === own.units?.[name] &&
          values.every((value) => isAllowed(question, value)),
      );
    const entries = Object.entries(own.answers);
    return {
      ...(entries.some(fits) && { answers: Object.fromEntries(entries.filter(fits)) }),
      outdated: entries.filter((entry) => !fits(entry)).map(([name, values]) => `${name}: ${values.join("; ")}`),
    };
  }

  of(item: Item): PersonsAnswers | undefined {
    return this.#split(item).answers;
  }

  outdatedOf(item: Item): string[] {
    return this.#split(item).outdated;
  }

  /** With no answers, the item's correction is taken back. */
  save({ id, input }: Item, answers: Correction["answers"]): void {
    const units = Object.fromEntries(this.#review.questions.flatMap(({ name, unit }) => (unit ? [[name, unit]] : [])));
    if (Object.keys(answers).length === 0) this.#byId.delete(id);
    else this.#byId.set(id, { id, text: digestOf(this.#review.textOf(input)), answers, units });
    replaceFile(this.#path, [JSON.stringify([...this.#byId.values()], undefined, 1)]);
  }
}
