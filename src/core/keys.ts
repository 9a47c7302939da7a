/** Users' own text is in double quotes, and is passed over. */
const KEY = /"[^"\n]*"|`([a-z][a-zA-Z.-]*)(?:: ([^`]+))?`/g;

/**
 * Messages name a study key in backticks, alone or with a value: `text`, `date-order: dmy`. A front end that has other
 * names for them, such as flags, gives its own words here. A key that it has none for stays as it is.
 */
export function wordKeys(message: string, word: (key: string, value?: string) => string | undefined): string {
  return message.replace(KEY, (whole, key?: string, value?: string) => (key && word(key, value)) || whole);
}
