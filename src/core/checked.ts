// Checks keys against a schema, and says in plain words what is wrong with them.
import type * as z from "zod";
import { InputError } from "./errors.ts";
import { quoted, suggestion } from "./words.ts";

/** Better words for a fault, where the caller has any. */
export type Hint = (issue: z.core.$ZodRawIssue) => string | undefined;

export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  hint: Hint = () => undefined,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: (issue) => hint(issue) ?? explain(issue) });
  if (result.success) return result.data;
  // A misspelt key is the likeliest cause of a missing one.
  const issues = result.error.issues.map(innermost);
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const key = [...(issue?.path ?? []), ...(issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
  const where = issue?.path.filter((step) => typeof step === "string").join(".");
  throw new InputError(`${where ? `${where}: ` : ""}${issue?.message}`, key);
}

/** Of a union's branches, the one that came closest to fitting. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const branches = issue.errors.flatMap((errors) => errors.slice(0, 1).map(innermost));
  const nearness = (branch: z.core.$ZodIssue): number =>
    2 * branch.path.length + Number(branch.code !== "invalid_type");
  const [best] = branches.toReversed().sort((a, b) => nearness(b) - nearness(a));
  return best ? { ...best, path: [...issue.path, ...best.path] } : issue;
}

const KINDS: Readonly<Record<string, string>> = {
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  string: "text",
  array: "a list",
  object: "a map of keys",
  record: "a map of keys",
};

export function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const given = typeof issue.input === "string" ? quoted(issue.input) : JSON.stringify(issue.input)?.slice(0, 60);
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return `unknown key ${quoted(key)}.${suggestion(key, known) || ` The keys here: ${known.join(", ")}.`}`;
  }
  if (issue.code === "invalid_value") {
    const choices = issue.values.map(String);
    return `${given === undefined ? "it is missing" : `${given} is not known`}.${suggestion(String(issue.input), choices)} It can be ${choices.join(", ")}.`;
  }
  if (issue.code === "invalid_type") {
    return given === undefined
      ? "it is missing."
      : `expected ${KINDS[issue.expected] ?? issue.expected}, but found ${given === "null" ? "nothing" : given}.`;
  }
  if (issue.code === "too_small")
    return typeof issue.input === "number" ? `it must be at least ${issue.minimum}, not ${given}.` : "it is empty.";
  return issue.code === "too_big" ? `it must be at most ${issue.maximum}, not ${given}.` : undefined;
}
