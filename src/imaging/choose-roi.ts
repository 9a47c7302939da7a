import { InputError } from "../core/errors.ts";
import { escapeRegExp, fold, listed, quoted, suggestion } from "../core/words.ts";

/** Which of a mask's structures is the tumour: by its name or a pattern, or by its number. */
export interface RoiChoice {
  readonly roi?: string | undefined;
  readonly label?: number | undefined;
}

interface Named {
  readonly name: string;
  readonly label: number;
}

/** Picks one of a file's named structures. With no choice there has to be just one, and a pattern has to fit just one. */
export function chooseRoi<Roi extends Named>(
  rois: readonly Roi[],
  { roi, label }: RoiChoice,
  file: string,
  notices: string[],
): Roi {
  const numbered = (some: readonly Roi[]): Roi[] => some.filter((one) => label === undefined || one.label === label);
  const named = roi === undefined ? rois : namesakes(rois, roi);
  const byPattern = roi !== undefined && named.length === 0;
  const fitting = byPattern ? matches(numbered(rois), roi) : numbered(named);
  const [only, ...more] = fitting;
  if (only && more.length === 0) {
    const isUnnamed = byPattern || (roi === undefined && rois.length > 1);
    if (isUnnamed)
      notices.push(`The ${byPattern ? "pattern" : "label"} chose ROI number ${only.label}, ${quoted(only.name)}.`);
    return only;
  }
  const each = (some: readonly Roi[]): string =>
    listed(
      some.map(({ name, label }) => `${quoted(name)} (${label})`),
      100,
    ) || "none";
  if (only)
    throw new InputError(
      `${file} has several ROIs${byPattern ? ` that fit ${quoted(roi)}` : ""}. Choose one by name with \`roi\`, or by number with \`label\`: ${each(byPattern ? fitting : rois)}.`,
    );
  const wanted = [roi !== undefined && quoted(roi), label !== undefined && `number ${label}`]
    .filter(Boolean)
    .join(" with the ");
  const names = rois.map(({ name }) => name);
  const hint = roi === undefined ? "" : /\.[*+]|[\^$[\\]/.test(roi) ? SYNTAX : suggestion(roi, names);
  throw new InputError(`${file} has no ROI${wanted && ` ${wanted}`}.${hint} Its ROIs: ${each(rois)}.`);
}

const SYNTAX = " A pattern has only * for any characters, ? for one, and | between choices.";

/** A structure may be named after the patient, so a notice is saved with only its number. */
export const withoutRoiName = (notice: string): string =>
  notice.replace(/^(The \w+ chose ROI number -?\d+), ".*/s, "$1.");

function namesakes<Roi extends Named>(rois: readonly Roi[], wanted: string): Roi[] {
  const exact = rois.filter(({ name }) => name === wanted);
  return exact.length > 0 ? exact : rois.filter(({ name }) => fold(name) === fold(wanted));
}

/** Those that fit the first of a pattern's choices that any fits. */
function matches<Roi extends Named>(rois: readonly Roi[], pattern: string): Roi[] {
  for (const choice of pattern.split("|").map(fold).filter(Boolean)) {
    const source = escapeRegExp(choice)
      .replace(/(\\\*)+/g, ".*")
      .replaceAll("\\?", ".");
    const fitting = rois.filter(({ name }) => new RegExp(`^${source}$`, "u").test(fold(name)));
    if (fitting.length > 0) return fitting;
  }
  return [];
}
