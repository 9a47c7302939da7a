// Which features of a set go into a prompt. The baselines read them all.
import { InputError } from "../../../core/errors.ts";
import { fold, quoted, suggestion } from "../../../core/words.ts";
import { paperFeatures } from "../../../imaging/features/names.ts";
import type { Cohort } from "./cohort.ts";

/** Enough for PyRadiomics' 107. */
const MOST_SHOWN = 110;

/** The set's names for those that a study asks for, which may leave out `original_`. */
export function namedAmong(features: readonly string[], wanted: readonly string[], set: string): string[] {
  const named = wanted
    .flatMap((list) => (features.includes(list) ? list : list.split(",")))
    .map((name) => {
      const found = features.find((own) => [fold(name), `original_${fold(name)}`].includes(fold(own)));
      if (found !== undefined) return found;
      throw new InputError(
        `The model is to see ${quoted(name)}, which the set ${set} lacks.${suggestion(name, features)}`,
      );
    });
  return features.filter((name) => named.includes(name));
}

/** Where the study names none. Undefined is all. */
export function shownByDefault(
  features: readonly string[],
  set: string,
  { cohort, isPrompted }: { cohort: Cohort; isPrompted: boolean },
): string[] | undefined {
  if (features.length <= MOST_SHOWN || !isPrompted) return undefined;
  const usual = features.filter((name) => paperFeatures.includes(name));
  const shown = usual.length > 0 ? usual : features.slice(0, paperFeatures.length);
  const which = usual.length > 0 ? `its ${shown.length} of shape and first order` : `its first ${shown.length}`;
  cohort.warnings.add(
    `The set ${set} has ${features.length} features, too many for a prompt, so a model sees ${which}. Name others with \`shown-features\`. The baselines read them all.`,
  );
  return shown;
}
