// What an old store can pass on only when its study is run again, since it lacks the questions and the files.
import { digestOf } from "../../core/hash.ts";
import { type Item, type SourceFile, textIn } from "../../core/item.ts";
import { endsInSign } from "../../core/model.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import { digestOfText, type Reading } from "../../review/judgement.ts";

const sortedLetters = (text: string): string => (text.match(/[\p{L}\p{N}]/gu) ?? []).sort().join("");

export function noteOldTexts(file: Sqlite, items: Iterable<Item>, started: string): void {
  file.run("CREATE TABLE rekeyed (question TEXT PRIMARY KEY)");
  file.run("CREATE TABLE old_texts (id TEXT PRIMARY KEY, digest TEXT, letters TEXT, read INTEGER)");
  for (const { id, input } of items) {
    const about = [digestOfText(textIn(input)), sortedLetters(textIn(input)), Date.parse(started)];
    file.run("INSERT OR IGNORE INTO old_texts VALUES (?, ?, ?, ?)", JSON.stringify(id), ...about);
  }
}

/** Both are sorted. Reading better adds letters or drops them, and another patient's report has others in their place. */
function isReadBetter(a: string, b: string): boolean {
  const [fewer, more] = a.length < b.length ? [a, b] : [b, a];
  let found = 0;
  for (let i = 0; i < more.length; i++) found += Number(more[i] === fewer[found]);
  return found === fewer.length && 2 * fewer.length > more.length;
}

/** The old text of a PDF or Word file, if the file under that id is the one that was read then. */
function oldReading(file: Sqlite, { id, input }: Item, source: SourceFile): Reading[] {
  const [digest, letters, read] =
    file.one("SELECT digest, letters, read FROM old_texts WHERE id = ?", JSON.stringify(id)) ?? [];
  file.run("DELETE FROM old_texts WHERE id = ?", JSON.stringify(id));
  const isSame =
    digest && (source.changed < Number(read) || isReadBetter(String(letters), sortedLetters(textIn(input))));
  return isSame ? [{ kind: "reading", item: id, digest: String(digest), file: source.digest }] : [];
}

/** 9893f77 ended a list at a label that ends in a sign. 147c41d marked those questions, and its answers are the right ones. */
function rekeyList(file: Sqlite, question: unknown): void {
  const { options, count } = question as { options?: string[]; count?: { min: number; max: number } };
  if (!count || count.min === count.max || !options?.some(endsInSign)) return;
  const [plain, marked] = [question, { ...(question as object), count: { ...count, fusedMarks: true } }].map(
    digestOf,
  ) as [string, string];
  if (file.one("SELECT 1 FROM rekeyed WHERE question = ?", plain)) return;
  file.run("INSERT INTO rekeyed VALUES (?)", plain);
  file.run("DELETE FROM answers WHERE question = ?", plain);
  file.run("UPDATE answers SET question = ? WHERE question = ?", plain, marked);
}

export type CarryOver = (item: Item, questions: readonly unknown[], source: SourceFile | undefined) => Reading[];

/** To be called for each new item. */
export function carryOver(file: Sqlite): CarryOver {
  if (!file.one("SELECT 1 FROM sqlite_schema WHERE name = 'rekeyed'")) return () => [];
  return (item, questions, source) => {
    for (const question of questions) rekeyList(file, question);
    return source ? oldReading(file, item, source) : [];
  };
}
