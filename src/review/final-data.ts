// The data as they will be analysed: people's values, or else the model's, under the form's ranges and branching.
import { at } from "../core/at.ts";
import type { Item } from "../core/item.ts";
import type { Proposal } from "../core/review.ts";
import { conditionFaults, inapplicable, rangeFault } from "../fields/breaches.ts";
import { DOESNT_APPLY, type Field, NOT_STATED, type Value } from "../fields/field.ts";
import type { Gold, People } from "./people.ts";
import { finalOr, hasWord, type Standing } from "./standing.ts";

export interface FinalValue {
  readonly id: string;
  readonly field: Field;
  readonly proposal: Proposal;
  /** Where people have a word on it. */
  readonly standing: Standing | undefined;
  /** People's or the model's, before the form's rules. */
  readonly given: Value | undefined;
  /** What the data have, and why that is null if it is. */
  readonly value: Value;
  readonly blank: typeof NOT_STATED | typeof DOESNT_APPLY | "not read" | "in dispute" | "out of range" | undefined;
  /** The rule of the form that it breaks. */
  readonly breach: string | undefined;
}

export const applies = ({ blank }: FinalValue): boolean => blank !== DOESNT_APPLY;

/** One item's. A value that can't be right is blank until a person vouches for it. */
export function finalValuesOf(
  id: string,
  fields: readonly Field[],
  proposals: readonly Proposal[],
  gold: Gold | undefined,
): FinalValue[] {
  const given = new Map(
    fields.map(({ name }, i) => [name, finalOr(gold?.standings.get(name), at(proposals, i).value)]),
  );
  const moot = inapplicable(fields, (name) => given.get(name));
  const faults = conditionFaults(fields, (name) => given.get(name), moot);
  return fields.map((field, i) => {
    const [own, said] = [given.get(field.name), gold?.standings.get(field.name)];
    const standing = said && hasWord(said) ? said : undefined;
    const impossible = moot.has(field.name) ? undefined : rangeFault(field, own);
    const blank = moot.has(field.name) ? DOESNT_APPLY : whyBlank(own, standing !== undefined, impossible !== undefined);
    const breach = impossible ?? faults.get(field.name);
    return {
      id,
      field,
      proposal: at(proposals, i),
      standing,
      given: own,
      value: blank ? null : (own ?? null),
      blank,
      breach,
    };
  });
}

function whyBlank(given: Value | undefined, isPeoples: boolean, isImpossible: boolean): FinalValue["blank"] {
  if (given === undefined) return isPeoples ? "in dispute" : "not read";
  if (given === null) return NOT_STATED;
  return isImpossible && !isPeoples ? "out of range" : undefined;
}

export interface Proposed {
  /** As the store has it. */
  readonly item: Pick<Item, "id" | "gold">;
  readonly proposals: readonly Proposal[];
}

/** A data set's values, at any state of people's work. Only the items that they have judged are worked out again. */
export class FinalData {
  readonly #rows: readonly Proposed[];
  readonly #untouched: FinalValue[][] = [];

  constructor(rows: readonly Proposed[]) {
    this.#rows = rows;
  }

  /** For each item in the order of the data, its values in the order of the form. */
  rowsUnder(people: People): FinalValue[][] {
    return this.#rows.map(({ item, proposals }, i) => {
      const make = (): FinalValue[] => finalValuesOf(item.id, people.asking.fields, proposals, people.goldOf(item));
      if (people.lastWordsOn(item.id).length > 0) return make();
      this.#untouched[i] ??= make();
      return this.#untouched[i];
    });
  }

  under(people: People): FinalValue[] {
    const values: FinalValue[] = [];
    for (const row of this.rowsUnder(people)) for (const own of row) values.push(own);
    return values;
  }
}
