import { clipped } from "../../core/words.ts";

export const INK = "#1c2026";
export const FONT_SIZE = 12;
const LONGEST_LABEL = 44;

/** XML has no way to write most control characters. */
export const printable = (label: string): string => label.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

export const shown = (label: string): string => clipped(printable(label), LONGEST_LABEL);

/** There is no font to measure with, so this errs on the wide side. */
export function widthOf(labels: readonly string[]): number {
  const ems = (label: string): number =>
    [...shown(label)].reduce((sum, char) => sum + (char > "\u2e7f" ? 1.05 : /[A-Zmw]/.test(char) ? 0.76 : 0.57), 0);
  return Math.ceil(Math.max(0, ...labels.map(ems)) * FONT_SIZE);
}
