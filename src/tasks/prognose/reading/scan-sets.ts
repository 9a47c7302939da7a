import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/words.ts";
import { Warnings } from "../../../data/warnings.ts";
import { featureNamesOf } from "../../../imaging/features/names.ts";
import { settingsOf } from "../../../imaging/settings.ts";
import type { PrepareContext } from "../../task.ts";
import type { PrognoseOptions } from "../options.ts";
import { type Joining, type ReadSet, readFeatureSets, withoutFeatures } from "./feature-sets.ts";
import { namedAmong, shownByDefault } from "./shown-features.ts";

/** Measures the patients' scans, and reads their features as sets. */
export async function scanSets(
  { scans }: PrognoseOptions,
  joining: Joining,
  { measureScans }: PrepareContext,
): Promise<ReadSet[]> {
  if (scans === undefined) return [];
  const { file, sets: wanted, shown: named, ...settings } = scans;
  const { cohort } = joining;
  const columns = featureNamesOf(settingsOf(settings));
  const shown = named ? namedAmong(columns, named, "of the scans") : shownByDefault(columns, "of the scans", joining);
  const { sets, table, part } = await measureScans(
    { ...settings, cohort: file },
    new Set(cohort.kept.map(({ id }) => id)),
  );
  // What one shard lacks is no notice for the whole study.
  const own = part ? { ...joining, cohort: { ...cohort, warnings: new Warnings() } } : joining;
  const read: ReadSet[] = [];
  for (const name of wanted ?? sets) {
    if (!sets.includes(name))
      throw new InputError(`The scans give no set ${quoted(name)}. Their sets: ${sets.join(", ")}.`);
    const source = { file: table ?? "", id: "id", where: { set: [name] }, columns, shown };
    if (table === undefined) read.push({ name, source, of: () => columns.map(() => null) });
    else if (part && !part.sets.includes(name)) read.push({ name, source, of: () => withoutFeatures(name) });
    else read.push(...(await readFeatureSets(name, source, own)));
  }
  return read;
}
