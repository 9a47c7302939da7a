import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";

export type Flags = Readonly<Record<string, unknown>>;

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

const commaList = (value: string): string[] =>
  value
    .split(",")
    .map((member) => member.trim())
    .filter(Boolean);
const repeatedList = (value: string, earlier: readonly string[] = []): string[] => [...earlier, ...commaList(value)];

export function number(value: string): number {
  if (value.trim() === "" || !Number.isFinite(Number(value))) throw new InvalidArgumentError("It must be a number.");
  return Number(value);
}

const numberOr =
  (word: string) =>
  (value: string): string | number =>
    value === word ? value : number(value);

function pair(value: string): [string, string] {
  const cut = value.indexOf("=");
  if (cut < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return [value.slice(0, cut).trim(), value.slice(cut + 1).trim()];
}

/** Gathers repeats of `NAME=VALUE` into a list for each name. */
function pairs(
  split: (value: string) => string[],
): (value: string, earlier?: Record<string, string[]>) => Record<string, string[]> {
  return (value, earlier = {}) => {
    const [name, rest] = pair(value);
    return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? (earlier[name] ?? []) : []), ...split(rest)] };
  };
}

export const valuesByName = pairs((value) => [value]);
export const pools = pairs(commaList);

type Conditions = Record<string, string[] | Record<string, string | string[]>>;

/** Gathers repeats of `--where`. What stands before the first `=` is the column, so `PSA>10=yes` is no comparison. */
function conditions(text: string, earlier: Conditions = {}): Conditions {
  const [, name = "", sign = "", value = ""] =
    /^([^=]+?)([!<>]?=)(.*)$/s.exec(text) ?? /^([^<>]+)([<>])(.*)$/s.exec(text) ?? [];
  if (sign === "")
    throw new InvalidArgumentError(
      'Write it as COLUMN=VALUE, or in quotes with !=, <, <=, > or >=, such as "Age>=65".',
    );
  const column = name.trim();
  const before = Object.hasOwn(earlier, column) ? earlier[column] : undefined;
  const bySign = Array.isArray(before) ? { "=": before } : (before ?? {});
  const takesList = sign === "=" || sign === "!=";
  if (!takesList && sign in bySign) throw new InvalidArgumentError(`${column} has two bounds with ${sign}. Keep one.`);
  const all = { ...bySign, [sign]: takesList ? [bySign[sign] ?? [], value.trim()].flat() : value.trim() };
  const isPlain = Object.keys(all).length === 1 && sign === "=";
  return { ...earlier, [column]: isPlain ? Object.values(all).flat() : all };
}

/** Takes `a=x`, `a,b=x` and `a=x,b=y`. */
export function renamings(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const parts = value.split("=").length > 2 ? value.split(/(?<==[^,]*),/) : [value];
  const all = [...Object.entries(earlier), ...parts.map(pair)];
  const renamed = new Map<string, string>();
  for (const [names, to] of all) {
    for (const name of commaList(names)) {
      if ((renamed.get(name) ?? to) !== to) throw new InvalidArgumentError(`${name} is given two new names.`);
      renamed.set(name, to);
    }
  }
  return Object.fromEntries(all);
}

/** Gathers repeats of `NAME=VALUE`, each name once. A path alone is named after itself. */
export function named(text: string, earlier: Record<string, string | null> = {}): Record<string, string | null> {
  const [name, value] = text.includes("=") ? pair(text) : [basename(resolve(text)), text];
  return withNewName(earlier, name, value);
}

export function withNewName<Value>(earlier: Record<string, Value>, name: string, value: Value): Record<string, Value> {
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`Two are named ${name}.`);
  return { ...earlier, [name]: value };
}

export function withGoldFlags(command: Command): Command {
  return command
    .optionsGroup("The expert's labels:")
    .option("--gold <column>", "a column of gold labels; repeat it, or give a comma list, for several", repeated)
    .option(
      "--gold-file <file>",
      "a table that holds the gold, joined by id; each repeat is a further expert",
      repeated,
    )
    .option("--gold-id <column>", "the gold file's id column")
    .option("--gold-sample <how>", "random or picked: how the items with gold were chosen, if no sheet records it")
    .option("--expert <name=columns>", "one of several experts (repeatable)", valuesByName)
    .option("--map <old=new>", "rename or merge gold, or the groups of a cohort (repeatable)", renamings);
}

export function withDataFlags(command: Command): Command {
  return command
    .optionsGroup("Reading the data:")
    .option("--id <column>", "the id column")
    .option("--text <column>", "a text column; repeat it, or give a comma list, for several", repeated)
    .option("--group <column>", "also count and score by this column; a date stands for its year")
    .option("--group-dates <unit>", "year (default) or day")
    .option("--format <name>", "override the format told from the content")
    .option("--encoding <name>", "such as windows-1252 or shift_jis")
    .option("--separator <text>", 'what parts the cells; "tab" for a tab')
    .option("--no-quotes", "quotation marks are plain text")
    .option("--sheet <name>", "a workbook's sheet, by name or number")
    .option("--header-row <n>", "the row that holds the column names", number)
    .option("--columns <names>", "column names for a table that has none, such as text,gold", repeatedList)
    .option("--missing <marks>", "more marks for unknown, such as ND,999 or Age=999 (repeatable)", repeated)
    .option("--date-order <order>", "dmy or mdy, for dates such as 3/4/2020")
    .optionsGroup("Choosing rows:")
    .option("--hidden-rows", "take in the rows that a workbook hides")
    .option("--duplicates <rule>", "drop or keep a paper's further records (default: drop for several exports)")
    .option(
      "--where <condition>",
      'keep rows such as Site=Larynx, "Stage!=IV" or "Date>=2020-03" (repeatable)',
      conditions,
    )
    .option(
      "--filter <terms>",
      "keep texts with any of these terms; each repeat is a further stage",
      (terms, earlier: string[][] = []) => [...earlier, commaList(terms)],
    )
    .option("--exclude <ids>", "ids to leave out: a comma list or a file")
    .option("--sample <n>", "take a seeded random sample", number)
    .option("--limit <n>", "take only the first items", number)
    .option("--seed <n>", "seeds the sample and the bootstrap (default: 42)", number);
}

export function withLabelFlags(command: Command): Command {
  return command
    .optionsGroup("Labels:")
    .option("--labels <labels>", "a comma list, a file, hallmarks-of-cancer or immunotherapy-hallmarks")
    .option("--top <k>", "give each item K labels, ranked (default: 1)", number)
    .option("--multi", "give each item as many labels as apply")
    .option("--allow-none", "as --multi, and an item may have no label");
}

export function withTypeFlags(command: Command): Command {
  return command
    .optionsGroup("Entities:")
    .option("--types <types>", "the types of entity: a comma list or a file (default: those in the gold)")
    .option("--dictionary <file>", "a term list or an annotated file, for the dictionary baseline");
}

export function withModelFlags(command: Command): Command {
  return command
    .optionsGroup("Models:")
    .option(
      "--model <name>",
      "smollm3 (default), granite, small, minilm, hf:owner/repo[/file.gguf], a path or http://host:port/v1#name (repeatable)",
      repeated,
    )
    .option("--method <name>", "how a model is asked, such as direct, complete or cot (repeatable)", repeatedList)
    .option("--threads <n>", "CPU threads (default: one for each core)", number)
    .option("--context <tokens>", "the longest prompt and answer (default: 8192)", number)
    .optionsGroup("Servers and shards:")
    .option("--allow-remote", "let texts go to a server that is not on this machine")
    .option("--concurrency <n>", "requests at a time (default: 8 for each replica)", number)
    .option("--timeout <seconds>", "how long to wait for a reply (default: 600)", number)
    .option("--retries <n>", "further tries of a request that fails (default: 7)", number)
    .option("--shard <i/n>", "answer only this part of the items, for coldread merge to join")
    .optionsGroup("Reasoning and retrieval:")
    .option("--chain-tokens <n>", "the most tokens in a chain of thought (default: 256)", number)
    .option("--chains <n>", "how many chains sc-cot samples (default: 5)", number)
    .option("--temperature <t>", "the temperature that it samples at (default: 0.7)", number)
    .option(
      "--top-k <k>",
      "it samples among this many likeliest tokens, or all for 0 (default: 40)",
      numberOr("server"),
    )
    .option("--top-p <p>", "and among the likeliest that make up this share (default: 0.95)", numberOr("server"))
    .option("--index <name=folder>", "an index for the rag methods; each makes an arm (repeatable)", named)
    .option("--passages <k>", "how many passages they retrieve (default: 3), or fit", numberOr("fit"));
}

export function withClassifyFlags(command: Command): Command {
  return withModelFlags(
    withLabelFlags(command)
      .option(
        "--tier <n>",
        "predict at this tier and roll up to the first (repeatable)",
        (tiers, earlier: number[] = []) => [...earlier, ...commaList(tiers).map(number)],
      )
      .option("--question <text>", "what is being asked of each text")
      .option("--lead <text>", 'a sentence for a language model to end with a label, such as "The cancer studied is"')
      .option("--blend <encoder>", "with --method verify or --lead, fuse the model's scores with an encoder's")
      .option("--prompt <file>", "a prompt template to use in place of ours; each repeat makes an arm", repeated),
  )
    .optionsGroup("Pools and similarity:")
    .option("--pool <name=models>", "a named pool of models (repeatable)", pools)
    .option(
      "--similarity <style>",
      "blend (default), sentences, or plain for the whole text against each name; each repeat makes an arm",
      repeatedList,
    )
    .option("--prefix <text>", "what an encoder reads before each text (default: what its makers say, such as e5's)")
    .option(
      "--calibrate",
      "under sentences, standardise each label over the data (default with several labels an item)",
    )
    .option("--no-calibrate", "decide each item on its own scores alone")
    .option(
      "--threshold <z>",
      "under sentences with --multi, the standard score at which a label applies (default: 1)",
      number,
    );
}

export function withScoringFlags(command: Command): Command {
  withGoldFlags(command).option("--blank-gold <meaning>", "unscored (default) or no-label");
  return withComparisonFlags(command, "micro_f1 (default), macro_f1, weighted_f1, accuracy or kappa").option(
    "--match <rule>",
    "sets (default), first (first against first) or any (first against any)",
  );
}

export function withComparisonFlags(command: Command, metrics: string): Command {
  return withPlanFlags(command.optionsGroup("Scoring:").option("--metric <name>", `the verdict's score: ${metrics}`));
}

export function withPlanFlags(command: Command): Command {
  return command
    .option("--primary <arm>", "the arm of the one planned comparison")
    .option("--versus <arm>", "what that arm is compared with, such as baseline:tfidf")
    .option("--resamples <n>", "bootstrap resamples (default: 1000)", number);
}

export function withOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--out <folder>", "where the results go; a run there is resumed")
    .option("--title <text>", "the report's heading")
    .option("--dry-run", "print the arms, their whole prompts and the item count, and stop")
    .option("--json", "print the result as JSON");
}

/** These only say what to print or how to run. */
const NOT_KEYS = ["json", "dryRun", "allowRemote", "shard"];

/** Flags under the names of their keys. */
export function flagKeys({ quotes, ...flags }: Flags): Record<string, unknown> {
  const given = Object.entries({ ...flags, quotes: quotes === false ? false : undefined });
  const keys = given.filter(([name, value]) => value !== undefined && !NOT_KEYS.includes(name));
  const keyOf = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return Object.fromEntries(keys.map(([name, value]) => [keyOf(name), value]));
}

/** Flags as a study. The library validates it, as it does a study file. */
export function studyKeys<Input>(
  file: string | readonly string[],
  { expert, primary, versus, ...flags }: Flags,
  extra: object = {},
): Input {
  const planned = (primary ?? versus) === undefined ? undefined : { arm: primary, versus };
  return { ...extra, data: { file, experts: expert }, primary: planned, ...flagKeys(flags) } as Input;
}

export function withExample(command: Command, example: string): Command {
  return command.addHelpText("after", `\nExample:\n  coldread ${example}`);
}

/** Adds a command that reads files of texts. */
export const textCommand = (program: Command, name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .argument("<data...>", "a file, a folder, several exports, or - for standard input");
