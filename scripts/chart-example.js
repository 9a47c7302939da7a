// The made-up patients of examples/chart-review. Run by itself, after `npm run build`, it writes their files.
import { writeFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { seededRandom } from "../dist/core/random.js";

const random = seededRandom("chart review");
const pick = (values) => values[Math.floor(random() * values.length)];
const between = (least, most) => least + Math.floor((most - least + 1) * random());

function patient(number) {
  const [side, grade, size] = [pick(["Left", "Right"]), between(1, 3), between(6, 55)];
  const [type, hasInvasion] = [pick(["Ductal", "Ductal", "Lobular", "Mucinous"]), random() < 0.15 * grade];
  const examined = random() < 0.8 ? between(2, 18) : 0;
  const positive = Math.min(examined, pick([0, 0, 1, grade, 2 * grade]));
  const isProse = () => random() < 0.2;
  const typeInWords =
    type === "Ductal" && isProse() ? "carcinoma of no special type" : `${type.toLowerCase()} carcinoma`;
  const lines = [
    "SURGICAL PATHOLOGY REPORT (made up)",
    `Specimen: ${side.toLowerCase()} breast, ${pick(["wide local excision", "mastectomy"])}.`,
    `Diagnosis: invasive ${typeInWords}, grade ${grade}.`,
    isProse()
      ? `The invasive focus spans ${size / 10} cm.`
      : `Tumour size: ${number === 7 ? `${size}0 cm` : `${size} mm`}.`,
    isProse()
      ? `Tumour is ${hasInvasion ? "" : "not "}seen in vessels.`
      : `Lymphovascular invasion: ${hasInvasion ? "present" : "not identified"}.`,
    examined > 0
      ? `Lymph nodes: present. Nodes examined: ${examined}. Nodes positive: ${positive}.`
      : "Lymph nodes: none.",
  ];
  const [death, seen] = [Math.ceil((-9000 / grade ** 1.6) * Math.log(1 - random())), between(1500, 3000)];
  const values = {
    side,
    histology: type,
    grade: `Grade ${grade}`,
    size: number === 7 ? "not stated" : String(size),
    lvi: hasInvasion ? "yes" : "no",
    nodes: examined > 0 ? "yes" : "no",
    nodes_positive: examined > 0 ? String(positive) : "not stated",
  };
  const followUp = [between(38, 84), Number(death <= seen), Math.min(death, seen)];
  return { id: String(number).padStart(4, "0"), report: lines.join("\n"), values, followUp };
}

export const patients = Array.from({ length: 60 }, (_, i) => patient(i + 1));

const DICTIONARY = [
  ["record_id", "text", "Record ID"],
  ["side", "radio", "Which breast?", "1, Left | 2, Right"],
  ["histology", "dropdown", "Histological type", "1, Ductal | 2, Lobular | 3, Mucinous"],
  ["grade", "radio", "Histological grade", "1, Grade 1 | 2, Grade 2 | 3, Grade 3"],
  ["size", "text", "Tumour size (mm)", "", "number", 1, 200],
  ["size_cm", "calc", "Tumour size (cm)", "[size]/10"],
  ["lvi", "yesno", "Is there lymphovascular invasion?"],
  ["nodes", "yesno", "Are there lymph nodes?"],
  ["nodes_positive", "text", "Nodes positive", "", "integer", 0, 60, '[nodes] = "1"'],
];
const HEADINGS = [
  "Variable / Field Name",
  "Form Name",
  "Field Type",
  "Field Label",
  "Choices, Calculations, OR Slider Labels",
  "Text Validation Type OR Show Slider Number",
  "Text Validation Min",
  "Text Validation Max",
  "Branching Logic (Show field only if...)",
];

if (process.argv[1] === import.meta.filename) {
  const write = (name, rows) =>
    writeFileSync(new URL(`../examples/chart-review/${name}`, import.meta.url), stringify(rows));
  const entries = DICTIONARY.map(([name, ...rest]) => HEADINGS.map((_, i) => [name, "pathology", ...rest][i] ?? ""));
  write("dictionary.csv", [HEADINGS, ...entries]);
  write("reports.csv", [["record_id", "report"], ...patients.map(({ id, report }) => [id, report])]);
  const followed = patients.slice(0, -1).map(({ id, followUp }) => [id, ...followUp]);
  write("follow-up.csv", [["record_id", "age", "dead", "days"], ...followed, ["0099", 70, 0, 2000]]);
}
