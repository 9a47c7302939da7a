import { InputError } from "../core/errors.ts";
import { fold, listed, quoted, suggestion } from "../core/words.ts";

/** Which of a mask's structures is the tumour: by its name, or by its number. */
export interface RoiChoice {
  readonly roi?: string | undefined;
  readonly label?: number | undefined;
}

/** Picks one of a file's named structures. With no choice, there has to be just one. */
export function chooseRoi<Roi extends { readonly name: string; readonly label: number }>(
  rois: readonly Roi[],
  { roi, label }: RoiChoice,
  file: string,
): Roi {
  const exact = rois.some(({ name }) => name === roi);
  const isNamed = (name: string): boolean => roi === undefined || (exact ? name === roi : fold(name) === fold(roi));
  const numbered = rois.filter(
    (candidate) => isNamed(candidate.name) && (label === undefined || candidate.label === label),
  );
  const [only, ...more] = numbered;
  if (only && more.length === 0) return only;
  const each = rois.map(({ name, label }) => `${quoted(name)} (${label})`);
  const all = listed(each, 100) || "none";
  if (only)
    throw new InputError(
      `${file} has several ROIs. Choose one by name with \`roi\`, or by number with \`label\`: ${all}.`,
    );
  const wanted = [roi !== undefined && quoted(roi), label !== undefined && `number ${label}`]
    .filter(Boolean)
    .join(" with the ");
  const hint =
    roi === undefined
      ? ""
      : suggestion(
          roi,
          rois.map(({ name }) => name),
        );
  throw new InputError(`${file} has no ROI${wanted && ` ${wanted}`}.${hint} Its ROIs: ${all}.`);
}
