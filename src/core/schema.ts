import * as z from "zod";

/** A name or value as people write it in YAML, where `2020` and `true` are not strings. */
export const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** A list, or its one member. */
export function oneOrMore<T extends z.ZodType>(member: T): z.ZodType<z.output<T>[], z.input<T> | z.input<T>[]> {
  const either = z.union([z.array(member).min(1), member]);
  return either.transform((value): z.output<T>[] => (Array.isArray(value) ? value : [value]));
}

/** `takes` is what a flag's help calls its value. */
export const column = word.meta({ takes: "column" });
export const path = z.string().min(1).meta({ takes: "file" });
