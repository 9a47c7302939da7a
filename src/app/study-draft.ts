import { readFileSync } from "node:fs";
import { type Document, isCollection, isMap, isNode, parseDocument } from "yaml";
import { InputError } from "../core/errors.ts";
import { PLURALS } from "../core/keys.ts";
import { replaceFile } from "../core/replace-file.ts";
import { dataSchema } from "../data/options.ts";

/** A study file that may not be complete yet. Keys are paths such as `data.text`. An edit keeps its comments. */
export class StudyDraft {
  readonly #path: string;
  readonly #document: Document;

  constructor(path: string) {
    this.#path = path;
    this.#document = parseDocument(readFileSync(path, "utf8"));
    const [fault] = this.#document.errors;
    if (fault || !isMap(this.#document.contents))
      throw new InputError(`Its study.yaml can't be read. ${fault?.message.split(":\n")[0] ?? "It has no keys"}.`);
    this.#settleSpellings();
  }

  /** A file may spell a key in several ways. */
  #settleSpellings(): void {
    const data = this.get("data");
    if (typeof data === "string" || Array.isArray(data)) this.set("data", { file: data });
    const places = [
      ...Object.keys(dataSchema.shape).map((key) => [key, `data.${key}`] as const),
      ...Object.entries(PLURALS).map(
        ([key, place]) => [key, place in dataSchema.shape ? `data.${place}` : place] as const,
      ),
      ["horizon", "time.horizon"] as const,
      ["time-unit", "time.unit"] as const,
    ];
    for (const [key, place] of places.filter(([key]) => this.#document.has(key) && !this.#document.has("datasets"))) {
      this.set(place, this.get(key));
      this.set(key, undefined);
    }
  }

  get keys(): string[] {
    return Object.keys(this.#document.toJS());
  }

  get(key: string): unknown {
    const node = this.#document.getIn(key.split("."), true);
    return isNode(node) ? node.toJS(this.#document) : node;
  }

  list(key: string): unknown[] {
    return [this.get(key) ?? []].flat();
  }

  text(key: string): string | undefined {
    return this.list(key).map(String)[0];
  }

  /** Undefined takes the key out. */
  set(key: string, value: unknown): void {
    const path = key.split(".");
    if (value !== undefined) this.#document.setIn(path, this.#document.createNode(value));
    else if (isCollection(this.#document.getIn(path.slice(0, -1), true))) this.#document.deleteIn(path);
  }

  save(): void {
    replaceFile(this.#path, [this.#document.toString({ lineWidth: 120 })]);
  }
}
