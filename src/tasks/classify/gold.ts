import { InputError } from "../../core/errors.ts";
import { counted, fold, listed, quoted, sortedSpellings, suggestion, withoutStop } from "../../core/words.ts";
import { type Identified, storedTexts, type Texts } from "../../data/corpus/documents.ts";
import { fatesIn, likestSample, type RecordedSample, recordOf, recordsInRun } from "../../data/gold/draws.ts";
import { type Experts, openExperts, type Rater } from "../../data/gold/raters.ts";
import { pathsOf } from "../../data/options.ts";
import { Warnings } from "../../data/warnings.ts";
import { type LabelSet, tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import type { JoinedGold } from "../task.ts";
import { type ClassifyOptions, largestTop } from "./options.ts";
import type { ClassifyItem, Gold, Input } from "./types.ts";

export interface GoldReader {
  /** The labels as given, or else those that the gold has. */
  readonly set: LabelSet;
  /** The gold first, then the named experts. */
  readonly raters: readonly Rater[];
  readonly keys: Experts["keys"];
  of(document: Identified): Gold | undefined;
  /** Throws if `of` met gold outside the label set. */
  finish(): void;
}

const LISTED = 20;

export async function openGold(
  corpus: Texts,
  options: ClassifyOptions,
  { given, out }: { given: LabelSet | undefined; out: string },
  warnings: Warnings,
): Promise<GoldReader> {
  const several = options.multi || options.pred !== undefined || largestTop(options) > 1;
  const {
    gold,
    experts,
    keys,
    files: goldFiles,
  } = await openExperts(corpus, options.data, { find: given && tierOf(given, 1).find, several }, warnings);
  const raters = [...new Set([...(gold ? [gold] : []), ...experts])];
  if (gold === undefined && options.pred !== undefined && given === undefined)
    throw new InputError("Name the expert's column with `gold`.");
  const set = given ?? labelsFrom(raters, warnings);
  const { find, names } = tierOf(set, 1);

  const samples = gold ? await samplesOf(corpus, gold, goldFiles, out) : [];
  const fatesOf = samples.length > 0 ? fatesIn(samples) : undefined;
  const strays = new Map<string, { places: string[]; count: number }>();
  const files = new Set(raters.map(({ file }) => file));
  const strayFiles = new Set<string>();
  function labelsOf(rater: Rater, document: Identified): string[] | null {
    const { rating, place } = rater.rate(document);
    // An item that the gold file lacks was never rated, whatever a blank cell means.
    if (rating === undefined) return options["blank-gold"] === "no-label" && place !== undefined ? [] : null;
    // With several files, the gold only repeats one of the experts.
    const isRepeat = rater === gold && pathsOf(options.data["gold-file"]).length > 1;
    for (const text of isRepeat ? [] : rating.filter((text) => find(text) === undefined)) {
      const stray = strays.get(text) ?? { places: [], count: 0 };
      strays.set(text, stray);
      strayFiles.add(rater.file);
      if (++stray.count <= LISTED) stray.places.push(files.size > 1 ? `${rater.file}, ${place}` : (place ?? ""));
    }
    return [...new Set(rating.flatMap((text) => find(text) ?? []))];
  }

  return {
    set,
    raters,
    keys,
    of(document) {
      if (gold === undefined) return undefined;
      const rated = experts.map((expert) => labelsOf(expert, document));
      return {
        labels: gold === experts[0] ? (rated[0] ?? null) : labelsOf(gold, document),
        experts: rated.length > 0 ? rated : undefined,
        fates: fatesOf?.(document.id),
      };
    },
    finish() {
      if (strays.size === 0) return;
      const lines = [...strays]
        .slice(0, LISTED)
        .map(
          ([text, { places, count }]) =>
            `  ${quoted(text)}: ${listed(places, LISTED, count)}.${suggestion(text, names)}`,
        );
      throw new InputError(
        `${[...strayFiles].join(" or ")} has ${counted(strays.size, "gold label")} outside the label set:\n${lines.join("\n")}\n` +
          `Correct them, add them to the labels, or rename them with \`map: {OLD: NEW}\`. The labels: ${listed(names, 30)}.`,
      );
    },
  };
}

/** How the gold was drawn: as its files say, or else as the run's sheet was that has the same items. */
async function samplesOf(corpus: Texts, gold: Rater, files: Experts["files"], out: string): Promise<RecordedSample[]> {
  const own = (await Promise.all(files.map(recordOf))).flatMap((sample) => sample ?? []);
  const known = own.length > 0 ? [] : recordsInRun(out);
  if (known.length === 0) return own;
  const labelled = new Set<string>();
  for await (const document of corpus.documents(new Warnings()))
    if (gold.rate(document).rating !== undefined) labelled.add(document.id);
  return [likestSample(known, labelled) ?? []].flat();
}

export async function joinGold(
  options: ClassifyOptions,
  items: () => Iterable<ClassifyItem>,
  out: string,
): Promise<JoinedGold<ClassifyOptions, Input, Gold>> {
  const warnings = new Warnings();
  const gold = await openGold(
    storedTexts(items, options.data),
    options,
    { given: parseLabels(options.labels), out },
    warnings,
  );
  return {
    options: { ...options, data: { ...options.data, ...gold.keys } },
    goldOf: ({ id, input: { text } }) => gold.of({ id, text }),
    finish() {
      gold.finish();
      return warnings.messages;
    },
  };
}

/** Sorted, so that the order of the rows doesn't change the prompt. A label keeps its first spelling in that order. */
function labelsFrom(raters: readonly Rater[], warnings: Warnings): LabelSet {
  if (raters.length === 0)
    throw new InputError("Give the labels with `labels`, or a gold column to take them from with `gold`.");
  const spellings = sortedSpellings(raters.flatMap(({ names }) => names)).reverse();
  const names = [...new Map(spellings.map((name) => [withoutStop(fold(name)), name])).values()].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  if (names.length === 0)
    throw new InputError(`The gold in ${raters[0]?.file} is blank throughout. Give the labels with \`labels\`.`);
  warnings.add(`No labels were given, so the gold's ${names.length} are used: ${listed(names, 30)}.`);
  return parseLabels(names);
}
