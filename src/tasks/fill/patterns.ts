// The regular expressions of a form.
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneOrMore } from "../../core/schema.ts";

/** A list matches where any of its patterns does. */
export const patterns = oneOrMore(z.string().trim().min(1)).transform((sources) => sources.join("|"));

export function patternOf(source: string | undefined): RegExp | undefined {
  try {
    return source === undefined ? undefined : new RegExp(source, "dgi");
  } catch (error) {
    throw new InputError(`${messageOf(error)}.`, { cause: error });
  }
}

/** A no-break space is a space to a pattern. Offsets stay as they are. */
export const plainSpaced = (text: string): string => text.replace(/\p{Zs}/gu, " ");
