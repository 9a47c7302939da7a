import { fold } from "../../../core/words.ts";

const NUMERALS = ["0", "i", "ii", "iii", "iv"];
const WORD = "(?:stage|stade|stadium|stadio|estad[ií]o|est[aá]dio|est[aá]gio|st\\.)";
/** Clinical or pathological, after therapy or at a recurrence. */
const PREFIX = "(?:[yr]?[cp]|[yr])";
const STAGE = new RegExp(
  `^(?:(?:ajcc|uicc|figo) ?)?(?:${PREFIX}?[ -]?${WORD}[ _:-]*)?(?:${PREFIX} ?(?=[ix]))?(iv|i{1,3}|[0-4x]) ?([a-d]|is|s)?(\\d?)(?: nos|期)?$`,
);

export const isStageName = (name: string): boolean => /stag|stad[ei]/i.test(name);

export interface Stage {
  /** IVA is 4.1, and X null. */
  readonly rank: number | null;
  /** The same for every spelling. */
  readonly key: string;
}

export function parseStage(cell: string): Stage | undefined {
  const [, numeral, letter = "", digit] = STAGE.exec(fold(cell)) ?? [];
  if (numeral === undefined) return undefined;
  if (numeral === "x") return { rank: null, key: numeral };
  const group = /\d/.test(numeral) ? Number(numeral) : NUMERALS.indexOf(numeral);
  return { rank: group + (["a", "b", "c", "d"].indexOf(letter) + 1) / 10, key: `${group}${letter}.${digit}` };
}
