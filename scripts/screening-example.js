// The made-up records of examples/screening. Run by itself, after `npm run build`, it writes their files.
import { writeFileSync } from "node:fs";
import { seededRandom } from "../dist/core/random.js";

const random = seededRandom("screening");
const pick = (values) => values[Math.floor(random() * values.length)];

const EXERCISE = ["Supervised walking", "Resistance training", "Home exercise", "Cycling", "Yoga"];
const OTHERS = ["Acupuncture", "Methylphenidate", "A high-protein diet", "Light therapy", "Telephone counselling"];
const CANCERS = ["breast cancer", "prostate cancer", "lymphoma", "colorectal cancer"];
const ILLNESSES = ["heart failure", "multiple sclerosis", "rheumatoid arthritis", "kidney disease"];
const TRIALS = [["a randomised trial", "were randomly assigned to it or to usual care"]];
const DESIGNS = [
  ["a cohort study", "were followed for a year"],
  ["a survey", "answered a questionnaire"],
];
const NAMES = ["Example", "Sample", "Madeup", "Nobody", "Fiction", "Invented"];

function record(number) {
  const flaw = random() < 0.22 ? undefined : pick(["Not exercise", "Not cancer", "Not randomised"]);
  const lacks = (what) => flaw === what || (flaw !== undefined && random() < 0.4);
  const treatment = pick(lacks("Not exercise") ? OTHERS : EXERCISE);
  const illness = pick(lacks("Not cancer") ? ILLNESSES : CANCERS);
  const [design, method] = pick(lacks("Not randomised") ? DESIGNS : TRIALS);
  const size = 40 + number;
  const abstract = `We studied ${treatment.toLowerCase()} in ${size} adults with ${illness}, who ${method}. Fatigue ${pick(["fell", "did not change"])} after ${pick([8, 12, 24])} weeks. This record is made up.`;
  return {
    title: `${treatment} for fatigue in ${size} adults with ${illness}: ${design}`,
    abstract: number % 25 === 0 ? "" : abstract,
    author: `${pick(NAMES)} ${pick([..."ABCDE"])}`,
    year: 2010 + (number % 14),
    doi: `10.5555/example.${number}`,
    number,
    flaw,
  };
}

export const records = Array.from({ length: 200 }, (_, i) => record(i + 1));

const tagged = (pairs, width) =>
  pairs.flatMap(([tag, value]) => (value === "" ? [] : `${tag.padEnd(width)}- ${value}\n`)).join("");
const asMedline = ({ number, title, abstract, author, year, doi }) =>
  tagged(
    [
      ["PMID", 99_000_000 + number],
      ["DP", year],
      ["TI", title],
      ["AB", abstract],
      ["AU", author],
      ["JT", "Journal of Examples"],
      ["AID", `${doi} [doi]`],
    ],
    4,
  );
const asRis = ({ title, abstract, author, year, doi, number }) =>
  `${tagged(
    [
      ["TY", "JOUR"],
      ["TI", title],
      ["AU", author],
      ["PY", year],
      ["JO", "Journal of Examples"],
      ["IS", 1 + (number % 12)],
      ["DO", doi],
      ["AB", abstract],
    ],
    4,
  )}ER  -\n`;

if (process.argv[1] === import.meta.filename) {
  const write = (name, texts) =>
    writeFileSync(new URL(`../examples/screening/${name}`, import.meta.url), texts.join("\n"));
  write("pubmed.nbib", records.slice(0, 130).map(asMedline));
  write("embase.ris", records.slice(100, 180).map(asRis));
  write("update.ris", records.slice(175).map(asRis));
}
