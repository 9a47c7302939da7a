// The made-up abstracts of examples/abstracts, with their topics. Run by itself, after `npm run build`, it writes them.
import { writeFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { seededRandom } from "../dist/core/random.js";

const CANCERS = ["breast", "lung", "bowel", "prostate", "skin", "liver", "bladder", "stomach"];
/** For each topic, titles and the findings that go with them. */
const TOPICS = {
  Diagnosis: [
    ["The accuracy of MRI in suspected # cancer", "Imaging had a sensitivity of %% against biopsy."],
    ["A blood test to detect # cancer", "The marker told tumours from benign disease in %% of samples."],
    ["How often pathologists agree on # cancer", "Two readers gave the same grade to %% of the slides."],
    ["PET to plan surgery for # cancer", "The scan found spread that CT had missed, and %% of operations went ahead."],
  ],
  Treatment: [
    ["Immunotherapy after surgery for # cancer", "After two years, %% of those on the drug had not relapsed."],
    ["A shorter course of radiotherapy for # cancer", "Local control was %%, with fewer side effects."],
    ["Keyhole against open resection of # cancer", "The operation took longer, and %% went home within a week."],
    ["Dosing by blood tests in # cancer", "Levels were measured weekly, and %% finished their chemotherapy."],
  ],
  Prevention: [
    ["Exercise and the risk of # cancer", "The incidence among active adults was %% of that among the rest."],
    ["Stopping smoking to prevent # cancer", "Ten years after quitting, the risk was %% of a smoker's."],
    ["Diet, alcohol and new cases of # cancer", "Healthy eating was linked to a risk of %% of the average."],
    ["Daily aspirin and # cancer in healthy adults", "Those on the drug had %% as many tumours as those on placebo."],
  ],
};

const random = seededRandom("abstracts");
const pick = (values) => values[Math.floor(random() * values.length)];

/** Treatment grows over the years. */
export const abstracts = Array.from({ length: 150 }, (_, i) => {
  const year = 2019 + Math.floor(6 * random());
  const topic = random() < 0.1 + 0.12 * (year - 2019) ? "Treatment" : pick(["Diagnosis", "Prevention"]);
  const [title, finding] = pick(TOPICS[topic]);
  const opening = `This made-up study had ${200 + 7 * i} people at ${pick(["two", "three", "five", "nine"])} centres.`;
  const abstract = `${opening} ${finding.replace("%", String(60 + Math.floor(35 * random())))}`;
  return { id: `A${String(i + 1).padStart(3, "0")}`, year, title: title.replace("#", pick(CANCERS)), abstract, topic };
});

export const topicOf = (text) => abstracts.find(({ abstract }) => text.includes(abstract)).topic;

if (process.argv[1] === import.meta.filename)
  writeFileSync(
    new URL("../examples/abstracts/abstracts.csv", import.meta.url),
    stringify(abstracts, { header: true, columns: ["id", "year", "title", "abstract"] }),
  );
