const PRESSURE = /(\d{2,3}) ?(?:\/|over) ?(\d{2,3})/g;

const find = (text) =>
  Array.from(text.matchAll(PRESSURE), ({ 0: words, 1: high, 2: low, index: start }) => {
    return { start, end: start + words.length, value: `${high}/${low}`, option: words, weight: 0 };
  });

/** A blood pressure, such as 120/80. */
export const pressure = {
  keys: ["tolerance"],
  control: "text",
  howToType: () => "Type it as 120/80.",
  parser: () => (typed) => find(typed)[0]?.value,
  queries: ({ question }) => [
    { question, answer: { kind: "figure", noun: "a blood pressure", candidates: find, isCount: false }, find },
  ],
  distance: (a, b) => Math.abs(Number.parseInt(a, 10) - Number.parseInt(b, 10)),
};
