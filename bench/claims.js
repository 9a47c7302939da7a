// How often the verdict says that calls "may add" to the baseline's variables, where they don't and where they do.
// Usage: node bench/claims.js [cohorts]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { silent } from "../dist/core/listener.js";
import { seededRandom } from "../dist/core/random.js";
import { planStudy } from "../dist/run/plan.js";
import { parseStudy } from "../dist/study/parse-study.js";
import { simulatedCohort, VARIABLES } from "../scripts/simulated-cohort.js";
import { check, scratch } from "./measure.js";

const cohorts = Number(process.argv[2] ?? 200);
const data = join(scratch, "cohort.csv");
const study = { task: "prognose", data, pred: "call", variables: VARIABLES, endpoints: { death: "Dead:Days" } };

/** A run's verdict, without the time that its report would take. */
async function verdictOn(cohort) {
  writeFileSync(data, cohort);
  const context = { folder: scratch, listener: silent };
  const [{ prepared, task }] = (await planStudy(parseStudy({ ...study, resamples: 100 }), context, { dry: true }))
    .datasets;
  const rows = [];
  for await (const item of prepared.entries()) rows.push({ item, answers: () => [], retested: () => [] });
  return task.evaluate(task.decide(() => rows)).verdict.join(" ");
}

async function claims(ratio, count) {
  const random = seededRandom("claims", ratio);
  let [made, judged] = [0, 0];
  for (let i = 0; i < count; i++) {
    const verdict = await verdictOn(simulatedCohort(random, { patients: 1000, ratio }));
    made += Number(verdict.includes("may add"));
    judged += Number(verdict.includes("Adjusted for"));
  }
  return { share: made / count, text: `"may add" in ${made} of ${count} cohorts, of which ${judged} could be judged` };
}

const [idle, real] = [await claims(1, cohorts), await claims(2, cohorts / 4)];
check(`calls that add nothing: ${idle.text} (target 7%)`, idle.share <= 0.07);
check(`calls with a hazard ratio of 2: ${real.text} (target most)`, real.share > 0.5);
