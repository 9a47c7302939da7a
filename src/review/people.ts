// What people say of one data set's items. Gold, agreement, the final values and the trail are all views of this.
import { grouped } from "../core/grouped.ts";
import { lotOf } from "../core/hash.ts";
import type { Item } from "../core/item.ts";
import type { Field, Value } from "../fields/field.ts";
import { type Fate, fatesIn, offeredIn } from "./draws.ts";
import { byTime, type Judgement, type RecordedSample, type Wording } from "./judgement.ts";
import type { Log } from "./log.ts";
import { type Corpus, findPlaces, type Places } from "./places.ts";
import { type Reworded, reword } from "./rewording.ts";
import { type Given, type Opinion, roleOf, type Standing, standingOf } from "./standing.ts";

/** What people are asked about a data set. */
export interface Asking {
  readonly fields: readonly Field[];
  readonly map: Wording["map"];
  /** The data set's name, and what its judgements are stored under: nothing, where it is the run's only one. */
  readonly name: string;
  readonly dataset: string | undefined;
  readonly isFirst: boolean;
  /** Who gives values in the data's own columns. */
  readonly givers: readonly Pick<Given, "by" | "settles">[];
}

/** A judgement in today's terms. Each part is undefined where the run no longer has its text, its field or its value. */
export interface Placed {
  readonly judgement: Judgement;
  readonly id: string | undefined;
  readonly reworded: Reworded | undefined;
  readonly value: Value | undefined;
}

export interface Gold {
  /** By field, where anyone has spoken. */
  readonly standings: ReadonlyMap<string, Standing>;
  /** What each recorded draw of a sample did with the item. */
  readonly fates: readonly Fate[] | undefined;
  /** Last words whose field or value the study no longer has. */
  readonly outdated: readonly Judgement[];
}

export const goldIn = ({ gold }: { readonly gold?: Gold | undefined }, field: string): Value | undefined =>
  gold?.standings.get(field)?.gold;

export const blindIn = (
  { gold }: { readonly gold?: Gold | undefined },
  field: string,
  expert: string,
): Value | undefined => gold?.standings.get(field)?.blind.find(({ by }) => by === expert)?.value;

export const isOutdated = ({ judgement, value }: Placed): boolean =>
  judgement.value !== undefined && value === undefined;

export const isOfDataset = (
  { dataset }: Pick<Judgement, "dataset">,
  { name, isFirst }: Pick<Asking, "name" | "isFirst">,
): boolean => (dataset === undefined ? isFirst : dataset === name);

export class People {
  readonly log: Log;
  readonly asking: Asking;
  /** Every judgement, the earliest first. */
  readonly trail: readonly Placed[];
  /** Each person's last word on each value, in each role. */
  readonly lastWords: readonly Placed[];
  readonly #corpus: Corpus;
  readonly #places: Places;
  readonly #byId: ReadonlyMap<string | undefined, readonly Placed[]>;
  #fatesOf: ((id: string) => Fate[]) | undefined;

  constructor(log: Log, asking: Asking, corpus: Corpus) {
    [this.log, this.asking, this.#corpus] = [log, asking, corpus];
    const judgements = log.judgements.filter((own) => isOfDataset(own, asking));
    const judged = judgements.map(({ item, digest }) => ({ id: item, digest }));
    this.#places = findPlaces(log, [...judged, ...log.samples.flatMap(offeredIn)], corpus);
    const keys = new Set(judgements.map(({ wording }) => wording));
    const rewordings = new Map([...keys].map((key) => [key, reword(log.wording(key), asking.fields, asking.map)]));
    this.trail = judgements.map((judgement) => {
      const reworded = rewordings.get(judgement.wording)?.get(judgement.field);
      const value = judgement.value === undefined ? undefined : reworded?.follow(judgement.value);
      return { judgement, id: this.#places.of({ id: judgement.item, digest: judgement.digest }), reworded, value };
    });
    const slotOf = ({ judgement, id, reworded }: Placed): string =>
      JSON.stringify([
        id ?? [judgement.digest],
        reworded?.field.name ?? [judgement.field],
        judgement.by,
        roleOf(judgement),
      ]);
    // Where one file has two rows for one text, the item's own comes last.
    const isOwn = ({ id, judgement }: Placed): number => Number(id === judgement.item);
    const inOrder = this.trail.toSorted((a, b) => byTime(a.judgement, b.judgement) || isOwn(a) - isOwn(b));
    const last = new Set(new Map(inOrder.map((placed) => [slotOf(placed), placed])).values());
    this.lastWords = this.trail.filter((placed) => last.has(placed));
    this.#byId = grouped(this.lastWords, ({ id }) => id);
  }

  /** Those whose values are gold, or could be. */
  get #blind(): Placed[] {
    return this.lastWords.filter(
      ({ id, value, judgement }) => id !== undefined && value !== undefined && !judgement.sawModel,
    );
  }

  /** Whether there is gold in the log, and whether there is any, there or in the data. */
  get isLogged(): boolean {
    return this.#blind.length > 0;
  }

  get isScored(): boolean {
    return this.asking.givers.length > 0 || this.isLogged;
  }

  /** All who have a say, in alphabetical order. */
  get names(): string[] {
    const inLog = this.lastWords.flatMap(({ judgement }) => (judgement.value === undefined ? [] : judgement));
    return [...new Set([...this.asking.givers, ...inLog].map(({ by }) => by))].sort();
  }

  /** Who has judged with no sight of the model or of the others, in alphabetical order. */
  get experts(): string[] {
    const inData = this.asking.givers.flatMap(({ by, settles }) => (settles ? [] : by));
    const inLog = this.#blind.flatMap(({ judgement }) => (judgement.via === "settling" ? [] : judgement.by));
    return [...new Set([...inData, ...inLog])].sort();
  }

  /** Of all the data set's texts. */
  get frame(): string {
    return this.#places.frame;
  }

  /** What they had said by then. */
  upTo(time: string): People {
    return new People(
      this.log.only((own) => own.kind === "judgement" && own.at <= time),
      this.asking,
      this.#corpus,
    );
  }

  lastWordsOn(id: string): readonly Placed[] {
    return this.#byId.get(id) ?? [];
  }

  /** `item` is as the store has it, with what the data's own columns give. */
  goldOf({ id, gold }: Pick<Item, "id" | "gold">): Gold {
    const [given, own] = [(gold ?? []) as readonly Given[], this.lastWordsOn(id)];
    const standings = new Map<string, Standing>();
    for (const field of given.length + own.length > 0 ? this.asking.fields : []) {
      const logged = own.flatMap(({ judgement, reworded, value }): Opinion | [] =>
        reworded?.field === field ? { ...judgement, value, role: roleOf(judgement) } : [],
      );
      const inData = given
        .filter((cell) => cell.field === field.name)
        .map(({ by, value, settles }): Opinion => ({ by, value, at: "", role: settles ? "settlement" : "blind" }))
        .filter(({ by, role }) => !logged.some((later) => later.by === by && later.role === role));
      if (inData.length + logged.length > 0) standings.set(field.name, standingOf(field, [...inData, ...logged]));
    }
    this.#fatesOf ??= fatesIn(this.#samples(), this.#places);
    const fates = this.#fatesOf(id);
    const outdated = own.filter(isOutdated).map(({ judgement }) => judgement);
    return { standings, fates: fates.length > 0 ? fates : undefined, outdated };
  }

  /** The items that a person has answered or skipped with no sight of the others' answers. */
  seenBy(person: string): Placed[] {
    return this.lastWords.filter(
      ({ id, reworded, judgement: { by, via, value, isSkip } }) =>
        by === person && id !== undefined && reworded && /file|queue/.test(via) && (isSkip || value !== undefined),
    );
  }

  /** The sheets that have come back, and how far each person has gone through the queue. */
  #samples(): RecordedSample[] {
    const people = new Set(
      [...this.asking.givers, ...this.#blind.map(({ judgement }) => judgement)].map(({ by }) => by),
    );
    const sheets = this.log.samples.filter((own) => people.has(own.by ?? "") && isOfDataset(own, this.asking));
    return [...sheets, ...[...people].sort().flatMap((person) => this.#queueSample(person) ?? [])];
  }

  #queueSample(person: string): RecordedSample | undefined {
    const seen = this.seenBy(person);
    const queued = seen.filter(({ judgement }) => judgement.draw);
    const seed = queued.at(-1)?.judgement.draw?.seed;
    if (seed === undefined) return undefined;
    const { frame } = this.#places;
    // Under other ids the items have other lots, but what was drawn from these very texts is random still.
    if (
      queued.some(({ id, judgement }) => id !== judgement.item) &&
      queued.every(({ judgement }) => judgement.draw?.frame === frame)
    ) {
      const [offered, digests] = [
        queued.map(({ judgement }) => judgement.item),
        queued.map(({ judgement }) => judgement.digest),
      ];
      return { offered, digests, frame, draws: [{ seed, bound: 1 }] };
    }
    const ids = new Set(seen.flatMap(({ id }) => id ?? []));
    let firstUnseen = 1;
    for (const { id } of this.#corpus.digests()) if (!ids.has(id)) firstUnseen = Math.min(firstUnseen, lotOf(seed, id));
    const lots = [...ids].map((id) => lotOf(seed, id)).filter((lot) => lot < firstUnseen);
    return { offered: [...ids], draws: [{ seed, bound: lots.reduce((most, lot) => Math.max(most, lot), 0) }] };
  }
}
