import { counted, listed } from "../core/words.ts";

const KEPT_PLACES = 10;

/** Gathers what is odd in a file: one message for each kind of oddity, with the first places that it occurs. */
export class Warnings {
  readonly #found = new Map<string, { places: string[]; count: number }>();

  add(message: string, place?: string): void {
    const entry = this.#found.get(message) ?? { places: [], count: 0 };
    this.#found.set(message, entry);
    if (place === undefined) return;
    entry.count += 1;
    if (entry.places.length < KEPT_PLACES) entry.places.push(place);
  }

  get messages(): string[] {
    return [...this.#found].map(([message, { places, count }]) =>
      count === 0 ? message : `${message} ${counted(count, "case")}: ${listed(places, KEPT_PLACES, count)}.`,
    );
  }
}
