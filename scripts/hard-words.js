// Statements that words alone misread, by their folder in `faults`, with each item's right values.
const each = (ids, values) => Object.fromEntries(ids.map((id) => [id, values]));

export const HARD_WORDS = {
  "family-history": { ...each([..."abc"], { diabetes: [null] }), d: { diabetes: ["no"] }, e: { diabetes: ["yes"] } },
  "resolved-or-hypothetical": { a: { effusion: ["no"] }, ...each([..."bc"], { effusion: [null] }) },
  "denial-in-other-language": each(["de", "es", "fr"], { pni: ["no"] }),
  "empty-heading-gives-yes": { ...each(["P1", "P2", "P3", "P5"], { pni: [null] }), P4: { pni: [null, "no"] } },
  "same-words-other-thing": each([..."abc"], { t_stage: [null], t_with_tis: [null], weight: [null] }),
  "three-of-fifteen": { P1: { found: [15] }, P2: { identified: [15] }, P3: { total: [15] } },
  "gleason-sum": { ...each(["P1", "P3"], { gleason: [7] }), P2: { gleason: [9] } },
  "two-digit-year-in-future": {
    P1: { born: ["1928-03-14"] },
    P2: { born: ["1929-03-14"] },
    P3: { born: ["1945-03-14"] },
  },
  "amended-report-loses": { P1: { size: [23], pni: ["no"] } },
};

const NOTES = ["family-history", "resolved-or-hypothetical", "same-words-other-thing"];

export const studyOf = (name) => ({
  task: "fill",
  data: NOTES.includes(name) ? "notes.csv" : "reports.csv",
  form: "form.yaml",
  by: name === "amended-report-loses" ? "patient" : undefined,
});

/** A row for each value that has a right one. `fields` are a run's, by id. */
export const judge = (name, fields) =>
  Object.entries(HARD_WORDS[name]).flatMap(([id, own]) =>
    Object.entries(own).map(([field, right]) => {
      const { value, doubt, conflicts } = fields[id][field];
      return { name, id, field, value, isRight: right.includes(value), isNoted: Boolean(doubt ?? conflicts) };
    }),
  );
