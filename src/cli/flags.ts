// A study's keys as flags. Each is declared once, in its schema, which gives the flag its name, its help and its default.
import { type Command, Option } from "commander";
import * as z from "zod";
import { flagNameOf, PLURALS } from "../core/keys.ts";
import { dataSchema, goldShape, selectionShape } from "../data/options.ts";
import { reasoningShape } from "../reasoning/methods.ts";
import { runningShape, scoringShape, servingShape } from "../study/options.ts";
import {
  commaList,
  conditions,
  endpoints,
  listsByName,
  named,
  number,
  renamings,
  repeated,
  repeatedList,
  valuesByName,
} from "./flag-values.ts";

export type Flags = Readonly<Record<string, unknown>>;

type Parser = (text: string, earlier: never) => unknown;
type Schema = z.core.JSONSchema.JSONSchema;

const withBlanks = (list: string, earlier: readonly string[] = []): string[] => [...earlier, ...list.split(",")];

/** Those that take maps, lists of lists or a list on one line, each with what is written. */
const SPECIAL: Readonly<Record<string, readonly [takes: string, Parser]>> = {
  where: ["condition", conditions],
  references: ["variable=level", named],
  map: ["old=new", renamings],
  experts: ["name=columns", valuesByName],
  pools: ["name=models", listsByName],
  indexes: ["name=folder", named],
  endpoints: ["name=event:time", endpoints],
  "feature-sets": ["name=file", named],
  "feature-where": ["column=value", valuesByName],
  filters: ["terms", (terms, earlier: string[][] = []) => [...earlier, commaList(terms)]],
  tiers: ["n", (tiers, earlier: number[] = []) => [...earlier, ...commaList(tiers).map(number)]],
  columns: ["names", repeatedList],
  methods: ["name", repeatedList],
  similarity: ["style", repeatedList],
  "events.yes": ["values", withBlanks],
  "events.no": ["values", withBlanks],
};

/** These take a list in a study file, and one text as a flag. */
const SINGLE = ["labels", "types", "exclude"];

const formsOf = (schema: Schema): Schema[] => [
  schema,
  ...[schema.anyOf ?? [], schema.items ?? []]
    .flat()
    .flatMap((inner) => (typeof inner === "object" ? formsOf(inner) : [])),
];

/** Several commands have each flag, and all are made at every start. */
const schemas = new Map<z.core.$ZodType, Schema>();

function optionFor(key: string, declared: z.core.$ZodType): Option {
  const schema = schemas.get(declared) ?? (z.toJSONSchema(declared, { io: "input" }) as Schema);
  schemas.set(declared, schema);
  const [flag, forms] = [`--${flagNameOf(key)}`, formsOf(schema)];
  if (schema.type === "boolean") return new Option(flag, schema.description);
  const words = [...new Set(forms.flatMap((form) => form.enum ?? form.const ?? []).map(String))];
  const has = (type: string): boolean => forms.some((form) => form.type === type && form.const === undefined);
  const isNumber = (has("integer") || has("number")) && !has("string");
  const isList = has("array") && !SINGLE.includes(key);
  const takes = forms.find((form) => form.takes)?.takes ?? (isNumber ? "n" : words.length > 0 ? "name" : "text");
  const numberOrWord = (text: string): string | number => (words.includes(text) ? text : number(text));
  const [written, parser] = SPECIAL[key] ?? [takes, isNumber ? numberOrWord : isList ? repeated : undefined];
  const help = [
    schema.description,
    !isNumber && words.length > 0 && `One of ${words.join(", ")}.`,
    ["string", "number"].includes(typeof schema.default) && `By default ${schema.default}.`,
    (isList || key in SPECIAL) && "Repeatable.",
  ];
  const option = new Option(`${flag} <${written}>`, help.filter(Boolean).join(" "));
  return parser ? option.argParser(parser as (text: string, earlier: unknown) => unknown) : option;
}

/** Adds the flags of these keys, or of all but those that start with a minus, under a heading. */
export function addFlags(command: Command, heading: string, shape: z.ZodRawShape, keys = ""): Command {
  const listed = keys.split(" ").filter(Boolean);
  const isWanted = (key: string): boolean => (/^[^-]/.test(keys) ? listed.includes(key) : !listed.includes(`-${key}`));
  command.optionsGroup(`${heading}:`);
  for (const [key, declared] of Object.entries(shape)) if (isWanted(key)) command.addOption(optionFor(key, declared));
  return command;
}

export const withGoldFlags = (command: Command): Command => addFlags(command, "The expert's answers", goldShape);

export function withDataFlags(command: Command): Command {
  const others = ["file", "quotes", "where", "duplicates", "hidden-rows", ...Object.keys(goldShape)];
  addFlags(command, "Reading the data", dataSchema.shape, others.map((key) => `-${key}`).join(" "));
  command.option("--no-quotes", "Quotation marks in a CSV file are plain text.");
  addFlags(command, "Choosing rows", dataSchema.shape, "where duplicates hidden-rows");
  return addFlags(command, "Choosing rows", { ...selectionShape, seed: scoringShape.seed });
}

const REMOTE = ["--allow-remote", "Lets texts go to a server that is not on this machine."] as const;
export const NO_GPU = ["--no-gpu", "Keeps models off the graphics card, as for a faulty driver."] as const;
export const JSON_FLAG = ["--json", "Prints the result as JSON."] as const;

export function withModelFlags(command: Command): Command {
  addFlags(command, "Models", runningShape, "models methods threads context").option(...NO_GPU);
  addFlags(command, "Servers and shards", servingShape)
    .option(...REMOTE)
    .option("--shard <i/n>", "Answers only this part of the items, for coldread merge to join.");
  return addFlags(command, "Reasoning and retrieval", reasoningShape);
}

/** `shape` is the task's. */
export const withScoringFlags = (command: Command, shape: z.ZodRawShape): Command =>
  addFlags(command, "Scoring", { ...shape, ...scoringShape }, "metric match blank-gold resamples")
    .option("--primary <arm>", "The arm of the one planned comparison.")
    .option("--versus <arm>", "What that arm is compared with, such as baseline:tfidf.");

export const withOutputFlags = (command: Command): Command =>
  addFlags(command, "Output", runningShape, "out title")
    .option("--dry-run", "Prints the arms, their whole prompts and the item count, and stops.")
    .option(...JSON_FLAG);

/** These only say what to print or how to run. */
const NOT_KEYS = ["json", "dryRun", "allowRemote", "shard", "gpu"];

/** Flags under the names of their keys. */
export function flagKeys({ quotes, ...flags }: Flags): Record<string, unknown> {
  const given = Object.entries({ ...flags, quotes: quotes === false ? false : undefined });
  const keys = given.filter(([name, value]) => value !== undefined && !NOT_KEYS.includes(name));
  const keyOf = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return Object.fromEntries(keys.map(([name, value]) => [PLURALS[keyOf(name)] ?? keyOf(name), value]));
}

/** Flags as a study. The library validates it, as it does a study file. */
export function studyKeys<Input>(
  file: string | readonly string[],
  { primary, versus, ...flags }: Flags,
  extra: object = {},
): Input {
  const planned = (primary ?? versus) === undefined ? undefined : { arm: primary, versus };
  return { ...extra, data: { file }, primary: planned, ...flagKeys(flags) } as Input;
}

/** Adds a command that reads files of texts. */
export const textCommand = (program: Command, name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .argument("<data...>", "a file, a folder, several exports, or - for standard input");
